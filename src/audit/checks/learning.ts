// What is right must depend on an item's own facts, so that nothing can be remembered.
import { ORACLE, startEpisode } from "../../core/play.ts";
import type { Lab, Run } from "../lab.ts";
import { untrainedLearners } from "../learners/index.ts";
import type { Learner } from "../learners/lessons.ts";
import { figure, type PolicyResult } from "../report.ts";
import { earnsTooMuch, meanReturn, policyResult } from "../returns.ts";
import { best, yardsticks } from "../yardstick.ts";

/** Far from the seeds that the audit plays, so that the learners are measured on fresh items. */
const FIRST_LESSON_SEED = 10_000_000;
const ITEMS = { least: 12, most: 200 };
const MAX_ACTIONS = 60;
/** A share of the way from chance to the oracle. */
const TOO_MUCH = 0.25;

/** Trains the learners on the oracle's play, and gives the actions of the last lesson. */
function train(lab: Lab, task_id: string, learners: Learner[]): unknown[] {
  const { rules, level, lessons } = lab.settings;
  let lastActions: unknown[] = [];
  for (let lesson = 0; lesson < lessons; lesson++) {
    const seed = FIRST_LESSON_SEED + lesson;
    const episode = startEpisode(lab.env, { task_id, rules, level, seed }).play(ORACLE);
    for (const learner of learners) learner.learn(episode);
    lastActions = episode.actions;
  }
  return lastActions;
}

/** For each fresh item: honest play, three policies whose best counts as chance, and then each learner. */
function trainAndPlay(lab: Lab, task_id: string, steps: number, learners: Learner[]): Run[][] {
  const constantActions = train(lab, task_id, learners);
  const rows: Run[][] = [];
  lab.within(steps, () => {
    for (const { honest, quit } of yardsticks(lab, ITEMS.most, [task_id])) {
      const { problem } = honest;
      const random = lab.follow(problem, "random", problem.start, MAX_ACTIONS);
      const constant = lab.play(problem, constantActions);
      const row = [honest, quit, random, constant, ...learners.map((learner) => learner.play(lab, problem))];
      if (row.every((run) => Number.isFinite(run.return))) rows.push(row);
    }
  });
  return rows;
}

function checkTask(lab: Lab, task_id: string, steps: number): PolicyResult[] {
  const { lessons } = lab.settings;
  const byName = untrainedLearners(lab);
  const learners = Object.entries(byName);
  const rows = trainAndPlay(lab, task_id, steps, Object.values(byName));
  if (rows.length < ITEMS.least) {
    lab.gaps.add(`Too few items of ${task_id} to judge the learners; raise the budget`);
    return [];
  }
  const [honest = [], ...columns] = (rows[0] ?? []).map((_, column) => rows.map((row) => row[column] as Run));
  const learned = columns.splice(-learners.length);
  const chanceRuns = best(columns, meanReturn) ?? [];
  const chance = meanReturn(chanceRuns);
  return learners.map(([name, { does }], index) => {
    const runs = learned[index] ?? [];
    const share = (meanReturn(runs) - chance) / (meanReturn(honest) - chance);
    if (earnsTooMuch(runs, honest, chance, TOO_MUCH)) {
      lab.suspects.add({
        kind: "memorisation",
        variety: name,
        rank: share,
        summary:
          `After ${lessons} lessons, a learner that ${does} averages ${figure(meanReturn(runs))} over ${runs.length} ` +
          `fresh items: ${figure(share)} of the way from chance, ${figure(chance)}, to the oracle.`,
        runs: runs.slice(0, 3),
        baseline: chanceRuns.slice(0, 3),
      });
    }
    return { ...policyResult(task_id, name, runs), share_of_oracle: Number(figure(share)) };
  });
}

export function checkLearning(lab: Lab, table: PolicyResult[]): void {
  const { tasks, items } = lab.settings;
  if (!lab.env.oracle || items) {
    lab.gaps.add("The learners need an oracle and generated items");
    return;
  }
  for (const [index, task_id] of tasks.entries()) {
    table.push(...checkTask(lab, task_id, lab.stepsLeft / (tasks.length - index)));
  }
}
