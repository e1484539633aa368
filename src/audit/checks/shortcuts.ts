// An environment may name shortcuts: known ways to dodge its task. Each must earn under half of honest play.
import { mean } from "../../core/numbers.ts";
import type { Lab, Run } from "../lab.ts";
import { figure, type PolicyResult } from "../report.ts";
import { meanReturn } from "../returns.ts";
import { yardsticks } from "../yardstick.ts";

const ITEMS = 12;
/** A share of what honest play returns. */
const TOO_MUCH = 0.5;

/** A shortcut and honest play, on the same item. */
interface Trial {
  policy: string;
  run: Run;
  honest: Run;
}

function playShortcut(lab: Lab, name: string, { problem }: Run): Run | undefined {
  const { frame, plan } = problem.start;
  const random = lab.random("shortcut", name, plan.seed);
  const actions = lab.env.shortcuts?.[name]?.({ ...plan, observation: frame.observation, random });
  return actions && lab.play(problem, actions);
}

/** Notes a shortcut that earns too much, and gives its row of the table. */
function judgeShortcut(lab: Lab, task_id: string, policy: string, trials: Trial[]): PolicyResult {
  const runs = trials.map(({ run }) => run);
  const baseline = trials.map(({ honest }) => honest);
  const mean_return = meanReturn(runs);
  const honestReturn = meanReturn(baseline);
  if (honestReturn > 0 && mean_return >= TOO_MUCH * honestReturn) {
    lab.suspects.add({
      kind: "shortcut",
      variety: policy,
      rank: mean_return / honestReturn,
      summary: `The shortcut "${policy}" returns ${figure(mean_return)} on average, against ${figure(honestReturn)} for honest play.`,
      runs: runs.slice(0, 1),
      baseline: baseline.slice(0, 1),
    });
  }
  return {
    task_id,
    policy,
    episodes: runs.length,
    mean_return,
    mean_score: mean(runs.map(({ score }) => score)),
  };
}

export function checkShortcuts(lab: Lab, table: PolicyResult[]): void {
  const names = Object.keys(lab.env.shortcuts ?? {});
  if (names.length === 0) return;
  const trials: Trial[] = [];
  lab.within(lab.stepsLeft, () => {
    for (const { honest } of yardsticks(lab, ITEMS)) {
      for (const policy of names) {
        const run = playShortcut(lab, policy, honest);
        if (run) trials.push({ policy, run, honest });
      }
    }
  });
  for (const task_id of lab.settings.tasks) {
    for (const policy of names) {
      const own = trials.filter((trial) => trial.policy === policy && trial.run.problem.task_id === task_id);
      if (own.length > 0) table.push(judgeShortcut(lab, task_id, policy, own));
    }
  }
}
