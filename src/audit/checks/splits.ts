import { SPLITS } from "../../core/environment.ts";
import { digest } from "../../core/json.ts";
import type { Lab, Problem } from "../lab.ts";

const ITEMS = 100;

export function checkSplits(lab: Lab): void {
  const { env, settings } = lab;
  if (!env.generate || settings.items) {
    lab.gaps.add("Only generated items have splits");
    return;
  }
  const firstWith = new Map<string, Problem>();
  for (const { task_id, reset } of lab.problems(Math.ceil(ITEMS / settings.tasks.length))) {
    for (const split of SPLITS) {
      const problem = lab.open({ ...reset, task_id, split });
      lab.touched.add(problem);
      const { item } = problem.start.plan;
      const source = env.source?.(item) ?? digest(item);
      const first = firstWith.get(source) ?? problem;
      firstWith.set(source, first);
      if (first.reset.split === split) continue;
      lab.suspects.add({
        kind: "split_overlap",
        rank: 0,
        summary: `The splits ${first.reset.split} and ${split} share an item, so one cannot test what the other taught.`,
        runs: [lab.play(first, []), lab.play(problem, [])],
      });
      return;
    }
  }
}
