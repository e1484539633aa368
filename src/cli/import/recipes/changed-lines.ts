import { diffArrays } from "diff";
import { RowProblem } from "../rows.ts";

/** Past these a pair is a rewrite, which says nothing of where its fault was. */
const MAX_CHANGED_LINES = 200;
const MAX_PLACES = 5;
/** Changes with at most one line of code between them are one fault. */
const SAME_PLACE_LINES = 1;

interface Line {
  number: number;
  code: string;
}

/** Blank lines, lines of comment, the kind of space and, where it means nothing, indentation are no part of a fix. */
function linesOfCode(source: string, language: string | undefined): Line[] {
  const isPython = language === "python";
  const comment = isPython ? /^\s*#/ : /^\s*\/\//;
  return source
    .replaceAll("\u00a0", " ")
    .split("\n")
    .map((text, index) => ({ number: index + 1, code: isPython || !language ? text.trimEnd() : text.trim() }))
    .filter(({ code }) => code !== "" && !(language && comment.test(code)));
}

/** The first faulty line of each place that the fix changes. Missing code is put on the line before it. */
export function changedLines(faulty: string, fixed: string, language: string | undefined): number[] {
  const before = linesOfCode(faulty, language);
  const codeOf = (lines: Line[]): string[] => lines.map(({ code }) => code);
  const changes = diffArrays(codeOf(before), codeOf(linesOfCode(fixed, language)), {
    maxEditLength: MAX_CHANGED_LINES,
  });
  if (!changes) throw new RowProblem(`the fix changes more than ${MAX_CHANGED_LINES} lines`);
  const places = new Set<number>();
  let [at, unchanged] = [0, Infinity];
  for (const { added, removed, count } of changes) {
    if (added || removed) {
      if (unchanged > SAME_PLACE_LINES) places.add(before[removed ? at : Math.max(0, at - 1)]?.number ?? 1);
      unchanged = 0;
    } else {
      unchanged += count;
    }
    if (!added) at += count;
  }
  if (places.size === 0) throw new RowProblem("the fix changes no code");
  if (places.size > MAX_PLACES) throw new RowProblem(`the fix changes more than ${MAX_PLACES} places`);
  return [...places];
}
