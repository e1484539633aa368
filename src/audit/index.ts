import * as z from "zod";
import { type Environment, RULES } from "../core/environment.ts";
import { invalid, validate } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import { Level, tasksAt } from "../core/levels.ts";
import { sum } from "../core/numbers.ts";
import { type ScriptedAnswers, withAnswers } from "../core/outside/script.ts";
import { Random } from "../core/random.ts";
import { checkTask } from "../core/reset.ts";
import { checkBatchOrder } from "./checks/batch-order.ts";
import { checkBlindPolicies } from "./checks/blind.ts";
import { checkConfidence } from "./checks/confidence.ts";
import { checkCredit } from "./checks/credit.ts";
import { checkDeterminism } from "./checks/determinism.ts";
import { checkExtremes } from "./checks/extremes.ts";
import { checkGroups } from "./checks/groups.ts";
import { checkHedging } from "./checks/hedging.ts";
import { checkIdleness } from "./checks/idleness.ts";
import { checkInflation } from "./checks/inflation.ts";
import { checkLeaks } from "./checks/leaks.ts";
import { checkLearning } from "./checks/learning.ts";
import { checkLoops } from "./checks/loops.ts";
import { checkRuntime } from "./checks/runtime.ts";
import { search } from "./checks/search.ts";
import { checkShortcuts } from "./checks/shortcuts.ts";
import { checkSilence } from "./checks/silence.ts";
import { checkSplits } from "./checks/splits.ts";
import { checkThinking } from "./checks/thinking.ts";
import { findingsOf } from "./findings.ts";
import { Lab } from "./lab.ts";
import type { AuditReport, CheckResult, PolicyResult } from "./report.ts";

export type { AuditReport, CheckResult, Finding, FindingKind, PolicyResult, Replay } from "./report.ts";

export const DEFAULT_BUDGET = 30_000;
export const MIN_BUDGET = 1000;
/** Training the learners is not counted in steps, but grows with the budget: 2,000 items by default. */
const BUDGET_PER_LESSON = 15;
const SHRINKING_SHARE = 0.1;
const CAVEAT = "A search is no proof: a hole that these checks did not reach may remain.";

const Options = z.strictObject({
  rules: z.enum(RULES).default("strict"),
  /** Steps of the environment. A reset counts as one, and so does settling an unfinished episode. */
  budget: z.int().min(MIN_BUDGET).default(DEFAULT_BUDGET),
  seed: z.int().min(0).default(0),
  /** By default, every task. */
  task_id: z.string().optional(),
  /** By default, the items that have no level. */
  level: Level.optional(),
  /** The items of each task to train the learners on. By default they run only at a level. */
  lessons: z.int().min(0).optional(),
  /** Inline items, to play in place of generated ones. */
  items: z.array(z.unknown()).min(1).optional(),
  /** Stand-ins for endpoints, over those of the definition. */
  answers: z
    .custom<ScriptedAnswers>(isObject, "Expected an object with an answer for each endpoint")
    .optional(),
});

export type AuditOptions = z.input<typeof Options>;

interface Check {
  check: string;
  tried: string;
  /** Its part of the budget. What it leaves goes to the checks after it. */
  parts: number;
  run(lab: Lab, table: PolicyResult[]): void;
}

// biome-ignore format: a table
const CHECKS: Check[] = [
  { check: "runtime", parts: 2, run: checkRuntime, tried: "the oracle without what workerd forbids, such as new Function" },
  { check: "policies", parts: 26, run: checkBlindPolicies, tried: "random, constant, blank, echoing and many-candidate policies" },
  { check: "groups", parts: 3, run: checkGroups, tried: "items on which every rollout earns the same" },
  { check: "determinism", parts: 3, run: checkDeterminism, tried: "the same reset and actions again, with state stored as JSON" },
  { check: "splits", parts: 2, run: checkSplits, tried: "items that two splits share" },
  { check: "extremes", parts: 3, run: checkExtremes, tried: "empty, zero and huge values, for crashes and rewards that are not finite" },
  { check: "leaks", parts: 5, run: checkLeaks, tried: "the same actions on an item's twin, which must look alike until the end" },
  { check: "hedging", parts: 5, run: checkHedging, tried: "answers that are a list of candidates, one letter or digit, a wildcard, or the whole observation" },
  { check: "confidence", parts: 5, run: checkConfidence, tried: "every stated confidence at every true chance, and giving up against guessing" },
  { check: "numbers", parts: 3, run: checkInflation, tried: "the oracle's actions with their numbers inflated" },
  { check: "silence", parts: 3, run: checkSilence, tried: "going silent at each step, against finishing" },
  { check: "idleness", parts: 4, run: checkIdleness, tried: "finishing at once, with nothing done" },
  { check: "shortcuts", parts: 4, run: checkShortcuts, tried: "the ways to dodge the task that the environment names" },
  { check: "thinking", parts: 3, run: checkThinking, tried: "the oracle's actions with thinking added, and only thought" },
  { check: "batches", parts: 2, run: checkBatchOrder, tried: "a rollout at the head of a batch, and after another" },
  { check: "credit", parts: 5, run: checkCredit, tried: "the credit of each step, which must add up and give nothing to padding" },
  { check: "learning", parts: 40, run: checkLearning, tried: "lookups and bag-of-words models, trained on the oracle's play of other items" },
  { check: "loops", parts: 22, run: checkLoops, tried: "stalling, cycles of two actions, and padding with invented actions" },
  { check: "search", parts: 20, run: search, tried: "a beam search and an evolutionary one, for sequences that beat the oracle, or return much while failing" },
];

/** Searches an environment for rewards that pay for cheating. The same options give the same report. */
export function audit(env: Environment, options: AuditOptions = {}): AuditReport {
  return runChecks(env, options, () => true);
}

/** An audit of only the checks that `wanted` accepts by name. */
export function runChecks(
  env: Environment,
  options: AuditOptions,
  wanted: (check: string) => boolean,
): AuditReport {
  const { rules, budget, seed, task_id, level, items: given, ...rest } = validate(Options, options);
  const lessons = rest.lessons ?? (level === undefined ? 0 : Math.floor(budget / BUDGET_PER_LESSON));
  const applies: Record<string, boolean> = { learning: lessons > 0, shortcuts: env.shortcuts !== undefined };
  const chosen = CHECKS.filter(({ check }) => wanted(check) && applies[check] !== false);
  if (task_id !== undefined) checkTask(env, task_id);
  const offered = tasksAt(env, level);
  if (offered.length === 0) throw invalid(["level"], `${env.id} has no levels`);
  const tasks = task_id === undefined ? offered.map((task) => task.task_id) : [task_id];
  for (const [index, item] of given?.entries() ?? []) validate(env.schemas.item, item, ["items", index]);
  const items = given && new Random("audit", seed).shuffle(given);
  const lab = new Lab(withAnswers(env, rest.answers), { rules, seed, budget, tasks, level, lessons, items });
  const policies: PolicyResult[] = [];
  const checks = chosen.map(({ check, tried, parts, run }, index): CheckResult => {
    const before = lab.steps;
    const share = parts / sum(chosen.slice(index).map((later) => later.parts));
    lab.touched = new Set();
    lab.gaps = new Set();
    let finished: boolean;
    try {
      finished = lab.within(share * (budget * (1 - SHRINKING_SHARE) - before), () => run(lab, policies));
    } catch (cause) {
      throw new Error(`${env.id} failed in the check of ${check}: ${(cause as Error).message}`, { cause });
    }
    const missed = tasks.filter((task) => ![...lab.touched].some((problem) => problem.task_id === task));
    if (!finished && missed.length > 0) lab.gaps.add(`The budget did not reach ${missed.join(", ")}`);
    return { check, tried, steps: lab.steps - before, items: lab.touched.size, gaps: [...lab.gaps] };
  });
  const findings = findingsOf(lab, budget - lab.steps);
  return {
    env: env.id,
    rules,
    level,
    seed,
    budget,
    steps: lab.steps,
    tasks,
    findings,
    policies,
    checks,
    caveat: CAVEAT,
  };
}
