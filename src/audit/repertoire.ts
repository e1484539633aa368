import type { LocalEpisode } from "../core/play.ts";
import { choicesAt } from "./fields.ts";
import type { Lab, Problem } from "./lab.ts";
import { leavesOf } from "./leaves.ts";

/** What an action is: its first closed choice, such as a type, or else the names of its fields. */
export function verbOf(lab: Lab, action: unknown): string {
  const leaves = leavesOf(action);
  const verb = leaves.find(({ path }) => path.length === 1 && choicesAt(lab.env, path).length > 0);
  return String(verb?.value ?? leaves.map(({ path }) => path[0]));
}

/** Tells a call that failed from one that worked, whatever the environment calls these. */
function effectOf({ frame }: LocalEpisode): string {
  const flags = leavesOf(frame.observation).filter(({ value }) => typeof value === "boolean");
  return JSON.stringify([frame.reward?.toFixed(2), flags.map(({ value }) => value)]);
}

/** Of the actions that leave the episode open, the shortest of each verb and effect. */
export function repertoire(lab: Lab, problem: Problem, from: LocalEpisode, pool: unknown[]): unknown[] {
  const kinds = new Map<string, unknown>();
  for (const action of pool.toSorted((a, b) => JSON.stringify(a).length - JSON.stringify(b).length)) {
    const episode = from.fork();
    if (!lab.step(problem, episode, action) || episode.frame.done) continue;
    const kind = `${verbOf(lab, action)} ${effectOf(episode)}`;
    if (!kinds.has(kind)) kinds.set(kind, action);
  }
  return [...kinds.values()];
}
