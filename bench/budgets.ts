import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "../src/core/environment.ts";
import type { JsonObject } from "../src/core/json.ts";
import { startEpisode } from "../src/core/play.ts";
import { taskAtIndex } from "../src/core/reset.ts";
import type { Result } from "../src/core/wire.ts";
import { builtInEnvironments } from "../src/environments/index.ts";
import { figure, median, printTable, quantile } from "./figures.ts";
import { crowd, post } from "./load.ts";
import { cpuMs, memoryMb, startServe } from "./servers.ts";

const CROWD = 16_384;
const WARM_UP_EPISODES = 100;
const MEASURED_EPISODES = 300;

export async function measureCrowd(): Promise<void> {
  const { counter, pid } = await startServe();
  const idle = memoryMb(pid);
  let peak = 0;
  const succeeded = await crowd(counter, CROWD, () => {
    peak = memoryMb(pid);
  });
  printTable(
    ["Sockets at once", "Succeeded", "Memory before, MB", "Memory with all open, MB"],
    [[CROWD, succeeded, figure(idle), figure(peak)]],
  );
}

/** The time of each reset and step in the environment's own code, here in Node. */
function ownTimes(env: Environment, reset: JsonObject, actions: readonly unknown[]): number[] {
  const marks = [performance.now()];
  const episode = startEpisode(env, reset);
  marks.push(performance.now());
  for (const action of actions) {
    episode.step(action);
    marks.push(performance.now());
  }
  return marks.slice(1).map((mark, place) => mark - (marks[place] as number));
}

/** All of workerd's time for one HTTP call: the Worker, the host, SQLite and the runtime itself. */
export async function measureCpu(): Promise<void> {
  const { url, pid } = await startServe();
  const rows: string[][] = [];
  for (const env of builtInEnvironments.filter(({ id }) => id !== "open-answer")) {
    const times = { reset: [] as number[], step: [] as number[] };
    const timed = async (route: keyof typeof times, body: unknown): Promise<Result> => {
      const before = cpuMs(pid);
      const result = await post<Result>(`${url}/envs/${env.id}/${route}`, JSON.stringify(body));
      // The kernel adds up a thread's time when it goes to sleep.
      await sleep(1);
      times[route].push(cpuMs(pid) - before);
      return result;
    };
    const played: { reset: JsonObject; actions: unknown[] }[] = [];
    let first = 0;
    for (let seed = 0; seed < WARM_UP_EPISODES + MEASURED_EPISODES; seed++) {
      if (seed === WARM_UP_EPISODES) [first, times.reset, times.step] = [times.reset[0] ?? 0, [], []];
      const reset = { seed, task_id: taskAtIndex(env, seed), prompt: true };
      const { actions } = startEpisode(env, reset).play("heuristic");
      if (seed >= WARM_UP_EPISODES) played.push({ reset, actions });
      const { episode_id } = await timed("reset", reset);
      for (const action of actions) await timed("step", { episode_id, action });
    }
    const cells = [times.reset, times.step].flatMap((all) => [median(all), quantile(all, 0.99)]);
    const own = played.map(({ reset, actions }) => ownTimes(env, reset, actions));
    const ownCells = [own.flatMap((all) => all.slice(0, 1)), own.flatMap((all) => all.slice(1))].map((all) =>
      quantile(all, 0.99),
    );
    rows.push([env.id, ...[...cells, first, ...ownCells].map(figure)]);
  }
  printTable(
    [
      "CPU, ms",
      "Reset, median",
      "Reset, 99%",
      "Step, median",
      "Step, 99%",
      "First reset",
      "Own reset, 99%",
      "Own step, 99%",
    ],
    rows,
  );
}
