import * as z from "zod";
import type { Rules } from "../../core/environment.ts";
import type { JsonObject } from "../../core/json.ts";
import { Random } from "../../core/random.ts";
import type { Graph } from "../../environments/osint/graph.ts";
import type { Item, WorldSpec } from "../../environments/osint/schema.ts";
import type { Options } from "../../environments/osint-proposer/schema.ts";
import { baseCases, drawWorld, OptionsSchema, worldOf } from "../../environments/osint-proposer/selfplay.ts";

export type Role = "generator" | "answerer";

/** All that decides a run's tasks. A folder is resumed only with the same. */
export interface Settings {
  dry_run: boolean;
  mode: "generate" | "fixed";
  rules: Rules;
  seed: number;
  prompts: number;
  attempts: number;
  tasks: number;
  base_tasks: number;
  pretrain_answerer: boolean;
  shared_model: boolean;
  generator_model: string;
  answerer_model: string;
  /** The reset options of `osint-proposer` that were given. */
  reset: JsonObject;
}

/** The one world that every round and the evaluation play in. */
export interface Stage {
  settings: Settings;
  options: Options;
  world: WorldSpec;
  graph: Graph;
}

export function stageOf(settings: Settings): Stage {
  const parsed = OptionsSchema.strict().safeParse({ world_seed: settings.seed, ...settings.reset });
  if (!parsed.success)
    throw new Error(`--reset takes the options of osint-proposer:\n${z.prettifyError(parsed.error)}`);
  const options = parsed.data;
  const world = drawWorld(options, "train", new Random(settings.seed));
  return { settings, options, world, graph: worldOf({ world }).graph };
}

/** Each round has its own stream, so a resumed run draws what an unbroken one would. */
export function randomOf({ settings }: Stage, round: number): Random {
  return new Random("selfplay", settings.seed, round);
}

export function baseTasks(stage: Stage, round: number): Item[] {
  const cases = baseCases(stage.graph, stage.settings.base_tasks, randomOf(stage, round).branch("base"));
  return cases.map((drawn, index) => ({
    id: `base_r${round}_${index}`,
    world: stage.world,
    ...drawn,
    metadata: { source: "base" },
  }));
}

export function questionsOf(tasks: Item[]): string[] {
  return tasks.map(({ question }) => question);
}
