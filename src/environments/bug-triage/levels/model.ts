// What a levelled item is made of. A release is its minor number, a time is minutes after midnight UTC,
// and a zone is minutes ahead of UTC.

import type { Scenario } from "../../../../data/bug-triage/products.ts";
import type { Wording } from "../../../../data/bug-triage/threads.ts";
import type { Random } from "../../../core/random.ts";
import type { BugType, Developer, Item, Priority, Report } from "../schema.ts";
import type { Knobs } from "./knobs.ts";

export const ATTACHMENTS = ["a screenshot", "a stack trace", "a config file", "a recording"] as const;
/** The actions that keep a report from being opened as a bug. */
export const REJECTIONS = ["duplicate", "wontfix", "needs_more_info"] as const;
export const DAY_MINUTES = 24 * 60;
export const DUTY_HOURS = 12;

export type Attachment = (typeof ATTACHMENTS)[number];
export type Rejection = (typeof REJECTIONS)[number];

/** The fields that decide whether a report duplicates a bug. `lowest` and `highest` are releases. */
export interface Signature {
  component: string;
  code: string;
  lowest: number;
  highest: number;
}

export interface Bug extends Signature {
  id: string;
  /** Opened by the agent, which must remember its signature: the list of open bugs does not show it. */
  fromQueue?: boolean;
}

/** A report's true facts, after the corrections in its thread. */
export interface Fault extends Signature {
  type: BugType;
  regression: boolean;
  workaround: boolean;
  attachments: Attachment[];
}

/** A fault with its affected customers. `customers` is empty if the report only states their number. */
export interface Findings extends Fault {
  count: number;
  customers: string[];
}

export type FaultCondition =
  | { kind: "type"; types: BugType[] }
  | { kind: "component"; component: string }
  | { kind: "release"; release: number }
  | { kind: "regression" | "workaround" | "busiest" };

export type Condition =
  | FaultCondition
  | { kind: "customer"; customers: string[] }
  | { kind: "above" | "below"; name: string; workload: number }
  | { kind: "applied"; exception: number };

export interface Exception {
  when: Condition;
  unless?: Condition;
  change: 1 | -1;
  /** Once it applies, the later ones do not. */
  final: boolean;
}

export interface Policy {
  major: number;
  precedence: BugType[];
  /** The numbers of affected customers at which medium, high and critical begin. */
  thresholds: [number, number, number];
  exceptions: Exception[];
  rejections: { action: Rejection; unless?: FaultCondition }[];
  oldestRelease: number;
  needed: Record<BugType, Attachment>;
  /** By priority, in rank order. */
  points: number[];
  /** Added to a workload for each affected customer, whatever the action, and never taken off. */
  pointsPerCustomer: number;
  /** Whether half of the points of closed work, rounded up, stay with its holder. */
  followUp: boolean;
  /** Whether the developer who was chosen last is passed over. */
  breathers: boolean;
  /** How many points above the lowest workload a component's owner still gets the work. */
  ownerMargin?: number;
  /** The priority for which the rota does not count. */
  anyHour?: Priority;
}

export interface Member extends Required<Developer> {
  duty?: { zone: number; startHour: number };
}

/** A ticket or bug that counts towards its holder's workload. An agent may leave a bug's labels out. */
export interface Work {
  id: string;
  type?: BugType | null;
  priority?: Priority | null;
  component: string;
  points: number;
  holder?: string;
}

/** All that activity and decisions change. */
export interface Board {
  team: Member[];
  /** Oldest first. */
  work: Work[];
  bugs: Bug[];
  /** The release that each customer runs. */
  releases: Record<string, number>;
  /** Indexes of exceptions. */
  suspended: number[];
  lastChosen?: string;
}

/** A time, and the zone in which it is shown. */
export type Moment = [time: number, zone: number];

export type Activity =
  | { kind: "ticket"; at: Moment; work: Work }
  | { kind: "declined"; at: Moment; id: string }
  | { kind: "leave"; at: Moment; name: string }
  | { kind: "back"; name: string }
  | { kind: "storm"; alerts: number; first: BugType }
  | { kind: "closed"; id: string }
  | { kind: "resized"; id: string; points: number }
  | { kind: "hours"; name: string; startHour: number }
  | { kind: "upgrade"; customer: string; release: number }
  | { kind: "range"; id: string; lowest: number; highest: number }
  | { kind: "suspended" | "restored"; exception: number };

/** One report, with the activity that comes before it. `findings` is never shown. */
export interface Entry {
  id: string;
  time: number;
  activity: Activity[];
  report: Pick<Report, "title" | "description" | "logs" | "metadata">;
  findings: Findings;
}

export interface Queue {
  policy: Policy;
  /** As it is before the first entry's activity. */
  board: Board;
  showsBoard: boolean;
  entries: Entry[];
}

/** Its ordinary fields are those of the first report. */
export type QueueItem = Item & { queue: Queue };

/** What all parts of one item are drawn from. */
export interface World {
  knobs: Knobs;
  wording: Wording;
  scenarios: readonly Scenario[];
  components: string[];
  codes: string[];
  customers: string[];
  /** The oldest release in use. */
  firstRelease: number;
  random: Random;
}
