import * as z from "zod";
import { answerMcp } from "../../protocols/mcp.ts";
import { route } from "../route.ts";

export const mcpRoutes = [
  route({
    method: "post",
    path: "/mcp",
    summary: "JSON-RPC",
    access: "agent",
    body: z.unknown(),
    handle: ({ body }) => answerMcp(body),
  }),
];
