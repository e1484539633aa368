import * as z from "zod";
import { GymError } from "../../core/errors.ts";
import { parseJson } from "../../core/json.ts";
import { Identifier } from "../../core/reset.ts";
import { answerOpenEnv, rpcFailure } from "../../protocols/mcp/openenv.ts";
import { answerStandard, speaksStandard } from "../../protocols/mcp/standard.ts";
import { type Connection, sessionsOf, type ToolScope } from "../../protocols/mcp/tools.ts";
import { scopeOfUrl } from "../../protocols/mcp/url.ts";
import { isUpgrade, passToHost } from "../../protocols/upgrade.ts";
import { jsonResponse, route } from "../route.ts";

/** For the OpenAPI document. `scopeOfUrl` reads the whole query, with the reset options in it. */
const Query = z.object({
  run_id: Identifier.optional().describe("Like any other reset option, fixed for every episode"),
  episode_id: Identifier.optional().describe("The one episode that the tools play"),
  session_id: Identifier.optional().describe("The session whose episodes the tools play"),
});

function createSession(connection: Connection, { episode, reset }: ToolScope): Promise<string> {
  return sessionsOf(connection).create({ episode, reset });
}

export const mcpRoutes = [
  route({
    method: "post",
    path: "/mcp",
    summary: "The environment as tools: standard MCP, or OpenEnv's dialect of it",
    access: "agent",
    guardsOrigin: true,
    accepts: "application/json",
    query: Query,
    async handle({ gym, env, caller, request, text }) {
      const connection = { gym, env, caller };
      const body = await text();
      let message: unknown;
      try {
        message = parseJson(body, "The body");
      } catch (error) {
        return jsonResponse(JSON.stringify(rpcFailure(error)), speaksStandard(request, null) ? 400 : 200);
      }
      const scope = await scopeOfUrl(connection, request.url);
      if (speaksStandard(request, message)) return answerStandard(connection, scope, request, message);
      const session = (): Promise<string> => createSession(connection, scope);
      return answerOpenEnv({ connection, scope: () => scope, session }, message);
    },
  }),
  route({
    method: "get",
    path: "/mcp",
    summary: "OpenEnv's dialect of MCP on a WebSocket, with a session of its own",
    access: "agent",
    guardsOrigin: true,
    query: Query,
    async handle({ gym, env, caller, request }) {
      if (!isUpgrade(request)) {
        // Standard clients ask for an event stream here, and take a 405 to mean that there is none.
        const refusal = new GymError("method_not_allowed", "Use POST, or a WebSocket upgrade");
        return Response.json(refusal, { status: refusal.status, headers: { allow: "POST" } });
      }
      const connection = { gym, env, caller };
      const scope = await scopeOfUrl(connection, request.url);
      const session = scope.id ?? (await createSession(connection, scope));
      return passToHost(gym, { env: env.id, caller, session, rpc: true });
    },
  }),
];
