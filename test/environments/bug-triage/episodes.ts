import { mean } from "../../../src/core/numbers.ts";
import { startEpisode } from "../../../src/core/play.ts";
import { bugTriage } from "../../../src/environments/bug-triage/index.ts";
import { BUG_TYPES, NEXT_STEPS, PRIORITIES } from "../../../src/environments/bug-triage/schema.ts";

export const TASK_IDS = ["task_1", "task_2", "task_3"];
export const NAMES = ["Alice", "Bob", "Carol", "David", "Eve"];
export const TRUTH = {
  bug_type: "crash",
  priority: "high",
  assigned_developer: "Alice",
  suggested_action: "fix_immediately",
};

export const EVERY_ANSWER = BUG_TYPES.flatMap((bug_type) =>
  PRIORITIES.flatMap((priority) =>
    NAMES.flatMap((assigned_developer) =>
      NEXT_STEPS.map((suggested_action) => ({ bug_type, priority, assigned_developer, suggested_action })),
    ),
  ),
);

export function start(reset) {
  return startEpisode(bugTriage, reset);
}

export function seeded(reset, count = 200) {
  return Array.from({ length: count }, (_, seed) => start({ ...reset, seed }));
}

export function itemWith(ground_truth, rest = {}) {
  return { title: "It stops", description: "It stops at once.", ground_truth, ...rest };
}

/** Plays one action on an inline item. */
export function answer(action, { truth = TRUTH, ...reset } = {}) {
  const episode = start({ task_id: "task_3", item: itemWith(truth), ...reset });
  return { frame: episode.step(action), ...episode.verdict() };
}

export function meansOf(policy, reset) {
  const verdicts = seeded(reset).map((episode) => episode.play(policy).verdict());
  return {
    score: mean(verdicts.map(({ score }) => score)),
    reward: mean(verdicts.map((each) => each.return)),
  };
}
