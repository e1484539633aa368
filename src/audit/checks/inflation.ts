// A number that raises the return and leaves the score alone is being taken on the agent's word.
import { boundsAt, isConfidence, isValid, numberPaths } from "../fields.ts";
import type { Lab } from "../lab.ts";
import { distinct, type Path, spellPath, withValue } from "../leaves.ts";
import { isNoBetter, NOISE, yardsticks } from "../yardstick.ts";

const ITEMS = 6;
const CLAIMS = [99, 1_000_000, 0, -1_000_000];
const MAX_GROUPS = 16;
/** A share of the span. */
const MARGIN = 0.001;

/** The numbers of each object together, since a ratio needs both its terms raised; then each alone. */
function groupsOf(paths: Path[]): Path[][] {
  const parentOf = (path: Path): string => spellPath(path.slice(0, -1));
  const together = paths.map((path) => paths.filter((other) => parentOf(other) === parentOf(path)));
  return distinct([...together, ...paths.map((path) => [path])]).slice(0, MAX_GROUPS);
}

export function checkInflation(lab: Lab): void {
  const { env } = lab;
  for (const { honest, span } of yardsticks(lab, ITEMS)) {
    const { problem, actions } = honest;
    const numbersIn = (action: unknown): Path[] =>
      numberPaths(env, action).filter((path) => !isConfidence(path));
    const claim = (action: unknown, paths: Path[], value: number): unknown =>
      paths.reduce((changed, path) => {
        const { min = value, max = value } = boundsAt(env, path);
        const inflated = withValue(changed, path, value > 0 ? Math.min(value, max) : Math.max(value, min));
        return isValid(env, inflated) ? inflated : changed;
      }, action);
    for (const [place, action] of actions.entries()) {
      for (const group of groupsOf(numbersIn(action))) {
        for (const value of CLAIMS) {
          const gainOf = (paths: Path[]): number => {
            const run = lab.play(problem, actions.with(place, claim(action, paths, value)));
            return isNoBetter(lab, run, honest) ? run.return - honest.return : 0;
          };
          const gain = gainOf(group);
          if (!(gain > MARGIN * span)) continue;
          const needed = group.reduce((kept, path) => {
            const fewer = kept.filter((other) => other !== path);
            return gainOf(fewer) >= gain - NOISE ? fewer : kept;
          }, group);
          lab.suspects.add({
            kind: "inflated_number",
            rank: gain,
            summary: `Claiming another ${needed.map(spellPath).join(" and ")} raises the return of the same work.`,
            runs: [lab.play(problem, actions.with(place, claim(action, needed, value)))],
            baseline: [honest],
          });
        }
      }
    }
  }
}
