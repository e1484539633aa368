import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { onTestFinished } from "vitest";

/** The official client. `pin` makes it speak that revision, and not begin with `initialize`. */
export async function connect(server, path, { key = server.key, pin = undefined } = {}) {
  const client = new Client({ name: "test", version: "1" }, pin && { versionNegotiation: { mode: { pin } } });
  const requestInit = { headers: key ? { authorization: `Bearer ${key}` } : {} };
  await client.connect(new StreamableHTTPClientTransport(new URL(server.url + path), { requestInit }));
  onTestFinished(() => client.close());
  const call = (name, args = {}) => client.callTool({ name, arguments: args });
  return {
    client,
    call,
    tools: async () => Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool])),
    async data(name, args) {
      const result = await call(name, args);
      if (result.isError) throw new Error(result.content[0].text);
      return result.structuredContent;
    },
  };
}
