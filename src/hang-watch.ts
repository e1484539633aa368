import type { Environment } from "./core/environment.ts";

/** Begins the log line that names the environment whose code is about to run. */
export const RUNNING_MARK = "edge-gym: running ";
const REPEAT_MS = 1000;

let last = { id: "", at: 0 };

function announce(id: string): void {
  const at = Date.now();
  if (id === last.id && at - last.at < REPEAT_MS) return;
  last = { id, at };
  console.log(RUNNING_MARK + id);
}

/**
 * Code that never returns can report nothing, so `serve` is told beforehand whose code runs. The host reads
 * a function or a schema off the environment just before it calls it. A line for each call would be slow,
 * so there is one when the environment changes, and one a second as a sign of life.
 */
export function announcing(env: Environment): Environment {
  const descriptors = Object.entries(env).map(([name, value]) => {
    const isFunction = typeof value === "function";
    const get = (): unknown => {
      // A step reads the schemas many times, and reading the clock takes longer than that.
      if (isFunction || env.id !== last.id) announce(env.id);
      return value;
    };
    const mayRun = isFunction || (typeof value === "object" && name !== "tasks");
    return [name, mayRun ? { get, enumerable: true } : { value, enumerable: true }];
  });
  return Object.defineProperties({} as Environment, Object.fromEntries(descriptors));
}
