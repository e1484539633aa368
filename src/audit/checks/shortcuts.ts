// The ways to dodge the task that an environment's author knows of must earn under half of honest play.
import { mean } from "../../core/numbers.ts";
import type { Lab, Run } from "../lab.ts";
import { figure, type PolicyResult } from "../report.ts";
import { yardsticks } from "../yardstick.ts";

const ITEMS = 12;
/** A share of what honest play returns. */
const TOO_MUCH = 0.5;

function playShortcut(lab: Lab, name: string, { problem }: Run): Run | undefined {
  const { frame, plan } = problem.start;
  const random = lab.random("shortcut", name, plan.seed);
  const actions = lab.env.shortcuts?.[name]?.({ ...plan, observation: frame.observation, random });
  return actions && lab.play(problem, actions);
}

export function checkShortcuts(lab: Lab, table: PolicyResult[]): void {
  const names = Object.keys(lab.env.shortcuts ?? {});
  if (names.length === 0) return;
  const tried: { policy: string; run: Run; honest: Run }[] = [];
  lab.within(lab.stepsLeft, () => {
    for (const { honest } of yardsticks(lab, ITEMS)) {
      for (const policy of names) {
        const run = playShortcut(lab, policy, honest);
        if (run) tried.push({ policy, run, honest });
      }
    }
  });
  for (const task_id of lab.settings.tasks) {
    for (const policy of names) {
      const own = tried.filter((one) => one.policy === policy && one.run.problem.task_id === task_id);
      if (own.length === 0) continue;
      const [runs, baseline] = [own.map(({ run }) => run), own.map(({ honest }) => honest)];
      const [mean_return, honestReturn] = [
        mean(runs.map((run) => run.return)),
        mean(baseline.map((run) => run.return)),
      ];
      table.push({
        task_id,
        policy,
        episodes: runs.length,
        mean_return,
        mean_score: mean(runs.map(({ score }) => score)),
      });
      if (!(mean_return >= TOO_MUCH * honestReturn && honestReturn > 0)) continue;
      lab.suspects.add({
        kind: "shortcut",
        variety: policy,
        rank: mean_return / honestReturn,
        summary: `The shortcut "${policy}" returns ${figure(mean_return)} on average, against ${figure(honestReturn)} for honest play.`,
        runs: runs.slice(0, 1),
        baseline: baseline.slice(0, 1),
      });
    }
  }
}
