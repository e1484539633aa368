import type { JsonObject } from "../core/json.ts";
import type { Random } from "../core/random.ts";
import type { Edge } from "../environments/osint/graph.ts";
import type { Item } from "../environments/osint/schema.ts";
import { ANSWER, PROPOSE } from "../environments/osint-proposer/items.ts";
import {
  answererPrompt,
  proposerItem,
  proposerPrompt,
  replyFor,
  truthOf,
  validCandidates,
} from "../environments/osint-proposer/selfplay.ts";
import type { Setup } from "./setup.ts";

/** Scripted completions are written for this many candidates to each task wanted. */
const SCRIPTED_SURPLUS = 2;

/** A row for a trainer. */
export interface Row {
  prompt: [{ role: "user"; content: string }];
  /** Reset options for `/rollouts`, as JSON text: a table would merge the fields of different rows' objects. */
  reset: string;
  /** A right reply, for supervised training. */
  scripted_completion: string;
}

/** What the generator is asked for. */
export interface Assignment {
  /** Questions not to repeat. */
  seen: string[];
  quota: number;
  /** Row i shows the graph around path i. Further paths are for scripted completions. */
  paths: Edge[][];
  rows: Row[];
  random: Random;
}

function rowOf({ settings }: Setup, content: string, reset: JsonObject, scripted_completion: string): Row {
  return {
    prompt: [{ role: "user", content }],
    reset: JSON.stringify({ ...settings.reset, rules: settings.rules, ...reset }),
    scripted_completion,
  };
}

export function assign(
  setup: Setup,
  { seen, prompts, quota }: { seen: string[]; prompts: number; quota: number },
  random: Random,
): Assignment {
  const { graph, options, world, settings } = setup;
  const count = Math.max(prompts, SCRIPTED_SURPLUS * quota);
  const paths = validCandidates({ graph, seen, options }, settings.rules, count, random.branch("paths"));
  const rows = paths.slice(0, prompts).map((path, index) => {
    const item = proposerItem({ world }, path, seen);
    const prompt = proposerPrompt(item, settings.rules, options, random.branch("prompt", index));
    return rowOf(setup, prompt, { task_id: PROPOSE, item }, replyFor("proposer", path, options.style));
  });
  return { seen, quota, paths, rows, random };
}

export function answererRows(setup: Setup, tasks: Item[], random: Random): (Row & JsonObject)[] {
  return random.shuffle(tasks).map((task) => {
    const { support } = truthOf(task, "hard");
    const item = { ...task, metadata: { canonical_graph: task.metadata?.canonical_graph } };
    const prompt = answererPrompt(item, setup.settings.rules, setup.options);
    const row = rowOf(
      setup,
      prompt,
      { task_id: ANSWER, item },
      replyFor("answerer", support, setup.options.style),
    );
    return { id: task.id, source: task.metadata?.source, ...row };
  });
}
