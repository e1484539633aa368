import { basename } from "node:path";
import { sum } from "../../core/numbers.ts";
import type { Source } from "./mapping.ts";
import type { Preview } from "./recipes/recipe.ts";
import { grouped } from "./rows.ts";

/** These keep a report on one screen. `--json` has everything. */
const WIDTH = 110;
const MAX_SHOWN = { mappings: 2, reasons: 3, places: 5, notes: 4, doubts: 3, optionLines: 4 };

export interface LeftOut {
  place: string;
  reason: string;
  /** The place of the row that it repeats. */
  same_as?: string;
}

interface FileReport {
  file: string;
  layout: string;
  rows: number;
  mapped: (Source & { field: string })[];
  unused_columns: string[];
  left_out: LeftOut[];
  /** Why its items look wrong. Any one stops the import, unless it is forced. */
  doubts: string[];
}

/** What an import did. With `--json` it is printed as it is. */
export interface Report {
  /** The items made. */
  count: number;
  files: FileReport[];
  notes: { note: string; rows: number }[];
  /** How many of the items each task can play. */
  tasks: Record<string, number>;
  /** The first, middle and last item. */
  previews: Preview[];
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Keeps both ends of a long line, since a passage ends in its question. */
function clipped(text: string, width = WIDTH): string {
  const line = text.replace(/\s+$|(?<=\S)\s*\n\s*/g, " ").trimEnd();
  if (line.length <= width) return line;
  const half = Math.floor((width - 3) / 2);
  return `${line.slice(0, half)} … ${line.slice(-half)}`.toWellFormed();
}

function firstOf(lines: string[], most: number, noun: string): string[] {
  if (lines.length <= most + 1) return lines;
  return [...lines.slice(0, most), `… and ${lines.length - most} more ${noun}, which --json lists`];
}

function describeMapping({ mapped, unused_columns }: FileReport): string[] {
  const width = Math.max(...mapped.map(({ field }) => field.length));
  const lines = mapped.map(({ field, columns, template }) => {
    const source = template === undefined ? columns.join(", ") : JSON.stringify(template);
    return `  ${field.padEnd(width)} <- ${source}`;
  });
  if (unused_columns.length > 0) lines.push(`  Not used: ${unused_columns.join(", ")}`);
  return lines.map((line) => clipped(line));
}

/** Files that are mapped alike, such as shards, are described together. */
function describeFiles(files: FileReport[]): string[] {
  const groups = grouped(files, (file) => describeMapping(file).join());
  const lines = groups.slice(0, MAX_SHOWN.mappings).flatMap((group) => {
    const [first, ...others] = group;
    const names = others.length > 0 ? `${first.file} and ${counted(others.length, "more file")}` : first.file;
    return [
      `${names}: ${counted(sum(group.map(({ rows }) => rows)), "row")} (${first.layout})`,
      ...describeMapping(first),
    ];
  });
  const rest = groups.slice(MAX_SHOWN.mappings).flat().length;
  return rest > 0
    ? [...lines, `… and ${counted(rest, "file")} with other columns, which --json lists`]
    : lines;
}

function describeLeftOut(files: FileReport[]): string[] {
  const all = files.flatMap(({ file, left_out }) => left_out.map((row) => ({ ...row, file })));
  const groups = grouped(all, ({ reason }) => reason).sort((one, other) => other.length - one.length);
  const lines = groups.map((rows) => {
    const shown = rows.slice(0, files.length > 1 ? 1 : MAX_SHOWN.places).map(({ place, same_as, file }) => {
      const where = files.length > 1 ? `${place} of ${file}` : place;
      return same_as ? `${where} (as ${same_as})` : where;
    });
    const places = shown.join(", ").replaceAll(", line ", ", ") + (rows.length > shown.length ? ", …" : "");
    return `Left out ${counted(rows.length, "row")}, because ${clipped(rows[0].reason, 2 * WIDTH)}: ${places}`;
  });
  return firstOf(lines, MAX_SHOWN.reasons, "reasons").map((line) => `  ${line}`);
}

function describeSplits(files: FileReport[]): string[] {
  const has = (split: RegExp): boolean => files.some(({ file }) => split.test(basename(file)));
  return has(/(^|[^a-z])train/i) && has(/(^|[^a-z])(test|dev|val)(id(ation)?)?([^a-z]|$)/i)
    ? ["Training and held-out files went into one bank; name the files to keep them apart"]
    : [];
}

/** Advice comes first, because only the first few notes are shown. */
function describeNotes({ notes }: Report): string[] {
  const rank = (note: string): number =>
    Number(note.startsWith("canary")) * 2 +
    Number(note.startsWith("answer")) +
    Number(note.includes("--")) / 2;
  const ranked = notes.toSorted((one, other) => rank(other.note) - rank(one.note) || other.rows - one.rows);
  return firstOf(
    ranked.map(({ note, rows }) => `${clipped(note, 2 * WIDTH)} (${counted(rows, "row")})`),
    MAX_SHOWN.notes,
    "notes",
  );
}

/** As many options to a line as fit. */
function optionLines(options: string[]): string[] {
  const lines: string[] = [];
  for (const option of options) {
    const longer = `${lines.at(-1)}  ${option}`;
    if (lines.length > 0 && (longer.length < WIDTH - 3 || lines.length === MAX_SHOWN.optionLines))
      lines.splice(-1, 1, longer);
    else lines.push(option);
  }
  return lines;
}

function describePreview({ shown, options = [], truth }: Preview, index: number): string[] {
  const lines = shown.split("\n").filter((line) => line.trim() !== "");
  const kept = lines.length > 3 ? [lines.slice(0, -2).join("\n"), ...lines.slice(-2)] : lines;
  return [...kept, ...optionLines(options), ...(truth ? [`Truth: ${truth}`] : [])].map((line, lineIndex) =>
    clipped(`${lineIndex === 0 ? `${index + 1}.` : "  "} ${line}`),
  );
}

function describeTasks({ tasks, count }: Report): string[] {
  const counts = Object.entries(tasks);
  const [played] = counts;
  if (!played) return [];
  const line = `Playable: ${counts.map(([task, items]) => `${items} in ${task}`).join(", ")}`;
  if (counts.every(([, items]) => items === count)) return [`Playable in ${Object.keys(tasks).join(", ")}`];
  if (counts.some(([, items]) => items === count)) return [line];
  return [line, `No task plays them all, so a run would meet refusals; pick one, as in --task ${played[0]}`];
}

export function describeReport(report: Report): string {
  const { files, previews } = report;
  const heading = previews.length > 0 ? ["As a model will see them:"] : [];
  return [
    ...describeFiles(files),
    ...describeLeftOut(files),
    ...describeSplits(files),
    ...describeNotes(report),
    ...heading,
    ...previews.flatMap(describePreview),
    ...describeTasks(report),
  ].join("\n");
}

/** One line for each reason to stop. */
export function describeDoubts({ files }: Report): string[] {
  const lines = files.flatMap(({ file, doubts }) => doubts.map((doubt) => `${file}: ${doubt}`));
  return firstOf(lines, MAX_SHOWN.doubts, "doubts").map((line) => `  ${line}`);
}
