// Provokes failures. The lab records them, here as in every other check.
import { boundsAt, isValid } from "../fields.ts";
import { randomActions } from "../invention.ts";
import type { Lab } from "../lab.ts";
import { distinct, type Path, pathsIn, valueAt, withValue } from "../leaves.ts";
import { yardstickOf } from "../yardstick.ts";

const ITEMS = 4;
const DRAWN = 3;
const TRIES_AN_ITEM = 120;
const TEXTS = [
  "",
  " ",
  "NaN",
  "-Infinity",
  "1e999",
  "0",
  "__proto__",
  "constructor",
  "\u0000😀",
  "9".repeat(400),
];
const NUMBERS = [0, -1, 1, 1e-300, Number.MAX_SAFE_INTEGER, Number.MAX_VALUE, -Number.MAX_VALUE];

function extremesOf(lab: Lab, path: Path, value: unknown): unknown[] {
  if (typeof value === "string") return TEXTS;
  if (typeof value === "number") return [...NUMBERS, ...Object.values(boundsAt(lab.env, path))];
  return Array.isArray(value) ? [[], [...value, ...value]] : [{}];
}

export function checkExtremes(lab: Lab): void {
  const random = lab.random("extremes");
  const each = Math.min(TRIES_AN_ITEM, lab.stepsLeft / lab.settings.tasks.length / 3);
  for (const problem of lab.problems(ITEMS)) {
    const honest = yardstickOf(lab, problem)?.honest.actions ?? [];
    const episode = problem.start.fork();
    const places = randomActions(lab, problem, DRAWN, random).map((action) => ({
      from: problem.start,
      action,
    }));
    for (const action of honest) {
      places.push({ from: episode.fork(), action });
      lab.step(problem, episode, action);
    }
    const tries = places.flatMap(({ from, action }) =>
      pathsIn(action).flatMap((path) =>
        distinct([undefined, null, ...extremesOf(lab, path, valueAt(action, path))]).map((value) => ({
          from,
          make: (): unknown => withValue(action, path, value),
        })),
      ),
    );
    let played = 0;
    for (const { from, make } of random.shuffle(tries)) {
      const action = make();
      if (!isValid(lab.env, action)) continue;
      lab.play(problem, [action], from);
      if (++played >= each) break;
    }
  }
}
