import type { View } from "../../core/environment.ts";
import { guessPriority, guessType, isDuplicate, isUnsupported, lacksDetail } from "./cues.ts";
import { developerFor, nextStepFor } from "./handbook.ts";
import { type Action, BUG_TYPES, NEXT_STEPS, type Observation, PRIORITIES, type Truth } from "./schema.ts";
import { gradedLabels } from "./tasks.ts";

const HEURISTIC_CONFIDENCE = 0.7;

function forTask(taskId: string, labels: Action): Action {
  return Object.fromEntries(gradedLabels(taskId).map((label) => [label, labels[label] ?? null]));
}

export function oracle(taskId: string, truth: Truth): Action {
  return { ...forTask(taskId, truth), confidence: 1 };
}

export function randomPolicy({ task_id, observation, random }: View<Action, Observation>): Action {
  return forTask(task_id, {
    bug_type: random.pick(BUG_TYPES),
    priority: random.pick(PRIORITIES),
    assigned_developer: random.pick(observation.available_developers),
    suggested_action: random.pick(NEXT_STEPS),
  });
}

/** Applies the triage policy to what keywords make of the report. */
export function heuristic({ task_id, observation }: View<Action, Observation>): Action {
  const { bug_report, team, available_developers } = observation;
  const bug_type = guessType(bug_report);
  const priority = guessPriority(observation, bug_type);
  const { component } = bug_report.metadata;
  const labels = forTask(task_id, {
    bug_type,
    priority,
    assigned_developer:
      developerFor(bug_type, typeof component === "string" ? component : "", team) ?? available_developers[0],
    suggested_action: nextStepFor(priority, {
      duplicate: isDuplicate(observation),
      unsupported: isUnsupported(observation),
      incomplete: lacksDetail(bug_report),
    }),
  });
  return { ...labels, confidence: HEURISTIC_CONFIDENCE };
}
