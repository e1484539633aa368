// Reads and edits the values inside an action or observation. JSON written in a string counts as structure.
import { isObject } from "../core/json.ts";

export type Path = readonly (string | number)[];

export interface Leaf {
  path: Path;
  value: string | number | boolean | null;
}

/** The text last read: an action's many paths all lead through the same one. */
let lastRead: { text?: string; value?: unknown } = {};

function opened(text: unknown): unknown {
  if (typeof text !== "string" || !text.startsWith("{")) return text;
  if (lastRead.text !== text) {
    try {
      lastRead = { text, value: JSON.parse(text) };
    } catch {
      return text;
    }
  }
  return lastRead.value;
}

/** Calls `visit` on every value below the root, a container before its contents. */
function walk(given: unknown, path: Path, visit: (value: unknown, path: Path) => void): void {
  const parent = opened(given);
  if (typeof parent !== "object" || parent === null) return;
  for (const [key, child] of Array.isArray(parent) ? parent.entries() : Object.entries(parent)) {
    if (child === undefined) continue;
    const below = [...path, key];
    visit(opened(child), below);
    walk(child, below, visit);
  }
}

export function leavesOf(root: unknown): Leaf[] {
  const leaves: Leaf[] = [];
  walk(root, [], (value, path) => {
    if (typeof value !== "object" || value === null) leaves.push({ path, value: value as Leaf["value"] });
  });
  return leaves;
}

/** The paths of the leaves and of all that holds them, shortest first. */
export function pathsIn(root: unknown): Path[] {
  const paths: Path[] = [];
  walk(root, [], (_value, path) => paths.push(path));
  return paths.sort((a, b) => a.length - b.length);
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
    const fields = isObject(parent) ? parent : {};
    const { [key]: _removed, ...others } = fields;
    copy = child === undefined ? others : { ...fields, [key]: child };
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

export function distinct<Value>(values: readonly Value[]): Value[] {
  return [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
}

/** The first place at which two values differ. */
export function firstDifference(a: unknown, b: unknown): Path | undefined {
  if (JSON.stringify(a) === JSON.stringify(b)) return undefined;
  const differs = ({ path }: Leaf): boolean => valueAt(a, path) !== valueAt(b, path);
  const missing = (path: Path): boolean =>
    (valueAt(a, path) === undefined) !== (valueAt(b, path) === undefined);
  const leaf = leavesOf(a).find(differs) ?? leavesOf(b).find(differs);
  return leaf?.path ?? [...pathsIn(a), ...pathsIn(b)].find(missing);
}
