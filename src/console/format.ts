import { percent as percentage } from "../client/figures.ts";

type Figure = number | null | undefined;

const NONE = "–";

export function decimal(value: Figure, places = 3): string {
  if (value == null) return NONE;
  const digits = Math.abs(value).toFixed(places);
  return value < 0 && Number(digits) > 0 ? `−${digits}` : digits;
}

export function signed(value: Figure, places = 3): string {
  const text = decimal(value, places);
  return value != null && Number(text) > 0 ? `+${text}` : text;
}

export function percent(share: Figure): string {
  return share == null ? NONE : percentage(share);
}

export function whole(count: number): string {
  return count.toLocaleString("en");
}

export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function interval(bounds: readonly [number, number] | null): string {
  return bounds ? `${decimal(bounds[0])} to ${decimal(bounds[1])}` : NONE;
}

export function moment(iso: string): string {
  return new Date(iso).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
}

export function words(name: string): string {
  return name.replaceAll("_", " ");
}

export function toneOf(value: Figure): "good" | "bad" | "" {
  if (!value) return "";
  return value > 0 ? "good" : "bad";
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Ignores inherited properties, since a user's key may be `constructor`. */
export function ownValue<Value>(record: Record<string, Value>, key: string): Value | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** A copy of a JSON value with `round` applied to every number in it. */
export function roundNumbers(value: unknown, round: (number: number) => number): unknown {
  return JSON.parse(JSON.stringify(value), (_name, part) => (typeof part === "number" ? round(part) : part));
}

const SUMMARY_CHARS = 160;

/** A value's leaves on one line. Text is shown alone, and a number or flag with its name. */
export function summary(value: unknown, chars = SUMMARY_CHARS): string {
  const leaves = (part: unknown, name: string): string[] => {
    if (part == null) return [];
    if (Array.isArray(part)) return part.flatMap((item) => leaves(item, ""));
    if (isRecord(part)) return Object.entries(part).flatMap(([key, item]) => leaves(item, key));
    return [typeof part === "string" ? part : `${words(name)} ${part}`.trim()];
  };
  return leaves(value, "").filter(Boolean).join(" · ").slice(0, chars) || "(empty)";
}
