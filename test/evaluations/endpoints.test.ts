import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { playLocally } from "../../src/cli/eval/local.ts";
import { planRuns } from "../../src/cli/eval/plan.ts";
import { playerOf } from "../../src/cli/player.ts";
import { GymClient } from "../../src/client/index.ts";
import { warningsOf } from "../../src/engine/tally.ts";
import { delta, events, says, sends, USAGE } from "../support/mock-endpoint.ts";
import { ADMIN, addOnes, TURNS, turnOf, useEvaluations } from "./rig.ts";

const rig = useEvaluations();
let made = 0;

const failure = (status, message, fields = {}, headers = {}) =>
  sends(status, { error: { message, ...fields } }, headers);

async function hosted({ episodes = 2, ...request } = {}) {
  const { runs, warnings, reason } = await rig.evaluate({
    suite: [{ env: "counter", episodes }],
    ...request,
  });
  return { run: runs[0], warnings: warnings.join("\n"), reason };
}

async function local({ episodes = 2, concurrency = 8, sealed = false } = {}) {
  const client = new GymClient({ url: rig.server.url, key: ADMIN });
  const player = playerOf({ model: "mock-1" }, { baseUrl: `${rig.mock.url}/v1`, retries: 0 });
  const runs = await planRuns(client, [{ env: "counter", episodes }], player, {
    sealed,
    name: `local ${made++}`,
  });
  const { summaries, state } = await playLocally(client, player, runs, {
    concurrency,
    retries: 4,
    isOwn: true,
  });
  return { run: summaries[0], warnings: warningsOf(state.tally).join("\n"), reason: state.stopped };
}

describe.each([
  ["hosted", hosted],
  ["local", local],
])("%s play", (where, play) => {
  test("streams, and stores each reply's usage and finish reason", async () => {
    const { run, reason } = await play();
    expect(reason).toBeUndefined();
    expect(rig.mock.requests.every(({ body }) => body.stream && body.stream_options.include_usage)).toBe(
      true,
    );
    expect(run).toMatchObject({
      usage: { input_tokens: 60, output_tokens: 12 },
      usage_share: 1,
      cut_off_share: 0,
    });
  });

  test("ends an episode that outgrows the context as truncated, and counts it", async () => {
    const overflow = failure(
      400,
      "This model's maximum context length is 4096 tokens. However, you requested 4200",
    );
    rig.mock.answer = (request) => (turnOf(request.body) === 2 ? overflow : addOnes(request));
    const { run, warnings } = await play({ episodes: 5, concurrency: 1 });
    expect(run).toMatchObject({ status: "complete", finished: 5, context_overflows: 5, mean_score: 0.25 });
    expect((await rig.server.get(`/runs/${run.run_id}/episodes/0`)).settlement.metadata.truncated).toBe(true);
    expect(warnings).toContain("5 episodes outgrew the model's context");
  });

  test("scores a first prompt that is too long once the model has answered another", async () => {
    const overflow = failure(400, "prompt is too long");
    // With one lane, the first request is the first episode's, and the fifth its second chance.
    rig.mock.answer = (request) => ([1, 5].includes(rig.mock.requests.length) ? overflow : addOnes(request));
    const { run } = await play({ concurrency: 1 });
    expect(run).toMatchObject({ status: "complete", finished: 2, context_overflows: 1 });
  });

  test("tries again after a 429 inside a 200 that names no wait", async () => {
    const limited = events({ error: { code: 429, message: "Rate limited upstream" } });
    rig.mock.answer = (request) => (rig.mock.requests.length === 1 ? limited : addOnes(request));
    expect((await play()).run).toMatchObject({ status: "complete", finished: 2, unreadable_share: 0 });
    expect(rig.mock.requests).toHaveLength(2 * TURNS + 1);
  });

  test("plays fewer episodes at once under 429s, and more again after them", async () => {
    const seen = { atOnce: 0, refused: 0, answered: 0, mostLater: 0 };
    rig.mock.answer = async (request) => {
      const isLimited = seen.answered < 24;
      if (isLimited && seen.atOnce >= 2) {
        seen.refused += 1;
        return failure(429, "Too many requests", {}, { "retry-after-ms": "20" });
      }
      seen.atOnce += 1;
      if (!isLimited) seen.mostLater = Math.max(seen.mostLater, seen.atOnce);
      await sleep(150);
      seen.atOnce -= 1;
      seen.answered += 1;
      return addOnes(request);
    };
    expect((await play({ episodes: 24 })).run).toMatchObject({ status: "complete", finished: 24 });
    // At a steady 8, the six that found no room would be refused every 20 ms.
    expect(seen.refused).toBeLessThan(24);
    expect(seen.mostLater).toBeGreaterThan(2);
  });

  test.each([
    ["a refused key", failure(401, "Incorrect API key provided"), 2],
    [
      "a refused parameter",
      failure(400, "Unsupported parameter: 'max_tokens'", { code: "unsupported_parameter" }),
      2,
    ],
    ["a context that no prompt fits", failure(400, "max_tokens is above the maximum context length"), 5],
    ["a 400 that it does not know", failure(400, "max_tokens: extra inputs are not permitted"), 5],
  ])("stops at %s before it has begun many sealed episodes", async (_, refusal, most) => {
    rig.mock.answer = () => refusal;
    const { run, reason } = await play({ episodes: 40, sealed: true, concurrency: 2 });
    expect(reason).toMatch(/Model error: 40[01] .*(key|max_tokens)/);
    expect(run).toMatchObject({ status: "open", finished: 0, abandoned: 0, failed: 0 });
    expect(run.pending).toBeLessThanOrEqual(most);
  });

  test("stops at an endpoint that is down, and scores nothing", async () => {
    rig.mock.answer = () => failure(503, "No healthy upstream");
    const { run, reason } = await play({ episodes: 10, concurrency: 4 });
    expect(reason).toContain("episodes in a row could not be played. Model error: 503 No healthy upstream");
    expect(run).toMatchObject({ status: "open", count: 0 });
  });

  test("plays on past one flagged prompt, which gets no score", async () => {
    const flagged = failure(403, 'This model requires moderation. Your input was flagged for "violence"');
    // With one lane, the first request is the first episode's, and the eleventh its second chance.
    rig.mock.answer = (request) => ([1, 11].includes(rig.mock.requests.length) ? flagged : addOnes(request));
    const { run } = await play({ episodes: 4, concurrency: 1 });
    const left = where === "hosted" ? { status: "complete", failed: 1 } : { status: "open", pending: 1 };
    expect(run).toMatchObject({ finished: 3, abandoned: 0, mean_score: 0.25, ...left });
  });

  test("scores an empty reply, and sends no empty turn back", async () => {
    rig.mock.answer = (request) => {
      if (request.body.messages.some(({ content }) => !content?.trim()))
        return failure(400, "Assistant message must have either content or tool_calls");
      return turnOf(request.body) === 1 ? says("") : addOnes(request);
    };
    expect((await play()).run).toMatchObject({ finished: 2, unreadable_share: expect.closeTo(1 / 3) });
  });

  test.each([
    ["in its own field", { reasoning_content: "Let me see" }],
    ["in a thought that does not close", { content: "<think>Let me see" }],
  ])("warns of a reply with only reasoning %s, and keeps it", async (_, fields) => {
    const thinks = events(delta(fields), delta({}, "length"), { choices: [], usage: USAGE }, "[DONE]");
    rig.mock.answer = (request) => (turnOf(request.body) === 1 ? thinks : addOnes(request));
    const { run, warnings } = await play();
    expect(warnings).toContain("2 of 6 replies held only reasoning");
    expect(run.cut_off_share).toBeCloseTo(1 / 3);
    const { steps } = await rig.server.get(`/runs/${run.run_id}/episodes/0`);
    expect(JSON.stringify(steps[0].action)).toContain("Let me see");
  });

  test("warns when the endpoint drops the oldest messages", async () => {
    rig.mock.answer = ({ body }) => {
      const usage = { prompt_tokens: [1500, 2000, 900][turnOf(body) - 1], completion_tokens: 5 };
      return events(
        delta({ content: `{"stop": ${turnOf(body) === TURNS}}` }, "stop"),
        { choices: [], usage },
        "[DONE]",
      );
    };
    expect((await play()).warnings).toContain("prompt_tokens fell within an episode 2 times");
  });
});

test("a local call outwaits Node's own limit on a silent endpoint", async () => {
  rig.mock.answer = () => sleep(2500, says("late"));
  const key = Symbol.for("undici.globalDispatcher.1");
  const usual = globalThis[key];
  // The limit is five minutes, which this makes a moment.
  globalThis[key] = new usual.constructor({ headersTimeout: 100 });
  try {
    const { ask } = playerOf({ model: "mock-1" }, { baseUrl: rig.mock.url, retries: 0 });
    const [plain, ours] = await Promise.allSettled([fetch(rig.mock.url), ask({ messages: [] })]);
    expect(plain.reason.cause.code).toBe("UND_ERR_HEADERS_TIMEOUT");
    expect(ours.value.message.content).toBe("late");
  } finally {
    globalThis[key] = usual;
  }
});
