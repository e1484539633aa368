import type { Draw, Setting, Task } from "../../core/environment.ts";
import { times } from "../../core/generating.ts";
import type { Random } from "../../core/random.ts";
import { type Edge, toEdge } from "../osint/graph.ts";
import { caseFor, drawCase, strayEdge, truthOf, withOtherTruth } from "../osint/items.ts";
import { endOf, findPath, isUnforked } from "../osint/paths.ts";
import { questionFor } from "../osint/question.ts";
import { type Case, DIFFICULTIES, type Truth } from "../osint/schema.ts";
import { drawWorld, worldOf } from "../osint/world.ts";
import { duplicateSimilarity } from "./novelty.ts";
import type { Item, Options } from "./schema.ts";
import { tracePath } from "./trace.ts";
import type { Bench } from "./validator.ts";

export const PROPOSE = "propose";
export const ANSWER = "answer";
export const AVOIDED_QUESTIONS = 5;
const MAX_COMPARISONS = 20_000;

export const TASKS: Task[] = [
  {
    task_id: PROPOSE,
    name: "Propose a task",
    description: "Write a new multi-hop question, with its answer and path, that replays against the graph.",
    difficulty: "hard",
  },
  {
    task_id: ANSWER,
    name: "Answer a task",
    description: "Answer a multi-hop question in one reply, from edges given in the prompt.",
    difficulty: "medium",
  },
];

export function isCase(item: Item): item is Item & Case {
  return item.question !== undefined && item.answer !== undefined && item.supporting_edges !== undefined;
}

/** For the task `answer`, whose items `refuse` has checked. */
export function truthIn(item: Item): Truth {
  return truthOf(item as Item & Case, "hard");
}

export function benchOf({ item, options }: Pick<Setting<Item, Options>, "item" | "options">): Bench {
  return { graph: worldOf(item).graph, seen: item.seen_questions ?? [], options };
}

/** The longest path found whose task is valid under both rule sets. */
export function freshPath({ graph, seen, options }: Bench, random: Random): Edge[] {
  const hops = Math.min(
    options.max_path_hops,
    options.max_context_edges,
    options.max_support_edges,
    options.max_context_nodes - 1,
  );
  let comparisons = 0;
  return findPath(graph, hops, random, (path) => {
    const question = questionFor(path).toLowerCase();
    if (!isUnforked(graph, path) || question.includes(endOf(path).toLowerCase())) return false;
    // When a long history has used up the graph, any path will do for a prompt.
    comparisons += seen.length;
    return (
      comparisons > MAX_COMPARISONS ||
      duplicateSimilarity(questionFor(path), seen) < options.duplicate_threshold
    );
  });
}

export function generate(draw: Draw<Options>): Item {
  const { task_id, split, options, random } = draw;
  const world = drawWorld(options, split, random);
  const { graph } = worldOf({ world });
  if (task_id === ANSWER) return { world, ...drawCase(graph, random.pick(DIFFICULTIES), random) };
  const seen = times(AVOIDED_QUESTIONS, () => drawCase(graph, random.pick(DIFFICULTIES), random).question);
  const path = freshPath({ graph, seen, options }, random);
  return { world, seen_questions: seen, path: path.length > 0 ? caseFor(path).supporting_edges : null };
}

export function refuse({ item, task_id }: Setting<Item, Options>): string | undefined {
  if (task_id === ANSWER) {
    if (!isCase(item))
      return `The task ${ANSWER} needs an item with a question, an answer and supporting_edges`;
    return strayEdge(item, item.supporting_edges.map(toEdge));
  }
  const path = (item.path ?? []).map(toEdge);
  const chains = tracePath(worldOf(item).graph, path).length === path.length;
  return (
    strayEdge(item, path) ??
    (chains ? undefined : "Each edge of path must start where the one before it ends")
  );
}

/** A proposer's only secret is the part of the history that its prompt leaves out. */
export function twin(item: Item, random: Random): Item {
  if (isCase(item)) return withOtherTruth(item, random);
  return {
    ...item,
    seen_questions: [`Who wrote post_${random.int(0, 999)}?`, ...(item.seen_questions ?? [])],
  };
}
