import type { Source } from "./mapping.ts";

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
}

/** What an import did. With `--json` it is printed as it is. */
export interface Report {
  /** The items made. */
  count: number;
  files: FileReport[];
  notes: { note: string; rows: number }[];
  /** How many of the items each task can play. */
  tasks: Record<string, number>;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function describeMapping({ mapped, unused_columns }: FileReport): string[] {
  const width = Math.max(...mapped.map(({ field }) => field.length));
  const lines = mapped.map(({ field, columns, template }) => {
    const source = template === undefined ? columns.join(", ") : JSON.stringify(template);
    return `  ${field.padEnd(width)} <- ${source}`;
  });
  return unused_columns.length > 0 ? [...lines, `  Not used: ${unused_columns.join(", ")}`] : lines;
}

function describeLeftOut({ left_out }: FileReport): string[] {
  const places = new Map<string, string[]>();
  for (const { place, reason, same_as } of left_out) {
    if (!places.has(reason)) places.set(reason, []);
    places.get(reason)?.push(same_as ? `${place} (as ${same_as})` : place);
  }
  return [...places].map(
    ([reason, all]) =>
      `  Left out ${counted(all.length, "row")}, because ${reason}: ${all.join(", ").replaceAll(", line ", ", ")}`,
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
  const files = report.files.flatMap((file, index) => {
    const mapping = describeMapping(file);
    const before = report.files[index - 1];
    const isSame = before && describeMapping(before).join() === mapping.join();
    return [
      `${file.file}: ${counted(file.rows, "row")} (${file.layout})${isSame ? ", mapped as above" : ""}`,
      ...(isSame ? [] : mapping),
      ...describeLeftOut(file),
    ];
  });
  const notes = report.notes.map(({ note, rows }) => `${note} (${counted(rows, "row")})`);
  return [...files, ...notes, ...describeTasks(report)].join("\n");
}
