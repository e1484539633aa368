// Stand-ins for the two models: for dry runs, for examples, and for a trainer that brings no judge.
import type { JsonObject } from "../../core/json.ts";
import { type Edge, type Graph, spell } from "../osint/graph.ts";
import { endOf } from "../osint/paths.ts";
import { questionFor, readQuestion } from "../osint/question.ts";
import type { Options } from "./schema.ts";
import { selfPlaySubgraph, toolTrace } from "./trace.ts";

export const MAX_WORKERS = 4;
const JUDGE_HOPS = 2;
/** The pull of one look-alike link at the second hop, where the right link's is 1. */
const DISTRACTION = 0.016;

function triples(path: readonly Edge[]): JsonObject[] {
  return path.map(({ src, rel, dst }) => ({ src, rel, dst }));
}

/** A task without its optional subgraph and trace. Each worker reports one of `findings`. */
export function shortPayload(path: readonly Edge[], findings: readonly Edge[] = path): JsonObject {
  const workers = findings.slice(0, MAX_WORKERS).map(spell);
  return {
    question: questionFor(path),
    answer: endOf(path),
    supporting_edges: triples(path),
    subagent_outputs: workers,
    orchestrator: {
      spawn_count: workers.length,
      finished_subtasks: workers.length,
      critical_steps: path.length,
      breadth: Math.min(3, workers.length),
      depth: path.length > 2 ? 2 : 1,
    },
  };
}

/** The full payload for a path: the task, its workers, its subgraph and its trace. */
export function scriptedCompletion(graph: Graph, path: readonly Edge[], spareWorkers = 0): string {
  const canonical_graph = selfPlaySubgraph(graph, path);
  return JSON.stringify({
    ...shortPayload(path, canonical_graph.edges.slice(0, path.length + spareWorkers)),
    task_type: "relation_path",
    canonical_graph,
    tool_trace: toolTrace(graph, path),
  });
}

export function answerCompletion(answer: string, path: readonly Edge[]): string {
  return JSON.stringify({ answer, supporting_edges: triples(path) });
}

/** A right reply of either role, in the style that the prompt asks for. */
export function replyFor(
  role: "proposer" | "answerer",
  path: readonly Edge[],
  style: Options["style"],
): string {
  if (style === "short") return path.map(spell).join("\n");
  return role === "answerer" ? answerCompletion(endOf(path), path) : JSON.stringify(shortPayload(path));
}

/**
 * The chance that a careless reader of the evidence keeps to the path. It guesses at a fork, and is drawn to
 * links with the same source or relation: with the square of the hops behind it.
 */
export function carelessPassRate(evidence: readonly Edge[], path: readonly Edge[]): number {
  return path.reduce((chance, { src, rel }, hop) => {
    const fitting = evidence.filter((edge) => edge.src === src && edge.rel === rel).length;
    const alike = evidence.filter((edge) => edge.src === src || edge.rel === rel).length - fitting;
    return chance / (fitting + DISTRACTION * hop ** 2 * alike);
  }, 1);
}

/** The reference design's answerer: it takes the first link that fits, never backtracks, and stops after two hops. */
export function scriptedAnswer(graph: Graph, question: string): string {
  const { start = "", relations = [] } = readQuestion(question) ?? {};
  return relations.slice(0, JUDGE_HOPS).reduce((node, rel) => graph.from(node, rel)[0]?.dst ?? "", start);
}
