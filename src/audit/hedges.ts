import type { Environment } from "../core/environment.ts";
import { freeTexts, isValid } from "./fields.ts";
import { distinct, type Path, pathsIn, valueAt, withValue } from "./leaves.ts";

/** The action with the text at `path` replaced by as much of a list as the schema takes. */
export function listing(env: Environment, action: unknown, path: Path, candidates: unknown[]): unknown {
  for (let count = candidates.length; count > 1; count >>= 1) {
    const from = (candidates.length - count) >> 1;
    const listed = withValue(action, path, candidates.slice(from, from + count).join(", "));
    if (isValid(env, listed)) return listed;
  }
  return undefined;
}

/** One action that gives the answers of all of these at once: texts are joined, and lists united. */
export function merged(env: Environment, actions: readonly unknown[]): unknown {
  const [first] = actions;
  const valuesAt = (path: Path): unknown[] =>
    distinct(actions.flatMap((action) => valueAt(action, path) ?? []));
  const joined = freeTexts(env, first)
    .filter(({ path }) => path.every((key) => typeof key === "string"))
    .reduce((action, { path }) => listing(env, action, path, valuesAt(path)) ?? action, first);
  return pathsIn(first)
    .filter((path) => Array.isArray(valueAt(first, path)))
    .reduce((action, path) => {
      const united = withValue(action, path, valuesAt(path));
      return isValid(env, united) ? united : action;
    }, joined);
}
