import { expect, test } from "vitest";
import { spell } from "../../../src/environments/osint/graph.ts";
import { useMockModel } from "../../cli/mock-model.ts";
import { honestTask } from "../../cli/selfplay-rig.ts";
import { useServer } from "../../server.ts";
import { answererOf } from "./proposing.ts";

const answerer = useMockModel(answererOf(1));
const server = useServer({
  key: "admin-key",
  settings: { ADMIN_KEYS: "admin-key", AGENT_KEYS: "agent-key" },
  endpoints: () => ({ answerer: { base_url: answerer.url, model: "m" } }),
});

test("an agent in a sealed run is judged by the run's endpoint, whose failure spends no step", async () => {
  const reset = { task_id: "propose", judge: "answerer", judge_tries: 2 };
  const { run_id } = await server.post("/runs", { env: "osint-proposer", sealed: true, episodes: 1, reset });
  const asAgent = (route, body) =>
    server.request("POST", `/envs/osint-proposer/${route}`, body, { key: "agent-key" });
  expect((await asAgent("reset", { run_id, judge_tries: 1 })).status).toBeGreaterThanOrEqual(400);
  const { episode_id, observation } = (await asAgent("reset", { run_id })).body;
  const task = honestTask({ messages: [{ content: observation.context.map(spell).join("\n") }] });
  const step = { episode_id, action: { text: JSON.stringify(task) } };

  answerer.answer = () => 404;
  expect((await asAgent("step", step)).status).toBe(503);
  answerer.answer = answererOf(1);
  const { body } = await asAgent("step", step);
  expect(body).toMatchObject({ step: 1, metadata: { score: 1 } });
  const asked = answerer.requests
    .slice(-4)
    .map(({ messages }) => /these (\d) links/.exec(messages[0].content)[1]);
  expect(asked).toEqual(["2", "2", "1", "1"]);
  expect(JSON.stringify(body)).not.toMatch(/judge_prompt|outside_calls/);
});
