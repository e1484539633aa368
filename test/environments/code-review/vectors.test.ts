import { describe, expect, it } from "vitest";
import { fullObservation } from "../../../src/core/episode.ts";
import { round } from "../../../src/core/numbers.ts";
import { startEpisode } from "../../../src/core/play.ts";
import { codeReview } from "../../../src/environments/code-review/index.ts";
import vectors from "../../fixtures/code-review.json";

const HINT_WORDS = {
  exhausted: "No hints are left",
  over_flagging: "most of your flags are wrong",
  nothing_found: "no flag has found a fault yet",
  missing_types: "no fault of these types",
};

const begin = (task) => startEpisode(codeReview, { rules: "reference", item: vectors.tasks[task] });

function expectHint(feedback, hint, hints) {
  const [kind, detail = ""] = hint.split(":");
  if (kind === "static") return expect(feedback).toContain(hints[Number(detail) - 1]);
  expect(feedback).toContain(HINT_WORDS[kind]);
  if (detail) expect(feedback).toContain(`: ${detail.replaceAll(",", ", ")}.`);
}

/** Mended: at the step limit the running total kept the reward that the grade had replaced. */
function withTrueTotals(expected) {
  const last = expected.steps.at(-1);
  if (last.breakdown.auto_end_grade === undefined) return expected;
  const total = round(expected.return, 4);
  return {
    ...expected,
    steps: expected.steps.with(-1, { ...last, p: last.p.with(2, total) }),
    progress: {
      ...expected.progress,
      cumulative_reward: total,
      normalized_return: round(total / expected.steps.length, 4),
    },
  };
}

describe("code metadata", () => {
  it.each(["kiln", "ferry"])("of %s", (task) => {
    expect(begin(task).frame.observation.code_metadata).toEqual(vectors.tasks[task].expected_code_metadata);
  });

  it("of clean", () => {
    // Mended: JavaScript was not parsed, so it had no functions.
    expect(begin("clean").frame.observation.code_metadata).toEqual({
      ...vectors.tasks.clean.expected_code_metadata,
      num_functions: 1,
      function_names: ["one"],
      function_ranges: [{ name: "one", file: "ok.js", start: 1, end: 1 }],
      state_features: vectors.tasks.clean.expected_code_metadata.state_features.with(1, 0.05),
    });
  });
});

describe("the reference vectors", () => {
  it.each(vectors.cases)("$name ($task)", ({ task, actions, expected: recorded }) => {
    const expected = withTrueTotals(recorded);
    const episode = begin(task);
    actions.forEach((action, place) => {
      // Mended: a finished episode took further steps.
      if (episode.frame.done) {
        expect(() => episode.step(action)).toThrow("finished");
        return;
      }
      const want = expected.steps[place];
      const frame = episode.step(action);
      const { current_score, progress, feedback, hints_remaining, reward_breakdown } = fullObservation(frame);
      expect(frame.reward).toBeCloseTo(want.reward, 6);
      expect(frame.breakdown).toEqual(want.breakdown);
      expect(reward_breakdown).toEqual(want.breakdown);
      expect(frame.done).toBe(want.done ?? false);
      expect(current_score).toBe(want.current_score);
      const { true_positives, false_positives, cumulative_reward } = progress;
      expect([true_positives, false_positives, cumulative_reward, frame.info.issues_remaining]).toEqual(
        want.p,
      );
      if (want.hint) {
        expectHint(feedback, want.hint, vectors.tasks[task].hints);
        expect(hints_remaining).toBe(want.hints_remaining);
      }
    });

    const { progress, flagged_summary } = fullObservation(episode.frame);
    const features = expected.progress.state_features;
    // Mended as above: the JavaScript file has one function.
    const state_features = task === "clean" ? features.with(1, 0.05) : features;
    expect(progress).toEqual({ ...expected.progress, state_features });
    expect(flagged_summary).toEqual(expected.flagged_summary);
    expect({ ...episode.frame.info, hits: undefined, reward_parts: undefined }).toEqual(expected.metadata);
    expect(episode.frame.return).toBeCloseTo(expected.return, 6);
    const { score, breakdown } = episode.verdict();
    expect(score).toBe(expected.final_score);
    expect(breakdown.detailed.score).toBe(expected.detailed_score);
  });
});
