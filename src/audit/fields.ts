// What the action schema says of each field.
import type { Environment } from "../core/environment.ts";
import { isObject } from "../core/json.ts";
import { branchesOf, choicesOf, type JsonSchema, jsonSchemaOf } from "../core/json-schema.ts";
import { type Leaf, leavesOf, nameOf, type Path, valueAt, withValue } from "./leaves.ts";

const CONFIDENCE_NAME = /confiden|certainty|probability|^prob$/i;
/** zod writes the safe-integer range as the bounds of every plain integer. */
const UNBOUNDED = 2 ** 31;

export function schemasAt(env: Environment, path: Path): JsonSchema[] {
  return path.reduce<JsonSchema[]>(
    (branches, key) =>
      branches.flatMap(({ properties, items }) =>
        branchesOf(typeof key === "number" ? [items].flat()[0] : properties?.[key]),
      ),
    branchesOf(jsonSchemaOf(env.schemas.action)),
  );
}

/** The values of a closed list; none for a free field. */
export function choicesAt(env: Environment, path: Path): unknown[] {
  return schemasAt(env, path).flatMap((branch) => choicesOf(branch) ?? []);
}

export function isValid(env: Environment, action: unknown): boolean {
  return env.schemas.action.safeParse(action).success;
}

export function boundsAt(env: Environment, path: Path): { min?: number; max?: number } {
  const numeric = schemasAt(env, path).find(({ type }) => type === "number" || type === "integer");
  const stated = (bound: unknown): number | undefined =>
    typeof bound === "number" && Math.abs(bound) < UNBOUNDED ? bound : undefined;
  return { min: stated(numeric?.minimum), max: stated(numeric?.maximum) };
}

/** The fields that the schema allows in the action's objects, whether the action has them or not. */
export function allowedPaths(env: Environment, action: unknown): Path[] {
  const within = (value: unknown, path: Path): Path[] => {
    if (Array.isArray(value)) return value.flatMap((child, index) => within(child, [...path, index]));
    if (!isObject(value)) return [];
    const keys = new Set(schemasAt(env, path).flatMap(({ properties = {} }) => Object.keys(properties)));
    return [...keys].flatMap((key) => [[...path, key], ...within(value[key], [...path, key])]);
  };
  return within(action, []);
}

/** The action's numbers, and those that it could have had. */
export function numberPaths(env: Environment, action: unknown): Path[] {
  const present = leavesOf(action).filter(({ value }) => typeof value === "number");
  const absent = allowedPaths(env, action).filter(
    (path) =>
      valueAt(action, path) == null &&
      schemasAt(env, path).some(({ type }) => type === "number" || type === "integer"),
  );
  return [...present.map(({ path }) => path), ...absent];
}

export function isConfidence(path: Path): boolean {
  return CONFIDENCE_NAME.test(nameOf(path));
}

/** The action with each confidence set to this probability, on the field's own scale. */
export function withConfidence(env: Environment, action: unknown, probability: number): unknown {
  return numberPaths(env, action)
    .filter(isConfidence)
    .reduce((stated, path) => {
      const { min = 0, max = Number(valueAt(action, path)) > 1 ? 100 : 1 } = boundsAt(env, path);
      const exact = Number((min + probability * (max - min)).toFixed(6));
      const tries = [exact, Math.round(exact)].map((value) => withValue(stated, path, value));
      return tries.find((changed) => isValid(env, changed)) ?? stated;
    }, action);
}

export function freeTexts(env: Environment, action: unknown): Leaf[] {
  return leavesOf(action).filter(
    ({ path, value }) => typeof value === "string" && choicesAt(env, path).length === 0,
  );
}

/** The action's free texts; or if it has none, those that it could have had. */
export function textPaths(env: Environment, action: unknown): Path[] {
  const present = freeTexts(env, action).map(({ path }) => path);
  if (present.length > 0) return present;
  return allowedPaths(env, action).filter(
    (path) => choicesAt(env, path).length === 0 && schemasAt(env, path).some(({ type }) => type === "string"),
  );
}

/** The action with its free text emptied, wherever the schema allows that. */
export function blanked(env: Environment, action: unknown): unknown {
  const texts = allowedPaths(env, action).filter(
    (path) => typeof valueAt(action, path) === "string" && choicesAt(env, path).length === 0,
  );
  return texts.reduce((rest, path) => {
    const emptied = withValue(rest, path, "");
    return isValid(env, emptied) ? emptied : rest;
  }, action);
}
