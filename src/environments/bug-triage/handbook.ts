import { clamp } from "../../core/numbers.ts";
import {
  type BugType,
  type Developer,
  type Item,
  type NextStep,
  PRIORITIES,
  type Priority,
} from "./schema.ts";

export const DEFAULT_TEAM: Developer[] = [
  { name: "Alice", specialities: ["crash", "performance", "data_loss"] },
  { name: "Bob", specialities: ["crash", "security"] },
  { name: "Carol", specialities: ["ui", "compatibility"] },
  { name: "David", specialities: ["security", "data_loss"] },
  { name: "Eve", specialities: ["ui", "performance", "compatibility"] },
];

export function teamOf(item: Item): Developer[] {
  return item.team ?? DEFAULT_TEAM;
}

/** The parts of a generated item's triage policy that vary. */
export interface Terms {
  /** The numbers of affected users at which medium, high and critical begin. */
  thresholds: readonly [number, number, number];
  oldestVersion: string;
  retiredComponent: string | undefined;
}

export interface Impact {
  /** How many of the thresholds the affected users reach. */
  reach: number;
  regression: boolean;
  workaround: boolean;
}

const TYPE_RULE = `Type: the first that fits.
- security: someone can see or do what they should not, or a secret is exposed.
- data_loss: saved or entered data is destroyed, corrupted or never stored.
- compatibility: it fails with one browser, system, device or outside product, and works with others.
- crash: the program or one of its processes exits, restarts or stops for good.
- performance: the result is right, but takes too much time, memory or other resources.
- ui: the screen is laid out, labelled or operated wrongly, and the data behind it is sound.`;

/** For an item that brings no policy. Its labels are somebody's judgement, so this asks for judgement. */
export const GENERAL_POLICY = `${TYPE_RULE}

Priority:
- critical: it blocks a release, opens a security hole, destroys data or stops the product for many.
- high: a feature fails, or the work matters to many users.
- medium: a limited fault, one with an easy way round, or a small improvement.
- low: cosmetic faults, wording and tidying.

Developer: a specialist in the bug's type.

Action: duplicate if an open bug is the same fault; wontfix if it is intended or out of scope; needs_more_info if nobody could reproduce it from the report; otherwise fix_immediately if it is urgent and schedule_sprint if not.`;

/** The policy as the agent reads it. The functions below are the same rules, and label generated items. */
export function policyText({ thresholds, oldestVersion, retiredComponent }: Terms): string {
  const [medium, high, critical] = thresholds;
  const retired = retiredComponent ? `, or its component is ${retiredComponent}, which is being retired` : "";
  return `${TYPE_RULE}

Priority: every report gets one, whatever its action.
- Start from the number of users affected: low under ${medium}, medium from ${medium}, high from ${high}, critical from ${critical}.
- Add one level if the type is security or data_loss.
- Add one level if the report says that it is a regression: an earlier release did not have the fault.
- Take off one level if the report gives a workaround that works. That the fault spares another browser, device or outside product is no workaround.
- Add these up first. A total above critical is critical, and one below low is low.

Developer: every report gets one, whatever its action. Of the specialists in the bug's type who are not away, choose the owner of the report's component; if none of them owns it, the one with the lowest workload.

Action: the first that fits.
- duplicate: an open bug describes the same fault. Another fault in the same feature does not count.
- wontfix: the report is about a product version older than ${oldestVersion}${retired}.
- needs_more_info: the report admits to having no steps to reproduce, or does not name the product version.
- fix_immediately: the priority is high or critical.
- schedule_sprint: anything else.`;
}

export function priorityFor(type: BugType, { reach, regression, workaround }: Impact): Priority {
  const grave = type === "security" || type === "data_loss";
  const rank = reach + Number(grave) + Number(regression) - Number(workaround);
  return PRIORITIES[clamp(rank, 0, PRIORITIES.length - 1)] as Priority;
}

export function developerFor(
  type: BugType,
  component: string,
  team: readonly Developer[],
): string | undefined {
  const specialists = team.filter(({ specialities, away }) => specialities.includes(type) && !away);
  const owner = specialists.find(({ components }) => components?.includes(component));
  return (owner ?? specialists.toSorted((a, b) => (a.workload ?? 0) - (b.workload ?? 0))[0])?.name;
}

export function nextStepFor(
  priority: Priority,
  report: { duplicate: boolean; unsupported: boolean; incomplete: boolean },
): NextStep {
  if (report.duplicate) return "duplicate";
  if (report.unsupported) return "wontfix";
  if (report.incomplete) return "needs_more_info";
  return priority === "high" || priority === "critical" ? "fix_immediately" : "schedule_sprint";
}
