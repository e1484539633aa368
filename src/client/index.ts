export { type SplitReply, splitThinking } from "../core/replies/thinking.ts";
export type { ClientOptions } from "./base-client.ts";
export { GymClient } from "./client.ts";
export { GymClientError, isFailure } from "./errors.ts";
export type { GymSession } from "./session.ts";
export type { OpenSocket, SocketLike } from "./socket-link.ts";
export type * from "./types.ts";
