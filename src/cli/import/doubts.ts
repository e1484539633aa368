import type { JsonObject } from "../../core/json.ts";
import { printedValue } from "./cells.ts";
import { counted } from "./report.ts";
import { quoted, type Row, type RowProblem, sampleOf, shellWord, wordKey } from "./rows.ts";

const LEAST_ROWS_LEFT_OUT = 3;
const LONG_TEXT_CHARS = 120;
/** A shorter text counts if it is a sentence, or has lines, and is nearly as long as all that the item shows. */
const SENTENCE = /\S+ \S+ \S+ \S+[.!?。]|\S\n\s*\S|[^\s\w]{8}。/;
const NEARLY = 0.6;
const LEAST_NEW_SHARE = 0.25;
/** Long texts that a model must not see, or does not need. */
const NOT_FOR_THE_MODEL =
  /solution|answer|expla|rational|reason(ing|s?$)|justif|response|completion|generation|output|thought|cot|steps|proof|support|evidence|fact|hint|lecture|decompos|formula|equation|program|feedback|comment|note|remark|review|revis|valid|original|source|citation|reference|url|link|licen[cs]e|canary|meta|extra|messages|conversation|system|search|entity|distractor|^exp$|id$/;

/** Rows are left out for many reasons, of which some are usual. Each kind has its own share that is too many. */
export function manyLeftOut(problems: RowProblem[], rows: number, kept: number): string[] {
  return [...new Set(problems.map(({ usualShare }) => usualShare))].flatMap((share) => {
    const reasons = problems.filter(({ usualShare }) => usualShare === share).map(({ message }) => message);
    const isFew = reasons.length < LEAST_ROWS_LEFT_OUT && reasons.length <= kept;
    if (isFew || reasons.length <= rows * share) return [];
    const counts = new Map<string, number>();
    for (const reason of reasons) counts.set(reason, (counts.get(reason) ?? 0) + 1);
    const [commonest = ""] = [...counts].sort(([, one], [, other]) => other - one)[0] ?? [];
    const mend = commonest.includes("--") ? "" : " (--map FIELD=COLUMN mends a wrong column)";
    return [`${reasons.length} of ${counted(rows, "row")} were left out, most because ${commonest}${mend}`];
  });
}

function stringsIn(cell: unknown): string[] {
  if (typeof cell === "object" && cell !== null) return Object.values(cell).flatMap(stringsIn);
  return typeof cell === "string" ? [cell.trim()] : [];
}

/** Whether the cell holds text that the item may need and lacks. */
function holdsMissingText(cell: unknown, shown: string): boolean {
  const key = wordKey(shown);
  const value = typeof cell === "string" ? (printedValue(cell) ?? cell) : cell;
  return stringsIn(value).some((text) => {
    const isLong = text.length >= LONG_TEXT_CHARS && !/^[!-~]+$/.test(text);
    if (!isLong && !(SENTENCE.test(text) && text.length >= shown.length * NEARLY)) return false;
    // Data sets often repeat the question, alone or joined to its passage or choices.
    const rest = shown.split("\n").reduce((left, line) => left.replace(wordKey(line), ""), wordKey(text));
    return !key.includes(wordKey(text)) && rest.length > wordKey(text).length * LEAST_NEW_SHARE;
  });
}

/** `field` is where such a text would go. */
export function unusedLongText(
  field: string,
  unused: string[],
  kept: { row: Row; item: JsonObject }[],
): string[] {
  const items = sampleOf(kept).map(({ row, item }) => ({ row, shown: stringsIn(item).join("\n") }));
  return unused
    .filter((column) => !NOT_FOR_THE_MODEL.test(wordKey(column)))
    .filter((column) => {
      const own = items.filter(({ row }) => stringsIn(row.cells.get(column)).some(Boolean));
      const long = own.filter(({ row, shown }) => holdsMissingText(row.cells.get(column), shown));
      return long.length > own.length / 2 && long.length > items.length / 20;
    })
    .map(
      (column) =>
        `the long text in ${quoted(column)} is not used; add --map ${shellWord(`${field}=${column}`)} if a model needs it, or --map ${field}= if not`,
    );
}
