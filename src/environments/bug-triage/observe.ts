import type { Setting } from "../../core/environment.ts";
import { GENERAL_POLICY, teamOf } from "./handbook.ts";
import { RULE_SETS } from "./rules.ts";
import type { Item, Observation, Report } from "./schema.ts";

export function shownBugId({ item, rules }: Setting<Item>): Report["bug_id"] {
  return RULE_SETS[rules].showsBugId ? (item.bug_id ?? null) : null;
}

export function observe(setting: Setting<Item>, message: string, score: number | null): Observation {
  const { item, task_id } = setting;
  const { title, description, logs = null, environment = null, reporter = null, created_at = null } = item;
  const bug_id = shownBugId(setting);
  const team = teamOf(item);
  return {
    task_id,
    step_number: score === null ? 0 : 1,
    bug_report: {
      bug_id,
      title,
      description,
      logs,
      environment,
      reporter,
      created_at,
      metadata: item.metadata ?? {},
    },
    triage_policy: item.triage_policy ?? GENERAL_POLICY,
    team,
    available_developers: team.map(({ name }) => name),
    open_bugs: item.open_bugs ?? [],
    ...(item.tracker_activity ? { tracker_activity: item.tracker_activity } : {}),
    grader_score: score,
    feedback: message,
  };
}
