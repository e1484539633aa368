import type * as z from "zod";
import type { Environment } from "../core/environment.ts";
import type { Caller, Gym } from "../objects/bindings.ts";
import { LongText } from "../objects/long-text.ts";
import type { Episodes } from "../service/episodes.ts";

export interface Call<Body, Query> {
  gym: Gym;
  request: Request;
  caller: Caller;
  episodes: Episodes;
  /** Only under `/envs/{env}`. */
  env: Environment;
  param(name: string): string;
  body: Body;
  /** The body within its limit, for a route that parses it itself. */
  text(): Promise<string>;
  query: Query;
}

/** One description gives a route its handler, its check of the key, and its OpenAPI entry. */
export interface Route<Body = unknown, Query = unknown> {
  method: "get" | "post" | "put" | "delete";
  /** With `{name}` for a parameter. */
  path: string;
  summary: string;
  /** The lowest role that may call it. */
  access: "public" | "agent" | "admin";
  /** MCP requires a 403, not a 401, for a page of another site. */
  guardsOrigin?: boolean;
  /** A browser that opens it is sent to the console's page of the same path and query. */
  inConsole?: boolean;
  body?: z.ZodType<Body>;
  bodyBytes?: number;
  /** The media type of a body that the handler streams itself. */
  accepts?: string;
  query?: z.ZodType<Query>;
  /** A schema, or the media type of a reply that is not JSON. */
  reply?: z.ZodType | string;
  /** Takes the place of `handle` for a long body, which it passes on unread so that only one object holds it. */
  forward?(call: Call<undefined, Query>, body: ReadableStream<Uint8Array>): Promise<string | LongText>;
  /** A string or a `LongText` is JSON text. */
  handle(call: Call<Body, Query>): Response | string | object | Promise<Response | string | object>;
}

export interface MountedRoute {
  route: Route;
  path: string;
  /** Set for a route that only this environment has. */
  env?: string;
}

export function route<Body = undefined, Query = undefined>(described: Route<Body, Query>): Route {
  return described;
}

export const JSON_LINES = "application/x-ndjson";

export function jsonResponse(text: string | LongText, status = 200): Response {
  const body = text instanceof LongText ? text.stream() : text;
  return new Response(body, { status, headers: { "content-type": "application/json" } });
}
