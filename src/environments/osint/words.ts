import type { Graph } from "./graph.ts";

const ID_CHARACTER = /[\p{L}\p{N}_]/u;
const WRAPPING = "\"'`*. ";

export function tokensOf(text: string): string[] {
  return text.toLowerCase().match(/[a-z0-9_]+/g) ?? [];
}

/** Whether the text holds the id whole: `user_12` does not name `user_1`. */
export function namesWhole(text: string, id: string): boolean {
  if (id === "") return false;
  for (let at = text.indexOf(id); at >= 0; at = text.indexOf(id, at + 1)) {
    if (!ID_CHARACTER.test(text.charAt(at - 1) + text.charAt(at + id.length))) return true;
  }
  return false;
}

// Loops, because a pattern anchored only at the end takes quadratic time on a long run.
function stripEnd(text: string, characters: string): string {
  let end = text.length;
  while (end > 0 && characters.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

function strip(text: string, characters: string): string {
  let start = 0;
  while (start < text.length && characters.includes(text.charAt(start))) start++;
  return stripEnd(text.slice(start), characters);
}

export function normaliseAnswer(answer: string): string {
  return stripEnd(strip(strip(answer.trim(), '"'), "'").replace(/\s+/g, " "), ". ").trim();
}

export function sameAnswer(given: string, truth: string): boolean {
  return normaliseAnswer(given) === normaliseAnswer(truth);
}

/** For an answer such as "user_1042, none": the same words in the same order, whatever stands between them. */
export function hasSameWords(given: string, truth: string): boolean {
  const wordsOf = (text: string): string => (text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []).join(" ");
  return wordsOf(given) !== "" && wordsOf(given) === wordsOf(truth);
}

/** Also forgives letter case and Markdown marks, unless the reply is exactly the id of another node. */
export function meansAnswer(given: string, truth: string, graph: Graph): boolean {
  if (sameAnswer(given, truth)) return true;
  const bare = (answer: string): string => strip(normaliseAnswer(answer), WRAPPING);
  const namesAnother = bare(given) !== bare(truth) && graph.nodes.has(bare(given)) && graph.nodes.has(truth);
  return !namesAnother && bare(given) !== "" && bare(given).toLowerCase() === bare(truth).toLowerCase();
}
