import * as z from "zod";
import type { ToolDefinition } from "../../core/environment.ts";
import { Link } from "../osint/named-tools.ts";

const Json = z.record(z.string(), z.unknown());
const Links = z.array(Link.omit({ confidence: true }));

const Answer = z.object({
  answer: z.string().describe("The id at the end of the chain"),
  supporting_edges: Links.describe("The chain's links, in order"),
});

const Proposal = z.object({
  question: z.string().describe("The question, in the words of the template"),
  ...Answer.shape,
  subagent_outputs: z.array(z.string()).optional().describe("One report for each worker"),
  orchestrator: z
    .object({
      spawn_count: z.int().describe("Workers started"),
      finished_subtasks: z.int().describe("Workers that finished"),
      critical_steps: z.int().optional().describe("The longest run of steps that wait for each other"),
      breadth: z.int().optional().describe("The most workers at one time"),
      depth: z.int().optional().describe("Levels of workers"),
    })
    .optional()
    .describe("How the workers were used"),
  task_type: z.string().optional().describe("A name for the kind of question"),
  canonical_graph: Json.optional().describe("The nodes and edges that the question rests on"),
  tool_trace: z
    .array(Json)
    .optional()
    .describe("Calls that replay the chain: each a tool_name, args and output"),
});

/** The arguments become the reply's JSON, which each rule set reads in its own way. */
export const NAMED_TOOLS: ToolDefinition[] = [
  {
    name: "propose_question",
    description: "When asked to write a question: submit it, with its answer and evidence.",
    parameters: Proposal,
    under: "text",
  },
  {
    name: "answer_question",
    description: "When asked a question: submit the answer, with the links that lead to it.",
    parameters: Answer,
    under: "text",
  },
];
