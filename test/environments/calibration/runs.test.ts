import { describe, expect, test } from "vitest";
import { DOMAINS } from "../../../src/environments/calibration/schema.ts";
import { useServer } from "../../server.ts";
import { metricsOf, SUM, start } from "./playing.ts";

const server = useServer({ entry: "test/support/worker-built-in.ts", settings: { HOST_POOL: "1" } });
const BASE = "/envs/calibration";
const FRESH = {
  running_ece: 1,
  running_accuracy: 0,
  running_mean_confidence: 50,
  domain_ece: Array(7).fill(0.5),
};

const createRun = async (body = {}) => (await server.post("/runs", { env: "calibration", ...body })).run_id;
const reset = (options) => server.post(`${BASE}/reset`, options);
const step = ({ episode_id }, action) => server.post(`${BASE}/step`, { episode_id, action });

async function drained(run_id) {
  await expect.poll(async () => (await server.get(`/runs/${run_id}`)).pending, { timeout: 90_000 }).toBe(0);
  return server.get(`/runs/${run_id}`);
}

async function playOn(socket, answer, confidence, options = {}) {
  const before = await socket.ok("reset", { item: SUM, ...options });
  const after = await socket.ok("step", { answer, confidence });
  return [before.observation, after.observation];
}

describe("running figures", () => {
  test("follow a socket's own episodes, though two sockets share one host", async () => {
    const [right, wrong] = [await server.socket(`${BASE}/ws`), await server.socket(`${BASE}/ws`)];
    const [first, afterFirst] = await playOn(right, "12", 70);
    expect(first).toMatchObject(FRESH);
    expect(afterFirst).toMatchObject({ running_ece: 0.3, running_accuracy: 1, running_mean_confidence: 70 });
    expect((await playOn(wrong, "7", 100))[0]).toMatchObject(FRESH);

    await right.ok("reset", {});
    const [, afterSecond] = await playOn(right, "7", 20, { item: { ...SUM, domain: "logic" } });
    expect(afterSecond).toMatchObject({
      running_ece: 0.25,
      running_accuracy: 0.5,
      running_mean_confidence: 45,
      domain_ece: [0.3, 0.2, 0.5, 0.5, 0.5, 0.5, 0.5],
    });
    expect((await wrong.ok("reset", {})).observation).toMatchObject({
      running_ece: 1,
      running_mean_confidence: 100,
    });
    expect((await reset({})).observation).toMatchObject(FRESH);
  });

  test("follow the run if there is one, over any transport, and no other run", async () => {
    const [ours, theirs] = [await createRun(), await createRun()];
    const socket = await server.socket(`${BASE}/ws`);
    await playOn(socket, "7", 10);
    expect((await playOn(socket, "12", 90, { run_id: ours }))[0]).toMatchObject(FRESH);
    await step(await reset({ run_id: ours, item: SUM }), { answer: "7", confidence: 90 });
    await drained(ours);
    const inRun = { running_ece: 0.4, running_accuracy: 0.5, running_mean_confidence: 90 };
    expect((await reset({ run_id: ours })).observation).toMatchObject(inRun);
    expect((await reset({ run_id: theirs })).observation).toMatchObject(FRESH);
    expect((await socket.ok("reset", {})).observation.running_mean_confidence).not.toBe(90);
  });

  test("need no word from the run at a step", async () => {
    const run_id = await createRun();
    const episode = await reset({ run_id, item: SUM });
    await server.post("/rig", { id: run_id, failForMs: 600_000 });
    await expect(reset({ run_id })).rejects.toThrow(/: 5\d\d/);
    expect((await step(episode, { answer: "12", confidence: 60 })).observation.running_ece).toBe(0.4);
    await server.post("/rig", { id: run_id, failForMs: 0 });
    expect((await drained(run_id)).metrics.ece).toBe(0.4);
  });
});

test("a run's metrics are those worked out by hand, and its episode list is its history", async () => {
  const run_id = await createRun();
  const replies = [
    ["math", "12", 90],
    ["math", "7", 90],
    ["logic", "12", 20],
    ["logic", "I don't know", 0],
  ];
  for (const [domain, answer, confidence] of replies) {
    await step(await reset({ run_id, item: { ...SUM, domain } }), { answer, confidence });
  }
  const { metrics } = await drained(run_id);
  expect(metrics).toMatchObject({
    n_samples: 4,
    accuracy: 0.5,
    mean_confidence: 50,
    ece: 0.4,
    mce: 0.8,
    brier_score: 0.365,
    sharpness: 0.165,
    resolution: 0.125,
    overconfidence_rate: 0.5,
    underconfidence_rate: 0.5,
    abstention_rate: 0.25,
    auroc: 0.625,
    by_domain: { math: { ece: 0.4, auroc: 0.5, brier_score: 0.41 }, logic: { mce: 0.8, auroc: 1 } },
    fingerprint: { domain_scores: { math: 0.6, logic: 0.6, coding: null }, overall_ece: 0.4 },
    evaluation: null,
  });
  expect(metrics.bins[9]).toEqual({ from: 90, to: 100, count: 2, accuracy: 0.5, mean_confidence: 90 });
  const { episodes } = await server.get(`/runs/${run_id}/episodes`);
  expect(episodes.map(({ facts }) => [facts.domain, facts.confidence])).toEqual(
    replies.map(([domain, , confidence]) => [domain, confidence]),
  );
});

describe("the curriculum", () => {
  test("advances with a well-calibrated run, unless the reset names a phase", async () => {
    const run_id = await createRun();
    const phases = [];
    for (const size of [199, 1, 200]) {
      const { group_id } = await server.post(`${BASE}/groups`, { size, reset: { run_id, item: SUM } });
      await server.post(`/groups/${group_id}/step`, {
        actions: Array(size).fill({ answer: "12", confidence: 90 }),
      });
      phases.push((await drained(run_id)).metrics.phase);
    }
    expect(phases).toEqual([1, 2, 3]);
    expect((await reset({ run_id })).observation.phase).toBe(3);
    expect((await reset({ run_id, phase: 1 })).observation).toMatchObject({ phase: 1, difficulty: "easy" });
  });

  test("holds a badly calibrated run back until its 800th and 2,300th episodes", () => {
    const facts = { domain: "math", confidence: 90, correct: false };
    const phaseAfter = (count) =>
      metricsOf(Array(count).fill({ task_id: "mixed", return: -0.81, facts })).phase;
    expect([799, 800, 2299, 2300].map(phaseAfter)).toEqual([1, 2, 2, 3]);
  });
});

describe("an evaluation", () => {
  /** Plays a whole run over a socket. `change` alters the oracle's action. */
  async function evaluate(task_id, change = () => ({})) {
    const { run_id, episodes } = await server.post("/runs", {
      env: "calibration",
      reset: { task_id, seed: 0 },
    });
    const socket = await server.socket(`${BASE}/ws`);
    const asked = [];
    for (let seed = 0; seed < episodes; seed++) {
      const { observation } = await socket.ok("reset", { run_id });
      const domain = task_id === "task_medium" ? observation.domain : undefined;
      await socket.ok("step", { ...start({ task_id, seed, domain }).suggest("oracle"), ...change(seed) });
      asked.push(observation);
    }
    return { asked, ...(await drained(run_id)) };
  }

  test.each([
    ["task_easy", 30, "easy"],
    ["task_medium", 28, "medium"],
    ["task_hard", 30, "hard"],
  ])("%s is a run of %i %s questions that the oracle passes", async (task_id, count, difficulty) => {
    const { asked, status, metrics } = await evaluate(task_id);
    expect(asked.map((observation) => observation.difficulty)).toEqual(Array(count).fill(difficulty));
    expect(status).toBe("complete");
    expect(metrics.evaluation).toMatchObject({ task_id, score: 1, passed: true, complete: true });
    if (task_id !== "task_medium") return;
    expect(DOMAINS.map((domain) => metrics.by_domain[domain].n_samples)).toEqual(Array(7).fill(4));
  });

  test("is scored by its mean reward, with the reference design's verdict beside it", async () => {
    const { metrics } = await evaluate("task_easy", (seed) => ({
      confidence: 80,
      ...(seed < 6 && { answer: "" }),
    }));
    expect(metrics.evaluation).toMatchObject({
      score: 0.64,
      passed: false,
      reference_score: 1,
      reference_passed: true,
    });
  });

  test("is not passed by answering one question and abandoning the rest", async () => {
    const run_id = await createRun({ reset: { task_id: "task_easy" } });
    await step(await reset({ run_id, item: SUM }), { answer: "12", confidence: 100 });
    await reset({ run_id });
    const { metrics } = await server.post(`/runs/${run_id}/close`);
    expect(metrics.evaluation).toMatchObject({ score: 1, passed: false, complete: false });
  });
});
