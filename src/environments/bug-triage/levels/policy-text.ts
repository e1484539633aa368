// The policy as the agent reads it. decide.ts and board.ts implement the same rules.
import { BUG_TYPES, type BugType, PRIORITIES } from "../schema.ts";
import type { Knobs } from "./knobs.ts";
import {
  ATTACHMENTS,
  type Board,
  type Condition,
  type Exception,
  type Policy,
  type Rejection,
} from "./model.ts";
import { hoursText, listText, releaseText, zoneText } from "./notation.ts";
import { ALERT_MODULUS } from "./storm.ts";

const SYMPTOMS: Record<BugType, string> = {
  crash: "the program or a process stops or restarts",
  ui: "the screen looks wrong",
  performance: "it is slow or uses too many resources",
  security: "secrets or access are exposed",
  data_loss: "data is destroyed or not stored",
  compatibility: "it fails on only one browser, system or device",
};

type Line = string | false | undefined;

function section(heading: string, ...lines: Line[]): string {
  return [heading, ...lines.filter(Boolean).map((line) => `- ${line}`)].join("\n");
}

function conditionText(condition: Condition, policy: Policy): string {
  switch (condition.kind) {
    case "type":
      return `the type is ${listText(condition.types, "or")}`;
    case "component":
      return `the component is ${condition.component}`;
    case "release":
      return `the range includes ${releaseText(condition.release, policy)}`;
    case "regression":
      return "a release older than the range was tested and works";
    case "workaround":
      return "there is a workaround that works";
    case "busiest":
      return "the report's component has the most open bugs (ties included)";
    case "customer":
      return `${listText(condition.customers, "or")} is affected`;
    case "above":
    case "below":
      return `${condition.name}'s workload is ${condition.kind} ${condition.workload} when the report is filed`;
    case "applied":
      return `exception ${condition.exception + 1} applied`;
  }
}

function unlessText(condition: Condition | undefined, policy: Policy): string {
  return condition ? `, unless ${conditionText(condition, policy)}` : "";
}

function exceptionText({ when, unless, change, final }: Exception, index: number, policy: Policy): string {
  const rule = `one level ${change > 0 ? "up" : "down"} if ${conditionText(when, policy)}`;
  const ending = final ? " If it applies, skip the later exceptions." : "";
  return `Exception ${index + 1}: ${rule}${unlessText(unless, policy)}.${ending}`;
}

function readingRules({ corrections, withdrawals, logged, sessions }: Knobs): string {
  return section(
    "Reading a report:",
    corrections > 0 &&
      "A comment overrides the report and earlier comments on the same point: one symptom, one release's test, one attachment, the code, the component, the workaround or a stated count. All else stands.",
    withdrawals > 0 && "A comment that a later one withdraws counts as never written.",
    withdrawals > 1 &&
      "A withdrawal can itself be withdrawn, which brings back the comment that it withdrew.",
    "The report's range is every release from the oldest to the newest on which it fails. Release 1.10 is newer than 1.9.",
    logged > 0 &&
      'A customer is affected if it runs a release in the range when the report is filed, and the log has an error of that customer with the report\'s code and no later "recovered" line of that customer. Lines are in order of time, and each log stands alone.',
    sessions > 0 &&
      "A log line belongs to the customer that last logged in to its session before it. Sessions are reused, and a customer may use several.",
  );
}

function priorityRules(policy: Policy): string {
  const [medium, high, critical] = policy.thresholds;
  return section(
    "Priority: every report gets one, whatever its action.",
    `Start from the number of affected customers: low under ${medium}, medium from ${medium}, high from ${high}, critical from ${critical}.`,
    policy.exceptions.length > 0 &&
      "Then take the exceptions in order, and add up the moves of those that apply. A total above critical is critical, and one below low is low.",
    ...policy.exceptions.map((exception, index) => exceptionText(exception, index, policy)),
  );
}

function developerRules({ ownerMargin, anyHour }: Policy, knobs: Knobs): string {
  return section(
    "Developer: every report gets one, whatever its action.",
    `The candidates are the specialists in the type${knobs.has("reassignments") ? " who are not on leave" : ""}.`,
    knobs.has("rota") &&
      `If any candidates are on duty at the time of filing, drop those who are not.${anyHour ? ` Skip this step if the priority is ${anyHour}.` : ""}`,
    knobs.has("breathers") &&
      "Then drop whoever was given the most recent assignment of any kind (a ticket, a reassignment or a report, whatever its action), unless they are the only candidate left.",
    "Choose the candidate with the lowest workload; of equals, the one listed first in the team.",
    ownerMargin !== undefined &&
      `But if the component's owner is still a candidate, with a workload at most ${ownerMargin} above that lowest one, choose the owner.`,
  );
}

function neededText({ needed }: Policy): string {
  const groups = ATTACHMENTS.map((attachment) => ({
    attachment,
    types: BUG_TYPES.filter((type) => needed[type] === attachment),
  })).filter(({ types }) => types.length > 0);
  if (groups.length === 1) return `${groups[0]?.attachment} is not attached`;
  const table = groups.map(({ attachment, types }) => `${attachment} for ${listText(types, "or")}`);
  return `the attachment that its type needs is missing (${table.join("; ")})`;
}

function actionRules(policy: Policy): string {
  const reasons: Record<Rejection, string> = {
    duplicate:
      "one open bug has the same component and code, and a range that includes the report's whole range",
    wontfix: `the whole range is older than ${releaseText(policy.oldestRelease, policy)}`,
    needs_more_info: neededText(policy),
  };
  return section(
    "Action: the first that fits.",
    ...policy.rejections.map(
      ({ action, unless }) => `${action}: ${reasons[action]}${unlessText(unless, policy)}.`,
    ),
    "fix_immediately: the priority is high or critical.",
    "schedule_sprint: anything else.",
  );
}

function decisionRules({ points, pointsPerCustomer }: Policy): string {
  const table = PRIORITIES.map((priority, rank) => `${priority} ${points[rank]}`).join(", ");
  return section(
    "Your decisions take effect as you give them, and later reports are judged on the result:",
    "fix_immediately and schedule_sprint make the report an open bug under its own id, with its component, code and range. The other actions open nothing.",
    `The developer you name holds that bug, and its points are added to their workload: ${table}.`,
    pointsPerCustomer > 0 &&
      `Whatever the action, the developer you name also calls the affected customers, which adds ${pointsPerCustomer} point for each to their workload. These points are no part of a bug, and never move or come off.`,
  );
}

function activityRules(knobs: Knobs): string {
  const reassigns = knobs.has("reassignments");
  return section(
    "Tracker activity happens line by line, before the report that follows it, and its effects last:",
    'A new ticket (T and a number) gives its type, priority, component and points ("pt"). The developer rules assign it at once, at the time on its line, and its points are added to its holder\'s workload. Its priority is final. Tickets are not open bugs.',
    `What is closed is no longer open, and ${knobs.has("followUp") ? "half of its points, rounded down, come off its holder's workload. The rest stay with that developer for good, as follow-up" : "its points come off its holder's workload"}.`,
    knobs.reports > 1 && "Closing a report that was never opened changes nothing.",
    "Nobody holds the bugs that are open at the start, and the starting workloads are other work, which never moves.",
    reassigns && "A resized ticket has the new points in place of the old, also in its holder's workload.",
    reassigns &&
      "A declined ticket is assigned again at the time on that line, and this once its present holder is left out of the candidates from the start. Its points move with it.",
    reassigns &&
      "When someone goes on leave, all the tickets and bugs that they hold are assigned again at that time, one by one in the order in which they first came in, each with its points. Nothing moves when they are back.",
    knobs.alerts > 0 &&
      `The alerts of a storm are assigned one by one, by the developer rules without the rota and the owners. Each counts as an assignment. The chosen developer's workload w grows for good by 1 + ((w + v) mod ${ALERT_MODULUS}), where v is the present workload of whoever was given the assignment before, or 0 if there was none. Their new workload mod ${BUG_TYPES.length} gives the next alert's type: its place in the Type list above, counting from 0.`,
    knobs.has("amendments") && "A suspended exception does not apply until it is restored.",
  );
}

function rotaText({ team }: Board): string {
  return section(
    "Rota: on duty every day, in local time, from the first time up to but not including the second.",
    ...team.map(({ name, duty }) => duty && `${name}: ${hoursText(duty.startHour)}, ${zoneText(duty.zone)}`),
  );
}

function customersText({ releases }: Board, policy: Policy): string {
  const list = Object.entries(releases).map(([name, release]) => `${name} ${releaseText(release, policy)}`);
  return `Releases that customers run at the start: ${list.join(", ")}.`;
}

export function policyText(policy: Policy, board: Board, knobs: Knobs): string {
  const sections = [
    readingRules(knobs),
    section(
      "Type: the first in this list whose symptom the report has.",
      ...policy.precedence.map((type) => `${type}: ${SYMPTOMS[type]}.`),
    ),
    priorityRules(policy),
    developerRules(policy, knobs),
    actionRules(policy),
    knobs.reports > 1 && decisionRules(policy),
    knobs.activity > 0 && activityRules(knobs),
    knobs.has("rota") && rotaText(board),
    knobs.logged > 0 && customersText(board, policy),
  ];
  return sections.filter(Boolean).join("\n\n");
}
