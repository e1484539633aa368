/** A name, and a function that sets the server up and returns the request to measure, which describes its reply. */
export type Case = [name: string, prepare: (caller: Caller) => Promise<() => Promise<string>>];

export const MB = 2 ** 20;

export function times<T>(length: number, make: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => make(index));
}

export function filled(pattern: string, length: number): string {
  return pattern.repeat(Math.floor(length / pattern.length));
}

export class Caller {
  readonly url: string;

  constructor(url: string) {
    this.url = url;
  }

  send(method: string, path: string, body?: string): Promise<Response> {
    return fetch(this.url + path, { method, body, headers: { connection: "close" } });
  }

  async post<T>(path: string, body: unknown): Promise<T> {
    const response = await this.send("POST", path, JSON.stringify(body));
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return (await response.json()) as T;
  }

  /** A request that is ready to send. Its reply is described by its status, and by the limit that it met. */
  ready(path: string, body: unknown, method = "POST"): () => Promise<string> {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    return async () => {
      const response = await this.send(method, path, text);
      const reply = await response.text();
      const [, fitting] = /(?:the first|only) (\d+) (?:rollouts|of its)/.exec(reply) ?? [];
      if (fitting) return `${response.status}, ${fitting} fit`;
      const refused = response.ok ? reply.split('"code":"too_large"').length - 1 : 0;
      return refused > 0 ? `200, ${refused} members refused` : String(response.status);
    };
  }
}

/** An `osint` item whose graph is one edge among many people. */
export function graphItem(people: number): object {
  const nodes = Object.fromEntries(times(people, (index) => [`u${index}`, "user"]));
  const edges = [["u0", "connected_to", "u1"]];
  return { question: "Who?", answer: "u1", supporting_edges: edges, graph: { nodes, edges } };
}

export function osintCall(tool_name: string, query: string): object {
  return { type: "CALL_TOOL", tool_name, args: { query } };
}

/** Searches that all differ and all find a full page, then searches of the memory of them. */
export function searches(count: number, recalls: number): object[] {
  const search = (index: number): object => ({
    type: "CALL_TOOL",
    tool_name: "search_posts",
    args: { query: "s", time_range: [index, 1e9] },
  });
  return [...times(count, search), ...times(recalls, (index) => osintCall("search_memory", `busy ${index}`))];
}
