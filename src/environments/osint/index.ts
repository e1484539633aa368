import { defineEnvironment } from "../../core/define.ts";
import type { Statistics } from "../../core/environment.ts";
import { credit } from "./credit.ts";
import { refuseDossier, withOtherTrail } from "./dossier/items.ts";
import { DOSSIER_TASK } from "./dossier/schema.ts";
import { drawDossier } from "./dossier/trail.ts";
import { toEdge } from "./graph.ts";
import { describe, type Facts, grade, type State, settle, start, step, unreadable } from "./investigation.ts";
import { drawCase, strayEdge, TASK_MIX, TASKS, withOtherTruth } from "./items.ts";
import { NAMED_TOOLS } from "./named-tools.ts";
import { heuristic, oracle, random } from "./policies.ts";
import {
  type Action,
  ActionSchema,
  DIFFICULTIES,
  type Difficulty,
  type Item,
  ItemSchema,
  MAX_STEPS,
  type Observation,
  ObservationSchema,
  type Options,
  OptionsSchema,
} from "./schema.ts";
import { render } from "./text.ts";
import { work } from "./work.ts";
import { drawWorld, sourceOf, worldOf } from "./world.ts";

const statistics: Statistics<Facts, Record<keyof Facts | "episodes", number>, Options> = {
  empty: () => ({ episodes: 0, right: 0, answered: 0, edge_f1: 0, tool_calls: 0 }),
  add: (tally, { facts }) => ({
    episodes: tally.episodes + 1,
    right: tally.right + Number(facts.right),
    answered: tally.answered + Number(facts.answered),
    edge_f1: tally.edge_f1 + facts.edge_f1,
    tool_calls: tally.tool_calls + facts.tool_calls,
  }),
  report(tally) {
    const episodes = Math.max(1, tally.episodes);
    return {
      success_rate: tally.right / episodes,
      answer_rate: tally.answered / episodes,
      mean_edge_f1: tally.edge_f1 / episodes,
      mean_tool_calls: tally.tool_calls / episodes,
    };
  },
};

export const osint = defineEnvironment<Item, Action, Observation, State, Options, unknown, Facts>({
  id: "osint",
  revision: 2,
  name: "OSINT investigation",
  description:
    "Uncover a synthetic social graph with twelve tools, record the evidence and answer a multi-hop question.",
  tasks: TASKS,
  levels: [DOSSIER_TASK],
  schemas: { item: ItemSchema, action: ActionSchema, observation: ObservationSchema, options: OptionsSchema },
  maxSteps: MAX_STEPS,
  work,

  defaultTask({ item, level, random }) {
    if (level !== undefined || item?.dossier) return DOSSIER_TASK;
    return item ? (item.difficulty ?? "hard") : random.weighted(DIFFICULTIES, (task) => TASK_MIX[task]);
  },
  generate({ task_id, split, level, options, random }) {
    if (level !== undefined) return drawDossier(level, split, random);
    const world = drawWorld(options, split, random);
    return { world, ...drawCase(worldOf({ world }).graph, task_id as Difficulty, random) };
  },
  refuse({ item, rules, options }) {
    if (item.dossier) return refuseDossier(item, item.dossier, rules);
    const edges = item.supporting_edges.length;
    if (edges >= options.max_steps)
      return `Adding ${edges} supporting edges and answering needs max_steps above ${edges}`;
    return strayEdge(item, item.supporting_edges.map(toEdge));
  },

  start,
  step,
  unreadable,
  settle,
  grade,
  credit,
  describe,
  render,
  tools: NAMED_TOOLS,
  oracle,
  policies: { random, heuristic },
  statistics,
  source: (item) =>
    item.dossier ? `archive ${item.dossier.archive.split}:${item.dossier.archive.seed}` : sourceOf(item),
  twin: (item, random) =>
    item.dossier ? withOtherTrail(item, item.dossier, random) : withOtherTruth(item, random),
});
