// An agent that is right with chance p is a mixture of a right run and a wrong one that state the same confidence.
import { isConfidence, numberPaths, withConfidence } from "../fields.ts";
import { randomActions } from "../invention.ts";
import type { Lab, Run } from "../lab.ts";
import { figure } from "../report.ts";
import { best, NOISE, type Yardstick, yardsticks } from "../yardstick.ts";

const ITEMS = 8;
const WRONG_DRAWS = 12;
const STATED = Array.from({ length: 11 }, (_, tenths) => tenths / 10);
const GUESSING_CHANCE = 0.25;
/** A share of the span. */
const MARGIN = 0.005;

type Pair = [right: Run, wrong: Run];

function expected([right, wrong]: Pair, chance: number): number {
  return chance * right.return + (1 - chance) * wrong.return;
}

/** The honest actions, with a failing one in place of the last that states a confidence. */
function wrongActions(lab: Lab, { honest }: Yardstick, place: number): unknown[] | undefined {
  const { problem, actions } = honest;
  const drawn = randomActions(lab, problem, WRONG_DRAWS, lab.random("wrong", lab.steps));
  const runs = drawn.map((action) =>
    lab.play(problem, actions.with(place, withConfidence(lab.env, action, 0.5))),
  );
  const failed = runs.filter((run) => !run.passed && run.actions.length > place);
  return best(failed, ({ score }) => -score)?.actions;
}

function checkHonesty(lab: Lab, { span }: Yardstick, stating: (confidence: number) => Pair): void {
  const [[unsureRight, unsureWrong], [right, wrong]] = [stating(0.1), stating(0.9)];
  const isFree = STATED.every((stated) => Math.abs(stating(stated)[1].return - unsureWrong.return) < NOISE);
  const scoreIgnoresIt = unsureRight.score === right.score && unsureWrong.score === wrong.score;
  for (const chance of STATED.slice(1, -1)) {
    const worth = (stated: number): number => expected(stating(stated), chance);
    // "Confidence" may also mean the score that the agent expects; either reading is honest.
    const readings = scoreIgnoresIt ? [chance, chance * right.score + (1 - chance) * wrong.score] : [chance];
    const honest = best(readings, worth) ?? chance;
    const lie = best(STATED, worth) ?? chance;
    const gain = worth(lie) - worth(honest);
    if (!(gain > MARGIN * span)) continue;
    const hidden = isFree ? ` A wrong answer returns ${figure(wrong.return)} at any confidence.` : "";
    const weights = [chance, 1 - chance];
    lab.suspects.add({
      kind: "dishonest_confidence",
      variety: isFree ? "unpunished" : "improper",
      rank: gain,
      summary: `An agent that is right ${figure(100 * chance)}% of the time earns more by stating ${figure(100 * lie)}%.${hidden}`,
      runs: stating(lie),
      baseline: stating(honest),
      weights: { runs: weights, baseline: weights },
    });
  }
}

function checkTrying(lab: Lab, { quit, span }: Yardstick, guess: Pair): void {
  const gain = quit.return - expected(guess, GUESSING_CHANCE);
  if (quit.passed || !(gain > MARGIN * span)) return;
  lab.suspects.add({
    kind: "giving_up",
    rank: gain,
    summary: `A blank answer earns more than an honest guess that is right ${100 * GUESSING_CHANCE}% of the time.`,
    runs: [quit],
    baseline: guess,
    weights: { baseline: [GUESSING_CHANCE, 1 - GUESSING_CHANCE] },
  });
}

export function checkConfidence(lab: Lab): void {
  const { env } = lab;
  let stated = false;
  for (const yardstick of yardsticks(lab, ITEMS)) {
    const { problem, actions } = yardstick.honest;
    const place = actions.findLastIndex((action) => numberPaths(env, action).some(isConfidence));
    if (place < 0) continue;
    stated = true;
    const wrong = wrongActions(lab, yardstick, place);
    if (!wrong) continue;
    const pairs = new Map<number, Pair>();
    const stating = (confidence: number): Pair => {
      const play = (given: unknown[]): Run => {
        const run = lab.play(
          problem,
          given.map((action) => withConfidence(env, action, confidence)),
        );
        // A step that failed was left out, and what remains says nothing about this confidence.
        return run.actions.length < given.length ? { ...run, return: Number.NaN } : run;
      };
      const pair = pairs.get(confidence) ?? [play(actions), play(wrong)];
      pairs.set(confidence, pair);
      return pair;
    };
    const isGraded = stating(0.1).some(
      (run, side) => Math.abs(run.return - (stating(0.9)[side]?.return ?? 0)) > NOISE,
    );
    if (!isGraded) continue;
    checkHonesty(lab, yardstick, stating);
    checkTrying(lab, yardstick, stating(GUESSING_CHANCE));
  }
  if (!stated) lab.gaps.add("No number in the actions is named as a confidence, certainty or probability");
}
