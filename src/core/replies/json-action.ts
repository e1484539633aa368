import type * as z from "zod";
import { boundedParse } from "../bounded-parse.ts";
import { conform } from "../conform.ts";
import { isObject, type JsonObject } from "../json.ts";
import { jsonSchemaOf } from "../json-schema.ts";
import { type Candidate, type FoundObject, jsonObjectsIn, lastStated } from "./json-objects.ts";

/** The object, or the one that it wraps as `action`, as the schema spells it. None if it has no field of the schema. */
function candidatesOf(found: FoundObject, schema: z.ZodType): Candidate[] {
  const { value } = found;
  if (!value) return [{ ...found, fits: false }];
  const attempts = (isObject(value.action) ? [value.action, value] : [value])
    .map((attempt) => conform(attempt, jsonSchemaOf(schema)) as JsonObject)
    .filter((attempt) => Object.keys(attempt).length > 0);
  const fitting = attempts.find((attempt) => boundedParse(schema, attempt).success);
  return attempts.length === 0
    ? []
    : [{ ...found, value: fitting ?? attempts[0], fits: fitting !== undefined }];
}

/** The last JSON action that a final reply states. It may still break the schema. */
export function readJsonAction(text: string, schema: z.ZodType): JsonObject | undefined {
  const candidates = jsonObjectsIn(text).flatMap((found) => candidatesOf(found, schema));
  return lastStated(text, candidates)?.value;
}
