import { isObject } from "../../core/json.ts";
import { distinctEdges, type Edge, type Graph, keyOf, nodesOf } from "../osint/graph.ts";
import { endOf } from "../osint/paths.ts";
import { questionFor } from "../osint/question.ts";
import { sameAnswer } from "../osint/words.ts";
import { listOf, readEdges, stringify } from "./completion.ts";
import { duplicateSimilarity } from "./novelty.ts";
import type { Proposal, ToolCall } from "./proposal.ts";
import { type Options, REASONS, type Reason, type Validation } from "./schema.ts";
import { routeCount, tracePath } from "./trace.ts";

/** One more than any support can have: a longer path is known to differ from it. */
const MAX_TRACED_ROWS = 16;

/** What the rule sets check differently. Both questions and answers arrive in lower case. */
export interface Checks {
  leaks(question: string, answer: string): boolean;
  isAmbiguous(graph: Graph, path: Edge[]): boolean;
  hasInventedContext(graph: Graph, proposal: Proposal): boolean;
}

/** What a proposal is judged against. */
export interface Bench {
  graph: Graph;
  seen: readonly string[];
  options: Options;
}

function tracedBy(graph: Graph, { args }: ToolCall): Edge[] {
  return listOf(args.path).length > MAX_TRACED_ROWS
    ? []
    : tracePath(graph, readEdges(args.path, MAX_TRACED_ROWS));
}

function enumerates(graph: Graph, { args }: ToolCall): boolean {
  const node = stringify(args.node_id ?? "");
  if (graph.from(node).length === 0 || args.expected_edge === undefined) return false;
  if (!isObject(args.expected_edge)) return true;
  const [expected] = readEdges([args.expected_edge], 1);
  return expected?.src === node && graph.has(expected);
}

function replays(graph: Graph, call: ToolCall, path: Edge[]): boolean {
  const declared = (field: string): string => stringify(call.output[field] ?? "");
  switch (call.tool_name) {
    case "enumerate_neighbors":
      return enumerates(graph, call);
    case "trace_path":
      return tracedBy(graph, call).length > 0;
    case "select_answer":
      return declared("answer") === "" || sameAnswer(declared("answer"), endOf(path));
    case "emit_question":
      return declared("question") === "" || declared("question") === questionFor(path);
    default:
      return false;
  }
}

/** A proposal without a trace is replayed from its support, as the trace derived from it would be. */
function replayedPath(graph: Graph, { tool_trace, supporting_edges }: Proposal): Edge[] {
  const last = tool_trace.findLast(({ tool_name }) => tool_name === "trace_path");
  const traced = last ? tracedBy(graph, last) : [];
  return traced.length > 0 ? traced : tracePath(graph, supporting_edges);
}

function matchesReplay(graph: Graph, proposal: Proposal, path: Edge[]): boolean {
  return (
    path.length > 0 &&
    JSON.stringify(path.map(keyOf)) === JSON.stringify(proposal.supporting_edges.map(keyOf)) &&
    proposal.question === questionFor(path) &&
    sameAnswer(proposal.answer, endOf(path)) &&
    proposal.tool_trace.every((call) => replays(graph, call, path))
  );
}

export function validate(proposal: Proposal, { graph, seen, options }: Bench, checks: Checks): Validation {
  const { question, answer, supporting_edges: support } = proposal;
  const path = replayedPath(graph, proposal);
  const routes = routeCount(graph, path);
  const similarity = duplicateSimilarity(question, seen);
  const nodes = nodesOf(support).length;
  const faults: Record<Reason, boolean> = {
    missing_question_or_answer: !proposal.is_valid,
    malformed_support_edges: support.length === 0 || distinctEdges(support).length < support.length,
    unseen_nodes_or_edges:
      !support.every((edge) => graph.has(edge)) || checks.hasInventedContext(graph, proposal),
    non_replayable_tool_calls: !matchesReplay(graph, proposal, path),
    non_unique_derivation_path: routes !== 1 || checks.isAmbiguous(graph, path),
    answer_leakage: answer !== "" && checks.leaks(question.toLowerCase(), answer.toLowerCase()),
    duplicate_or_near_duplicate: similarity >= options.duplicate_threshold,
    context_or_support_budget_overflow:
      support.length > Math.min(options.max_path_hops, options.max_context_edges) ||
      nodes > options.max_context_nodes,
  };
  const reasons = REASONS.filter((reason) => faults[reason]).sort();
  return {
    is_valid: reasons.length === 0,
    reasons,
    duplicate_similarity: similarity,
    context_nodes: nodes,
    context_edges: support.length,
    unique_path_count: routes,
    replayed_question: path.length > 0 ? questionFor(path) : "",
    replayed_answer: endOf(path),
    replayed_edges: path,
  };
}
