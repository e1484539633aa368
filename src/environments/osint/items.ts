import type { Task } from "../../core/environment.ts";
import type { Random } from "../../core/random.ts";
import { DOSSIER_TASK } from "./dossier/schema.ts";
import { distinctEdges, type Edge, type Graph, spell, toEdge } from "./graph.ts";
import { endOf, explore, findPath } from "./paths.ts";
import { questionFor, routeOf } from "./question.ts";
import type { Case, Difficulty, Truth, WorldSource } from "./schema.ts";
import { worldOf } from "./world.ts";

export const TASKS: Task[] = [
  {
    task_id: "easy",
    name: "One link",
    description: "Follow one link from a named node.",
    difficulty: "easy",
  },
  { task_id: "medium", name: "Two links", description: "Follow a chain of two links.", difficulty: "medium" },
  {
    task_id: "hard",
    name: "Three or four links",
    description: "Follow a chain of three or four links, past branches that lead nowhere.",
    difficulty: "hard",
  },
  {
    task_id: DOSSIER_TASK,
    name: "Code names",
    description:
      "Work out who is behind a chain of code names, from dated, corrected and conflicting records.",
    difficulty: "hard",
    default_level: 5,
  },
];

/** How often a reset that names no task draws each. */
export const TASK_MIX: Record<Difficulty, number> = { easy: 10, medium: 10, hard: 4 };
const HOPS: Record<Difficulty, [number, number]> = { easy: [1, 1], medium: [2, 2], hard: [3, 4] };
/** Few enough that visiting each of them still leaves the steps to add the path and answer. */
const MAX_DEAD_ENDS = 3;

function isFair(graph: Graph, path: Edge[]): boolean {
  const { unique, layers } = explore(graph, routeOf(path));
  return unique && layers.flat().length <= path.length + 1 + MAX_DEAD_ENDS;
}

export function caseFor(path: readonly Edge[]): Case {
  const supporting_edges = path.map(({ src, rel, dst }) => [src, rel, dst]);
  return { question: questionFor(path), answer: endOf(path), supporting_edges };
}

/** A question that exactly one walk of the graph answers. */
export function drawCase(graph: Graph, difficulty: Difficulty, random: Random): Case {
  const path = findPath(graph, random.int(...HOPS[difficulty]), random, (walk) => isFair(graph, walk));
  return { ...caseFor(path), difficulty };
}

export function truthOf(item: Case, fallback: Difficulty): Truth {
  const support = distinctEdges(item.supporting_edges.map(toEdge));
  const canonical = item.metadata?.canonical_graph?.edges.map(toEdge) ?? [];
  return {
    question: item.question,
    answer: item.answer,
    support,
    difficulty: item.difficulty ?? fallback,
    canonical: canonical.length > 0 ? canonical : support,
  };
}

/** Names the first of the edges that the item's world lacks. */
export function strayEdge(source: WorldSource, edges: readonly Edge[]): string | undefined {
  const { graph } = worldOf(source);
  const stray = edges.find((edge) => !graph.has(edge));
  return stray && `The edge "${spell(stray)}" is not in the graph`;
}

/** The same question about the same world, with another answer and support. */
export function withOtherTruth<Given extends Case & WorldSource>(item: Given, random: Random): Given {
  const hops = item.supporting_edges.length;
  const path = findPath(worldOf(item).graph, hops, random, (walk) => endOf(walk) !== item.answer);
  return path.length === 0 ? item : { ...item, ...caseFor(path), question: item.question };
}
