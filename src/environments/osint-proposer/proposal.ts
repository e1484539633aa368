import { isObject, type JsonObject } from "../../core/json.ts";
import type { Edge } from "../osint/graph.ts";
import { MAX_ID_CHARS, MAX_QUESTION_CHARS } from "../osint/schema.ts";
import { normaliseAnswer } from "../osint/words.ts";
import {
  labelled,
  listOf,
  objectOf,
  readEdges,
  readTelemetry,
  stringify,
  type Telemetry,
} from "./completion.ts";
import { type Reply, readFirstDraft } from "./reading.ts";

const CANONICAL_ROWS = 32;
export const SUPPORT_ROWS = 8;

export interface ToolCall {
  tool_name: string;
  args: JsonObject;
  output: JsonObject;
}

/** A task as a completion states it. Nothing in it has been checked. */
export interface Proposal {
  question: string;
  answer: string;
  task_type: string;
  /** It has a question and an answer. */
  is_valid: boolean;
  supporting_edges: Edge[];
  /** The rows of support that were sent, before any were cut or dropped. */
  support_rows: number;
  canonical_graph: { nodes: string[]; edges: Edge[] };
  tool_trace: ToolCall[];
  subagent_outputs: string[];
  orchestrator: Telemetry;
}

function readCall(value: unknown): ToolCall {
  const row = objectOf(value);
  return {
    tool_name: stringify(row.tool_name ?? row.tool ?? ""),
    args: objectOf(row.args),
    output: objectOf(row.output ?? row.result),
  };
}

function readWorker(value: unknown): string {
  return isObject(value)
    ? stringify(value.content ?? "") || stringify(value.summary ?? "")
    : stringify(value ?? "");
}

export function proposalOf(reply: Reply, supportRows: number): Proposal {
  const { text, object: blob } = reply;
  // No valid task is near this long, and the cut bounds every later search of one in the other.
  const question = (stringify(blob.question) || labelled(text, "question")).slice(0, MAX_QUESTION_CHARS);
  const answer = normaliseAnswer(stringify(blob.answer)).slice(0, MAX_QUESTION_CHARS) || reply.answer;
  const canonical = objectOf(blob.canonical_graph);
  return {
    question,
    answer,
    task_type: stringify(blob.task_type ?? "").slice(0, MAX_ID_CHARS) || "adversarial_trace",
    is_valid: question !== "" && answer !== "",
    supporting_edges: readEdges(blob.supporting_edges, supportRows),
    support_rows: listOf(blob.supporting_edges).length,
    canonical_graph: {
      nodes: listOf(canonical.nodes).map(stringify).filter(Boolean),
      edges: readEdges(canonical.edges, CANONICAL_ROWS),
    },
    tool_trace: listOf(blob.tool_trace)
      .map(readCall)
      .filter(({ tool_name }) => tool_name !== ""),
    subagent_outputs: listOf(blob.subagent_outputs).map(readWorker).filter(Boolean),
    orchestrator: readTelemetry(blob.orchestrator),
  };
}

/** As the reference design reads it. */
export function parseProposal(text: string, supportRows = SUPPORT_ROWS): Proposal {
  return proposalOf(readFirstDraft(text, "proposer"), supportRows);
}
