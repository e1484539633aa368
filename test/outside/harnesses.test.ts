import { expect, test } from "vitest";
import { AGENT, hold, useEssays } from "./rig.ts";

const { server, judge, reset } = await useEssays();
const call = { name: "act", input: { essay: "worth 1" } };

async function orsSession(id, key) {
  const headers = { "x-session-id": id, "x-api-key": key };
  await server.post("/create", { env_name: "essay", task_spec: {} }, { key: null, headers });
  return (body) => fetch(`${server.url}/essay/call`, { method: "POST", headers, body: JSON.stringify(body) });
}

test("an ORS call that waits gives its id at once, is kept alive, and asks once when it is resumed", async () => {
  const send = await orsSession("waiting", "admin");
  const { release, asked } = hold(judge);
  const stream = (await send(call)).body.pipeThrough(new TextDecoderStream()).getReader();
  const [, task_id] = /^event: task_id\ndata: (\w+)\n\n$/.exec((await stream.read()).value);
  await asked();
  expect((await stream.read()).value).toBe(": keep-alive\n\n");
  await stream.cancel();

  const resumed = send({ ...call, task_id });
  release();
  const [, reply] = /event: end\ndata: (.*)/.exec(await (await resumed).text());
  expect(JSON.parse(reply).output).toMatchObject({ reward: 1, metadata: { step: 1 } });
  expect(judge.requests).toHaveLength(1);
}, 60_000);

test("outside a run, a model causes outside calls only through an admin's harness", async () => {
  const refusal = "only inside a run";
  expect(await (await (await orsSession("refused", AGENT.key))(call)).text()).toContain(refusal);
  const overMcp = async (as) => {
    const params = { name: "act", arguments: call.input };
    const path = `/envs/essay/mcp?episode_id=${await reset({}, as)}`;
    return JSON.stringify(
      await server.post(path, { jsonrpc: "2.0", id: 1, method: "tools/call", params }, as),
    );
  };
  expect(await overMcp(AGENT)).toContain(refusal);
  expect(judge.requests).toHaveLength(0);
  expect(await overMcp(undefined)).toContain('"reward":1');
});
