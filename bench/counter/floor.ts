import { DurableObject } from "cloudflare:workers";

const EPISODE_STEPS = 1000;

/** The least that workerd can do for a hibernating socket: no checks, no environment and no storage. */
export class EpisodeHost extends DurableObject {
  readonly #totals = new WeakMap<WebSocket, number>();

  override fetch(): Response {
    const { 0: client, 1: server } = new WebSocketPair();
    this.ctx.acceptWebSocket(server);
    return new Response(null, { status: 101, webSocket: client });
  }

  override webSocketMessage(socket: WebSocket, message: string): void {
    const total = message.includes("reset") ? 0 : (this.#totals.get(socket) ?? 0) + 1;
    this.#totals.set(socket, total);
    socket.send(`{"data":{"observation":{"total":${total}},"done":${total === EPISODE_STEPS}}}`);
  }

  override webSocketClose(socket: WebSocket): void {
    socket.close();
  }
}

export { EpisodeHost as Bank, EpisodeHost as Catalogue, EpisodeHost as Run };

export default {
  fetch: (request: Request, { HOSTS }: { HOSTS: DurableObjectNamespace }): Response | Promise<Response> =>
    request.headers.has("upgrade") ? HOSTS.getByName("floor").fetch(request) : new Response(),
};
