import type { Setting, View } from "../../core/environment.ts";
import { times } from "../../core/generating.ts";
import { type Edge, Graph, nodesOf, toEdge } from "../osint/graph.ts";
import { endOf, explore, findPath, isUnforked } from "../osint/paths.ts";
import { questionFor, readQuestion } from "../osint/question.ts";
import { type ScoredProposal, scoreProposal } from "./generator.ts";
import { benchOf, freshPath, truthIn } from "./items.ts";
import { duplicateSimilarity } from "./novelty.ts";
import { RULE_SETS } from "./rules.ts";
import type { Action, Item, Observation, Options } from "./schema.ts";
import { answerCompletion, scriptedCompletion, shortPayload } from "./scripted.ts";

/** Paths that the oracle tries in search of one at the scripted judge's edge. */
const ORACLE_TRIES = 8;

type Seen = View<Action, Observation>;

export function oracle(view: Seen & Setting<Item, Options>): Action {
  if (view.observation.role === "answerer") {
    const { answer, support } = truthIn(view.item);
    return { text: answerCompletion(answer, support) };
  }
  const bench = benchOf(view);
  const attempt = (path: Edge[]): ScoredProposal => {
    const text = scriptedCompletion(bench.graph, path, RULE_SETS[view.rules].spareWorkers);
    return { ...scoreProposal(text, bench, view.rules), text };
  };
  let best = attempt(view.item.path?.map(toEdge) ?? []);
  for (let tries = 0; tries === 0 || (tries < ORACLE_TRIES && best.hardness < 1); tries++) {
    const other = attempt(freshPath(bench, view.random));
    if (other.reward > best.reward) best = other;
  }
  return { text: best.text };
}

/** Works from the edges in the prompt: follows the question, or takes the longest chain with no fork. */
export function heuristic({ observation, random }: Seen): Action {
  const shown = new Graph([], observation.context);
  if (observation.role === "answerer") {
    const route = readQuestion(observation.question);
    const path = (route && explore(shown, route).walks[0]) ?? [];
    return { text: answerCompletion(endOf(path), path) };
  }
  const { max_path_hops, avoid_questions, duplicate_threshold } = observation;
  const isNew = (path: Edge[]): boolean =>
    duplicateSimilarity(questionFor(path), avoid_questions) < duplicate_threshold;
  const path = findPath(shown, max_path_hops, random, (walk) => isUnforked(shown, walk) && isNew(walk));
  return { text: JSON.stringify(shortPayload(path)) };
}

/** A well-formed reply about a chain of ids and relations drawn from the prompt. */
export function random({ observation, random: draw }: Seen): Action {
  const nodes = draw.shuffle(nodesOf(observation.context));
  const path = times(Math.min(draw.int(1, 4), nodes.length - 1), (hop) =>
    toEdge([nodes[hop] as string, draw.pick(observation.context).rel, nodes[hop + 1] as string]),
  );
  return {
    text:
      observation.role === "answerer"
        ? answerCompletion(endOf(path), path)
        : JSON.stringify(shortPayload(path)),
  };
}
