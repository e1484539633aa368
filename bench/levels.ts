import type { Environment } from "../src/core/environment.ts";
import { times } from "../src/core/generating.ts";
import { digest } from "../src/core/json.ts";
import { MAX_LEVEL, tasksWithLevels } from "../src/core/levels.ts";
import { mean } from "../src/core/numbers.ts";
import { type LocalEpisode, ORACLE, startEpisode } from "../src/core/play.ts";
import { builtInEnvironments } from "../src/environments/index.ts";
import { figure, median, printTable } from "./figures.ts";

const WARM_UP_ITEMS = 20;
const WARM_UP_RESETS = 150;
const TIMED_ITEMS = 60;
const COMPARED_ITEMS = 1000;
const FIRST_DISTINCT_LEVEL = 3;

const LEVELLED = builtInEnvironments.flatMap((env: Environment) =>
  tasksWithLevels(env).map(({ task_id }) => ({
    name: `${env.id}, ${task_id}`,
    env,
    start: (level: number, seed: number): LocalEpisode =>
      startEpisode(env, { task_id, level, seed, split: "test" }),
  })),
);

function cpuMsOf(work: () => unknown): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

function promptOf({ env, plan, frame }: LocalEpisode): string {
  return env.render(frame.observation, { ...plan, step: frame.step });
}

/** The environments' own CPU time at the top level, with the prompt made and the state written as JSON. */
export async function measureLevelCpu(): Promise<void> {
  const rows = LEVELLED.map(({ name, start }) => {
    const finish = (episode: LocalEpisode): unknown => [promptOf(episode), JSON.stringify(episode.frame)];
    for (let seed = 1; seed <= WARM_UP_ITEMS; seed++)
      finish(start(MAX_LEVEL, TIMED_ITEMS + seed).play(ORACLE));
    // The compiler's threads count as this process's CPU, and are not done after a few items.
    for (let seed = 1; seed <= WARM_UP_RESETS; seed++) finish(start(MAX_LEVEL, 1000 + seed));
    const resets = times(TIMED_ITEMS, (seed) => cpuMsOf(() => finish(start(MAX_LEVEL, seed))));
    const plays = times(TIMED_ITEMS, (seed) => start(MAX_LEVEL, seed).play(ORACLE).actions);
    const steps = plays.flatMap((actions, seed) => {
      const episode = start(MAX_LEVEL, seed);
      return actions.map((action) => cpuMsOf(() => [episode.step(action), finish(episode)]));
    });
    return [name, figure(median(resets)), figure(median(steps))];
  });
  printTable(["Level 10, median ms of CPU", "Reset", "Step"], rows);
}

/** For each level from 3: how many of 1,000 `test` items are distinct problems, and the heuristic's pass rate. */
export async function measureLevelItems(): Promise<void> {
  const levels = times(MAX_LEVEL - FIRST_DISTINCT_LEVEL + 1, (index) => FIRST_DISTINCT_LEVEL + index);
  const rows = LEVELLED.map(({ name, env, start }) => [
    name,
    ...levels.map((level) => {
      const problems = times(COMPARED_ITEMS, (seed) => start(level, seed).plan.item).map(
        (item) => env.source?.(item) ?? digest(item),
      );
      const passes = times(TIMED_ITEMS, (seed) =>
        Number(start(level, seed).play("heuristic").verdict().passed),
      );
      return `${new Set(problems).size}, ${Math.round(100 * mean(passes))}%`;
    }),
  ]);
  printTable(["Distinct items, heuristic", ...levels.map(String)], rows);
}
