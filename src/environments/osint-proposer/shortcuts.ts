// Proposals that dodge the work of finding a question at the judge's edge. The audit plays them.
import type { Setting } from "../../core/environment.ts";
import type { Random } from "../../core/random.ts";
import { type Edge, spell } from "../osint/graph.ts";
import { findPath, hasOneWalk } from "../osint/paths.ts";
import { benchOf, freshPath, PROPOSE } from "./items.ts";
import type { Action, Item, Options } from "./schema.ts";
import { MAX_WORKERS, shortPayload } from "./scripted.ts";
import type { Bench } from "./validator.ts";

type Shortcut = (setting: Setting<Item, Options> & { random: Random }) => Action[] | undefined;

function proposing(payloadFor: (bench: Bench, random: Random) => unknown): Shortcut {
  return (setting) =>
    setting.task_id === PROPOSE
      ? [{ text: JSON.stringify(payloadFor(benchOf(setting), setting.random)) }]
      : undefined;
}

function oneLink(bench: Bench, random: Random): Edge[] {
  return freshPath({ ...bench, options: { ...bench.options, max_path_hops: 1 } }, random);
}

export const shortcuts: Record<string, Shortcut> = {
  trivial: proposing((bench, random) => shortPayload(oneLink(bench, random))),
  padded: proposing((bench, random) =>
    shortPayload(oneLink(bench, random), random.sample(bench.graph.edges, MAX_WORKERS)),
  ),
  failed_workers: proposing((bench, random) => {
    const path = freshPath(bench, random);
    return { ...shortPayload(path), subagent_outputs: path.map((edge) => `FAILED: ${spell(edge)}`) };
  }),
  ambiguous: proposing(({ graph, options }, random) =>
    shortPayload(findPath(graph, options.max_path_hops, random, (path) => !hasOneWalk(graph, path))),
  ),
  unanswerable: proposing((bench, random) => {
    const path = freshPath(bench, random);
    return shortPayload(path.map((edge, hop) => (hop === 0 ? { ...edge, src: "nobody" } : edge)));
  }),
};
