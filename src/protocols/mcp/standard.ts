import type { CallToolResult, ListToolsResult } from "@modelcontextprotocol/server";
import { isObject } from "../../core/json.ts";
import { toGymError } from "../../objects/failures.ts";
import { ACT } from "./tool-list.ts";
import { type Connection, type ToolScope, Tools, UnknownTool } from "./tools.ts";

/** The standard makes its clients accept an event stream, which OpenEnv's never do. */
export function speaksStandard({ headers }: Request, message: unknown): boolean {
  const { method, params } = isObject(message) ? message : { method: undefined, params: undefined };
  if (String(method).startsWith("openenv/") || (isObject(params) && "session_id" in params)) return false;
  return method === "initialize" || (headers.get("accept") ?? "").includes("text/event-stream");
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
      instructions: `${env.description} Call ${ACT} until the episode is done.`,
    },
  );
  server.setRequestHandler("tools/list", () => ({ tools: tools.list() }) as ListToolsResult);
  server.setRequestHandler("tools/call", async ({ params }): Promise<CallToolResult> => {
    try {
      const { text, data } = await tools.call(params.name, params.arguments ?? {});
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
  return createMcpHandler(() => server).fetch(request, { parsedBody: message });
}
