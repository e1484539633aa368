import type { Setting } from "../../core/environment.ts";
import { consultArchive, unavailable } from "./dossier/tools.ts";
import { Graph } from "./graph.ts";
import { truthOf } from "./items.ts";
import { DOSSIER_RULES, dossierOptions, RULE_SETS, type RuleSet, type Scene } from "./rules.ts";
import { type Args, DIFFICULTIES, type Item, type Options, type ToolName } from "./schema.ts";
import { argumentError, consult, type Finding } from "./tools.ts";
import { worldOf } from "./world.ts";

/** What an episode is played against: a world's graph or, at a level, an archive of files. */
export interface Setup extends Scene {
  task_id: string;
  task_type: string;
  leads?: string[];
  rules: RuleSet;
  callError(tool: ToolName, args: Args): string | undefined;
  consult(tool: Exclude<ToolName, "search_memory">, args: Args): Finding;
}

export function setupOf({ item, task_id, rules, options }: Setting<Item, Options>): Setup {
  const task = { task_id, task_type: item.task_type ?? "relation_path" };
  const truth = truthOf(item, DIFFICULTIES.find((difficulty) => difficulty === task_id) ?? "hard");
  const { dossier } = item;
  if (dossier) {
    return {
      ...task,
      leads: dossier.leads,
      truth,
      // An archive shows records and never links.
      graph: new Graph([], []),
      options: dossierOptions(options, dossier.steps),
      rules: DOSSIER_RULES,
      callError: (tool, args) => unavailable(tool) ?? argumentError(tool, args),
      consult: (tool, args) => consultArchive(tool, args, dossier.archive),
    };
  }
  const world = worldOf(item);
  const scene = { graph: world.graph, truth, options };
  return {
    ...task,
    ...scene,
    rules: RULE_SETS[rules],
    callError: argumentError,
    consult: (tool, args) => consult(tool, args, world, () => RULE_SETS[rules].sharedContext(scene)),
  };
}
