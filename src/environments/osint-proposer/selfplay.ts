// What a self-play loop needs of the two environments. Every function is pure.
import type { Rules } from "../../core/environment.ts";
import { clamp } from "../../core/numbers.ts";
import type { Random } from "../../core/random.ts";
import type { Edge, Graph } from "../osint/graph.ts";
import { caseFor, drawCase, TASK_MIX } from "../osint/items.ts";
import { questionFor } from "../osint/question.ts";
import {
  type Case,
  DIFFICULTIES,
  EdgeRowSchema,
  type Item as OsintItem,
  type WorldSource,
} from "../osint/schema.ts";
import { worldOf } from "../osint/world.ts";
import { type CheckedProposal, checkProposal } from "./generator.ts";
import { showAnswerer, showProposer } from "./roles.ts";
import type { Item, Options } from "./schema.ts";
import { scriptedCompletion } from "./scripted.ts";
import { render } from "./text.ts";
import { pathCandidates, type Subgraph, selfPlaySubgraph, toolTrace } from "./trace.ts";
import type { Bench } from "./validator.ts";

export { truthOf } from "../osint/items.ts";
export { drawWorld, worldOf } from "../osint/world.ts";
export { scoreAnswer } from "./answerer.ts";
export { decodeCompletion, extractAnswer } from "./completion.ts";
export { checkProposal, scoreProposal } from "./generator.ts";
export { parseProposal } from "./proposal.ts";
export { OptionsSchema } from "./schema.ts";
export { answerCompletion, replyFor, scriptedCompletion, shortPayload } from "./scripted.ts";
export { batchStatistics } from "./statistics.ts";
export { canonicalSubgraph, pathCandidates, selfPlaySubgraph, toolTrace } from "./trace.ts";

const DRAWS_PER_CASE = 20;

/** Up to `count` different questions, in the mix of difficulties that `osint` deals. */
export function baseCases(graph: Graph, count: number, random: Random): Case[] {
  const found = new Map<string, Case>();
  for (let draw = 0; draw < DRAWS_PER_CASE * count && found.size < count; draw++) {
    const difficulty = random.weighted(DIFFICULTIES, (name) => TASK_MIX[name]);
    const drawn = drawCase(graph, difficulty, random);
    found.set(drawn.question, drawn);
  }
  return [...found.values()];
}

/** Up to `count` paths whose scripted completions the validator accepts, one after another. */
export function validCandidates(bench: Bench, rules: Rules, count: number, random: Random): Edge[][] {
  const seen = [...bench.seen];
  return pathCandidates(bench.graph, count, random, (path) => {
    const { validation } = checkProposal(scriptedCompletion(bench.graph, path), { ...bench, seen }, rules);
    if (validation.is_valid) seen.push(questionFor(path));
    return validation.is_valid;
  });
}

/** The item of the task `propose` whose prompt shows the graph around a path. */
export function proposerItem({ world, graph }: WorldSource, path: Edge[], seen: readonly string[]): Item {
  return {
    ...(world ? { world } : { graph }),
    seen_questions: [...seen],
    path: caseFor(path).supporting_edges,
  };
}

export function proposerPrompt(item: Item, rules: Rules, options: Options, random: Random): string {
  return render(showProposer({ item, rules, options }, random), { step: 0, rules });
}

export function answererPrompt(item: OsintItem, rules: Rules, options: Options): string {
  return render(showAnswerer({ item, rules, options }), { step: 0, rules });
}

/** The validator lets through figures and, under reference rules, ids that no item may hold. */
function ownSubgraph({
  proposal: { canonical_graph },
}: CheckedProposal): Pick<Subgraph, "nodes" | "edges"> | undefined {
  const edges = canonical_graph.edges
    .map((edge) => ({ ...edge, confidence: clamp(edge.confidence, 0, 1) }))
    .filter((edge) => EdgeRowSchema.safeParse(edge).success);
  return edges.length > 0 ? { nodes: canonical_graph.nodes, edges } : undefined;
}

/**
 * A valid proposal as an item for `osint` and for the task `answer`. Its canonical graph is `fixed` if given,
 * else the completion's own, else derived. Its trace is the replayed one, since a model's outputs are unchecked.
 */
export function acceptedItem(
  source: WorldSource,
  id: string,
  scored: CheckedProposal,
  fixed?: Subgraph,
): OsintItem {
  const { proposal, validation } = scored;
  if (!validation.is_valid)
    throw new RangeError(`${id} is not a valid task: ${validation.reasons.join(", ")}`);
  const { graph } = worldOf(source);
  const path = validation.replayed_edges;
  return {
    id,
    ...(source.world ? { world: source.world } : { graph: source.graph }),
    ...caseFor(path),
    difficulty: "hard",
    task_type: proposal.task_type,
    metadata: {
      canonical_graph: { ...(fixed ?? ownSubgraph(scored) ?? selfPlaySubgraph(graph, path)) },
      tool_trace: toolTrace(graph, path),
      subagent_outputs: proposal.subagent_outputs,
      validation,
    },
  };
}
