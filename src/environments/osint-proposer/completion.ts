import { isObject, type JsonObject } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Edge } from "../osint/graph.ts";
import { MAX_QUESTION_CHARS } from "../osint/schema.ts";
import { normaliseAnswer } from "../osint/words.ts";
import { Blobs } from "./blobs.ts";

const TEXT_KEYS = ["content", "text", "output_text", "message", "choices"];
const WHOLE_NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const FIRST_NUMBER = /-?\d+(?:\.\d+)?/;
const LABELS = { question: /question\s*[:=]([^\n]*)/i, answer: /answer\s*[:=]([^\n]*)/i };

/** What a completion claims about the workers that produced it. */
export interface Telemetry {
  spawn_count: number;
  finished_subtasks: number;
  critical_steps: number;
  breadth: number;
  depth: number;
}

/** Any JSON value as trimmed text. Null and the booleans are spelled as in Python, like the reference's. */
export function stringify(value: unknown): string {
  if (value === undefined) return "";
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  return typeof value === "object" ? JSON.stringify(value) : String(value).trim();
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** The text of a string, of chat messages, or of a response with nested parts. */
export function decodeCompletion(completion: unknown, skips?: (part: JsonObject) => boolean): string {
  const parts: string[] = [];
  function collect(value: unknown, depth: number): void {
    if (value == null || depth > LIMITS.jsonDepth || (isObject(value) && skips?.(value))) return;
    if (typeof value !== "object") parts.push(stringify(value));
    const children = isObject(value) ? TEXT_KEYS.map((key) => value[key]) : listOf(value);
    for (const child of children) collect(child, depth + 1);
  }
  collect(completion, 0);
  return parts.filter(Boolean).join("\n");
}

export function labelled(text: string, label: keyof typeof LABELS): string {
  return LABELS[label].exec(text)?.[1]?.trim() ?? "";
}

export function extractAnswer(text: string, blobs: Blobs = new Blobs(text)): string {
  const trimmed = text.trimEnd();
  const answer =
    normaliseAnswer(stringify(blobs.firstWith("answer")?.answer)) ||
    normaliseAnswer(labelled(text, "answer") || trimmed.slice(trimmed.lastIndexOf("\n") + 1));
  return answer.slice(0, MAX_QUESTION_CHARS);
}

function numberOf(value: unknown): number | undefined {
  if (typeof value === "object") return undefined;
  const spelled =
    typeof value === "string" && !WHOLE_NUMBER.test(value.trim()) ? FIRST_NUMBER.exec(value)?.[0] : value;
  return Number.isFinite(Number(spelled)) ? Number(spelled) : undefined;
}

export function readTelemetry(value: unknown): Telemetry {
  const claimed = objectOf(value);
  const count = (name: keyof Telemetry, floor: number): number =>
    Math.max(floor, Math.trunc(numberOf(claimed[name]) ?? floor));
  return {
    spawn_count: count("spawn_count", 0),
    finished_subtasks: count("finished_subtasks", 0),
    critical_steps: count("critical_steps", 1),
    breadth: count("breadth", 0),
    depth: count("depth", 0),
  };
}

/** The complete edges among the first rows of a list. */
export function readEdges(rows: unknown, limit: number): Edge[] {
  return listOf(rows)
    .slice(0, limit)
    .map(objectOf)
    .map((row) => ({
      src: stringify(row.src ?? ""),
      rel: stringify(row.rel ?? ""),
      dst: stringify(row.dst ?? ""),
      confidence: (numberOf(row.confidence) ?? 1) + 0,
    }))
    .filter(({ src, rel, dst }) => src && rel && dst);
}
