import * as z from "zod";
import { type ErrorCode, GymError, validate } from "../../core/errors.ts";
import { isObject, type JsonObject } from "../../core/json.ts";
import { Identifier } from "../../core/reset.ts";
import { toGymError } from "../../objects/failures.ts";
import {
  CallGuards,
  type Connection,
  scopeOfSession,
  sessionsOf,
  type ToolResult,
  type ToolScope,
  Tools,
} from "./tools.ts";

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
const METHOD_NOT_FOUND = -32601;
const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;
const RPC_CODES: Partial<Record<ErrorCode, number>> = {
  unreadable: PARSE_ERROR,
  invalid: INVALID_PARAMS,
  not_found: INVALID_PARAMS,
  too_large: INVALID_PARAMS,
};

// Not z.record, which drops a key named __proto__.
export const ToolArguments = z.custom<JsonObject>(isObject, "Expected an object").nullish();

const RpcId = z.union([z.string(), z.number()]).nullish();
const RpcRequest = z.object({
  jsonrpc: z.literal("2.0"),
  id: RpcId,
  method: z.string(),
  params: z.unknown().optional(),
});
const InSession = z.object({ session_id: Identifier.nullish() });
const ToolCall = CallGuards.extend({ name: z.string(), arguments: ToolArguments });

/** Where a message came in: over HTTP or on a socket. */
export interface Channel {
  connection: Connection;
  /** The scope of a call that names no session. */
  scope(): ToolScope | Promise<ToolScope>;
  /** Gives the id of a session for this scope. */
  session(): Promise<string>;
  /** The session of the socket, which cannot close it. */
  own?: string;
}

class RpcError extends GymError {
  readonly rpcCode: number;

  constructor(rpcCode: number, detail: string) {
    super("invalid", detail);
    this.rpcCode = rpcCode;
  }
}

/** `data` says what HTTP would have answered, so that a caller knows when to retry. */
export function rpcFailure(error: unknown, id: unknown = null): JsonObject {
  const failure = toGymError(error);
  const code = failure instanceof RpcError ? failure.rpcCode : (RPC_CODES[failure.code] ?? INTERNAL_ERROR);
  const data = { reason: failure.code, status: failure.status };
  return { jsonrpc: "2.0", id, error: { code, message: failure.message, data } };
}

/** FastMCP's result as OpenEnv writes it. Its client hands `data` to the caller. */
export function openEnvResult({ text, data }: ToolResult): JsonObject {
  return { content: [{ type: "text", text }], structured_content: data, meta: null, data, is_error: false };
}

async function toolsFor({ connection, scope }: Channel, params: unknown): Promise<Tools> {
  const { session_id: id } = validate(InSession, params, ["params"]);
  return new Tools(connection, await (id ? scopeOfSession(connection, id) : scope()));
}

async function dispatch(channel: Channel, method: string, params: unknown): Promise<JsonObject> {
  switch (method) {
    case "tools/list":
      return { tools: (await toolsFor(channel, params)).list() };
    case "tools/call": {
      const call = validate(ToolCall, params, ["params"]);
      const tools = await toolsFor(channel, params);
      return openEnvResult(await tools.call(call.name, call.arguments ?? {}, call));
    }
    case "openenv/session/create":
      return { session_id: await channel.session() };
    case "openenv/session/close": {
      const { session_id } = validate(z.object({ session_id: Identifier }), params, ["params"]);
      if (session_id === channel.own)
        throw new RpcError(INVALID_REQUEST, "A socket cannot close its own session; close it by POST");
      await sessionsOf(channel.connection).close(session_id);
      return { session_id, closed: true };
    }
    default:
      throw new RpcError(
        METHOD_NOT_FOUND,
        `Unknown method ${JSON.stringify(method.slice(0, 100))}; use tools/list, tools/call, ` +
          "openenv/session/create or openenv/session/close. Standard MCP is served by POST",
      );
  }
}

/** Answers a JSON-RPC message in OpenEnv's dialect. It never throws. */
export async function answerOpenEnv(channel: Channel, message: unknown): Promise<JsonObject> {
  const id = (isObject(message) ? RpcId.safeParse(message.id).data : null) ?? null;
  try {
    if (!isObject(message)) throw new RpcError(PARSE_ERROR, "A request is one JSON object");
    const { data: request } = RpcRequest.safeParse(message);
    if (!request) throw new RpcError(INVALID_REQUEST, 'A request needs jsonrpc: "2.0" and a method');
    return { jsonrpc: "2.0", id, result: await dispatch(channel, request.method, request.params ?? {}) };
  } catch (error) {
    return rpcFailure(error, id);
  }
}
