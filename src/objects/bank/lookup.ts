import type { Environment } from "../../core/environment.ts";
import type { Seed } from "../../core/episode.ts";
import { invalid, locating } from "../../core/errors.ts";
import { Random } from "../../core/random.ts";
import type { GivenItem, Reset } from "../../core/reset.ts";
import type { Bindings } from "../bindings.ts";
import type { BankEntry } from "../catalogue/api.ts";
import { catalogueStub } from "../catalogue/stub.ts";
import type { BankPick } from "./api.ts";
import { readBankLine } from "./lines.ts";
import { bankStub } from "./stub.ts";

/** An item read from a bank. */
export interface BankItem extends GivenItem {
  bank: BankEntry;
}

/** `reference` is `name`, for the newest version, or `name@version`. */
export function findBank(bindings: Bindings, env: string, reference: string): Promise<BankEntry> {
  const [, name, version] = /^([^@]+)(?:@(\d+))?$/.exec(reference) ?? [];
  if (!name) throw invalid(["bank"], 'A bank is "name" or "name@version"');
  return catalogueStub(bindings).bank(env, name, version === undefined ? undefined : Number(version));
}

export function pickFrom(bank: BankEntry, reset: Reset, seed: Seed): BankPick {
  if (reset.item_id !== undefined) return { id: reset.item_id };
  const index = reset.index ?? new Random("bank", seed).int(0, bank.count - 1);
  if (index >= bank.count) throw invalid(["index"], `The bank ${bank.name} has only ${bank.count} items`);
  return { index };
}

/** Each item is parsed when it is called for, so that a batch never holds all its items at once. */
export async function readBankItems(
  bindings: Bindings,
  env: Environment,
  bank: BankEntry,
  picks: BankPick[],
): Promise<(() => BankItem)[]> {
  const lines = await bankStub(bindings, bank.object).read(picks);
  return lines.map(({ index, line }) => () => {
    const { item, id } = locating(["bank", `#${index}`], () => readBankLine(env, line));
    return { item, item_id: id ?? `#${index}`, bank };
  });
}
