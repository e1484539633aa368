import * as z from "zod";
import type { Random } from "./random.ts";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

const converted = new WeakMap<z.ZodType, JsonSchema>();

/** The schema of what a caller sends. Converted on first use, to keep it out of the Worker's start-up. */
export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  let json = converted.get(schema);
  if (!json) {
    const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
    json = rest;
    converted.set(schema, json);
  }
  return json;
}

/** The alternatives of a schema, with nested unions flattened. */
export function branchesOf(schema: JsonSchema | boolean | undefined): JsonSchema[] {
  if (typeof schema !== "object") return [];
  const alternatives = schema.anyOf ?? schema.oneOf;
  if (alternatives) return alternatives.flatMap(branchesOf);
  if (Array.isArray(schema.type)) return schema.type.map((type) => ({ ...schema, type }));
  return [schema];
}

export function choicesOf(branch: JsonSchema): readonly unknown[] | undefined {
  return branch.const === undefined ? branch.enum : [branch.const];
}

export function fieldsInJsonSchema(schema: JsonSchema): string[] {
  return [...new Set(branchesOf(schema).flatMap(({ properties }) => Object.keys(properties ?? {})))];
}

export function fieldsOf(schema: z.ZodType | undefined): string[] {
  return schema ? fieldsInJsonSchema(jsonSchemaOf(schema)) : [];
}

const WORDS = ["alpha", "bravo", "delta", "echo", "kilo", "lima", "oscar", "tango"];
const OPEN_RANGE = 100;

function sampleNumber(branch: JsonSchema, random: Random): number {
  // zod writes the safe-integer range as the bounds of every plain integer.
  const stated = (...bounds: unknown[]): number | undefined =>
    bounds.find((bound): bound is number => typeof bound === "number" && Math.abs(bound) < 2 ** 31);
  const upper = stated(branch.maximum, branch.exclusiveMaximum);
  const min =
    stated(branch.minimum, branch.exclusiveMinimum) ?? Math.min(0, (upper ?? OPEN_RANGE) - OPEN_RANGE);
  const max = upper ?? min + OPEN_RANGE;
  return branch.type === "integer"
    ? random.int(Math.ceil(min), Math.floor(max))
    : min + random.float() * (max - min);
}

/** A random value of the schema's shape. Patterns and refinements may still refuse it. */
export function sampleSchema(schema: JsonSchema | boolean | undefined, random: Random): unknown {
  const branches = branchesOf(schema).filter(({ type }) => type !== "null");
  if (branches.length === 0) return null;
  const branch = random.pick(branches);
  const choices = choicesOf(branch);
  if (choices) return random.pick(choices);
  switch (branch.type) {
    case "object":
      return Object.fromEntries(
        Object.entries(branch.properties ?? {}).map(([key, field]) => [key, sampleSchema(field, random)]),
      );
    case "array": {
      const items = Array.isArray(branch.items) ? branch.items[0] : branch.items;
      const length = Math.min((branch.minItems ?? 0) + random.int(0, 2), branch.maxItems ?? Infinity);
      return Array.from({ length }, () => sampleSchema(items, random));
    }
    case "integer":
    case "number":
      return sampleNumber(branch, random);
    case "boolean":
      return random.chance(0.5);
    default:
      return random
        .pick(WORDS)
        .padEnd(branch.minLength ?? 0, "x")
        .slice(0, branch.maxLength);
  }
}
