import type { CallToolResult, ListToolsResult } from "@modelcontextprotocol/server";
import { validate } from "../../core/errors.ts";
import { digest, isObject } from "../../core/json.ts";
import type { StepGuards } from "../../core/wire.ts";
import { toGymError } from "../../objects/failures.ts";
import { randomHex } from "../../objects/random.ts";
import { howToAct } from "./tool-list.ts";
import { CallGuards, type Connection, type ToolScope, Tools, UnknownTool } from "./tools.ts";

const SESSION_HEADER = "mcp-session-id";
const SESSION_ID_BYTES = 16;
const UUID = /[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}/i;

/** The standard makes its clients accept an event stream, which OpenEnv's never do. */
export function speaksStandard({ headers }: Request, message: unknown): boolean {
  const { method, params } = isObject(message) ? message : { method: undefined, params: undefined };
  if (String(method).startsWith("openenv/") || (isObject(params) && "session_id" in params)) return false;
  return method === "initialize" || (headers.get("accept") ?? "").includes("text/event-stream");
}

/**
 * A call's JSON-RPC id serves as its request id where no other call can have it: within a session, or if it is
 * a UUID. Other ids start again with each connection, so an equal one may well be a new call.
 */
function guardsOf({ headers }: Request, id: string | number, meta: unknown): StepGuards {
  const stated = validate(CallGuards, meta ?? {}, ["_meta"]);
  const session = headers.get(SESSION_HEADER);
  const isUnique = session !== null || UUID.test(String(id));
  return { ...stated, request_id: stated.request_id ?? (isUnique ? `mcp:${digest([session, id])}` : null) };
}

/** Answers one request, of any revision of the protocol. Nothing stays in memory after it. */
export async function answerStandard(
  connection: Connection,
  scope: ToolScope,
  request: Request,
  message: unknown,
): Promise<Response> {
  // The SDK builds all its schemas as it loads, which a Worker's start-up has no time for.
  const { createMcpHandler, ProtocolError, ProtocolErrorCode, Server } = await import("./sdk.ts");
  const { env } = connection;
  const tools = new Tools(connection, scope);
  const server = new Server(
    { name: `edge-gym/${env.id}`, title: env.name, version: String(env.version) },
    {
      capabilities: { tools: {} },
      instructions: `${env.description} Call ${howToAct(env)} until the episode is done.`,
    },
  );
  server.setRequestHandler("tools/list", () => ({ tools: tools.list() }) as ListToolsResult);
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }): Promise<CallToolResult> => {
    try {
      const guards = guardsOf(request, mcpReq.id, params._meta);
      const { text, data } = await tools.call(params.name, params.arguments ?? {}, guards);
      return { content: [{ type: "text", text }], structuredContent: data };
    } catch (error) {
      const failure = toGymError(error, { tool: params.name });
      if (failure instanceof UnknownTool)
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, failure.message);
      // A fault of ours is no part of the episode, so it is the client's to handle and not the model's.
      if (failure.status >= 500) throw new ProtocolError(ProtocolErrorCode.InternalError, failure.message);
      return { content: [{ type: "text", text: failure.message }], isError: true };
    }
  });
  const response = await createMcpHandler(() => server).fetch(request, { parsedBody: message });
  // The session id is not stored: it only tells one client's JSON-RPC ids from another's.
  if (isObject(message) && message.method === "initialize")
    response.headers.set(SESSION_HEADER, randomHex(SESSION_ID_BYTES));
  return response;
}
