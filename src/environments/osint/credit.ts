import { moveCredit, shareEqually } from "../../core/credit.ts";
import type { Setting } from "../../core/environment.ts";
import { type Edge, edgeF1, keyOf } from "./graph.ts";
import { additionsIn, type State } from "./investigation.ts";
import type { Item, Options } from "./schema.ts";
import { setupOf } from "./setup.ts";

/** The supporting edges share what they would have earned without the stray ones, which share the loss. */
export function credit(
  state: State,
  ending: Setting<Item, Options> & { rewards: number[] },
): number[] | undefined {
  const { rules, truth, options } = setupOf(ending);
  if (!rules.paysEdgesAtEnd) return undefined;
  const wanted = new Set(truth.support.map(keyOf));
  const added = additionsIn(state);
  const supporting = added.filter(({ edge }) => wanted.has(keyOf(edge)));
  const stray = added.filter(({ edge }) => !wanted.has(keyOf(edge)));
  const payFor = (some: { edge: Edge }[]): number =>
    options.edge_weight *
    edgeF1(
      some.map(({ edge }) => edge),
      truth.support,
    );
  return moveCredit(ending.rewards, [
    ...shareEqually(
      payFor(supporting),
      supporting.map(({ step }) => step),
    ),
    ...shareEqually(
      payFor(added) - payFor(supporting),
      stray.map(({ step }) => step),
    ),
  ]);
}
