import type { Environment } from "../../core/environment.ts";
import type { Seed } from "../../core/episode.ts";
import type { JsonObject } from "../../core/json.ts";
import { inlineItem, planEpisode, type Reset } from "../../core/reset.ts";
import type { Origin } from "../../core/result.ts";
import type { BankItem } from "../bank/lookup.ts";

/** Fixes an episode's item and settings: from a bank's item, an inline one, or the seed. */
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
    ...(plan.chat && { chat: true }),
    on_invalid,
    ...fromBank,
    run_id: reset.run_id,
    tags: reset.tags,
  };
}
