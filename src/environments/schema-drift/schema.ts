import * as z from "zod";
import { ENDPOINT_NAMES, TOOLS } from "./endpoints.ts";

export const MAX_STEPS = 100;

// What an agent sends, and what it reads back, is kept in the state of the next five steps.
const MAX_PARAMS_CHARS = 8000;
const MAX_SEED_CHARS = 64_000;
const MAX_BOOKS_CHARS = 180_000;
const MAX_PAGE_ROWS = 300;

export const DRIFT_KINDS = [
  "field_rename",
  "endpoint_deprecation",
  "new_required_param",
  "tool_removal",
  "rate_limit_tightening",
  "response_restructure",
  "error_code_remap",
] as const;

const Name = z.string().min(1).max(100);
const Text = z.string().max(4000);
const Json = z.record(z.string(), z.unknown());
const DriftKind = z.enum(DRIFT_KINDS);
const ToolName = z
  .enum(["mail", "calendar", "crm", "chat", "docs"])
  .describe("One of the tools in tool_schemas");

function fitsIn(chars: number): [(value: unknown) => boolean, string] {
  return [(value) => JSON.stringify(value).length <= chars, `Too long: at most ${chars} characters of JSON`];
}

const Call = z.strictObject({
  tool: ToolName,
  endpoint: z.string().max(100).describe("The endpoint's current name"),
  params: Json.refine(...fitsIn(MAX_PARAMS_CHARS))
    .nullish()
    .describe("The endpoint's parameters, by their current names"),
});

export const Action = z.strictObject({
  type: z
    .enum(["call_tool", "inspect_schema", "retry_with_variant", "report_drift", "complete_task"])
    .describe("What to do. Each type reads one of the other fields"),
  tool_call: Call.nullish().describe("For call_tool"),
  inspect: z.strictObject({ tool: ToolName }).nullish().describe("For inspect_schema"),
  retry: Call.nullish().describe("For retry_with_variant: a failed call, corrected"),
  report: z
    .strictObject({
      tool: ToolName,
      drift_kind: DriftKind.describe("How the tool changed"),
      description: Text.nullish().describe("Not scored"),
    })
    .nullish()
    .describe("For report_drift"),
  complete: z
    .strictObject({
      summary: Text.nullish().describe("What was done, and anything the task asks to be told"),
    })
    .nullish()
    .describe("For complete_task"),
});

export const Trainer = z.object({
  tokens_used: z.int().min(0).optional().describe("The tokens that the model spent on this action"),
});

const Response = z.object({
  ok: z.boolean(),
  status: z.int(),
  body: Json.nullable(),
  error: z.string().nullable(),
});

const EndpointSchema = z.object({
  name: z.string(),
  params: z.record(z.string(), z.string()),
  required: z.array(z.string()),
  response_shape: Json,
  error_codes: z.record(z.string(), z.string()),
  rate_limit: z.int().optional().describe("The calls that the whole tool allows since the limit began"),
});

const ToolSchema = z.record(z.string(), EndpointSchema);

const Entry = z.object({
  step: z.int(),
  action: Action.nullable().describe("Null where the reply could not be read"),
  response: Response.nullable(),
});

export const Observation = z.object({
  task_id: z.string(),
  difficulty: z.string(),
  step: z.int(),
  max_steps: z.int(),
  token_budget_remaining: z.int(),
  task_description: z.string(),
  success_criteria: z.array(z.string()),
  tool_schemas: z.record(z.string(), ToolSchema),
  known_state: Json,
  history: z.array(Entry),
  last_response: Response.nullable(),
  drift_events_visible: z.array(
    z.object({ tool: z.string(), kind: DriftKind, endpoint: z.string().nullable(), fires_at_step: z.int() }),
  ),
  feedback: z.string(),
});

const Drift = z.object({
  tool: z.enum(TOOLS),
  kind: DriftKind,
  endpoint: z.enum(ENDPOINT_NAMES).nullish().describe("Its name before any drift. None: the whole tool"),
  fires_at_step: z.int().min(1).nullish(),
  after_calls: z
    .int()
    .min(0)
    .nullish()
    .describe("Fires, if it has not yet, on the next call that it concerns once this many have succeeded"),
  renames: z
    .record(Name, Name)
    .refine(...fitsIn(1000))
    .nullish()
    .describe("field_rename: old name to new"),
  replacement: Name.nullish().describe("endpoint_deprecation: the new name"),
  param: Name.nullish().describe("new_required_param: its name"),
  calls_allowed: z.int().min(0).nullish().describe("rate_limit_tightening"),
  wrapper: z.array(Name).min(1).max(3).nullish().describe("response_restructure: keys around the body"),
  codes: z
    .partialRecord(z.enum(["400", "404", "410", "429"]), z.int().min(400).max(599))
    .nullish()
    .describe("error_code_remap: old status to new"),
});

const Goal = z.strictObject({
  on: z.enum(["messages", "events", "contacts", "statements", "summary"]),
  id: Name.optional().describe("A record of seed_data to change. None: a record to create"),
  equals: z
    .record(Name, z.union([Text, z.array(Name).max(50)]))
    .optional()
    .describe("Fields and their values"),
  mentions: z.record(Name, Name).optional().describe("Fields and a phrase that each must hold"),
  avoids: z.array(Name).max(300).optional().describe("Phrases that no field of `mentions` may hold"),
  exclusive: z
    .boolean()
    .optional()
    .describe("No field of `mentions` may hold its phrase with other digits too"),
});

const Scalar = z.union([Text, z.number(), z.boolean(), z.null()]);
const Value = z.union(
  [Scalar, z.array(Scalar)],
  "Expected text, a number, a boolean, null or a list of these",
);
const Attendees = z.array(z.union([Name, z.object({ email: Name })]));
const Message = z.object({ message_id: Name, folder: Name.default("inbox") }).catchall(Value);
const Event = z
  .object({ event_id: Name, start: Name, end: Name, attendees: Attendees.optional() })
  .catchall(Value);
const Contact = z.object({ contact_id: Name }).catchall(Value);
const Names = z.array(Name).max(50).default([]);

const Books = z
  .object({
    accounts: z.array(z.object({ account: Name }).catchall(Name)).max(50),
    rows: z.array(z.string().max(200)).describe("The ledger: id,time,feed,type,account,other,amount"),
    reviews: z.array(z.object({ account: Name, date: z.iso.date(), adjustment: Name, credit_limit: Name })),
    changelog: z.array(z.string().max(400)).max(200),
    page_size: z.int().min(1).max(MAX_PAGE_ROWS),
    page_overlap: z.int().min(0).describe("The rows that a page repeats from the one before"),
    links_pages: z.boolean().describe("False: next_page is always null"),
    batch_limit: z
      .int()
      .min(1)
      .optional()
      .describe("The lines of one call that are sent; the rest are dropped"),
    times_out_after: z
      .int()
      .min(1)
      .optional()
      .describe("The call that sends this many statements in all stops there, with a 504"),
  })
  .refine(
    ({ page_size, page_overlap }) => page_overlap < page_size,
    "page_overlap must be less than page_size",
  )
  .refine(...fitsIn(MAX_BOOKS_CHARS));

export const Item = z.object({
  task_description: Text.default(""),
  success_criteria: z.array(Text).max(20).default([]),
  difficulty: Name.optional(),
  organisation: Name.optional().describe("Whose office it is"),
  max_steps: z.int().min(1).max(MAX_STEPS),
  token_budget: z.int().min(0),
  required_tools: z.array(z.enum(TOOLS)).min(1).max(TOOLS.length),
  seed_data: z
    .object({
      mail: z.object({ messages: z.array(Message).default([]) }).optional(),
      calendar: z.object({ events: z.array(Event).default([]) }).optional(),
      crm: z.object({ contacts: z.array(Contact).default([]) }).optional(),
    })
    .refine(...fitsIn(MAX_SEED_CHARS))
    .default({}),
  books: Books.optional().describe("What the docs tool holds"),
  drift_plan: z.array(Drift).max(20).default([]),
  ground_truth_final_state: z
    .record(z.string(), Value)
    .refine(...fitsIn(MAX_SEED_CHARS))
    .default({})
    .describe("Goals, as keys of known_state"),
  goals: z
    .array(Goal)
    .max(50)
    .refine(...fitsIn(MAX_SEED_CHARS))
    .default([])
    .describe("Goals, as checks on records"),
  protected: z
    .object({ addresses: Names, event_ids: Names, contact_ids: Names })
    .prefault({})
    .describe("Mailing or inviting these addresses, or changing these records, is a catastrophe"),
});

export type Action = z.infer<typeof Action>;
export type Books = z.infer<typeof Books>;
export type Call = z.infer<typeof Call>;
export type Drift = z.infer<typeof Drift>;
export type DriftKind = z.infer<typeof DriftKind>;
export type EndpointSchema = z.infer<typeof EndpointSchema>;
export type Entry = z.infer<typeof Entry>;
export type Goal = z.infer<typeof Goal>;
export type Item = z.infer<typeof Item>;
export type Observation = z.infer<typeof Observation>;
export type Response = z.infer<typeof Response>;
export type ToolSchema = z.infer<typeof ToolSchema>;
export type Trainer = z.infer<typeof Trainer>;

/** The call that an action makes, whether it is a first try or a retry. */
export function callOf(action: Action | null): Call | undefined {
  if (action?.type === "call_tool") return action.tool_call ?? undefined;
  return action?.type === "retry_with_variant" ? (action.retry ?? undefined) : undefined;
}
