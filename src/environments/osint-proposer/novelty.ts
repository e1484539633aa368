import { type Route, readQuestion } from "../osint/question.ts";
import { tokensOf } from "../osint/words.ts";

const HISTORY = { limit: 4096, kept: 2048 };
const LIKENESS = { start: 0.55, relations: 0.35, hops: 0.1 };

export function recentQuestions(history: readonly string[]): string[] {
  return history.slice(history.length > HISTORY.limit ? -HISTORY.kept : 0);
}

function jaccard(a: Set<string>, b: Set<string>): number {
  const shared = [...b].filter((token) => a.has(token)).length;
  return shared === 0 ? 0 : shared / (a.size + b.size - shared);
}

function relationTokens({ relations }: Route): Set<string> {
  return new Set(tokensOf(relations.join(" ")));
}

function highest(history: readonly string[], similarity: (other: string) => number): number {
  return recentQuestions(history).reduce((most, other) => Math.max(most, similarity(other)), 0);
}

/** The highest Jaccard overlap of the question's tokens with an earlier question's. */
export function wordOverlap(question: string, history: readonly string[]): number {
  const tokens = new Set(tokensOf(question));
  return highest(history, (other) => jaccard(tokens, new Set(tokensOf(other))));
}

/** As `wordOverlap`, but two template questions, which share most words, are compared by their routes. */
export function duplicateSimilarity(question: string, history: readonly string[]): number {
  const route = readQuestion(question);
  if (!route) return wordOverlap(question, history);
  const tokens = new Set(tokensOf(question));
  const relations = relationTokens(route);
  return highest(history, (other) => {
    const earlier = readQuestion(other);
    if (!earlier) return jaccard(tokens, new Set(tokensOf(other)));
    return (
      LIKENESS.start * Number(earlier.start === route.start) +
      LIKENESS.relations * jaccard(relations, relationTokens(earlier)) +
      LIKENESS.hops * Number(earlier.relations.length === route.relations.length)
    );
  });
}
