import { round, sum } from "../../core/numbers.ts";
import { tokensOf } from "./words.ts";

/** An earlier call that a memory search found. */
export interface Recollection {
  step: number;
  score: number;
}

function countTokens(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const token of tokensOf(text)) counts.set(token, (counts.get(token) ?? 0) + 1);
  return counts;
}

function cosine(a: Map<string, number>, b: Map<string, number>): number {
  const norm = (counts: Map<string, number>): number =>
    Math.sqrt(sum([...counts.values()].map((n) => n * n)));
  const shared = sum([...a].map(([token, count]) => count * (b.get(token) ?? 0)));
  return shared === 0 ? 0 : shared / (norm(a) * norm(b));
}

/** The records that share a token with the query, the closest first. */
export function recollect(
  query: string,
  records: { step: number; text: string }[],
  k: number,
): Recollection[] {
  const wanted = countTokens(query);
  return records
    .map(({ step, text }) => ({ step, score: cosine(wanted, countTokens(text)) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, k)
    .map(({ step, score }) => ({ step, score: round(score, 4) }));
}
