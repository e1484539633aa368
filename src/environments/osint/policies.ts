import type { Setting, View } from "../../core/environment.ts";
import { dossierHeuristic } from "./dossier/heuristic.ts";
import { type Edge, Graph, nodesOf, toEdge } from "./graph.ts";
import { endOf, explore } from "./paths.ts";
import { type Route, readQuestion } from "./question.ts";
import {
  type Action,
  type Item,
  MAX_ID_CHARS,
  type Observation,
  TOOL_NAMES,
  type ToolName,
} from "./schema.ts";
import { PARAMETERS, PROFILE_RELATIONS } from "./tools.ts";

type Seen = View<Action, Observation>;

const PERSON_PAGES: ToolName[] = ["get_profile", "get_connections", "get_user_activity"];
const BETWEEN_PEOPLE = /connected|mention|occurs|knows|follow/;
const RANDOM_ANSWER_CHANCE = 0.15;

function uncovered({ steps }: Seen): Graph {
  const links = steps.flatMap(({ observation }) => observation.tool_outputs.at(-1)?.links ?? []);
  return new Graph([], links);
}

function lookUp(tool_name: ToolName, id: string): Action {
  return {
    type: "CALL_TOOL",
    tool_name,
    args: { [PARAMETERS[tool_name][0] as string]: id.slice(0, MAX_ID_CHARS) },
  };
}

/** Adds the path's missing edges while a step is left for the answer. */
function conclude({ graph_snapshot, steps_left }: Observation, path: Edge[], answer: string): Action {
  const added = new Graph([], graph_snapshot.edges);
  const missing = path.find((edge) => !added.has(edge));
  if (!missing || steps_left <= 1) return { type: "ANSWER", answer };
  return { type: "ADD_EDGE", edge: { src: missing.src, rel: missing.rel, dst: missing.dst } };
}

export function oracle({ item, observation }: Seen & Setting<Item>): Action {
  return conclude(observation, item.supporting_edges.map(toEdge), item.answer);
}

/** The page most likely to show this relation, going by the id's prefix. */
function likelyPage(node: string, rel: string): ToolName {
  if (node.startsWith("post_")) return "get_post";
  if (/^(thr|thread)_/.test(node)) return "get_thread";
  if (PROFILE_RELATIONS.includes(rel) || /^(org|loc|event)_/.test(node)) return "get_profile";
  return BETWEEN_PEOPLE.test(rel) ? "get_connections" : "get_user_activity";
}

/** The deepest node first; the likely page of every node before any other page. */
function leads(layers: string[][], { relations }: Route): Action[] {
  const open = relations.flatMap((rel, hop) => (layers[hop] ?? []).map((node) => ({ node, rel }))).reverse();
  return [
    ...open.map(({ node, rel }) => lookUp(likelyPage(node, rel), node)),
    ...open.flatMap(({ node }) => PERSON_PAGES.map((page) => lookUp(page, node))),
  ];
}

/** Follows the question's relations through the links that tools have shown. */
export function heuristic(view: Seen): Action {
  const { observation } = view;
  if (observation.task.leads) return dossierHeuristic(observation);
  const route = readQuestion(observation.task.question);
  if (!route) return { type: "ANSWER", answer: "" };
  const { walks, layers } = explore(uncovered(view), route);
  if (walks[0]) return conclude(observation, walks[0], endOf(walks[0]));
  const tried = new Set(view.steps.map(({ action }) => JSON.stringify(action)));
  const lead = leads(layers, route).find((action) => !tried.has(JSON.stringify(action)));
  return lead && observation.steps_left > 1 ? lead : { type: "ANSWER", answer: layers.flat().at(-1) ?? "" };
}

/** Calls, links and answers with the ids it has met, without regard to the question's relations. */
export function random(view: Seen): Action {
  const { observation, random: draw } = view;
  const { edges } = uncovered(view);
  const ids = [
    readQuestion(observation.task.question)?.start.slice(0, MAX_ID_CHARS) || "user_0",
    ...nodesOf(edges),
  ];
  if (observation.steps_left <= 1 || draw.chance(RANDOM_ANSWER_CHANCE)) {
    return { type: "ANSWER", answer: draw.pick(ids) };
  }
  if (edges.length === 0 || draw.chance(0.5)) return lookUp(draw.pick(TOOL_NAMES), draw.pick(ids));
  return { type: "ADD_EDGE", edge: { src: draw.pick(ids), rel: draw.pick(edges).rel, dst: draw.pick(ids) } };
}
