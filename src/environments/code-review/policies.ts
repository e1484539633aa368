import type { View } from "../../core/environment.ts";
import { isAt, type Place } from "./events.ts";
import { typeOf } from "./matching.ts";
import { suspectsIn } from "./patterns.ts";
import { type Action, ISSUE_TYPES, type Item, type Observation, SEVERITIES } from "./schema.ts";
import { countLines } from "./source.ts";

const RANDOM_SUBMIT_CHANCE = 0.2;
const SUBMIT: Action = { action_type: "submit_review" };

type Sight = View<Action, Observation>;

/** Takes back any flag that is not as wanted, so that it can take over from another player. */
export function oracle({ observation, item }: Sight & { item: Item }): Action {
  const flags = observation.flagged_issues;
  const wanted = item.ground_truth_issues.map((fault) => ({
    filename: fault.filename,
    line_number: fault.line_number,
    issue_type: typeOf(fault),
    severity: fault.severity ?? "medium",
  }));
  const stray = flags.find(
    (flag) =>
      !wanted.some(
        (want) => isAt(flag, want) && flag.issue_type === want.issue_type && flag.severity === want.severity,
      ),
  );
  if (stray) return { action_type: "clear_flag", filename: stray.filename, line_number: stray.line_number };
  const next = firstUnflagged(wanted, observation);
  return next ? { action_type: "flag_issue", ...next, confidence: 1 } : SUBMIT;
}

function firstUnflagged<Wanted extends Place>(
  places: readonly Wanted[],
  { flagged_issues }: Observation,
): Wanted | undefined {
  return places.find((place) => !flagged_issues.some((flag) => isAt(flag, place)));
}

export function heuristic({ first, observation }: Sight): Action {
  const suspects = Object.entries(first.code_files ?? {}).flatMap(([filename, source]) =>
    suspectsIn(source).map((suspect) => ({ filename, ...suspect })),
  );
  const next = firstUnflagged(suspects, observation);
  return next ? { action_type: "flag_issue", ...next } : SUBMIT;
}

export function random({ first, random: draw }: Sight): Action {
  if (draw.chance(RANDOM_SUBMIT_CHANCE)) return SUBMIT;
  const [filename, source] = draw.pick(Object.entries(first.code_files ?? {}));
  return {
    action_type: "flag_issue",
    filename,
    line_number: draw.int(1, Math.max(1, countLines(source))),
    issue_type: draw.pick(ISSUE_TYPES),
    severity: draw.pick(SEVERITIES),
  };
}
