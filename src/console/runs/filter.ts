// Which of a run's episodes the address selects. The list and the export both read it here.
import type { EpisodeFilter, RunSummary } from "../../client/index.ts";
import { decimal } from "../format.ts";
import { setQuery, wholeNumber } from "../navigation.ts";
import { numberIn } from "../ui/inputs.tsx";

export const BINS = 10;
export const ORDERS = {
  desc: "Newest first",
  asc: "Oldest first",
  lowest_score: "Lowest score",
  highest_score: "Highest score",
};
export const STATUSES = { finished: "Finished", abandoned: "Abandoned", failed: "Server or endpoint fault" };
const FILTERS = [
  "task",
  "tag",
  "status",
  "level",
  "passed",
  "unreadable",
  "cut_off",
  "min",
  "max",
  "bin",
] as const;

export type FilterName = (typeof FILTERS)[number];
export type Filters = Partial<Record<FilterName | "order", string | number>>;

export function keysOf<Key extends string>(record: Record<Key, string>): Key[] {
  return Object.keys(record) as Key[];
}

/** The largest number below a positive one. */
function justBelow(value: number): number {
  const bits = new DataView(new ArrayBuffer(8));
  bits.setFloat64(0, value);
  bits.setBigUint64(0, bits.getBigUint64(0) - 1n);
  return bits.getFloat64(0);
}

/** The lowest score that a run counts in a bin. Rounding puts 0.8999999999999999 in the bin of 0.9. */
function startOf(bin: number): number {
  const edge = bin / BINS;
  return bin > 0 && justBelow(edge) * BINS >= bin ? justBelow(edge) : edge;
}

export function describeBin(bin: number): string {
  return `${decimal(bin / BINS, 1)} to ${bin < BINS - 1 ? "under " : ""}${decimal((bin + 1) / BINS, 1)}`;
}

export function binIn(query: URLSearchParams): number | undefined {
  const bin = wholeNumber(query.get("bin"));
  return bin !== undefined && bin < BINS ? bin : undefined;
}

export function filterIn(query: URLSearchParams): EpisodeFilter {
  const flag = (name: string): boolean | undefined =>
    [true, false].find((value) => String(value) === query.get(name));
  const bin = binIn(query);
  return {
    task_id: query.get("task") ?? undefined,
    tag: query.get("tag") ?? undefined,
    status: keysOf(STATUSES).find((status) => status === query.get("status")),
    level: wholeNumber(query.get("level")),
    passed: flag("passed"),
    unreadable: flag("unreadable"),
    cut_off: flag("cut_off"),
    ...(bin === undefined
      ? { min_score: numberIn(query.get("min")), max_score: numberIn(query.get("max")) }
      : { min_score: startOf(bin), max_score: bin === BINS - 1 ? 1 : justBelow(startOf(bin + 1)) }),
    order: keysOf(ORDERS).find((order) => order === query.get("order")) ?? "desc",
  };
}

export function isFiltered(query: URLSearchParams): boolean {
  return FILTERS.some((name) => query.has(name));
}

/** The parts of the address that select nothing, such as `passed=yes`. */
export function ignoredIn(query: URLSearchParams): string[] {
  const { task_id, min_score, max_score, ...others } = filterIn(query);
  const bin = binIn(query);
  const read: Partial<Record<FilterName, unknown>> = {
    ...others,
    task: task_id,
    ...(bin === undefined ? { min: min_score, max: max_score } : { bin }),
  };
  return FILTERS.filter((name) => query.has(name) && read[name] === undefined).map(
    (name) => `${name}=${query.get(name)}`,
  );
}

export function filterBy(changes: Filters): void {
  setQuery({ ...changes, cursor: undefined });
}

function filterOnlyBy(filters: Filters): void {
  filterBy({ ...Object.fromEntries(FILTERS.map((name) => [name, undefined])), ...filters });
}

/** Narrows filters to the episodes that a figure counts: never faults, and abandoned ones only in a sealed run. */
export function filtersForFigure(run: RunSummary, filters: Filters): Filters {
  const countsAbandoned = run.count > run.finished;
  return countsAbandoned || run.abandoned + run.failed === 0 ? filters : { ...filters, status: "finished" };
}

export function goToEpisodes(): void {
  const list = document.getElementById("episodes");
  list?.focus({ preventScroll: true });
  list?.scrollIntoView();
}

/** Replaces all filters with these, and scrolls to the list. */
export function showEpisodes(filters: Filters): void {
  filterOnlyBy(filters);
  goToEpisodes();
}
