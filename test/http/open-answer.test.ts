import { afterAll, beforeAll, beforeEach, expect, it } from "vitest";
import { TestServer } from "../server.ts";
import { says, startMockEndpoint } from "../support/mock-endpoint.ts";

const BASE = "/envs/open-answer";
const AGENT = { key: "hand" };
const item = { question: "Which is India's largest city?", answer: "Mumbai" };
const usual = ({ body }) => {
  const isRight = body.model === "soft" || body.messages[1].content.includes("Bombay");
  return says(JSON.stringify({ reason: "It is Mumbai.", verdict: isRight ? "correct" : "incorrect" }));
};
let mock = null;
let server = null;

beforeAll(async () => {
  mock = await startMockEndpoint(usual);
  const [stern, soft] = ["stern", "soft"].map((model) => ({ base_url: mock.url, model }));
  const settings = { ENDPOINTS: JSON.stringify({ stern, soft }), ADMIN_KEYS: "boss", AGENT_KEYS: "hand" };
  server = await new TestServer({ key: "boss", settings }).start();
  const lines = [0, 1, 2, 3].map((id) => JSON.stringify({ id: `q${id}`, ...item }));
  expect((await server.request("PUT", `${BASE}/banks/cities`, lines.join("\n"))).status).toBeLessThan(300);
});
beforeEach(() => Object.assign(mock, { answer: usual, requests: [] }));
afterAll(async () => {
  mock.stop();
  await server.stop();
});

const step = (episode_id, text, as = {}) =>
  server.request("POST", `${BASE}/step`, { episode_id, action: { text } }, as);

it("a sealed run reports its shares, asks only where it must, and shows an agent no truth", async () => {
  const reset = { bank: "cities", judge: "stern" };
  const { run_id } = await server.post("/runs", { env: "open-answer", sealed: true, reset });
  for (const text of ["mumbai", "Bombay", "Delhi", "I don't know"]) {
    const { episode_id } = await server.post(`${BASE}/reset`, { run_id }, AGENT);
    const result = await step(episode_id, text, AGENT);
    expect(result.body.done).toBe(true);
    expect(result.text + JSON.stringify(await server.get(`/episodes/${episode_id}`, AGENT))).not.toContain(
      "Mumbai",
    );
  }
  const { metrics } = await server.post(`/runs/${run_id}/close`);
  expect(metrics).toMatchObject({ right: 0.5, wrong: 0.25, not_attempted: 0.25, judged: 0.5 });
  expect(mock.requests).toHaveLength(2);
});

it("an agent cannot pick another judge than its run's, in a reset, a group or a rollout", async () => {
  const { run_id } = await server.post("/runs", { env: "open-answer", reset: { judge: "stern" } });
  for (const chosen of [{ judge: "soft" }, { judge_temperature: 2 }, { judge_votes: 3 }]) {
    const reset = { run_id, ...chosen };
    for (const [route, body] of [
      ["reset", reset],
      ["groups", { size: 2, reset }],
      ["rollouts", { run_id, rollouts: [{ reset: { item, ...chosen }, actions: [{ text: "Delhi" }] }] }],
    ]) {
      const { status, text } = await server.request("POST", `${BASE}/${route}`, body, AGENT);
      expect([status, text], route).toEqual([403, expect.stringContaining("Choosing judge")]);
    }
  }
  const { episode_id } = await server.post(`${BASE}/reset`, { run_id, item, judge: "stern" }, AGENT);
  expect((await step(episode_id, "Delhi", AGENT)).body.reward).toBe(0);
  expect(mock.requests.map(({ body }) => body.model)).toEqual(["stern"]);
});

it("a verdict that cannot be read spends no step", async () => {
  const { episode_id } = await server.post(`${BASE}/reset`, { item, judge: "stern" });
  mock.answer = () => says("Hard to say.");
  expect((await step(episode_id, "Bombay")).status).toBe(503);
  mock.answer = usual;
  expect((await step(episode_id, "Bombay")).body).toMatchObject({ step: 1, reward: 1 });
});

it("a judge that is not configured is refused by name", async () => {
  const { episode_id } = await server.post(`${BASE}/reset`, { item });
  const { status, body } = await step(episode_id, "Bombay");
  expect([status, body.detail]).toEqual([
    503,
    expect.stringMatching(/"judge".*ENDPOINTS|ENDPOINTS.*"judge"/),
  ]);
  for (const reset of [{ graded_by: "rubric" }, { judge: "absent" }]) {
    const refused = await server.request("POST", `${BASE}/reset`, reset);
    expect([refused.status, refused.body.detail]).toEqual([
      503,
      expect.stringContaining(`"${reset.judge ?? "judge"}"`),
    ]);
  }
  expect(mock.requests).toEqual([]);
});
