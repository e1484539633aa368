import type { Edge } from "./graph.ts";

export const QUESTION_TEMPLATE =
  "Begin at {start} and take the links {relations} in order. Name the node that these {hops} links lead to.";
export const RELATION_SEPARATOR = " -> ";
/** Bounds the work of following a question that a caller wrote. */
const MAX_RELATIONS = 15;

const [OPENING = "", AFTER_START = "", AFTER_RELATIONS = "", CLOSING = ""] =
  QUESTION_TEMPLATE.split(/\{\w+\}/);

/** What a question asks: where these relations lead from the start. */
export interface Route {
  start: string;
  relations: string[];
}

export function routeOf(path: readonly Edge[]): Route {
  return { start: path[0]?.src ?? "", relations: path.map(({ rel }) => rel) };
}

export function writeQuestion({ start, relations }: Route): string {
  const chain = relations.join(RELATION_SEPARATOR);
  return `${OPENING}${start}${AFTER_START}${chain}${AFTER_RELATIONS}${relations.length}${CLOSING}`;
}

export function questionFor(path: readonly Edge[]): string {
  return writeQuestion(routeOf(path));
}

/** `undefined` for a question in other words than the template's. */
export function readQuestion(question: string): Route | undefined {
  const startEnd = question.indexOf(AFTER_START);
  const chain = question.slice(startEnd + AFTER_START.length, question.lastIndexOf(AFTER_RELATIONS));
  const route = {
    start: question.slice(OPENING.length, startEnd),
    relations: chain.split(RELATION_SEPARATOR),
  };
  return route.relations.length <= MAX_RELATIONS && writeQuestion(route) === question ? route : undefined;
}
