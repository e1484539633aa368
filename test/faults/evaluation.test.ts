import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { digest } from "../../src/core/json.ts";
import { Random } from "../../src/core/random.ts";
import { turnOf, useEvaluations } from "../evaluations/rig.ts";
import { BUILT_IN } from "../server.ts";
import { delta, events } from "../support/mock-endpoint.ts";

/** The full size is EVALUATION_ITEMS=2000. */
const ITEMS = Number(process.env.EVALUATION_ITEMS ?? 60);
const EPOCHS = 2;
const KILLS = 10;
const CONCURRENCY = 8;
const TIMEOUT_MS = 120_000 + ITEMS * 1500;

/** One guess for each environment. Each reads its own part. */
function guess(body, random) {
  const prompt = body.messages[0].content;
  if (prompt.includes("bug_type"))
    return JSON.stringify({ bug_type: random.pick(["crash", "ui", "security"]) });
  if (!prompt.includes("flag_issue"))
    return `<confidence>${random.int(0, 100)}</confidence><answer>${random.pick(["A", "B", "2"])}</answer>`;
  if (turnOf(body) >= 3) return '{"action_type": "submit_review"}';
  const filename = /[\w/]+\.(py|js)\b/.exec(prompt)?.[0];
  const issue = {
    line_number: random.int(1, 20),
    filename,
    issue_type: "bug",
    severity: "high",
    description: "Wrong",
  };
  return JSON.stringify({ action_type: "flag_issue", ...issue });
}

/** The same conversation always gets the same reply, a moment later. */
async function model({ body }) {
  // A kill cut the request short.
  if (!body) return (response) => response.destroy();
  const content = guess(body, new Random(digest(body.messages)));
  const usage = { prompt_tokens: JSON.stringify(body.messages).length, completion_tokens: content.length };
  // The rig keeps every request, which at full size would be many megabytes.
  body.messages = undefined;
  await sleep(20);
  return events(delta({ content }, "stop"), { choices: [], usage }, "[DONE]");
}

const rig = useEvaluations({ entry: BUILT_IN, usual: model });
const third = Math.floor(ITEMS / 3);
const request = {
  epochs: EPOCHS,
  concurrency: CONCURRENCY,
  suite: [
    { env: "calibration", episodes: third },
    { env: "bug-triage", episodes: third },
    { env: "code-review", episodes: ITEMS - 2 * third },
  ],
};

const patiently = (check) => vi.waitUntil(check, { timeout: TIMEOUT_MS, interval: 20 });

/** The evaluation's figures and episodes, without ids and times. */
async function resultOf(started) {
  while ((await rig.read(started)).status === "running") await sleep(500);
  const { status, usage, progress, runs } = await rig.read(started);
  const contents = [];
  for (const { run_id, created_at: _created, curve, ...summary } of runs) {
    const lines = (await rig.server.get(`/runs/${run_id}/export`)).trim().split("\n").map(JSON.parse);
    const episodes = lines.map(({ number, item_id, score, steps }) =>
      digest([number, item_id, score, steps.map(({ action, reward, usage }) => [action, reward, usage])]),
    );
    contents.push({ summary, curve: curve.map(({ at: _at, ...point }) => point), episodes });
  }
  return { status, usage, progress, runs: contents };
}

/** Sums are made in the order of arrival, which can turn the rounding of their ninth decimal. */
function toEightDecimals(result) {
  const isFraction = (value) => typeof value === "number" && !Number.isInteger(value);
  return JSON.parse(JSON.stringify(result), (_key, value) =>
    isFraction(value) ? expect.closeTo(value, 8) : value,
  );
}

test("an evaluation that is killed ten times has the figures of one that is not", {
  timeout: TIMEOUT_MS,
}, async () => {
  const calm = await resultOf(await rig.start(request));
  const needed = rig.mock.requests.length;
  expect(calm).toMatchObject({ status: "complete", progress: { ended: ITEMS * EPOCHS } });
  for (const { summary } of calm.runs) expect(summary).toMatchObject({ failed: 0, unreadable_share: 0 });

  rig.mock.requests = [];
  const started = await rig.start(request);
  // No client is connected: only the model sees how far it has come.
  for (let kill = 1; kill <= KILLS; kill++) {
    await patiently(() => rig.mock.requests.length >= (needed * kill) / (KILLS + 1));
    await rig.server.restart();
  }
  await patiently(() => rig.mock.requests.length >= needed);
  expect(await resultOf(started)).toEqual(toEightDecimals(calm));
  const again = rig.mock.requests.length - needed;
  expect(again).toBeLessThanOrEqual(KILLS * CONCURRENCY);
  console.log(`${ITEMS * EPOCHS} episodes, ${needed} replies, ${again} asked for again after ${KILLS} kills`);
});
