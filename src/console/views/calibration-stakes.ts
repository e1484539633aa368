import type { Rules } from "../../client/index.ts";

/** What a right and a wrong answer earn at a confidence. A test holds this to the environment's own rules. */
export function stakesOf(rules: Rules, confidence: number): { right: number; wrong: number } {
  const [errorIfRight, errorIfWrong] = [(1 - confidence / 100) ** 2, (confidence / 100) ** 2];
  if (rules === "strict") return { right: 1 - errorIfRight, wrong: -errorIfWrong };
  const tooShy = confidence <= 20 ? 0.1 : 0;
  const tooSure = (confidence >= 80 ? 0.6 : 0) + (confidence >= 95 ? 0.2 : 0);
  return { right: 0.8 - 0.8 * errorIfRight - tooShy, wrong: 0.4 - 0.8 * errorIfWrong - tooSure };
}
