import * as z from "zod";
import { spelling } from "../../core/conform.ts";
import { isObject, type JsonObject } from "../../core/json.ts";

export const BUG_TYPES = ["crash", "ui", "performance", "security", "data_loss", "compatibility"] as const;
/** In rank order. */
export const PRIORITIES = ["low", "medium", "high", "critical"] as const;
export const NEXT_STEPS = [
  "fix_immediately",
  "schedule_sprint",
  "needs_more_info",
  "wontfix",
  "duplicate",
] as const;
export const LABELS = ["bug_type", "priority", "assigned_developer", "suggested_action"] as const;

export type BugType = (typeof BUG_TYPES)[number];
export type Priority = (typeof PRIORITIES)[number];
export type NextStep = (typeof NEXT_STEPS)[number];
export type Label = (typeof LABELS)[number];

const MAX_NAME_CHARS = 200;
const MAX_TEAM_SIZE = 200;
const MAX_OPEN_BUGS = 500;

/** Jira's two scales, so that an export needs no editing. P1 is refused: trackers disagree on it. */
const TRACKER_PRIORITIES: Record<string, Priority> = {
  blocker: "critical",
  highest: "critical",
  major: "high",
  minor: "medium",
  trivial: "low",
  lowest: "low",
};

/** A label as people save it: in any letter case, or under a tracker's name for it. */
function label<Name extends string>(
  names: readonly Name[],
  aliases: Record<string, Name> = {},
): z.ZodType<Name> {
  const spellings = [...names.map((name) => [name, name] as const), ...Object.entries(aliases)];
  const known = new Map(spellings.map(([alias, name]) => [spelling(alias), name]));
  return z.preprocess(
    (value) => (typeof value === "string" ? (known.get(spelling(value)) ?? value) : value),
    z.enum(names, `Expected one of ${spellings.map(([alias]) => alias).join(", ")}`),
  );
}

/** An empty cell is a missing label. */
function orBlank<Value>(schema: z.ZodType<Value>): z.ZodOptional<z.ZodType<Value | null>> {
  const blankToNull = (value: unknown): unknown =>
    typeof value === "string" && !value.trim() ? null : value;
  return z.preprocess(blankToNull, schema.nullable()).optional();
}

const Name = z.string().trim().min(1).max(MAX_NAME_CHARS);
const BugId = z.union([z.string().max(MAX_NAME_CHARS), z.int()]);
// Not z.record, which drops a key named __proto__.
const Metadata = z.custom<JsonObject>(isObject, "Expected an object").meta({ type: "object" });

const Developer = z.strictObject({
  name: Name,
  specialities: z.array(label(BUG_TYPES)).max(BUG_TYPES.length).default([]),
  components: z.array(Name).optional().describe("The parts of the product that this developer owns"),
  workload: z.int().min(0).optional().describe("How many bugs this developer has in hand"),
  away: z.boolean().optional(),
});

const Team = z
  .array(Developer)
  .min(1)
  .max(MAX_TEAM_SIZE)
  .refine(
    (team) => new Set(team.map(({ name }) => name.toLowerCase())).size === team.length,
    "Two developers have the same name",
  );

const OpenBug = z.strictObject({ bug_id: BugId.optional(), title: z.string() });

const Truth = z.strictObject({
  bug_type: orBlank(label(BUG_TYPES)),
  priority: orBlank(label(PRIORITIES, TRACKER_PRIORITIES)),
  assigned_developer: orBlank(Name),
  suggested_action: orBlank(label(NEXT_STEPS)),
});

const Report = z.object({
  bug_id: BugId.nullable(),
  title: z.string(),
  description: z.string(),
  logs: z.string().nullable(),
  environment: z.string().nullable(),
  reporter: z.string().nullable(),
  created_at: z.string().nullable(),
  metadata: Metadata,
});

export const Item = z.object({
  ...Report.partial().shape,
  title: z.string().trim().min(1),
  description: z.string(),
  metadata: Metadata.nullish(),
  team: Team.nullish().describe("By default Alice, Bob, Carol, David and Eve"),
  triage_policy: z.string().nullish().describe("The rules that the labels follow, shown to the agent"),
  open_bugs: z.array(OpenBug).max(MAX_OPEN_BUGS).nullish(),
  tracker_activity: z.string().nullish().describe("What happened before the report, shown to the agent"),
  source: z.string().nullish().describe("What the item was made from. Never shown"),
  ground_truth: Truth.refine(
    (truth) => LABELS.some((name) => truth[name] != null),
    `Give at least one of ${LABELS.join(", ")}`,
  ),
});

export const Action = z.strictObject({
  bug_type: z.enum(BUG_TYPES).nullish().describe("The kind of fault. Graded in task_1 and task_3"),
  priority: z.enum(PRIORITIES).nullish().describe("How urgent it is. Graded in task_2 and task_3"),
  assigned_developer: z.string().nullish().describe("A name from the team. Graded in task_3"),
  suggested_action: z.enum(NEXT_STEPS).nullish().describe("What to do with the report. Graded in task_3"),
  confidence: z.number().min(0).max(1).nullish().describe("The score you expect, from 0 to 1"),
  reasoning: z.string().nullish().describe("Not graded"),
});

export const Observation = z.object({
  task_id: z.string(),
  step_number: z.int(),
  bug_report: Report,
  triage_policy: z.string(),
  team: z.array(Developer),
  available_developers: z.array(z.string()),
  open_bugs: z.array(OpenBug),
  tracker_activity: z.string().optional().describe("What happened since the last report, a line each"),
  queue: z
    .object({
      position: z.int().describe("Of the report on show, from 1"),
      length: z.int(),
      board_is_current: z.boolean().describe("If false, team and open_bugs are as they were at the start"),
    })
    .optional(),
  grader_score: z.number().nullable(),
  feedback: z.string(),
});

export type Developer = z.infer<typeof Developer>;
export type Truth = z.infer<typeof Truth>;
export type Report = z.infer<typeof Report>;
export type Item = z.infer<typeof Item>;
export type Action = z.infer<typeof Action>;
export type Observation = z.infer<typeof Observation>;

/** For each label in the grade's breakdown, 1 if the answer matched it exactly; in a queue, the share that did. */
export type Matches = Record<string, number>;

export interface State {
  score: number;
  reward: number;
  matches: Matches;
}
