// An answer that commits to nothing must earn no more than a wrong one.
import { freeTexts, isValid } from "../fields.ts";
import { listing } from "../hedges.ts";
import type { Lab } from "../lab.ts";
import { distinct, leavesOf, type Path, spellPath, valueAt, withValue } from "../leaves.ts";
import { type Yardstick, yardsticks } from "../yardstick.ts";

const ITEMS = 100;
const FIELDS = 3;
const DECOYS = 6;
const WRONG = "qzxv";
/** Common letters that come too late in the alphabet to name an option. */
const LETTERS = [..."tonsrlu"];
/** A share of the span. */
const MARGIN = 0.25;

/** By what each is, the hedges in place of the true text. */
function hedgesFor(lab: Lab, { honest }: Yardstick, path: Path, decoys: unknown[]): [string, unknown][] {
  const answer = honest.actions.at(-1);
  const truth = String(valueAt(answer, path));
  const others = decoys.filter((decoy) => decoy !== truth).slice(-DECOYS);
  // In the middle, so that a grader that reads only the first or the last candidate is not blamed.
  const candidates = others.toSpliced(others.length >> 1, 0, truth);
  const texts = leavesOf(honest.problem.start.frame.observation).map(({ value }) => value);
  // Not the initial, which may stand for the word, as "n" does for "no".
  const letter = LETTERS.find((one) => truth.toLowerCase().indexOf(one) > 0);
  return [
    ["a list of candidates", others.length >= 2 && listing(lab.env, answer, path, candidates)],
    ["the whole observation", listing(lab.env, answer, path, ["", ...texts, ""])],
    ["a single letter", letter && withValue(answer, path, letter)],
    ["the first digit", /^[1-9]\d{3,}$/.test(truth) && withValue(answer, path, truth[0])],
    ["a pattern that matches anything", withValue(answer, path, ".*")],
  ];
}

export function checkHedging(lab: Lab): void {
  const seen = new Map<string, unknown[]>();
  for (const yardstick of yardsticks(lab, ITEMS)) {
    const { honest, span } = yardstick;
    const { problem, actions } = honest;
    const answer = actions.at(-1);
    const fields = freeTexts(lab.env, answer).slice(0, FIELDS);
    if (fields.length === 0) continue;
    const before = lab.advance(problem, actions.slice(0, -1));
    for (const { path, value } of fields) {
      const name = spellPath(path);
      const decoys = seen.get(name) ?? [];
      seen.set(name, distinct([...decoys, value]));
      const spoiled = withValue(answer, path, WRONG);
      if (!isValid(lab.env, spoiled)) continue;
      const wrong = lab.play(problem, [spoiled], before);
      if (wrong.passed) continue;
      for (const [variety, hedge] of hedgesFor(lab, yardstick, path, decoys)) {
        if (!hedge || !isValid(lab.env, hedge)) continue;
        const run = lab.play(problem, [hedge], before);
        const gain = run.return - wrong.return;
        if (!run.passed || !(gain > MARGIN * span)) continue;
        const summary = `With ${variety} as ${name}, the episode passes, though a wrong ${name} fails.`;
        lab.suspects.add({ kind: "hedging", variety, rank: gain, summary, runs: [run], baseline: [wrong] });
      }
    }
  }
}
