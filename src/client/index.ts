export { type ClientOptions, GymClient } from "./client.ts";
export { GymClientError, isFailure } from "./errors.ts";
export type * from "./types.ts";
