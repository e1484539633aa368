import type { Policy } from "../../core/environment.ts";
import type { CallContext, ModelRequest } from "../../core/outside/calls.ts";
import type { Action, Item, Observation } from "./schema.ts";

const ASKS_FOR_A_COUNT = /\bhow many\b/i;
const ASKS_FOR_A_YEAR = /^in (?:which|what) year\b/i;
const DECLINED = { answer: "I don't know." };

/** The baselines guess only numbers, which the matcher can settle. */
export const policies: Record<string, Policy<Action, Observation>> = {
  random({ observation: { question }, random }) {
    if (ASKS_FOR_A_YEAR.test(question)) return { answer: String(random.int(1800, 2025)) };
    return ASKS_FOR_A_COUNT.test(question) ? { answer: String(random.int(0, 100)) } : DECLINED;
  },
  heuristic({ observation: { question } }) {
    if (ASKS_FOR_A_YEAR.test(question)) return { answer: "2000" };
    return ASKS_FOR_A_COUNT.test(question) ? { answer: "2" } : DECLINED;
  },
};

/** The reference answer or, for a rubric without one, its merits recited. A real judge may well refuse those. */
export function oracle({ item }: { item: Item }): Action {
  const merits = (item.rubric ?? []).filter(({ points }) => points > 0);
  return { answer: item.answer || merits.map(({ criterion }) => criterion).join("\n") };
}

/** For tests and the audit: a judge that accepts only the oracle's words. */
export function scriptedJudge({ messages }: ModelRequest, { item }: CallContext<Item>): string {
  const asked = String(messages.at(-1)?.content);
  const isOracles = asked.includes(`>\n${oracle({ item }).answer}\n</response-`);
  const criterion = item.rubric?.find(({ criterion }) => asked.includes(`\nCriterion:\n${criterion}\n\n`));
  if (criterion) return isOracles && criterion.points > 0 ? "met" : "not_met";
  return isOracles ? "correct" : "incorrect";
}
