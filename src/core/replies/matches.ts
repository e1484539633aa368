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
