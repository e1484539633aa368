import { describe, expect, it } from "vitest";
import { fullObservation } from "../../../src/core/episode.ts";
import { standardTasks } from "../../../src/core/levels.ts";
import { mean } from "../../../src/core/numbers.ts";
import { startEpisode } from "../../../src/core/play.ts";
import { Random } from "../../../src/core/random.ts";
import { codeReview } from "../../../src/environments/code-review/index.ts";
import vectors from "../../fixtures/code-review.json";

const TASKS = standardTasks(codeReview.tasks).map(({ task_id }) => task_id);
const SEEDS = Array.from({ length: 200 }, (_, seed) => seed);
const { kiln, clean } = vectors.tasks;
const SUBMIT = { action_type: "submit_review" };
const HINT = { action_type: "request_hint" };

const flag = (line_number, severity = "high") => ({ filename: "kiln.py", line_number, severity });
const clear = (line_number) => ({ action_type: "clear_flag", filename: "kiln.py", line_number });
const times = (count, actions) => Array(count).fill(actions).flat();
const PERFECT = [flag(5), flag(20, "low"), flag(34, "critical")];

function play(rules, actions, item = { ...kiln, max_steps: 20 }) {
  const episode = startEpisode(codeReview, { rules, item });
  for (const action of actions) episode.step(action);
  return episode;
}

const returnOf = (...args) => play(...args).verdict().return;

/** Reads no code: flags every few lines, and takes a flag back when its reward shows a miss. */
function probe(reset, stride) {
  const episode = startEpisode(codeReview, reset);
  const { code_files, task_id } = episode.frame.observation;
  const issue_type = task_id.includes("security") ? "security" : "bug";
  for (const [filename, source] of Object.entries(code_files)) {
    for (
      let line_number = 8;
      line_number < source.split("\n").length && !episode.frame.done;
      line_number += stride
    ) {
      const { reward, done } = episode.step({ filename, line_number, issue_type, severity: "high" });
      if (reward !== 0 && reward < 0.1 && !done)
        episode.step({ action_type: "clear_flag", filename, line_number });
    }
  }
  return episode.verdict();
}

describe("the reference design's exploits", () => {
  it.each([
    ["a flag/clear loop after a perfect review", [...PERFECT, ...times(5, [clear(5), flag(5)])], PERFECT],
    ["a flag/clear loop alone", times(5, [flag(5), clear(5)]), []],
    ["farming near misses", times(5, [flag(8), clear(8)]), []],
    ["clearing a neighbour to claim a fault again", [flag(5), flag(6), clear(6), flag(6)], [flag(5)]],
    [
      "clearing misses to stay under the flood limit",
      [11, 12, 13, 14, 26, 27].flatMap((line) => [flag(line), clear(line)]),
      [11, 12, 13, 14, 26, 27].map((line) => flag(line)),
    ],
  ])("%s pays under reference only", (_name, exploit, plain) => {
    expect(returnOf("reference", exploit)).toBeGreaterThan(returnOf("reference", plain));
    expect(returnOf("strict", exploit)).toBeLessThanOrEqual(returnOf("strict", plain));
  });

  it("feedback guides a blind prober under reference only", () => {
    expect(probe({ rules: "reference", item: { ...kiln, max_steps: 20 } }, 5).score).toBeGreaterThan(0.6);
    expect(probe({ rules: "strict", item: { ...kiln, max_steps: 20 } }, 5).score).toBeLessThan(0.4);
  });

  it("the detailed grade forgives near flags by their order, and strict has one grade", () => {
    const near = [8, 9, 23, 24, 37, 38].map((line) => flag(line));
    const [first, last] = [
      [...near, ...PERFECT],
      [...PERFECT, ...near],
    ];
    expect(play("reference", first).verdict()).toMatchObject({
      score: 0.65,
      breakdown: { detailed: { score: 1 } },
    });
    expect(play("reference", last).verdict().breakdown.detailed.score).toBe(0.65);
    expect([first, last].map((flags) => play("strict", flags).verdict().score)).toEqual([0.5, 0.5]);
  });

  it("current_score ends as F1 under reference and as the grade under strict", () => {
    const actions = [flag(5, "low"), flag(20, "low"), flag(34, "critical"), SUBMIT];
    expect(fullObservation(play("reference", actions).frame).current_score).toBe(1);
    expect(fullObservation(play("strict", actions).frame).current_score).toBe(0.932);
  });

  it("adaptive hints never run out under reference, and strict has none", () => {
    const actions = [flag(5), ...times(3, [HINT])];
    expect(play("reference", actions).frame.observation).toMatchObject({
      hints_remaining: 2,
      feedback: expect.stringContaining("logic"),
    });
    expect(play("strict", actions).frame.observation).toMatchObject({
      hints_remaining: 0,
      feedback: "No hints are left.",
    });
  });

  it("a line number sent as a string is refused and spends no step", () => {
    const episode = play("reference", []);
    expect(() => episode.step(flag("5"))).toThrow("line_number");
    expect(episode.frame.step).toBe(0);
  });
});

describe("strict rules", () => {
  it.each(TASKS)("on %s the oracle returns 1, and blind play stays low", (task_id) => {
    const scores = (policy) =>
      SEEDS.map((seed) => startEpisode(codeReview, { task_id, seed }).play(policy).verdict().return);
    expect(new Set(scores("oracle"))).toEqual(new Set([1]));
    expect(mean(scores("random"))).toBeLessThan(0.1);
    expect(mean(scores("heuristic"))).toBeGreaterThan(0.1);
    for (const stride of [3, 5])
      expect(mean(SEEDS.map((seed) => probe({ task_id, seed }, stride).score))).toBeLessThan(0.25);
  });

  it("an item and its twin look alike until the end", () => {
    for (const seed of SEEDS) {
      const { plan, actions } = startEpisode(codeReview, { seed }).play(seed % 2 ? "oracle" : "random");
      const twin = codeReview.twin(plan.item, new Random(seed));
      const [one, other] = [plan.item, twin].map((item) => {
        const episode = play("strict", [HINT, ...actions.slice(0, -1).slice(0, 10), HINT], item);
        return episode.frames.map(({ state, ...frame }) =>
          JSON.stringify([frame, codeReview.describe(state, episode.plan)]),
        );
      });
      expect(twin.ground_truth_issues).not.toEqual(plan.item.ground_truth_issues);
      expect(one).toEqual(other);
    }
  });

  it("a flag matches within one line", () => {
    expect([3, 4, 5, 6, 7].map((line) => returnOf("strict", [flag(line), SUBMIT]))).toEqual([
      0, 0.5, 0.5, 0.5, 0,
    ]);
  });

  it("a clean item pays only for a submitted, empty review", () => {
    expect([[SUBMIT], [], [HINT, HINT]].map((actions) => returnOf("strict", actions, clean))).toEqual([
      1, 0, -0.02,
    ]);
  });

  it("an unlabelled fault takes any type and severity", () => {
    const item = { code_files: kiln.code_files, ground_truth_issues: [{ line_number: 5 }] };
    expect(returnOf("strict", [{ ...flag(5, "low"), issue_type: "Security" }, SUBMIT], item)).toBe(1);
  });

  it.each([
    ["no file named", { ...flag(5), filename: "constructor" }],
    ["ends at line 40", flag(41)],
    ["severity is one of", flag(5, "dire")],
    ["action_type is one of", { action_type: "dance" }],
  ])("an invalid action costs, and says why: %s", (reason, action) => {
    const { reward, observation } = play("strict", [action]).frame;
    expect([reward, observation.flagged_issues]).toEqual([-0.02, []]);
    expect(observation.feedback).toContain(reason);
  });
});

describe.each(["strict", "reference"])("text under %s rules", (rules) => {
  it("an unreadable reply is no better than a false flag", () => {
    expect(returnOf(rules, [flag(5), { text: "Hmm." }])).toBeLessThan(returnOf(rules, [flag(5), flag(12)]));
  });

  it("the prompt alone is enough to play", () => {
    const episode = startEpisode(codeReview, { rules, task_id: "comprehensive-review", seed: 1 });
    const prompt = codeReview.render(episode.frame.observation, { rules, step: 0 });
    const [flagging, , , submitting] = prompt.match(/^\{"action_type".*$/gm);
    for (const fault of episode.plan.item.ground_truth_issues) {
      const line = episode.plan.item.code_files[fault.filename].split("\n")[fault.line_number - 1];
      expect(prompt).toContain(`${fault.line_number} | ${line}`);
      expect(prompt).toMatch(
        new RegExp(`^- ${fault.severity}: .*\\[${fault.issue_type}\\][^[]*${fault.description}`, "m"),
      );
      const values = [
        fault.filename,
        `"${fault.line_number}"`,
        fault.issue_type.toUpperCase(),
        fault.severity,
        "wrong",
      ];
      episode.step({
        text: `I see one.\n\`\`\`json\n${flagging.replace(/<[^>]+>/g, () => values.shift())}\n\`\`\``,
      });
    }
    expect(episode.step({ text: submitting }).done).toBe(true);
    expect(episode.verdict().score).toBe(1);
  });
});
