import { expect, it } from "vitest";
import { builtInEnvironments } from "../../src/environments/index.ts";
import { useServer } from "../server.ts";
import { connect } from "./mcp-client.ts";

const server = useServer();

async function oracleCall(episode_id) {
  const { action } = await server.post(`/episodes/${episode_id}/suggest`, { policy: "oracle", tools: true });
  const { name, arguments: text } = action.message.tool_calls[0].function;
  return [name, JSON.parse(text)];
}

it.each(builtInEnvironments.map(({ id }) => id))(
  "the official client finishes %s by named tools",
  async (id) => {
    const { tools, data } = await connect(server, `/envs/${id}/mcp?seed=3`);
    const listed = await tools();
    for (const { function: named } of (await server.get(`/envs/${id}/tools`)).tools)
      expect(listed[named.name].description).toBe(named.description);
    let shown = await data("start_episode");
    expect(shown.prompt).not.toMatch(/JSON object|<answer>/);
    const { episode_id } = shown;
    while (!shown.done) {
      const [name, args] = await oracleCall(episode_id);
      shown = await data(name, { episode_id, ...args });
    }
    expect(shown.score).toBeCloseTo(1);
  },
);

it("requires only what is needed, and scores wrong arguments with the reason", async () => {
  const { tools, data, call } = await connect(server, "/envs/code-review/mcp?level=3");
  expect((await tools()).flag_issue.inputSchema.required).toEqual(["episode_id", "filename", "line_number"]);
  const { episode_id, prompt } = await data("start_episode");
  expect(prompt).toContain("Severity rubric:");
  const wrong = await call("flag_issue", { episode_id, line: 3 });
  expect(wrong.structuredContent.step).toBe(1);
  expect(wrong.content[0].text).toContain('no argument "line"');
});

it("serves them in OpenEnv's dialect, also where an action is called call_tool", async () => {
  const { ok, ws } = await server.socket("/envs/schema-drift/ws");
  let result = await ok("reset", { seed: 1 });
  const { episode_id } = result;
  const { tools } = (await ok("step", { type: "list_tools" })).observation;
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(["call_tool", "report_drift", "act"]));
  while (!result.done) {
    const [tool_name, args] = await oracleCall(episode_id);
    result = await ok("step", { type: "call_tool", tool_name, arguments: args });
    expect(result.reward).toBeTypeOf("number");
  }
  expect(result.metadata.score).toBeCloseTo(1);
  ws.close();
});
