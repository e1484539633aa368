import type * as z from "zod";
import { boundedParse } from "../bounded-parse.ts";
import { conform } from "../conform.ts";
import { isObject, type JsonObject } from "../json.ts";
import { jsonSchemaOf } from "../json-schema.ts";
import { type Candidate, type FoundObject, jsonObjectsIn, lastStated } from "./json-objects.ts";

/** The object, and the one that it wraps as `action`, as the schema spells them. Each has some field of the schema. */
function attemptsIn(value: JsonObject, schema: z.ZodType): JsonObject[] {
  return (isObject(value.action) ? [value.action, value] : [value])
    .map((attempt) => conform(attempt, jsonSchemaOf(schema)) as JsonObject)
    .filter((attempt) => Object.keys(attempt).length > 0);
}

function candidatesOf(found: FoundObject, schema: z.ZodType): Candidate[] {
  if (!found.value) return [{ ...found, fits: false }];
  const attempts = attemptsIn(found.value, schema);
  const fitting = attempts.find((attempt) => boundedParse(schema, attempt).success);
  return attempts.length === 0
    ? []
    : [{ ...found, value: fitting ?? attempts[0], fits: fitting !== undefined }];
}

/** The last JSON action that a final reply states. It may still break the schema. */
export function readJsonAction(text: string, schema: z.ZodType): JsonObject | undefined {
  const objects = jsonObjectsIn(text);
  const only = objects.length === 1 ? objects[0]?.value : undefined;
  // The usual reply leaves nothing to choose between, so it is not checked twice.
  if (only && !isObject(only.action)) return attemptsIn(only, schema)[0];
  const candidates = objects.flatMap((found) => candidatesOf(found, schema));
  return lastStated(text, candidates)?.value;
}
