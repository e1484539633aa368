const KEPT_AT_AN_END = 16;

/** All matches of a global pattern. `matchAll` copies the pattern first, which takes longer than searching a reply. */
export function matchesIn(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    matches.push(found);
    if (found[0] === "") pattern.lastIndex += 1;
  }
  return matches;
}

/** The first and the last statements of a form. Reading only those bounds the work of a reply that repeats itself. */
export function firstAndLast<Statement>(statements: Statement[]): Statement[] {
  if (statements.length <= 2 * KEPT_AT_AN_END) return statements;
  return [...statements.slice(0, KEPT_AT_AN_END), ...statements.slice(-KEPT_AT_AN_END)];
}
