import type { Environment } from "../core/environment.ts";
import type { Seed } from "../core/episode.ts";
import { GymError, invalid } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import { Random } from "../core/random.ts";
import { type GivenItem, inlineItem, planEpisode, type Reset, withGeneratedPick } from "../core/reset.ts";
import type { Origin } from "../core/result.ts";
import type { BankPick } from "../objects/bank/items.ts";
import { readBankLine } from "../objects/bank/lines.ts";
import type { Bindings, Caller } from "../objects/bindings.ts";
import type { BankEntry } from "../objects/catalogue.ts";
import { bankAt, catalogueOf } from "../objects/stubs.ts";

/** An item read from a bank. */
export interface BankItem extends GivenItem {
  bank: BankEntry;
}

export function drawSeed(): number {
  return crypto.getRandomValues(new Uint32Array(1))[0] as number;
}

/** An agent key reaches the test split and banks only where a run, made by an admin, names them. */
export function checkReach(env: Environment, reset: Reset, caller: Caller, granted: JsonObject = {}): void {
  if (caller.role === "admin") return;
  if (reset.bank !== undefined && reset.bank !== granted.bank) {
    throw new GymError("forbidden", "Banks need an admin key");
  }
  const split = reset.item_id === undefined ? reset.split : withGeneratedPick(env, reset).split;
  if (split === "test" && granted.split !== "test") {
    throw new GymError("forbidden", "The test split needs an admin key");
  }
}

/** `reference` is `name`, for the newest version, or `name@version`. */
export function findBank(bindings: Bindings, env: string, reference: string): Promise<BankEntry> {
  const [, name, version] = /^([^@]+)(?:@(\d+))?$/.exec(reference) ?? [];
  if (!name) throw invalid(["bank"], 'A bank is "name" or "name@version"');
  return catalogueOf(bindings).bank(env, name, version === undefined ? undefined : Number(version));
}

export function pickFrom(bank: BankEntry, reset: Reset, seed: Seed): BankPick {
  if (reset.item_id !== undefined) return { id: reset.item_id };
  const index = reset.index ?? new Random("bank", seed).int(0, bank.count - 1);
  if (index >= bank.count) throw invalid(["index"], `The bank ${bank.name} has only ${bank.count} items`);
  return { index };
}

export async function readBankItems(
  bindings: Bindings,
  env: Environment,
  bank: BankEntry,
  picks: BankPick[],
): Promise<BankItem[]> {
  const lines = await bankAt(bindings, bank.object).read(picks);
  return lines.map(({ index, line }) => {
    const { item, id } = readBankLine(env, line);
    return { item, item_id: id ?? `#${index}`, bank };
  });
}

export function originOf(env: Environment, reset: Reset, seed: Seed, banked?: BankItem): Origin {
  const given = banked ?? (reset.item === undefined ? undefined : inlineItem(env, reset.item));
  return {
    plan: planEpisode(env, reset, seed, given),
    ignored: reset.ignored,
    bank: banked && { name: banked.bank.name, version: banked.bank.version },
  };
}

/** The options that make the same episode again. */
export function recordedOptions(reset: Reset, { plan, bank }: Origin): JsonObject {
  const { task_id, seed, split, rules, level, prompt, on_invalid } = plan;
  const fromBank = bank && { bank: `${bank.name}@${bank.version}`, item_id: plan.item_id };
  return {
    ...reset.own,
    task_id,
    seed,
    split,
    rules,
    ...(level !== undefined && { level }),
    prompt,
    on_invalid,
    ...fromBank,
    run_id: reset.run_id,
    tags: reset.tags,
  };
}
