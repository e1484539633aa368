// How the two OSINT environments scale, as ratios within one run: npx tsx bench/osint.ts
import type { Environment } from "../src/core/environment.ts";
import { standardTasks } from "../src/core/levels.ts";
import { LIMITS } from "../src/core/limits.ts";
import { startEpisode } from "../src/core/play.ts";
import { osint } from "../src/environments/osint/index.ts";
import { osintProposer } from "../src/environments/osint-proposer/index.ts";

const ROUNDS = 60;
const WARM_UP = 20;
const SEEDS = 200;

/** Prints each job's median CPU time against the first job's. Jobs take turns, so noise falls on all alike. */
function compare(title: string, jobs: Record<string, (round: number) => unknown>): void {
  const timed = Object.entries(jobs).map(([name, job]) => ({ name, job, times: [] as number[] }));
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    for (const { job, times } of timed) {
      const began = process.cpuUsage();
      job(round);
      const { user, system } = process.cpuUsage(began);
      if (round >= WARM_UP) times.push((user + system) / 1000);
    }
  }
  const medians = timed.map(({ times }) => times.sort((a, b) => a - b)[ROUNDS / 2] as number);
  console.log(`\n${title}`);
  for (const [place, median] of medians.entries()) {
    const ratio = median / (medians[0] as number);
    console.log(
      `  ${timed[place]?.name.padEnd(28)} ${median.toFixed(2).padStart(7)} ms ${ratio.toFixed(1).padStart(6)}x`,
    );
  }
}

function investigating(n_users: number): (seed: number) => unknown {
  return (seed) =>
    startEpisode(osint, { seed, n_users, task_id: "hard" }).step({
      type: "CALL_TOOL",
      tool_name: "search_posts",
    });
}

function proposing(unit: string, bytes: number = LIMITS.actionTextBytes): () => unknown {
  const text = unit.repeat(Math.floor(bytes / unit.length));
  const episode = startEpisode(osintProposer, { rules: "reference" });
  return () => episode.fork().step({ text });
}

function printPolicies(env: Environment): void {
  console.log(`\n${env.id}: mean score / mean return, seeds 0-${SEEDS - 1}`);
  for (const { task_id } of standardTasks(env.tasks)) {
    for (const rules of ["strict", "reference"]) {
      const figures = ["oracle", "heuristic", "random"].map((policy) => {
        const verdicts = Array.from({ length: SEEDS }, (_, seed) =>
          startEpisode(env, { seed, task_id, rules }).play(policy).verdict(),
        );
        const average = (field: "score" | "return"): string =>
          (verdicts.reduce((total, verdict) => total + verdict[field], 0) / SEEDS).toFixed(3);
        return `${policy} ${average("score")} / ${average("return")}`;
      });
      console.log(`  ${task_id.padEnd(8)} ${rules.padEnd(10)} ${figures.join("   ")}`);
    }
  }
}

compare("A new world, its question, its sites and one search", {
  "40 users": investigating(40),
  "400 users": investigating(400),
});
compare("Scoring 256 KB", {
  prose: proposing("The quick answer is in the next question. "),
  "opening braces": proposing("{"),
});
compare("Scoring nested, unclosed objects", {
  "64 KB": proposing('{"a":', LIMITS.actionTextBytes / 4),
  "256 KB": proposing('{"a":'),
});
printPolicies(osint);
printPolicies(osintProposer);
