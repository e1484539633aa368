import * as z from "zod";
import { isObject } from "../../core/json.ts";
import { countLines, languageOf } from "./source.ts";

export const ACTION_TYPES = ["flag_issue", "clear_flag", "request_hint", "submit_review"] as const;
export const ISSUE_TYPES = ["bug", "security", "performance", "logic"] as const;
/** In rising order: a severity's place is its rank. */
export const SEVERITIES = ["low", "medium", "high", "critical"] as const;

/** Every observation repeats the flags, so this also bounds the size of an episode's record. */
export const MAX_STEPS = 100;
const DEFAULT_STEPS = 15;
const SPARE_STEPS = 5;
const MAX_FILES = 100;

const IssueType = z.enum(ISSUE_TYPES);
const Severity = z.enum(SEVERITIES);
const SeverityRubric = z.record(Severity, z.string());
const Filename = z.string().max(255);
const LineNumber = z.int().min(1);

/** Shown as a closed list, but any short word is taken: what a wrong one costs is up to the rules. */
function label(choices: readonly string[]): z.ZodString {
  return z
    .string()
    .max(64)
    .meta({ enum: [...choices] });
}

export const Action = z.strictObject({
  action_type: label(ACTION_TYPES).nullish().describe("What to do; flag_issue by default"),
  filename: Filename.nullish().describe("The file; needed to flag or clear"),
  line_number: LineNumber.nullish().describe("The line, counted from 1; needed to flag or clear"),
  issue_type: label(ISSUE_TYPES).nullish().describe("The kind of fault; bug by default"),
  severity: label(SEVERITIES).nullish().describe("By the severity rubric; medium by default"),
  confidence: z.number().min(0).max(1).nullish().describe("How sure you are of the flag, from 0 to 1"),
  description: z.string().nullish().describe("What is wrong; not graded"),
  fix_suggestion: z.string().nullish().describe("How to mend it; not graded"),
  related_lines: z.array(z.int()).nullish().describe("Other lines involved; not graded"),
});

const Flag = z.object({
  filename: z.string(),
  line_number: z.int(),
  issue_type: IssueType,
  severity: Severity,
  description: z.string(),
  fix_suggestion: z.string().nullable(),
});

const Fault = z.object({
  filename: Filename,
  line_number: LineNumber,
  issue_type: IssueType.optional(),
  severity: Severity.optional(),
  description: z.string().optional(),
  fix_suggestion: z.string().optional(),
});

const Structure = z.object({
  total_lines: z.int(),
  num_functions: z.int(),
  function_names: z.array(z.string()),
  num_classes: z.int(),
  class_names: z.array(z.string()),
  imports: z.array(z.string()),
  function_ranges: z.array(z.object({ name: z.string(), file: z.string(), start: z.int(), end: z.int() })),
  complexity_estimate: z.enum(["low", "medium", "high"]),
});

/** Exported tables spell an unknown value as null or as an empty cell. */
function withoutBlanks(value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null && field !== ""));
}

function lowerCased(value: unknown): unknown {
  return typeof value === "string" ? value.trim().toLowerCase() : value;
}

const GivenFault = z.preprocess(
  withoutBlanks,
  Fault.extend({
    filename: Filename.optional().describe("May be left out if the item has one file"),
    issue_type: z.preprocess(lowerCased, IssueType).optional().describe("If absent, any type matches"),
    severity: z.preprocess(lowerCased, Severity).optional().describe("If absent, any severity is right"),
  }),
);

const CodeFiles = z.preprocess(
  (files, context) => {
    // zod would drop this key in silence.
    if (isObject(files) && Object.hasOwn(files, "__proto__"))
      context.addIssue("No file may be named __proto__");
    return files;
  },
  z.record(
    Filename.min(1),
    z.string().overwrite((source) => source.replace(/\r\n?/g, "\n")),
  ),
);

const GivenItem = z.object({
  code_files: CodeFiles.describe("Source text by filename"),
  ground_truth_issues: z.array(GivenFault).max(MAX_STEPS),
  max_steps: z.int().min(1).max(MAX_STEPS).optional(),
  hints: z.array(z.string().max(2000)).max(MAX_STEPS).default([]),
  language: z
    .string()
    .trim()
    .toLowerCase()
    .max(64)
    .optional()
    .describe("By default, from the first filename"),
  difficulty: z.string().max(64).default("medium"),
  task_description: z.string().optional().describe("Shown in place of the task's description"),
  severity_rubric: SeverityRubric.optional().describe("Shown in place of the standard rubric"),
  spec_review: z
    .boolean()
    .optional()
    .describe("If true, the item has the instructions and the grade of spec-review under any task"),
  source: z.string().optional().describe("What the item was made from; never shown"),
  structure: Structure.optional().describe("Saves parsing the files at reset"),
});

export type Action = z.infer<typeof Action>;
export type Flag = z.infer<typeof Flag>;
export type Fault = z.infer<typeof Fault>;
export type Structure = z.infer<typeof Structure>;
export type IssueType = z.infer<typeof IssueType>;
export type Severity = z.infer<typeof Severity>;

type GivenItem = z.infer<typeof GivenItem>;

export interface Item extends GivenItem {
  ground_truth_issues: Fault[];
  max_steps: number;
  language: string;
}

function withDefaults(given: GivenItem): Item {
  const [first = "", ...others] = Object.keys(given.code_files);
  const onlyFile = others.length === 0 ? first : "";
  const faults = given.ground_truth_issues.map((fault) => ({
    ...fault,
    filename: fault.filename ?? onlyFile,
  }));
  return {
    ...given,
    ground_truth_issues: faults,
    // The budget is shown, so it moves in large strides that say little about the number of faults.
    max_steps: given.max_steps ?? (faults.length + SPARE_STEPS <= DEFAULT_STEPS ? DEFAULT_STEPS : MAX_STEPS),
    language: given.language ?? languageOf(first) ?? "text",
  };
}

/** Refuses an item on which no review could be perfect. */
function checkItem(item: Item, context: z.RefinementCtx): void {
  const refuse = (message: string, ...path: (string | number)[]): void =>
    context.addIssue({ code: "custom", message, path });
  const lengths = new Map(
    Object.entries(item.code_files).map(([name, source]) => [name, countLines(source)]),
  );
  if (lengths.size < 1 || lengths.size > MAX_FILES)
    refuse(`An item has 1 to ${MAX_FILES} files`, "code_files");
  const faults = item.ground_truth_issues;
  if (faults.length > item.max_steps)
    refuse(`${faults.length} faults need at least as many steps`, "max_steps");
  const taken = new Set<string>();
  faults.forEach(({ filename, line_number }, index) => {
    const lines = lengths.get(filename);
    const place = `${filename}:${line_number}`;
    const at = ["ground_truth_issues", index];
    if (lines === undefined)
      refuse(`Name one of the files in code_files, not "${filename}"`, ...at, "filename");
    else if (line_number > lines) refuse(`${filename} ends at line ${lines}`, ...at, "line_number");
    else if (taken.has(place)) refuse(`A line takes one flag, and ${place} has two faults`, ...at);
    taken.add(place);
  });
}

export const Item: z.ZodType<Item> = z
  .preprocess(withoutBlanks, GivenItem)
  .transform(withDefaults)
  .superRefine(checkItem);

const Progress = z.object({
  precision: z.number(),
  recall: z.number(),
  f1: z.number(),
  true_positives: z.int(),
  false_positives: z.int(),
  total_ground_truth: z.int(),
  steps_used: z.int(),
  steps_remaining: z.int(),
  unfound_issue_types: z.array(IssueType),
  cumulative_reward: z.number(),
  normalized_return: z.number(),
  state_features: z.array(z.number()),
});

export const Observation = z.object({
  task_id: z.string(),
  language: z.string(),
  flagged_issues: z.array(Flag),
  step_count: z.int(),
  max_steps: z.int(),
  hints_remaining: z.int(),
  feedback: z.string(),

  task_description: z.string().optional(),
  code_files: z.record(z.string(), z.string()).optional(),
  severity_rubric: SeverityRubric.optional(),
  code_metadata: Structure.extend({
    issue_categories: z.array(IssueType).optional(),
    state_features: z.array(z.number()).optional(),
  }).optional(),

  current_score: z.number().optional(),
  reward_breakdown: z.record(z.string(), z.number()).optional(),
  progress: Progress.optional(),
  flagged_summary: z
    .object({ total_flagged: z.int(), correct: z.int(), incorrect: z.int(), near_misses: z.int() })
    .optional(),
  ground_truth_issues: z.array(Fault).optional(),
});

export type Observation = z.infer<typeof Observation>;

/** In the last result's `metadata.hits`: indices into `flagged_issues` and `ground_truth_issues`. */
export interface HitIndices {
  flag: number;
  fault: number;
}

export interface State {
  flags: Flag[];
  /** The step of each flag, and of each unreadable reply. Episodes begun by 0.1.0 lack both. */
  flag_steps?: number[];
  unreadable_steps?: number[];
  steps: number;
  hints_used: number;
  /** Replies that held no action. Each is graded as a false flag. */
  unreadable: number;
  submitted: boolean;
  earned: number;
  /** The four state features that describe the code, kept so that no step parses it. */
  code_features: number[];
  /** Places in `ground_truth_issues` of the faults that step rewards treat as found. */
  claimed: number[];
  misses: number;
  types_hit: IssueType[];
  files_flagged: string[];
}
