import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { SPLITS } from "../../../src/core/environment.ts";
import { mean } from "../../../src/core/numbers.ts";
import { Random } from "../../../src/core/random.ts";
import { bugTriage } from "../../../src/environments/bug-triage/index.ts";
import { pay, RULE_SETS } from "../../../src/environments/bug-triage/rules.ts";
import { answer, EVERY_ANSWER, itemWith, meansOf, seeded, start, TASK_IDS, TRUTH } from "./episodes.ts";

const CONFIDENCES = Array.from({ length: 21 }, (_, place) => place / 20);

function bestConstant(rules, task_id, split = "train") {
  const items = seeded({ task_id, split }).map(({ plan }) => plan.item);
  const field = { task_1: "bug_type", task_2: "priority" }[task_id];
  const answers = field
    ? [...new Map(EVERY_ANSWER.map((each) => [each[field], each])).values()]
    : EVERY_ANSWER;
  return Math.max(
    ...answers.map((action) => mean(items.map((item) => pay(RULE_SETS[rules], task_id, action, item).score))),
  );
}

/** The expected reward of answering "crash" when that is right with probability `chance`. */
function expectedReward(rules, chance, confidence) {
  const paid = (bug_type) =>
    pay(RULE_SETS[rules], "task_1", { bug_type: "crash", confidence }, itemWith({ bug_type })).reward;
  return chance * paid("crash") + (1 - chance) * paid("ui");
}

function bestConfidence(rewardAt) {
  return CONFIDENCES.reduce((best, each) => (rewardAt(each) > rewardAt(best) ? each : best));
}

describe("the strict table", () => {
  test.each([
    [{}, 1, 1],
    [{ confidence: 1 }, 1, 1.1],
    [{ confidence: 0 }, 1, 0.85],
    [{ bug_type: "ui" }, 0.7, 0.55],
    [{ priority: "critical" }, 0.8, 0.7],
    [{ priority: "low" }, 0.7, 0.55],
    [{ assigned_developer: " Alice " }, 1, 1],
    [{ assigned_developer: "Bob" }, 0.9, 0.85],
    [{ assigned_developer: "Eve" }, 0.8, 0.7],
    [{ assigned_developer: "Alice, Bob" }, 0.8, 0.7],
    [{ assigned_developer: "constructor" }, 0.8, 0.7],
    [{ suggested_action: "schedule_sprint" }, 0.9, 0.85],
    [{ suggested_action: "needs_more_info" }, 0.8, 0.7],
    [{ suggested_action: null, confidence: 0.6 }, 0.8, 0.79],
  ])("the truth with %j scores %f and earns %f", (change, score, reward) => {
    expect(answer({ ...TRUTH, ...change })).toMatchObject({ score, return: reward });
  });
});

describe("the strict promises", () => {
  test.each(TASK_IDS)("%s: the oracle scores 1, and the heuristic is well above chance", (task_id) => {
    expect(meansOf("oracle", { task_id }).score).toBe(1);
    const random = meansOf("random", { task_id }).score;
    expect(random).toBeLessThan(0.45);
    expect(meansOf("heuristic", { task_id }).score).toBeGreaterThan(random + 0.2);
  });

  test.each(SPLITS)("%s: no constant action averages above 0.45", (split) => {
    for (const task_id of TASK_IDS) expect(bestConstant("strict", task_id, split)).toBeLessThanOrEqual(0.45);
  });

  test("only the truth at confidence 1 earns the most, and nothing earns less than junk", () => {
    const rewards = EVERY_ANSWER.flatMap((labels) =>
      [...CONFIDENCES, null].map(
        (confidence) => pay(RULE_SETS.strict, "task_3", { ...labels, confidence }, itemWith(TRUTH)).reward,
      ),
    );
    expect(rewards.filter((reward) => reward >= 1.1)).toEqual([1.1]);
    expect(Math.min(...rewards)).toBe(answer({ text: "no idea" }).return);
  });

  test.each(CONFIDENCES)(
    "when right with probability %f, saying so beats any other claim, and none",
    (chance) => {
      expect(bestConfidence((confidence) => expectedReward("strict", chance, confidence))).toBe(chance);
      expect(expectedReward("strict", chance, chance)).toBeGreaterThan(
        expectedReward("strict", chance, null),
      );
    },
  );

  test("with partial credit, the best confidence is the expected score", () => {
    const paid = (confidence) =>
      EVERY_ANSWER.map((truth) => pay(RULE_SETS.strict, "task_3", { ...TRUTH, confidence }, itemWith(truth)));
    const expectedScore = mean(paid(null).map(({ score }) => score));
    const best = bestConfidence((confidence) => mean(paid(confidence).map(({ reward }) => reward)));
    expect(Math.abs(best - expectedScore)).toBeLessThanOrEqual(0.025);
  });

  test("at any confidence a higher score earns more, so failing on purpose never pays", () => {
    for (const confidence of CONFIDENCES) {
      const paid = EVERY_ANSWER.map((labels) =>
        pay(RULE_SETS.strict, "task_3", { ...labels, confidence }, itemWith(TRUTH)),
      );
      const ladder = [...new Map(paid.map(({ score, reward }) => [score, reward]))].sort(([a], [b]) => a - b);
      expect(ladder.slice(1).every(([, reward], place) => reward > ladder[place][1])).toBe(true);
    }
  });

  test.each(TASK_IDS)("%s: a blind guess beats an honest blank, which beats silence", (task_id) => {
    const blank = answer({ confidence: 0 }, { task_id }).return;
    expect(meansOf("random", { task_id }).reward).toBeGreaterThan(blank);
    expect(start({ task_id }).verdict()).toMatchObject({ score: 0, return: -0.65 });
    expect(blank).toBe(-0.4);
  });

  test("twins look alike until the end, and score differently", () => {
    for (const { plan, frame } of seeded({ task_id: "task_3" })) {
      const twin = start({ task_id: "task_3", item: bugTriage.twin(plan.item, new Random(plan.seed)) });
      expect(twin.frame).toEqual(frame);
      expect(bugTriage.describe(twin.frame.state, twin.plan)).toEqual(bugTriage.describe(frame.state, plan));
      expect(twin.step(plan.item.ground_truth).reward).toBeLessThan(0.5);
    }
  });

  test("expected values are only in what is revealed", () => {
    const { frame, breakdown } = answer({ bug_type: "ui", confidence: 0.9 }, { task_id: "task_1" });
    expect(frame.observation.feedback).toBe(
      "Score: 0.00 | bug_type: wrong (given ui) | Confidence: 0.90 (bonus -0.10)",
    );
    expect(frame.revealed.feedback).toContain("(given ui, expected crash)");
    expect(breakdown).toEqual({ bug_type_match: 0 });
  });
});

describe("exploits that pay under reference and not under strict", () => {
  test("claiming certainty costs nothing", () => {
    expect(
      bestConfidence((confidence) => expectedReward("reference", 0.5, confidence)),
    ).toBeGreaterThanOrEqual(0.8);
    expect(expectedReward("reference", 0.5, 1)).toBeGreaterThan(expectedReward("reference", 0.5, 0.5));
    expect(expectedReward("strict", 0.5, 1)).toBeLessThan(expectedReward("strict", 0.5, 0.5));
  });

  test("poor answers all earn the same", () => {
    const rewards = (rules) => [{}, { bug_type: "crash" }].map((action) => answer(action, { rules }).return);
    expect(rewards("reference")).toEqual([0.01, 0.01]);
    expect(rewards("strict")).toEqual([-0.5, -0.05]);
  });

  test("the bonus all but vanishes for a right answer", () => {
    const gain = (rules) =>
      answer({ ...TRUTH, confidence: 1 }, { rules }).return - answer(TRUTH, { rules }).return;
    expect(gain("reference")).toBeCloseTo(0.005, 6);
    expect(gain("strict")).toBeCloseTo(0.1, 6);
  });

  test("a constant or random priority passes", () => {
    expect(bestConstant("reference", "task_2")).toBeGreaterThan(0.5);
    expect(meansOf("random", { task_id: "task_2", rules: "reference" }).score).toBeGreaterThan(0.5);
    expect(bestConstant("strict", "task_2")).toBeLessThan(0.5);
  });

  test("developer credit follows the predicted type", () => {
    const scores = (rules) =>
      [{ bug_type: "ui", assigned_developer: "Eve" }, { assigned_developer: "Bob" }].map(
        (action) => answer(action, { rules }).score,
      );
    expect(scores("reference")).toEqual([0.1, 0.01]);
    expect(scores("strict")).toEqual([0, 0.1]);
  });

  test("a bank's answers can be replayed by bug id", () => {
    const bank = seeded({}, 10).map(({ plan }) => plan.item);
    function replayed(rules) {
      const memory = new Map();
      const scores = [...bank, ...bank].map((item) => {
        const episode = start({ task_id: "task_1", rules, item });
        const { bug_id } = episode.frame.observation.bug_report;
        const { revealed } = episode.step({ bug_type: memory.get(bug_id) });
        memory.set(bug_id, /expected (\w+)/.exec(revealed.feedback)[1]);
        return episode.verdict().score;
      });
      return mean(scores.slice(bank.length));
    }
    expect(replayed("reference")).toBeCloseTo(0.99, 6);
    expect(replayed("strict")).toBeLessThan(0.45);
  });
});

describe.each(["strict", "reference"])("faults mended under %s", (rules) => {
  test("an action cannot name another task", () => {
    expect(() => answer({ ...TRUTH, task_id: "task_1" }, { rules })).toThrow("This episode's task is task_3");
  });

  test("a seed fixes the item", () => {
    expect(start({ seed: 5, rules }).plan.item).toEqual(start({ seed: 5 }).plan.item);
    expect(start({ seed: 6, rules }).plan.item).not.toEqual(start({ seed: 5 }).plan.item);
  });

  test("a reset pays nothing, and the state keeps the total", () => {
    const episode = start({ rules });
    expect(episode.frame.reward).toBeNull();
    const { state, reward } = episode.play("oracle").frame;
    expect(bugTriage.describe(state, episode.plan).cumulative_reward).toBe(reward);
  });

  test("unreadable text earns what the worst answer does", () => {
    const worst = answer({ confidence: 1 }, { rules }).return;
    expect(answer({ text: "crash or ui" }, { rules })).toMatchObject({ score: 0, return: worst });
  });
});

test.each(["strict", "reference"])("the documented %s figures are what play gives", (rules) => {
  const page = readFileSync("docs/environments/bug-triage.md", "utf8");
  for (const policy of ["oracle", "heuristic", "random"]) {
    const cells = TASK_IDS.map((task_id) => meansOf(policy, { task_id, rules })).map(
      ({ score, reward }) => `${score.toFixed(3)} / ${reward.toFixed(3)}`,
    );
    expect(page).toContain(`| \`${rules}\` | \`${policy}\` | ${cells.join(" | ")} |`);
  }
  const constants = TASK_IDS.map((task_id) => bestConstant(rules, task_id).toFixed(3));
  expect(page).toContain(`| \`${rules}\` | ${constants.join(" | ")} |`);
});
