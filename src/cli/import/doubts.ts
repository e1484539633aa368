import type { JsonObject } from "../../core/json.ts";
import { printedValue } from "./cells.ts";
import type { Source } from "./mapping.ts";
import { counted } from "./report.ts";
import { grouped, quoted, type Row, type RowProblem, sampleOf, shellWord, wordKey } from "./rows.ts";

const MIN_ROWS_LEFT_OUT = 3;
const LONG_TEXT_CHARS = 120;
/** A shorter text counts if it is a sentence, or has lines, and is nearly as long as all that the item shows. */
const SENTENCE = /\S+ \S+ \S+ \S+[.!?。]|\S\n\s*\S|[^\s\w]{8}。/;
const NEARLY = 0.6;
const MIN_NEW_SHARE = 0.25;
/** Long texts that a model must not see, or does not need. */
const NOT_FOR_THE_MODEL = [
  /solution|answer|expla|rational|reasoning|justif|response|completion|generation|thought|decompos|distractor/,
  /feedback|revis|validat|reviewer|citation|licen[cs]e|canary|metadata|extrainfo|systemprompt|urls?$|links?$/,
  /^(cot|exp$|proof|support|hint|lecture|fact|combinedfact|formula|equation|originalq|searchresults|entitypages)/,
  /(cot|steps|formula|evidences?|targets)$/,
  /^(reasons?|output|comments?|notes?|remarks?|sources?|references?|messages|conversations|system|meta)$/,
];

const NAMES_THE_TRUTH =
  /^(groundtruths?(answer)?|gold(answer|label)?|(correct|expected|true|reference)answer|answerkey)$/;
/** In a log of a model's replies, or of a class's, these hold what was answered and not what is right. */
const MAY_BE_A_REPLY = /^(answers?|finalanswer|response|output)$/;

/** Rows are left out for many reasons, of which some are usual. Each kind has its own share that is too many. */
export function manyLeftOut(problems: RowProblem[], rows: number, kept: number): string[] {
  return grouped(problems, ({ usualShare }) => String(usualShare)).flatMap((reasons) => {
    const isFew = reasons.length < MIN_ROWS_LEFT_OUT && reasons.length <= kept;
    if (isFew || reasons.length <= rows * reasons[0].usualShare) return [];
    const [largest] = grouped(reasons, ({ message }) => message).sort(
      (one, other) => other.length - one.length,
    );
    const commonest = largest?.[0].message ?? "";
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
    return !key.includes(wordKey(text)) && rest.length > wordKey(text).length * MIN_NEW_SHARE;
  });
}

/** A column that is named like the truth, and says otherwise than the one that was taken for the answer. */
export function unusedTruth(answer: Source | undefined, unused: string[], rows: Row[]): string[] {
  const [taken = ""] = answer?.columns ?? [];
  if (answer?.given || !MAY_BE_A_REPLY.test(wordKey(taken))) return [];
  const textIn = (row: Row, column: string): string => [row.cells.get(column) ?? []].flat().join().trim();
  const differs = (column: string): boolean =>
    rows.some((row) => !["", textIn(row, taken)].includes(textIn(row, column)));
  return unused
    .filter((column) => NAMES_THE_TRUTH.test(wordKey(column)) && differs(column))
    .map(
      (column) =>
        `the truth may be in ${quoted(column)}, which differs from ${quoted(taken)}; add --map ${shellWord(`answer=${column}`)}, or --map ${shellWord(`answer=${taken}`)}`,
    );
}

/** `field` is where such a text would go. */
export function unusedLongText(
  field: string,
  unused: string[],
  kept: { row: Row; item: JsonObject }[],
): string[] {
  const items = sampleOf(kept).map(({ row, item }) => ({ row, shown: stringsIn(item).join("\n") }));
  return unused
    .filter((column) => !NOT_FOR_THE_MODEL.some((names) => names.test(wordKey(column))))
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
