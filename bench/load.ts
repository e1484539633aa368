import { once } from "node:events";
import { Agent, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";

const RESET = '{"type":"reset","data":{}}';
const STEP = '{"type":"step","data":{"add":1}}';
const CONNECTING_AT_ONCE = 128;

interface Reply {
  type: string;
  data: { done: boolean; observation: { total: number }; results: Reply["data"][] };
}

/** One socket that asks one thing at a time, as OpenEnv's client does. */
export class Line {
  readonly #socket: WebSocket;
  #waiting: { resolve(reply: Reply): void; reject(error: Error): void } | undefined;

  private constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.on("message", (data) => {
      const reply: Reply = JSON.parse(String(data));
      if (reply.type === "error") this.#waiting?.reject(new Error(String(data)));
      else this.#waiting?.resolve(reply);
    });
    socket.on("close", (code) => this.#waiting?.reject(new Error(`The socket closed with ${code}`)));
  }

  static async open(baseUrl: string): Promise<Line> {
    const socket = new WebSocket(`${baseUrl.replace("http", "ws")}/ws`, { perMessageDeflate: false });
    await once(socket, "open");
    return new Line(socket);
  }

  ask(frame: string): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
      this.#socket.send(frame);
    });
  }

  async close(): Promise<void> {
    this.#socket.close();
    await once(this.#socket, "close");
  }
}

async function withLines<T>(baseUrl: string, count: number, work: (lines: Line[]) => Promise<T>): Promise<T> {
  const lines: Line[] = [];
  while (lines.length < count) {
    const length = Math.min(CONNECTING_AT_ONCE, count - lines.length);
    lines.push(...(await Promise.all(Array.from({ length }, () => Line.open(baseUrl)))));
  }
  const outcome = await work(lines);
  await Promise.all(lines.map((line) => line.close()));
  return outcome;
}

/** Runs the callers side by side for a time. Each call returns the steps that it took. */
async function rate(seconds: number, callers: (() => Promise<number>)[]): Promise<number> {
  const start = performance.now();
  let steps = 0;
  await Promise.all(
    callers.map(async (call) => {
      while (performance.now() - start < seconds * 1000) {
        const taken = await call();
        steps += taken;
      }
    }),
  );
  return (steps * 1000) / (performance.now() - start);
}

/** Steps, checks the total, and starts again at the end of an episode. */
function counting(
  reset: () => Promise<unknown>,
  step: () => Promise<Reply["data"][]>,
): () => Promise<number> {
  let expected = 0;
  return async () => {
    if (expected === 0) await reset();
    const results = await step();
    expected += 1;
    if (results.some(({ observation }) => observation.total !== expected))
      throw new Error("A total is wrong");
    if (results[0]?.done) expected = 0;
    return results.length;
  };
}

function stockCaller(line: Line): () => Promise<number> {
  return counting(
    () => line.ask(RESET),
    async () => [(await line.ask(STEP)).data],
  );
}

export function socketRate(baseUrl: string, sockets: number, seconds: number): Promise<number> {
  return withLines(baseUrl, sockets, (lines) => rate(seconds, lines.map(stockCaller)));
}

/** One-step episodes, each a reset and a step. `actions[seed]` is the action for that seed's item. */
export function shortEpisodeRate(
  baseUrl: string,
  actions: readonly unknown[],
  sockets: number,
  seconds: number,
): Promise<number> {
  const steps = actions.map((data) => JSON.stringify({ type: "step", data }));
  let turn = 0;
  const callerOn = (line: Line) => async (): Promise<number> => {
    const seed = turn++ % steps.length;
    await line.ask(`{"type":"reset","data":{"seed":${seed}}}`);
    if (!(await line.ask(steps[seed] as string)).data.done) throw new Error("An episode did not end");
    return 2;
  };
  return withLines(baseUrl, sockets, (lines) => rate(seconds, lines.map(callerOn)));
}

/** Each step's time in milliseconds, over one whole episode on one socket. */
export function episodeTimes(baseUrl: string): Promise<number[]> {
  return withLines(baseUrl, 1, async ([line]) => {
    const times: number[] = [];
    for (let reply = await line?.ask(RESET); !reply?.data.done; ) {
      const start = performance.now();
      reply = await line?.ask(STEP);
      times.push(performance.now() - start);
    }
    return times;
  });
}

export function groupSocketRate(
  baseUrl: string,
  size: number,
  callers: number,
  seconds: number,
): Promise<number> {
  const create = JSON.stringify({ type: "group", data: { size } });
  const step = JSON.stringify({ type: "group_step", data: { actions: Array(size).fill({ add: 1 }) } });
  const callerOn = (line: Line): (() => Promise<number>) =>
    counting(
      () => line.ask(create),
      async () => (await line.ask(step)).data.results,
    );
  return withLines(baseUrl, callers, (lines) => rate(seconds, lines.map(callerOn)));
}

const agent = new Agent({ keepAlive: true, timeout: 2000 });

/** Node's own client, which costs the shared cores less than `fetch`. */
export function post<T>(url: string, body: string): Promise<T> {
  return new Promise((resolve, reject) => {
    request(url, { method: "POST", agent }, async (reply) => {
      const text = Buffer.concat(await reply.toArray()).toString();
      if (reply.statusCode === 200) resolve(JSON.parse(text));
      else reject(new Error(`${url}: ${text}`));
    })
      .on("error", reject)
      .end(body);
  });
}

export function groupHttpRate(
  baseUrl: string,
  size: number,
  callers: number,
  seconds: number,
): Promise<number> {
  const actions = JSON.stringify({ actions: Array(size).fill({ add: 1 }) });
  const caller = (): (() => Promise<number>) => {
    let stepUrl = "";
    return counting(
      async () => {
        const { group_id } = await post<{ group_id: string }>(`${baseUrl}/groups`, JSON.stringify({ size }));
        stepUrl = new URL(`/groups/${group_id}/step`, baseUrl).href;
      },
      async () => (await post<Reply["data"]>(stepUrl, actions)).results,
    );
  };
  return rate(seconds, Array.from({ length: callers }, caller));
}

/** Posts the bodies in turn. Each rollout is one step. */
export function rolloutRate(
  baseUrl: string,
  bodies: string[],
  callers: number,
  seconds: number,
): Promise<number> {
  let turn = 0;
  const call = async (): Promise<number> =>
    (await post<{ rollouts: unknown[] }>(`${baseUrl}/rollouts`, bodies[turn++ % bodies.length] ?? ""))
      .rollouts.length;
  return rate(seconds, Array(callers).fill(call));
}

/** How many sockets, all open at once, reset, waited a second and stepped rightly. `atPeak` runs before any closes. */
export function crowd(baseUrl: string, sockets: number, atPeak: () => void): Promise<number> {
  return withLines(baseUrl, sockets, async (lines) => {
    const outcomes = await Promise.allSettled(
      lines.map(async (line) => {
        await line.ask(RESET);
        await sleep(1000);
        return (await line.ask(STEP)).data.observation.total;
      }),
    );
    atPeak();
    return outcomes.filter((outcome) => outcome.status === "fulfilled" && outcome.value === 1).length;
  });
}
