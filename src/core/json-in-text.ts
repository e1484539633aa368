import { isObject, type JsonObject, nestsDeeperThan } from "./json.ts";
import { branchesOf, choicesOf, type JsonSchema } from "./json-schema.ts";
import { LIMITS } from "./limits.ts";

/** Bounds the failed parses, which are slow, that one reply can cause. */
const MAX_CANDIDATES = 16;
const OBJECT_OPENING = /\{\s*["}]/y;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)%?$/;

function opensObject(text: string, at: number): boolean {
  OBJECT_OPENING.lastIndex = at;
  return OBJECT_OPENING.test(text);
}

/** The outermost balanced spans, found in one pass. A stray brace or quote hides nothing after its line. */
function objectSpans(text: string): [number, number][] {
  const spans: [number, number][] = [];
  const open: number[] = [];
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (inString) {
      if (char === "\\") at++;
      else if (char === '"' || char === "\n") inString = false;
    } else if (char === '"') {
      inString = open.length > 0;
    } else if (char === "{") {
      if (opensObject(text, at)) open.push(at);
    } else if (char === "}") {
      const start = open.pop();
      if (start === undefined) continue;
      while ((spans.at(-1)?.[0] ?? -1) > start) spans.pop();
      spans.push([start, at + 1]);
    }
  }
  return spans;
}

/** The JSON objects in a reply, the last first: a model reasons before it answers. */
export function jsonObjectsIn(text: string): JsonObject[] {
  return objectSpans(text)
    .slice(-MAX_CANDIDATES)
    .reverse()
    .flatMap(([start, end]) => {
      try {
        const value: JsonObject = JSON.parse(text.slice(start, end));
        return nestsDeeperThan(value, LIMITS.jsonDepth) ? [] : [value];
      } catch {
        return [];
      }
    });
}

/** One form for "Data loss", "DATA-LOSS" and "dataLoss". */
export function spelling(word: string): string {
  return word.toLowerCase().replace(/[\s_-]+/g, "");
}

function conformText(text: string, branches: JsonSchema[]): unknown {
  const spelled = spelling(text);
  const choice = branches
    .flatMap((branch) => choicesOf(branch) ?? [])
    .filter((option) => spelling(String(option)) === spelled);
  if (choice.length > 0) return choice.includes(text) ? text : choice[0];
  const types = new Set(branches.filter((branch) => !choicesOf(branch)).map(({ type }) => type));
  if (types.has("string")) return text;
  if (types.has("boolean") && (spelled === "true" || spelled === "false")) return spelled === "true";
  const trimmed = text.trim();
  const numeric = branches.find(({ type }) => type === "number" || type === "integer");
  if (!numeric || !DECIMAL.test(trimmed)) return text;
  return Number.parseFloat(trimmed) / (trimmed.endsWith("%") && numeric.maximum === 1 ? 100 : 1);
}

function conformFields(value: JsonObject, branch: JsonSchema): JsonObject {
  const { properties } = branch;
  if (!properties) return value;
  const names = new Map(Object.keys(properties).map((name) => [spelling(name), name]));
  const keepsOthers = Boolean(branch.additionalProperties);
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, child]) => {
      const name = names.get(spelling(key));
      if (name === undefined) return keepsOthers ? [[key, child]] : [];
      return [[name, conform(child, properties[name])]];
    }),
  );
}

function fitsTags(value: JsonObject, { properties = {}, required = [] }: JsonSchema): boolean {
  return Object.entries(properties).every(([name, field]) => {
    if (!Object.hasOwn(value, name)) return !required.includes(name);
    const tags = typeof field === "object" ? choicesOf(field) : undefined;
    return !tags || tags.includes(value[name]);
  });
}

/** Respells a model's JSON as the schema spells it, and drops the fields that the schema does not know. */
export function conform(value: unknown, schema: JsonSchema | boolean | undefined): unknown {
  const branches = branchesOf(schema);
  if (typeof value === "string") return conformText(value, branches);
  if (typeof value === "number") {
    const onlyText =
      branches.length > 0 && branches.every(({ type }) => type === "string" || type === "null");
    return onlyText ? String(value) : value;
  }
  if (Array.isArray(value)) {
    const items = branches.find(({ type }) => type === "array")?.items;
    return Array.isArray(items) ? value : value.map((child) => conform(child, items));
  }
  if (!isObject(value)) return value;
  const readings = branches
    .filter(({ type }) => type === "object")
    .map((branch) => ({ branch, fields: conformFields(value, branch) }));
  return (readings.find(({ branch, fields }) => fitsTags(fields, branch)) ?? readings[0])?.fields ?? value;
}
