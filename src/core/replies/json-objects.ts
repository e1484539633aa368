import { jsonrepair } from "jsonrepair";
import { isObject, type JsonObject, nestsDeeperThan } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { cuesBetween, type Span } from "./cues.ts";

/** These bound the slow work that one reply can cause: failed parses, and repairs. */
const MAX_CANDIDATES = 32;
const MAX_REPAIRED_CHARS = 64 * 1024;

const OBJECT_OPENING = /\{\s*(?:["'“}]|\/[/*]|\w{1,60} ?:)/y;
const NEXT_MARK = /[{}"']|\/[/*]/g;
/** What may hold a brace that does not count. A string spans lines only if JSON goes on after it. */
const SKIPPED = new RegExp(
  [
    String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"(?=\s*[,}\]/])`,
    String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"?`,
    String.raw`(?<=[{[,:]\s{0,40})'[^'\\\n]*(?:\\.[^'\\\n]*)*'`,
    String.raw`(?<!:)//[^\n]*`,
    String.raw`/\*[^*]*\*/`,
  ].join("|"),
  "y",
);
const ESCAPE = /\\(?:(["'\\/bfnrt]|u[\da-fA-F]{4})|)/g;

/** An object in a reply. It has no value if it was cut off, or is past repair. */
export interface FoundObject extends Span {
  value?: JsonObject;
}

function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

/** The outermost balanced spans, in one pass, and the start of each object that is never closed. */
function objectSpans(text: string): { spans: Span[]; unclosed: number[] } {
  const spans: Span[] = [];
  const open: number[] = [];
  NEXT_MARK.lastIndex = 0;
  for (let mark = NEXT_MARK.exec(text); mark; mark = NEXT_MARK.exec(text)) {
    const at = mark.index;
    if (mark[0] === "{") {
      if (matchesAt(OBJECT_OPENING, text, at)) open.push(at);
    } else if (mark[0] === "}" && open.length > 0) {
      const start = open.pop() as number;
      while ((spans.at(-1)?.start ?? -1) > start) spans.pop();
      spans.push({ start, end: at + 1 });
    } else if (open.length > 0 && matchesAt(SKIPPED, text, at)) {
      NEXT_MARK.lastIndex = SKIPPED.lastIndex;
    }
  }
  return { spans, unclosed: open };
}

function parseObject(json: () => string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(json());
    return isObject(value) && !nestsDeeperThan(value, LIMITS.jsonDepth) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The repair would drop the backslash of LaTeX's `\pi`. */
function withLiteralBackslashes(json: string): string {
  return json.replace(ESCAPE, (written, known) => (known ? written : "\\\\"));
}

/** The last objects of a reply, in order. Comments, trailing commas, raw newlines and other quotes are forgiven. */
export function jsonObjectsIn(text: string): FoundObject[] {
  const { spans, unclosed } = objectSpans(text);
  const found: FoundObject[] = spans.slice(-MAX_CANDIDATES);
  let repairBudget = MAX_REPAIRED_CHARS;
  for (const object of found.toReversed()) {
    const json = text.slice(object.start, object.end);
    object.value = parseObject(() => json);
    if (object.value || json.length > repairBudget) continue;
    repairBudget -= json.length;
    object.value = parseObject(() => jsonrepair(withLiteralBackslashes(json)));
  }
  const cutOffAt = unclosed.find((start) => start >= (found.at(-1)?.end ?? 0));
  return cutOffAt === undefined ? found : [...found, { start: cutOffAt, end: text.length }];
}

/** An object that may be the answer. `fits` says that it is a whole and valid one. */
export interface Candidate extends FoundObject {
  fits: boolean;
}

/** Whether the later object is the reply's new answer, and not a quotation or a fragment of the earlier one. */
function replaces(text: string, earlier: Candidate, later: Candidate): boolean {
  if (!earlier.fits && later.fits) return true;
  const { quoted, corrects, concludes, opensSentence, sentenceGoesOn } = cuesBetween(text, earlier, later);
  if (quoted) return false;
  const isPartial = Object.keys(earlier.value ?? {}).some((key) => !Object.hasOwn(later.value ?? {}, key));
  if (isPartial && later.fits && !opensSentence && sentenceGoesOn) return false;
  if (corrects || concludes) return true;
  if (earlier.fits && !later.fits) return false;
  const opensLine = /(?:^|\n)[\s`]*$/.test(text.slice(Math.max(0, later.start - 20), later.start));
  return opensLine || opensSentence || !(isPartial || sentenceGoesOn);
}

/** The last candidate that the reply states. One that it only quotes afterwards does not replace it. */
export function lastStated(text: string, candidates: readonly Candidate[]): Candidate | undefined {
  return candidates.reduce<Candidate | undefined>(
    (earlier, later) => (!earlier || replaces(text, earlier, later) ? later : earlier),
    undefined,
  );
}
