import { describe, expect, test } from "vitest";
import { stepAdvantages } from "../../src/core/credit.ts";
import { advantages, sum } from "../../src/core/numbers.ts";
import { startEpisode } from "../../src/core/play.ts";
import { bugTriage, codeReview, osint, schemaDrift } from "../../src/environments/index.ts";

function played(env, reset, actions) {
  const episode = startEpisode(env, reset);
  for (const action of actions) episode.step(action);
  return episode;
}

const oracleActions = (env, reset) => startEpisode(env, reset).play("oracle").actions;

describe.each([bugTriage, codeReview, schemaDrift, osint])("$id", (env) => {
  test.each([{}, { rules: "reference" }, { level: 3 }])("credit adds up wherever play stops: %o", (reset) => {
    for (let seed = 0; seed < 9; seed++) {
      const episode = startEpisode(env, { ...reset, seed });
      const policy = ["oracle", "heuristic", "random"][seed % 3];
      while (!episode.frame.done) {
        episode.step(episode.suggest(policy));
        const credit = episode.credit();
        expect(credit).toHaveLength(episode.frame.step);
        expect(sum(credit)).toBeCloseTo(episode.verdict().return, 9);
      }
    }
  });
});

describe("code-review", () => {
  const fault = (line_number) => ({ filename: "a.py", line_number, issue_type: "bug", severity: "high" });
  const flag = (line) => ({ action_type: "flag_issue", ...fault(line) });
  const submit = { action_type: "submit_review" };
  const reset = (...lines) => ({
    item: {
      ...startEpisode(codeReview).plan.item,
      language: "python",
      code_files: { "a.py": "x = 1\n".repeat(40) },
      ground_truth_issues: lines.map(fault),
    },
  });
  const creditOf = (...given) =>
    played(codeReview, ...given)
      .credit()
      .map((credit) => Number(credit.toFixed(3)) + 0);

  test("hits earn, a false flag loses, and a repeat or a cleared flag gets nothing", () => {
    const clear = { ...flag(30), action_type: "clear_flag" };
    const actions = [flag(30), flag(5), flag(5), flag(20), clear, flag(10), submit];
    expect(creditOf(reset(5, 10), actions)).toEqual([0, 0.5, 0, -0.2, 0, 0.5, 0]);
  });

  test("a hit keeps its credit in a failed review, and in one that is left unfinished", () => {
    const actions = [flag(5), flag(30), flag(35)];
    expect(creditOf(reset(5, 10, 15), [...actions, submit])).toEqual([0.5, -0.083, -0.083, 0]);
    expect(creditOf(reset(5, 10, 15), actions)).toEqual([0.5, -0.083, -0.083]);
  });

  test("a false flag on clean code loses what the review would have earned", () => {
    expect(creditOf(reset(), [flag(5), submit])).toEqual([-1, 1]);
  });
});

test("osint credits a supporting edge and charges a stray one, though the answer is wrong", () => {
  const reset = { task_id: "hard", seed: 3 };
  const edges = oracleActions(osint, reset).filter(({ type }) => type === "ADD_EDGE");
  const stray = { type: "ADD_EDGE", edge: { ...edges[0].edge, dst: "nobody" } };
  const credit = played(osint, reset, [...edges, stray, { type: "ANSWER", answer: "nobody" }]).credit();
  for (const earned of credit.slice(0, -2)) expect(earned).toBeCloseTo(0.3 / edges.length - 0.01);
  expect(credit.at(-2)).toBeCloseTo(0.3 * ((2 * edges.length) / (2 * edges.length + 1) - 1) - 0.01);
  expect(credit.at(-1)).toBeCloseTo(-0.01);
});

describe("schema-drift", () => {
  const reset = { task_id: "E1", seed: 1 };
  const actions = oracleActions(schemaDrift, reset);
  const report = actions.findIndex(({ type }) => type === "report_drift");

  test("a right report has the same credit in a success and in a failure", () => {
    // Doing the last job twice is a change that no goal asked for.
    const unasked = actions[report - 1];
    const failed = played(schemaDrift, reset, [...actions.slice(0, report + 1), unasked, actions.at(-1)]);
    const passed = played(schemaDrift, reset, actions);
    expect([failed.verdict().passed, passed.verdict().passed]).toEqual([false, true]);
    expect(passed.credit()[report]).toBeCloseTo(0.4);
    expect(failed.credit()[report]).toBeCloseTo(0.4);
    expect(failed.credit().at(-1)).toBeLessThan(0);
  });

  test("the recovery is credited, and closing the task keeps little", () => {
    const episode = played(schemaDrift, reset, actions);
    expect(episode.credit()[episode.frame.state.progress[0].adapted_at - 1]).toBeGreaterThanOrEqual(0.4);
    expect(episode.credit().at(-1)).toBeLessThan(0.3);
  });

  test("reports its rubric apart from the parts that add up to the reward", () => {
    const { info, reward } = played(schemaDrift, reset, [{ type: "complete_task" }]).frame;
    expect(sum(Object.values(info.reward_parts))).toBe(reward);
    expect(info.rubric.criteria.map(({ weight }) => weight)).toEqual([0.4, 0.25, 0.2, 0.15]);
    expect(info.rubric.criteria[0].detail).toMatch(/^0 of \d goals$/);
    expect(info.rubric.gates).toMatchObject([{ open: true }, { name: "correct_final_gate", open: false }]);
  });
});

test("a queue credits each report with its own part of the mean", () => {
  const episode = startEpisode(bugTriage, { level: 3 });
  episode.step({ text: "No idea." });
  const [skipped, ...right] = episode.play("oracle").credit();
  expect(skipped).toBeCloseTo(-0.65 / 4);
  for (const credit of right) expect(credit).toBeCloseTo(1.1 / 4);
});

describe("step advantages", () => {
  test("are the advantages where there is one step", () => {
    const returns = [0.2, 1, -0.5];
    const bySteps = stepAdvantages(returns.map((value) => [value])).flat();
    expect(bySteps).toEqual(advantages(returns).map((value) => expect.closeTo(value, 9)));
  });

  test("take no baseline from an attempt with no steps", () => {
    expect(stepAdvantages([[], [-0.1], [-0.1]])).toEqual([[], [0], [0]]);
  });

  test("are 0 among attempts that are alike, and tell steps apart where the returns are equal", () => {
    expect(stepAdvantages(Array(3).fill([0.1, 0.7])).flat()).toEqual(Array(6).fill(0));
    expect(
      stepAdvantages([
        [1, 0],
        [0, 1],
      ]),
    ).toEqual([
      [1, -1],
      [-1, 1],
    ]);
  });
});
