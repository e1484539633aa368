import { expect, test } from "vitest";
import { says, sends } from "../support/mock-endpoint.ts";
import { useEvaluations } from "./rig.ts";

const isJudge = ({ body }) => body.model === "judge-1";
const usual = (request) => says(isJudge(request) ? "1" : '{"essay": "good"}');
const rig = useEvaluations({ entry: "test/support/worker-outside.ts", usual });
const essays = (episodes) => ({ suite: [{ env: "essay", episodes }], concurrency: 1 });

test("what the judges use is shown apart, and counts toward the budget", async () => {
  // An episode is three replies and three verdicts, of 12 tokens each.
  const paused = await rig.evaluate({ ...essays(2), budget: { tokens: 72 } });
  expect(paused).toMatchObject({ status: "paused", progress: { ended: 1 }, usage: { input_tokens: 30 } });
  const done = await rig.resume(paused, { budget: { tokens: null } });
  expect(done).toMatchObject({ usage: { input_tokens: 60 }, judge_usage: { input_tokens: 60 } });
});

test("a judge that refuses its key pauses it, and the replies that waited are not asked for again", async () => {
  rig.mock.answer = (request) => (isJudge(request) ? sends(401, { error: "Incorrect key" }) : usual(request));
  const paused = await rig.evaluate(essays(6));
  expect(paused).toMatchObject({
    status: "paused",
    reason: expect.stringMatching(/judge.*401/),
    progress: { set_aside: 4 },
  });
  rig.mock.answer = usual;
  expect(await rig.resume(paused)).toMatchObject({
    status: "complete",
    runs: [{ finished: 6, mean_score: 1 }],
  });
  expect(rig.mock.requests.filter((request) => !isJudge(request))).toHaveLength(6 * 3);
});
