// What a self-play loop needs of the two environments. Every function is pure.
import type { Rules } from "../../core/environment.ts";
import type { Random } from "../../core/random.ts";
import type { Edge } from "../osint/graph.ts";
import { caseFor } from "../osint/items.ts";
import type { Item as OsintItem, WorldSource } from "../osint/schema.ts";
import { worldOf } from "../osint/world.ts";
import { type ScoredProposal, scoreProposal } from "./generator.ts";
import { showAnswerer, showProposer } from "./roles.ts";
import type { Item, Options } from "./schema.ts";
import { scriptedCompletion } from "./scripted.ts";
import { render } from "./text.ts";
import { pathCandidates, type Subgraph, selfPlaySubgraph, toolTrace } from "./trace.ts";
import type { Bench } from "./validator.ts";

export { drawCase, truthOf } from "../osint/items.ts";
export { drawWorld, worldOf } from "../osint/world.ts";
export { scoreAnswer } from "./answerer.ts";
export { decodeCompletion, extractAnswer } from "./completion.ts";
export { scoreProposal } from "./generator.ts";
export { parseProposal } from "./proposal.ts";
export { OptionsSchema } from "./schema.ts";
export { answerCompletion, scriptedAnswer, scriptedCompletion } from "./scripted.ts";
export { batchStatistics } from "./statistics.ts";
export { judgePrompt } from "./text.ts";
export { canonicalSubgraph, pathCandidates, selfPlaySubgraph, toolTrace } from "./trace.ts";

/** Up to `count` paths whose scripted completions the validator accepts, each taken by itself. */
export function validCandidates(bench: Bench, rules: Rules, count: number, random: Random): Edge[][] {
  const isValid = (path: Edge[]): boolean =>
    scoreProposal(scriptedCompletion(bench.graph, path), bench, rules).validation.is_valid;
  return pathCandidates(bench.graph, count, random, isValid);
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
  return render(showProposer({ item, rules, options }, random), { step: 0 });
}

export function answererPrompt(item: OsintItem, rules: Rules): string {
  return render(showAnswerer({ item, rules }), { step: 0 });
}

/**
 * A valid proposal as an item for `osint` and for the task `answer`. Its canonical graph is `fixed` if given,
 * else the completion's own, else derived. Its trace is the replayed one, since a model's outputs are unchecked.
 */
export function acceptedItem(
  source: WorldSource,
  id: string,
  scored: ScoredProposal,
  fixed?: Subgraph,
): OsintItem {
  const { proposal, validation } = scored;
  if (!validation.is_valid)
    throw new RangeError(`${id} is not a valid task: ${validation.reasons.join(", ")}`);
  const { graph } = worldOf(source);
  const path = validation.replayed_edges;
  const own = proposal.canonical_graph.edges.length > 0 ? proposal.canonical_graph : undefined;
  return {
    id,
    ...(source.world ? { world: source.world } : { graph: source.graph }),
    ...caseFor(path),
    difficulty: "hard",
    task_type: proposal.task_type,
    metadata: {
      canonical_graph: { ...(fixed ?? own ?? selfPlaySubgraph(graph, path)) },
      tool_trace: toolTrace(graph, path),
      subagent_outputs: proposal.subagent_outputs,
      validation,
    },
  };
}
