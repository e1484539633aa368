import WebSocket from "ws";
import type { ClientOptions } from "./base-client.ts";
import { GymClient as PortableClient } from "./client.ts";

export * from "./index.ts";

/** Node's own WebSocket, where there is one, cannot send a key. */
export class GymClient extends PortableClient {
  constructor(options: ClientOptions) {
    super({ openSocket: (url, headers) => new WebSocket(url, { headers }), ...options });
  }
}
