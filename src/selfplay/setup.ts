import * as z from "zod";
import { Random } from "../core/random.ts";
import type { Graph } from "../environments/osint/graph.ts";
import type { Item, WorldSpec } from "../environments/osint/schema.ts";
import type { Options } from "../environments/osint-proposer/schema.ts";
import { baseCases, drawWorld, OptionsSchema, worldOf } from "../environments/osint-proposer/selfplay.ts";
import type { RunFolder } from "./folder.ts";
import { isSameCheckpoint, type Listener, type RunOptions, TaskSettings } from "./options.ts";

const NO_MODEL = "script";

export interface Settings extends z.output<typeof TaskSettings> {
  dry_run: boolean;
  generator_model: string;
  answerer_model: string;
}

/** The settings and the world, which are the same in every round and in the evaluation. */
export interface Setup {
  settings: Settings;
  options: Options;
  world: WorldSpec;
  graph: Graph;
}

export interface Run extends Listener {
  given: RunOptions;
  setup: Setup;
  folder: RunFolder;
}

export function setupOf({ players, ...given }: RunOptions): Setup {
  const settings = {
    dry_run: !players,
    ...TaskSettings.parse(given),
    generator_model: players?.generator.model ?? NO_MODEL,
    answerer_model: players?.answerer.model ?? NO_MODEL,
  };
  const isOneModel = !players || isSameCheckpoint(players.generator, players.answerer);
  if (settings.shared_model && !isOneModel)
    throw new Error("--shared-model needs one model at one endpoint in both roles");
  const parsed = OptionsSchema.strict().safeParse({ world_seed: settings.seed, ...settings.reset });
  if (!parsed.success)
    throw new Error(`--reset takes the options of osint-proposer:\n${z.prettifyError(parsed.error)}`);
  const options = parsed.data;
  const world = drawWorld(options, "train", new Random(settings.seed));
  return { settings, options, world, graph: worldOf({ world }).graph };
}

/** Each round has its own stream, so a resumed run draws what an unbroken one would. */
export function randomOf({ settings }: Setup, round: number): Random {
  return new Random("selfplay", settings.seed, round);
}

export function baseTasks(setup: Setup, round: number): Item[] {
  const cases = baseCases(setup.graph, setup.settings.base_tasks, randomOf(setup, round).branch("base"));
  return cases.map((drawn, index) => ({
    id: `base_r${round}_${index}`,
    world: setup.world,
    ...drawn,
    metadata: { source: "base" },
  }));
}

export function questionsOf(tasks: Item[]): string[] {
  return tasks.map(({ question }) => question);
}
