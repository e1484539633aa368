const OPENING = "([{⟨";
const CLOSING = ")]}⟩";

/** Any kind of bracket closes any other, as in the interval (3, 4]. */
function depthChange(char: string): number {
  return Number(OPENING.includes(char)) - Number(CLOSING.includes(char));
}

/** The index of the bracket that closes the one at `start`, or −1. */
export function closingBracket(text: string, start: number): number {
  const isBrace = text[start] === "{";
  let depth = 0;
  for (let index = start; index < text.length; index++) {
    const char = text.charAt(index);
    if (char === "\\") index++;
    else if (!isBrace || "{}".includes(char)) depth += depthChange(char);
    if (depth <= 0) return index > start ? index : -1;
  }
  return -1;
}

/** Splits where a global pattern matches outside all brackets. */
export function splitOutside(text: string, separator: RegExp): { parts: string[]; separators: string[] } {
  const parts: string[] = [];
  const separators: string[] = [];
  let [start, scanned, depth] = [0, 0, 0];
  for (const { index, 0: found } of text.matchAll(separator)) {
    for (; scanned < index; scanned++) depth += depthChange(text.charAt(scanned));
    if (depth !== 0) continue;
    parts.push(text.slice(start, index).trim());
    separators.push(found.trim());
    start = index + found.length;
  }
  return { parts: [...parts, text.slice(start).trim()], separators };
}
