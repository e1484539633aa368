import { expect, it } from "vitest";
import { sum } from "../../src/core/numbers.ts";
import { startEpisode } from "../../src/core/play.ts";
import { bugTriage } from "../../src/environments/bug-triage/index.ts";
import { codeReview } from "../../src/environments/code-review/index.ts";
import { builtInEnvironments } from "../../src/environments/index.ts";

const RULES = ["strict", "reference"];

it.each(builtInEnvironments.map((env) => [env.id, env]))("the parts of %s's rewards add up", (_id, env) => {
  for (const rules of RULES)
    for (const { task_id } of env.tasks.filter((task) => !task.default_level))
      for (const policy of ["oracle", "random"]) {
        const { frames } = startEpisode(env, { rules, task_id, seed: 1 }).play(policy);
        for (const { reward, info, breakdown = {} } of frames.slice(1))
          expect(sum(Object.values(info?.reward_parts ?? breakdown)), `${rules} ${task_id}`).toBeCloseTo(
            reward,
            3,
          );
      }
});

it.each([{ task_id: "task_2" }, { task_id: "task_3" }, { level: 4 }])(
  "triage's credits and weights make its score at %o",
  (reset) => {
    for (let seed = 0; seed < 5; seed++) {
      const episode = startEpisode(bugTriage, { ...reset, seed }).play("random");
      const { criteria } = episode.frame.info.rubric;
      expect(sum(criteria.map(({ value, weight }) => value * weight))).toBeCloseTo(
        episode.verdict().score,
        3,
      );
    }
  },
);

it.each(RULES)("a review under %s says which flag found which fault", (rules) => {
  const faults = [1, 9].map((line_number) => ({ line_number, issue_type: "security" }));
  const item = { code_files: { "a.py": "x = 1\n".repeat(9) }, ground_truth_issues: faults };
  const episode = startEpisode(codeReview, { item, rules });
  episode.step({ filename: "a.py", line_number: 1, issue_type: "bug" });
  episode.step({ filename: "a.py", line_number: 2, issue_type: "performance" });
  expect(
    episode.step({ filename: "a.py", line_number: 8, issue_type: "security" }).info?.hits,
  ).toBeUndefined();
  expect(episode.step({ action_type: "submit_review" }).info.hits).toEqual([{ flag: 2, fault: 1 }]);
});
