import * as z from "zod";
import { DossierSchema } from "./dossier/schema.ts";
import { type Edge, toEdge } from "./graph.ts";

export const DIFFICULTIES = ["easy", "medium", "hard"] as const;
export const TOOL_NAMES = [
  "search_posts",
  "search_threads",
  "search_people",
  "get_post",
  "get_thread",
  "get_profile",
  "get_user_posts",
  "get_mentions",
  "get_user_activity",
  "get_connections",
  "search_memory",
  "search_shared_context",
] as const;

export const MAX_STEPS = 100;
export const MAX_ID_CHARS = 100;
export const MAX_QUESTION_CHARS = 2000;
/** Past this, the last edge of a support would add less F1 than its step costs. */
const MAX_SUPPORT = 15;

const Id = z.string().min(1).max(MAX_ID_CHARS);
export const Share = z.number().min(0).max(1);

export const EdgeSchema = z.object({
  src: z.string(),
  rel: z.string(),
  dst: z.string(),
  confidence: z.number(),
});

export const EdgeRowSchema = z.union([
  z.strictObject({
    src: Id.describe("The id of the node that the link leaves"),
    rel: Id.describe("The relation, such as works_at"),
    dst: Id.describe("The id of the node that the link reaches"),
    confidence: Share.nullish().describe("Recorded, never scored"),
  }),
  z.array(Id).length(3).describe("[src, rel, dst]"),
]);

export const GraphSchema = z
  .object({
    nodes: z.record(Id, Id).describe("Each node's type, by id"),
    edges: z.array(EdgeRowSchema).min(1),
  })
  .superRefine(({ nodes, edges }, context) => {
    for (const [index, row] of edges.entries()) {
      const { src, dst } = toEdge(row);
      const missing = [src, dst].find((id) => !Object.hasOwn(nodes, id));
      if (missing === undefined) continue;
      const message =
        missing === "__proto__" ? "__proto__ cannot be an id" : `"${missing}" is not among the nodes`;
      return context.addIssue({ code: "custom", path: ["edges", index], message });
    }
  });

const worldSize = {
  n_users: z.int().min(8).max(1000).default(40).describe("People in a generated world"),
  alias_density: Share.default(0.35).describe("The chance that a person has an alias"),
  noise_level: Share.default(0.15).describe("The chance that a post is marked as rumour"),
  red_herring_rate: Share.default(0.1).describe("Decoy profiles for each person"),
};

export const WorldSpec = z.object({ seed: z.union([Id, z.int()]), ...worldSize });

export const WorldOptions = z.object({
  ...worldSize,
  world_seed: z.int().min(0).optional().describe("Keeps one world for every seed of a split"),
});

/** An item names a generated `world`, or carries its own `graph`. */
export const worldFields = { world: WorldSpec.optional(), graph: GraphSchema.optional() };
export const ONE_WORLD = "An item has either a graph or a world";

export function hasOneWorld({ world, graph }: WorldSource): boolean {
  return (world === undefined) !== (graph === undefined);
}

export const CaseSchema = z.object({
  id: z.string().min(1).max(255).nullish(),
  question: z.string().trim().min(1).max(MAX_QUESTION_CHARS),
  answer: z.string().trim().min(1).max(200),
  supporting_edges: z.array(EdgeRowSchema).min(1).max(MAX_SUPPORT),
  difficulty: z.enum(DIFFICULTIES).nullish(),
  task_type: Id.nullish(),
  metadata: z
    .looseObject({ canonical_graph: z.looseObject({ edges: z.array(EdgeRowSchema).max(64) }).nullish() })
    .nullish(),
});

export const ItemSchema = CaseSchema.extend({ ...worldFields, dossier: DossierSchema.optional() })
  .refine((item) => item.dossier || hasOneWorld(item), ONE_WORLD)
  .refine(
    ({ dossier, world, graph }) => !(dossier && (world || graph)),
    "An item with a dossier has no graph or world",
  );

export const OptionsSchema = WorldOptions.extend({
  max_steps: z.int().min(5).max(MAX_STEPS).default(18).describe("Actions in an episode, the answer included"),
  answer_weight: Share.default(0.7).describe("Strict rules: paid for the right answer"),
  edge_weight: Share.default(0.3).describe("Strict rules: paid for the added edges' F1"),
  step_cost: Share.default(0.01).describe("Strict rules: a step's cost; twice this if repeated or failed"),
});

const Term = z.string().max(200).nullish();

const ArgsSchema = z.strictObject({
  query: Term.describe("search_posts, search_memory, search_shared_context: the text to look for"),
  time_range: z.array(z.number()).length(2).nullish().describe("search_posts: first and last timestamp"),
  topic: Term.describe("search_threads: a topic, or part of a thread's id or title"),
  name: Term.describe("search_people: part of a name or id"),
  org: Term.describe("search_people: part of an organisation's name or id"),
  post_id: Term.describe("get_post"),
  thread_id: Term.describe("get_thread"),
  user_id: Term.describe("The other get_ tools: a user or alias. get_profile also takes any other node"),
  k: z
    .int()
    .min(1)
    .nullish()
    .describe("search_memory, search_shared_context: results wanted (5; at most 20)"),
});

export const ActionSchema = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("CALL_TOOL"),
    tool_name: z.enum(TOOL_NAMES).describe("The tool to call"),
    args: ArgsSchema.nullish().describe("The tool's arguments"),
  }),
  z.strictObject({
    type: z.literal("ADD_EDGE"),
    edge: EdgeRowSchema.describe("A link on the path from the question's start to its answer"),
  }),
  z.strictObject({
    type: z.literal("ANSWER"),
    answer: z.string().max(1000).describe("The id of one node. This ends the episode"),
  }),
]);

const ToolOutputSchema = z.object({
  step: z.int(),
  tool: z.enum(TOOL_NAMES),
  args: ArgsSchema,
  output: z.record(z.string(), z.unknown()),
  links: z.array(EdgeSchema).describe("The edges of the graph that this output uncovers"),
});

export const SolutionSchema = z.object({ answer: z.string(), supporting_edges: z.array(EdgeSchema) });

export const ObservationSchema = z.object({
  task: z.object({
    task_id: z.string(),
    task_type: z.string(),
    question: z.string(),
    leads: z.array(z.string()).optional().describe("At a level: what is known of each code name"),
    difficulty: z.enum(DIFFICULTIES),
    grader: z.string(),
    shared_context_size: z.object({ nodes: z.int(), edges: z.int() }),
  }),
  tool_outputs: z.array(ToolOutputSchema).describe("The last 5 calls"),
  graph_snapshot: z
    .object({ nodes: z.array(z.string()), edges: z.array(EdgeSchema) })
    .describe("What was added"),
  action_history: z
    .array(
      z.object({
        step: z.int(),
        action: ActionSchema.nullable(),
        status: z.enum(["ok", "repeated", "failed"]),
        error: z.string().optional(),
      }),
    )
    .describe("The last 10 actions; null where the reply could not be read"),
  steps_left: z.int(),
  solution: SolutionSchema.optional().describe("Shown once the episode has ended"),
});

export type Difficulty = (typeof DIFFICULTIES)[number];
export type ToolName = (typeof TOOL_NAMES)[number];
export type WorldSpec = z.infer<typeof WorldSpec>;
export type WorldOptions = z.infer<typeof WorldOptions>;
export type InlineGraph = z.infer<typeof GraphSchema>;
export type WorldSource = { world?: WorldSpec; graph?: InlineGraph };
export type Case = z.infer<typeof CaseSchema>;
export type Item = z.infer<typeof ItemSchema>;
export type Options = z.infer<typeof OptionsSchema>;
export type Args = z.infer<typeof ArgsSchema>;
export type Action = z.infer<typeof ActionSchema>;
export type ToolOutput = z.infer<typeof ToolOutputSchema>;
export type Observation = z.infer<typeof ObservationSchema>;

/** A case's hidden side, with its defaults filled in. */
export interface Truth {
  question: string;
  answer: string;
  support: Edge[];
  difficulty: Difficulty;
  /** The canonical graph, or else the support. */
  canonical: Edge[];
}
