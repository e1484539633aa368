import type { Rules } from "../../../core/environment.ts";
import type { Random } from "../../../core/random.ts";
import { nodesOf, toEdge } from "../graph.ts";
import type { Item } from "../schema.ts";
import type { Dossier } from "./schema.ts";
import { archiveOf } from "./tools.ts";

/** Why an inline or bank item with a dossier cannot be played, if it cannot. */
export function refuseDossier(item: Item, { archive, steps }: Dossier, rules: Rules): string | undefined {
  if (rules !== "strict") return "An item with a dossier is played under strict rules";
  const edges = item.supporting_edges.map(toEdge);
  if (edges.length >= steps) return `Adding ${edges.length} supporting edges and answering needs more steps`;
  const stranger = nodesOf(edges).find((id) => !archiveOf(archive).byId.has(id));
  return stranger && `"${stranger}" is not in the archive`;
}

/** The same leads and archive, with another answer and support. */
export function withOtherTrail(item: Item, { archive }: Dossier, random: Random): Item {
  const others = [...archiveOf(archive).byId.keys()].filter((id) => !item.answer.includes(id));
  const ids = random.sample(others, item.supporting_edges.length + 1);
  const supporting_edges = item.supporting_edges.map((row, index) => [
    ids[index] as string,
    toEdge(row).rel,
    ids[index + 1] as string,
  ]);
  return { ...item, answer: ids.at(-1) as string, supporting_edges };
}
