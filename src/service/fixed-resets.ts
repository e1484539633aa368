// Resets that name their item, for batches that are played in the Worker.
import type { Environment } from "../core/environment.ts";
import { GymError, invalid } from "../core/errors.ts";
import { type Reset, readReset, withGeneratedPick } from "../core/reset.ts";
import { type BankItem, findBank, pickFrom, readBankItems } from "../objects/bank/lookup.ts";
import type { Caller, Gym } from "../objects/bindings.ts";
import { checkItemAccess } from "../objects/item-access.ts";

/** Two subrequests for each bank, however many of its items are wanted. */
export async function bankItemsFor(
  gym: Gym,
  env: Environment,
  resets: readonly Reset[],
): Promise<Map<Reset, () => BankItem>> {
  const items = new Map<Reset, () => BankItem>();
  for (const reference of new Set(resets.flatMap(({ bank }) => bank ?? []))) {
    const bank = await findBank(gym.bindings, env.id, reference);
    const wanting = resets.filter((reset) => reset.bank === reference);
    const picks = wanting.map((reset) => pickFrom(bank, reset, reset.seed ?? 0));
    const read = await readBankItems(gym.bindings, env, bank, picks);
    for (const [index, reset] of wanting.entries()) items.set(reset, read[index] as () => BankItem);
  }
  return items;
}

export function checkFixesItem(reset: Reset, caller: Caller): Reset {
  if (reset.run_id !== undefined) {
    const advice = "Put run_id beside `rollouts`, to count the batch in an unsealed run";
    throw caller.role === "agent" ? new GymError("forbidden", advice) : invalid(["run_id"], advice);
  }
  if ([reset.seed, reset.item, reset.item_id, reset.index].every((pick) => pick === undefined)) {
    throw invalid([], "A rollout must fix its item: give a seed, item, item_id or index", "missing");
  }
  return reset;
}

export function readFixedReset(env: Environment, body: unknown, caller: Caller): Reset {
  const reset = withGeneratedPick(env, readReset(env, body));
  checkItemAccess(env, reset, caller);
  return checkFixesItem(reset, caller);
}
