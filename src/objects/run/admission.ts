import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { nextTask } from "../../core/curriculum.ts";
import type { Environment } from "../../core/environment.ts";
import { GymError, invalid } from "../../core/errors.ts";
import { canonicalJson, digest, type JsonObject } from "../../core/json.ts";
import { levelForSkill } from "../../core/level-fit.ts";
import { levelDealt, tasksAt } from "../../core/levels.ts";
import { shuffledAt } from "../../core/permutation.ts";
import { Random } from "../../core/random.ts";
import { planEpisode, type Reset, readReset } from "../../core/reset.ts";
import { passRatesByTask } from "../../core/run-totals.ts";
import type { Caller } from "../bindings.ts";
import type { BankEntry } from "../catalogue/api.ts";
import { checkItemAccess } from "../item-access.ts";
import type { RunSettings } from "./settings.ts";
import { emptyRunTotals, type RunTotals } from "./totals.ts";

/** The options that change neither the item nor how it is scored. */
const NEUTRAL_OPTIONS = ["run_id", "tags", "request_id", "prompt", "chat", "resume"];
/** What the run's owner may still choose for each episode, where a locked run leaves it open. */
const OWNERS_OPTIONS = ["task_id", "level"];
const SEED_BYTES = 16;
const FRESH_ATTEMPTS = 12;

/** A host asks to begin episodes in a run. */
export interface AdmissionRequest {
  env: string;
  reset: Reset;
  caller: Caller;
  grouped: boolean;
  host: string;
  ids: string[];
  /** The host was reached by a name or a request id, so a retry will come from the same one. */
  claimed: boolean;
}

type Asked = Pick<AdmissionRequest, "env" | "reset" | "caller" | "grouped">;

/** What a cohort keeps of its run. `first_number` is member 0's number in the run. */
export interface RunMembership {
  run_id: string;
  sealed: boolean;
  first_number: number;
}

export function isSameMembership(a: RunMembership | undefined, b: RunMembership | undefined): boolean {
  return a?.run_id === b?.run_id && a?.first_number === b?.first_number;
}

/**
 * Why admitted episodes did not start: storage failed for now, the request was refused, the bank's
 * item that the run dealt was, or the server has a bug.
 */
export type WithdrawalCause = "outage" | "refusal" | "dealt_item" | "fault";

/** What a run picked for an item from the results so far. The item's later epochs get the same. */
export type Picked = Pick<Reset, "level" | "task_id">;

export interface Admission {
  /** The caller's options over the run's. */
  reset: Reset;
  run: RunMembership;
  bank?: BankEntry;
  history?: unknown;
}

function givenOptions({ own, ignored: _ignored, ...options }: Reset): JsonObject {
  return Object.fromEntries(
    Object.entries({ ...own, ...options }).filter(([, value]) => value !== undefined),
  );
}

function isNeutral(key: string, { own }: Reset): boolean {
  return NEUTRAL_OPTIONS.includes(key) && !Object.hasOwn(own, key);
}

/** A reset may repeat a locked run's settings, but not the seed, which would pin every episode to one item. */
function checkLock(settings: RunSettings, { reset, caller }: Asked): void {
  const isAllowed = (key: string, value: unknown): boolean => {
    if (isNeutral(key, reset) || key === "episode_id") return true;
    const fixed = Object.hasOwn(settings.reset, key) ? settings.reset[key] : undefined;
    if (key === "task_id" && settings.tasks) return false;
    if (fixed === undefined) return caller.role === "admin" && OWNERS_OPTIONS.includes(key);
    if (key === "bank" && value === settings.bank?.name) return true;
    return key !== "seed" && canonicalJson(value) === canonicalJson(fixed);
  };
  const refused = Object.entries(givenOptions(reset)).flatMap(([key, value]) =>
    isAllowed(key, value) ? [] : [key],
  );
  if (refused.length === 0) return;
  throw new GymError(
    caller.role === "agent" ? "forbidden" : "conflict",
    `This run has locked its items and settings; leave out ${refused.join(", ")}`,
  );
}

export function checkRequest(env: Environment, settings: RunSettings, request: Asked): void {
  const { reset, caller } = request;
  if (request.env !== settings.env)
    throw invalid(["run_id"], `This run is of the environment ${settings.env}`);
  if (env.version !== settings.env_version) {
    throw new GymError(
      "conflict",
      `This run is of version ${settings.env_version} of ${env.id}; make a new one`,
    );
  }
  if (!settings.sealed) {
    if (settings.locked) checkLock(settings, request);
    const [name] = String(settings.reset.bank).split("@");
    const bank = reset.bank === name ? settings.bank && name : settings.reset.bank;
    // With the run's bank, an item_id is one of that bank's.
    const asked = reset.item === undefined ? { bank: bank as string | undefined, ...reset } : reset;
    checkItemAccess(env, asked, caller, { ...settings.reset, bank });
    return;
  }
  const code = caller.role === "agent" ? "forbidden" : "conflict";
  if (request.grouped) throw new GymError(code, "A sealed run plays each item once, so it has no groups");
  const refused = Object.keys(givenOptions(reset)).filter((key) => !isNeutral(key, reset));
  if (refused.length > 0) {
    throw new GymError(
      code,
      `A sealed run picks its own items and settings; leave out ${refused.join(", ")}`,
    );
  }
}

function secretSeed(secret: string, draw: number, attempt = 0): string {
  const message = utf8ToBytes(`seed ${draw} ${attempt}`);
  return bytesToHex(hmac(sha256, hexToBytes(secret), message).subarray(0, SEED_BYTES));
}

/**
 * Two seeds may give the same problem, and so a second try at it. This looks for a seed whose source
 * `claim` grants, and finds none once the environment has few left.
 */
export function freshSeed(
  env: Environment,
  { secret }: RunSettings,
  reset: Reset,
  draw: number,
  claim: (source: string) => boolean,
): string | undefined {
  for (let attempt = 0; env.source && attempt < FRESH_ATTEMPTS; attempt++) {
    const seed = secretSeed(secret, draw, attempt);
    if (claim(digest(env.source(planEpisode(env, reset, seed).item)))) return seed;
  }
  return undefined;
}

/** With several epochs, the draws go through the items once for each. */
export function itemOfDraw({ episodes, epochs = 1 }: RunSettings, draw: number): number {
  return epochs > 1 && episodes ? draw % (episodes / epochs) : draw;
}

/**
 * The totals from which a new episode learns of earlier ones. A run with `epochs` tells it nothing, so that an item
 * is the same in every epoch, for every model and at any concurrency.
 */
export function totalsTold(env: Environment, { epochs }: RunSettings, runTotals: RunTotals): RunTotals {
  return epochs === undefined ? runTotals : emptyRunTotals(env);
}

/** The options for a run's item number `draw`: the caller's, then the run's, then what the run picks. */
export function admittedReset(
  env: Environment,
  settings: RunSettings,
  runTotals: RunTotals,
  asked: Reset,
  draw: number,
  picked: Picked = {},
): Reset {
  const { seed: firstSeed, ...defaults } = settings.reset;
  const given = givenOptions(asked);
  if (settings.tasks) defaults.task_id = settings.tasks[draw % settings.tasks.length];
  const picksItem = ["item", "item_id", "index"].some((key) => key in given);
  if ("item" in given) delete defaults.bank;
  // A generated item's id spells its own task and split.
  if ("item_id" in given && !defaults.bank && !given.bank)
    Object.assign(defaults, { task_id: null, split: null, level: null });
  const reset = readReset(env, { ...defaults, ...given });
  reset.ignored = asked.ignored;
  reset.tags = [...new Set([...((defaults.tags as string[] | undefined) ?? []), ...(asked.tags ?? [])])];
  if (settings.bank && reset.bank === settings.bank.name) reset.bank = settings.reset.bank as string;

  const shuffle = typeof firstSeed === "number" ? String(firstSeed) : settings.secret;
  if (!picksItem && reset.seed === undefined) {
    if (settings.sealed) reset.seed = secretSeed(settings.secret, draw);
    else if (typeof firstSeed === "number") reset.seed = firstSeed + draw;
    else if (settings.epochs) reset.seed = secretSeed(settings.secret, draw);
    const { bank } = settings;
    if (bank && reset.bank === settings.reset.bank)
      reset.index = shuffledAt(shuffle, bank.count, draw % bank.count);
  }
  if (reset.level === "auto") {
    reset.level = picked.level ?? levelForSkill(runTotals.totals.skill, new Random(shuffle, "level", draw));
  } else if (typeof reset.level === "string") {
    reset.level = levelDealt(reset.level, draw, settings.tasks?.length ?? 1, shuffle);
  }
  if (reset.task_id === "auto") {
    reset.task_id =
      picked.task_id ??
      nextTask(
        tasksAt(env, reset.level),
        passRatesByTask(runTotals.totals),
        new Random(shuffle, "curriculum", draw),
      );
  }
  const planned = env.statistics?.plan?.(totalsTold(env, settings, runTotals).tally, {
    ordinal: draw,
    task_id: reset.task_id,
  });
  if (planned && reset.item_id === undefined) reset.own = { ...planned, ...reset.own };
  return reset;
}
