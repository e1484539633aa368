import type { Setting, Work } from "../../core/environment.ts";
import type { Action, Item, Options, WorldSource } from "./schema.ts";

/** A generated world has about this many nodes and edges for each person. */
const PARTS_PER_USER = 10;
const BUILD_WORK_PER_PART = 3;
/** Past this size an inline graph's tables outgrow the processor's caches, and each part costs more. */
const LARGE_GRAPH_PARTS = 10_000;
const EXTRA_WORK_PER_PART = 20;
const SEARCH_WORK_PER_PART = 0.15;
/** A step runs its own call, and again the five that its observation shows. */
const CALLS_IN_A_STEP = 6;
const STEP_WORK = 60;
/** Reading one earlier output into words. */
const RECALL_WORK = 300;
const DOSSIER_WORK_PER_LEVEL = 600;
const DOSSIER_FILE_WORK = 100;

/** The nodes and edges of an item's world. */
export function partsOf({ world, graph }: WorldSource): number {
  return graph
    ? Object.keys(graph.nodes).length + graph.edges.length
    : (world?.n_users ?? 0) * PARTS_PER_USER;
}

export function workToBuild(source: WorldSource): number {
  const parts = partsOf(source);
  return parts * BUILD_WORK_PER_PART + Math.max(0, parts - LARGE_GRAPH_PARTS) * EXTRA_WORK_PER_PART;
}

/** State holds calls and not their outputs, so a memory search or an answer makes every earlier call again. */
export function work({ item, level = 10 }: Setting<Item, Options>): Work<Action> {
  const call = item.dossier ? DOSSIER_FILE_WORK : partsOf(item) * SEARCH_WORK_PER_PART;
  return {
    item: item.dossier ? level * DOSSIER_WORK_PER_LEVEL : workToBuild(item),
    step: STEP_WORK + (item.dossier ? CALLS_IN_A_STEP * call : call),
    action(action, step) {
      const shown = item.dossier ? 0 : Math.min(step, CALLS_IN_A_STEP) - 1;
      const recalls = action.type === "CALL_TOOL" && action.tool_name === "search_memory";
      return shown * call + (recalls ? step * (call + RECALL_WORK) : 0);
    },
  };
}
