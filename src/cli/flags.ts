import { type Command, InvalidArgumentError, Option } from "commander";
import type { ResetOptions, Rules, Split } from "../client/index.ts";
import { RULES, SPLITS } from "../core/environment.ts";
import { type JsonObject, jsonObjectIn } from "../core/json.ts";
import { LevelOption } from "../core/levels.ts";

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
  return (text) => {
    const value = Number(text);
    if (/^\d+$/.test(text) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(`It must be a whole number, ${range}.`);
  };
}

export function nonNegativeNumber(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a number, 0 or more.");
}

export function jsonObject(text: string): JsonObject {
  const value = jsonObjectIn(text);
  if (!value) throw new InvalidArgumentError('It must be a JSON object, such as {"name": 1}.');
  return value;
}

function levelOption(text: string): LevelOption {
  const level = LevelOption.safeParse(/^\d+$/.test(text) ? Number(text) : text);
  if (level.success) return level.data;
  throw new InvalidArgumentError('It must be from 1 to 10, a range such as 1-10, or "auto".');
}

export interface ResetFlags {
  level?: LevelOption;
  seed?: number;
  split?: Split;
  rules?: Rules;
  bank?: string;
  reset?: JsonObject;
}

export function addResetFlags(
  command: Command,
  help: { seed: string; split: string; level: string },
): Command {
  return command
    .option("--seed <n>", help.seed, wholeNumber(0))
    .addOption(new Option("--split <name>", help.split).choices(SPLITS))
    .addOption(new Option("--rules <name>", "the rule set (default: strict)").choices(RULES))
    .option("--level <level>", help.level, levelOption)
    .option("--bank <name>", "take items from a bank: name, or name@version")
    .option("--reset <json>", "other reset options, such as the environment's own", jsonObject);
}

export function resetOptionsOf({ seed, split, rules, level, bank, reset }: ResetFlags): ResetOptions {
  const flagged = Object.entries({ seed, split, rules, level, bank }).filter(
    ([, value]) => value !== undefined,
  );
  return { ...reset, ...Object.fromEntries(flagged) };
}
