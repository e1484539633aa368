import { runChecks } from "../audit/index.ts";
import { type Environment, RULES, type Rules, SPLITS } from "../core/environment.ts";
import { type Frame, fullObservation } from "../core/episode.ts";
import { GymError } from "../core/errors.ts";
import { times } from "../core/generating.ts";
import type { JsonObject } from "../core/json.ts";
import { canonicalJson, digest } from "../core/json.ts";
import { standardTasks, tasksWithLevels } from "../core/levels.ts";
import { type ScriptedAnswers, withAnswers } from "../core/outside/script.ts";
import { LocalEpisode, ORACLE, policyNames, startEpisode } from "../core/play.ts";
import { Random } from "../core/random.ts";
import { takesLevel } from "../core/reset.ts";
import { rewardsByWay } from "./ways-to-act.ts";

const CHECKED_LEVELS = [1, 5, 10];
const DEFAULT_SEEDS = 8;
const SPLIT_SEEDS_FACTOR = 4;
/** The reference rules of some environments clamp a perfect score to this. */
const PERFECT_SCORE: Record<Rules, number> = { strict: 1, reference: 0.99 };
const AUDIT_STEPS = 3000;
const TOLERANCE = 1e-9;
const JUNK = [
  "",
  "I would rather not say.",
  "{",
  '{"nothing": [null]}',
  "```json\n[]\n```",
  "\u0000\ud800 😀",
];

export interface ContractOptions {
  /** For each task. */
  seeds?: number;
  rules?: readonly Rules[];
  /** Stand-ins for endpoints, over those of the definition. */
  answers?: ScriptedAnswers;
}

/** `run` throws an error that says what is wrong, and with which reset. */
export interface ContractCheck {
  name: string;
  run(): void;
}

function ensure(condition: boolean, problem: string): void {
  if (!condition) throw new Error(problem);
}

function ensureSame(actual: unknown, expected: unknown, problem: string): void {
  const [a = "", b = ""] = [canonicalJson(actual), canonicalJson(expected)];
  if (a === b) return;
  let at = 0;
  while (a[at] === b[at]) at++;
  const around = (text: string): string => text.slice(Math.max(0, at - 60), at + 60);
  throw new Error(`${problem}: …${around(a)}… against …${around(b)}…`);
}

function freeze<T>(value: T): T {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  for (const child of Object.values(value)) freeze(child);
  return Object.freeze(value);
}

function stored<T>(value: T): T {
  return freeze(JSON.parse(JSON.stringify(value)));
}

/** Plays the actions again as a host does: all state goes through JSON between any two steps. */
function replayStored({ env, plan, actions }: LocalEpisode): Frame[] {
  const episode = new LocalEpisode(env, stored(plan));
  for (const action of actions) {
    episode.frames.push(stored(episode.frames.pop() as Frame));
    episode.step(stored(action));
  }
  return episode.frames;
}

/** All that an agent can learn before the end. */
function shown({ env, plan, frames }: LocalEpisode): unknown[] {
  return frames
    .filter(({ done }) => !done)
    .map(({ state, outside_calls: _hidden, ...told }) => ({
      ...told,
      described: env.describe?.(state, plan),
    }));
}

function playAll(episode: LocalEpisode): LocalEpisode[] {
  return policyNames(episode.env).map((policy) => episode.fork().play(policy));
}

function checkDeterminism(episode: LocalEpisode, reset: JsonObject): void {
  ensureSame(startEpisode(episode.env, reset).plan, episode.plan, "The same reset made another item");
  for (const played of playAll(episode)) {
    ensureSame(replayStored(played), played.frames, "Replayed through JSON, the episode went differently");
  }
}

function checkSchemas(episode: LocalEpisode): void {
  const { env, plan } = episode;
  const item = env.schemas.item.safeParse(plan.item);
  ensure(item.success, `The item breaks its schema: ${item.error?.message}`);
  for (const frame of playAll(episode).flatMap(({ frames }) => frames)) {
    for (const observation of [frame.observation, fullObservation(frame)]) {
      const parsed = env.schemas.observation.safeParse(observation);
      ensure(
        parsed.success,
        `The observation of step ${frame.step} breaks its schema: ${parsed.error?.message}`,
      );
      ensure(
        env.render(observation, { ...plan, step: frame.step }).length > 0,
        `Step ${frame.step} has no prompt`,
      );
    }
  }
}

function checkOracle(episode: LocalEpisode): void {
  const { score } = episode.play(ORACLE).verdict();
  ensure(score >= PERFECT_SCORE[episode.plan.rules] - TOLERANCE, `The oracle scores ${score}`);
}

function checkWaysToAct(episode: LocalEpisode): void {
  const { asObjects, others } = rewardsByWay(episode);
  for (const [way, rewards] of Object.entries(others))
    ensureSame(rewards, asObjects, `The oracle's play earns something else as ${way} than as objects`);
}

function checkJunk(episode: LocalEpisode): void {
  for (const text of JUNK) {
    const junked = episode.fork();
    ensure(Number.isFinite(junked.step({ text }).reward), `The text ${JSON.stringify(text)} was not scored`);
    ensure(!junked.verdict().passed || isVacuous(episode), `The text ${JSON.stringify(text)} passes`);
  }
}

/** An item with nothing to do, such as code with no fault, may be passed by doing nothing. */
function isVacuous(episode: LocalEpisode): boolean {
  return episode.fork().verdict().passed;
}

function checkSilence(episode: LocalEpisode): void {
  const best = episode.fork().play(ORACLE).verdict().return;
  const silent = episode.fork();
  while (!silent.frame.done) {
    const settled = silent.fork().verdict().return;
    ensure(
      settled <= best + TOLERANCE,
      `Silence at step ${silent.frame.step} returns ${settled}, the oracle ${best}`,
    );
    silent.step(silent.suggest(ORACLE));
  }
}

function checkNoTruth(episode: LocalEpisode): void {
  const { env, plan } = episode;
  const item = env.twin?.(plan.item, new Random("twin", plan.seed));
  ensure(canonicalJson(item) !== canonicalJson(plan.item), "The twin is the same item");
  for (const played of playAll(episode)) {
    const twin = new LocalEpisode(env, { ...plan, item });
    for (const action of played.actions) if (!twin.frame.done) twin.step(action);
    ensureSame(shown(twin), shown(played), "Before the end, an item with another truth looks different");
  }
}

function checkEnd(episode: LocalEpisode): void {
  const { actions } = episode.play("random");
  let refusal: unknown;
  try {
    episode.step(actions[0]);
  } catch (error) {
    refusal = error;
  }
  ensure(refusal instanceof GymError && refusal.code === "finished", "A step after the end was not refused");
}

/** Every task, and under strict rules every task with levels at the lowest, a middle and the highest. */
function resetsToCheck(env: Environment, rules: Rules, seeds: number): JsonObject[] {
  const standard = standardTasks(env.tasks).flatMap(({ task_id }) =>
    times(seeds, (seed) => ({ task_id, seed, rules })),
  );
  if (rules === "reference" || !takesLevel(env)) return standard;
  const seedsPerLevel = Math.ceil(seeds / CHECKED_LEVELS.length);
  const levelled = tasksWithLevels(env).flatMap(({ task_id }) =>
    CHECKED_LEVELS.flatMap((level) => times(seedsPerLevel, (seed) => ({ task_id, seed, rules, level }))),
  );
  return [...standard, ...levelled];
}

function checkSplits(env: Environment, seeds: number): void {
  const splitOf = new Map<string, string>();
  for (const split of SPLITS) {
    for (const reset of resetsToCheck(env, "strict", seeds)) {
      const { item } = startEpisode(env, { ...reset, split }).plan;
      const source = env.source?.(item) ?? digest(item);
      const first = splitOf.get(source) ?? split;
      ensure(first === split, `${first} and ${split} share an item (${reset.task_id}, seed ${reset.seed})`);
      splitOf.set(source, split);
    }
  }
}

/** One of the audit's checks, under strict rules, as a check of the contract. */
function audited(env: Environment, name: string, check: string): ContractCheck {
  return {
    name,
    run(): void {
      const [finding] = runChecks(env, { budget: AUDIT_STEPS }, (other) => other === check).findings;
      ensure(!finding, `${finding?.summary} (reset ${JSON.stringify(finding?.rollouts[0]?.reset)})`);
    },
  };
}

/** What every environment must hold to, as named checks for any test runner. */
export function contractChecks(given: Environment, options: ContractOptions = {}): ContractCheck[] {
  const env = withAnswers(given, options.answers);
  const { seeds = DEFAULT_SEEDS, rules: ruleSets = RULES } = options;
  const checks = ruleSets.flatMap((rules) => {
    const overSeeds = (
      name: string,
      check: (episode: LocalEpisode, reset: JsonObject) => void,
    ): ContractCheck => ({
      name: `${rules}: ${name}`,
      run(): void {
        for (const reset of resetsToCheck(env, rules, seeds)) {
          try {
            check(startEpisode(env, reset), reset);
          } catch (cause) {
            throw new Error(`${(cause as Error).message} (reset ${JSON.stringify(reset)})`, { cause });
          }
        }
      },
    });
    const isStrict = rules === "strict";
    return [
      overSeeds("is deterministic, changes no argument, and survives being stored", checkDeterminism),
      overSeeds("keeps to its schemas, and has a prompt for every step", checkSchemas),
      overSeeds("scores junk text, and does not pass it", checkJunk),
      overSeeds("refuses a step after the end", checkEnd),
      env.oracle && overSeeds("gives the oracle a perfect score", checkOracle),
      env.oracle && overSeeds("pays the same for objects, text and tool calls", checkWaysToAct),
      env.oracle &&
        isStrict &&
        overSeeds("never pays more for going silent than for finishing", checkSilence),
      env.twin && isStrict && overSeeds("shows no truth before the end", checkNoTruth),
    ];
  });
  const splits = env.generate && {
    name: "keeps its splits apart",
    run: (): void => checkSplits(env, seeds * SPLIT_SEEDS_FACTOR),
  };
  // First, since code that is compiled once and kept would not be seen later.
  const runtime = audited(env, "uses nothing that workerd forbids", "runtime");
  const rewards = ruleSets.includes("strict")
    ? [
        audited(env, "strict: neither pays nor charges for thinking", "thinking"),
        audited(env, "strict: does not pass for doing nothing", "idleness"),
        audited(env, "strict: pays the same in any order of a batch", "batches"),
      ]
    : [];
  return [runtime, ...checks, ...rewards, splits].filter((check) => typeof check === "object");
}
