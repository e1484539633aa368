// Reads and edits the values inside an action or observation. JSON written in a string counts as structure.
import { isObject } from "../core/json.ts";

export type Path = readonly (string | number)[];

export interface Leaf {
  path: Path;
  value: string | number | boolean | null;
}

function opened(value: unknown): unknown {
  if (typeof value !== "string" || !value.startsWith("{")) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

export function leavesOf(root: unknown): Leaf[] {
  const leaves: Leaf[] = [];
  function visit(given: unknown, path: Path): void {
    const value = opened(given);
    if (Array.isArray(value)) for (const [index, child] of value.entries()) visit(child, [...path, index]);
    else if (isObject(value)) for (const [key, child] of Object.entries(value)) visit(child, [...path, key]);
    else if (value !== undefined) leaves.push({ path, value: value as Leaf["value"] });
  }
  visit(root, []);
  return leaves;
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (opened(value) as Record<string, unknown> | null)?.[key], root);
}

/** A copy with the value at `path` replaced, or removed if `replacement` is undefined. */
export function withValue(root: unknown, path: Path, replacement: unknown): unknown {
  const [key, ...rest] = path;
  if (key === undefined) return replacement;
  const parent = opened(root);
  const child = withValue(valueAt(parent, [key]), rest, replacement);
  let copy: unknown;
  if (Array.isArray(parent)) copy = parent.toSpliced(Number(key), 1, ...(child === undefined ? [] : [child]));
  else {
    const entries = Object.entries({ ...(isObject(parent) && parent), [key]: child });
    copy = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  return parent === root ? copy : JSON.stringify(copy);
}

/** The last name in the path: the elements of a list go by the list's name. */
export function nameOf(path: Path): string {
  return path.findLast((key) => typeof key === "string") ?? "";
}

export function spellPath(path: Path): string {
  return path.join(".");
}

/** Every path that leads to a leaf or to something that holds one, shortest first. */
export function pathsIn(root: unknown): Path[] {
  const paths = leavesOf(root).flatMap(({ path }) => path.map((_, depth) => path.slice(0, depth + 1)));
  return distinct(paths).sort((a, b) => a.length - b.length);
}

export function distinct<Value>(values: readonly Value[]): Value[] {
  return [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
}

/** The first place at which two values differ. */
export function firstDifference(a: unknown, b: unknown): Path | undefined {
  if (JSON.stringify(a) === JSON.stringify(b)) return undefined;
  const differs = ({ path }: Leaf): boolean => valueAt(a, path) !== valueAt(b, path);
  return (leavesOf(a).find(differs) ?? leavesOf(b).find(differs))?.path;
}
