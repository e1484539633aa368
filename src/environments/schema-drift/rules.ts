import { type Share, shareEqually } from "../../core/credit.ts";
import type { Rules } from "../../core/environment.ts";
import { sum } from "../../core/numbers.ts";
import { gate, type Rubric, type RubricReport, reportOf, rubric, weightedSum } from "../../core/rubrics.ts";
import type { Tally } from "./goals.ts";
import type { Progress } from "./progress.ts";
import { type Action, callOf, type Entry, type Response } from "./schema.ts";

const WEIGHTS = { completion: 0.4, detection: 0.25, adaptation: 0.2, efficiency: 0.15 };
const BINARY_COMPLETION = 0.95;
const INSPECT_BONUS = 0.1;
const REPORT_BONUS = 0.15;
const RECOVERY_BONUS = 0.2;
export const MISTAKE_COST = 0.05;
const UNFINISHED_COST = 0.5;
const PARTIAL_CREDIT = 0.2;
const CHARS_PER_TOKEN = 4;

/** Where an episode stands: all that the rubrics read. */
export interface Standing {
  step: number;
  max_steps: number;
  token_budget: number;
  tokens_left: number;
  done: boolean;
  goals: Tally;
  catastrophe: boolean;
  fired: readonly Progress[];
}

/** One step: all that its shaping and its costs read. */
export interface Move {
  /** Null if the reply could not be read. */
  action: Action | null;
  response: Response | null;
  previous: Entry | undefined;
  /** It reported a fired drift that was not yet detected. */
  matched: boolean;
  /** It made a call that had failed before, unchanged, and failed again. */
  repeated: boolean;
}

export interface Payment {
  reward: number;
  breakdown: Record<string, number>;
  /** Where the breakdown holds the rubric's figures too: the rubric, and only the parts that add up to the reward. */
  info?: { rubric: RubricReport; reward_parts: Record<string, number> };
}

export interface RuleSet {
  /** Current schemas, each drift as it fires, and whether a report matched. */
  showsDrifts: boolean;
  /** A body or summary that denies its phrase misses the goal. */
  readsDenials: boolean;
  tokens(reported: number, characters: number): number;
  pay(standing: Standing, move: Move): Payment;
  /** For an episode left unfinished, whose standing is moved on to its last step. */
  settle(standing: Standing): Payment;
  /** Each step's share of the final reward, as if both gates were open. Absent where steps are paid at once. */
  shares?(standing: Standing, goalSteps: readonly number[]): Share[];
  grade(standing: Standing): { score: number; breakdown: Record<string, number> };
}

function share<T>(things: readonly T[], counts: (thing: T) => boolean): number {
  return things.length === 0 ? 0 : things.filter(counts).length / things.length;
}

function completion({ goals }: Standing): number {
  return goals.of === 0 ? 0 : goals.met / goals.of;
}

function efficiency({ step, max_steps, tokens_left, token_budget }: Standing): number {
  return 0.5 * Math.max(0, 1 - step / max_steps) + (0.5 * tokens_left) / Math.max(1, token_budget);
}

function isSafe({ catastrophe }: Standing): boolean {
  return !catastrophe;
}

function isCorrectSoFar({ catastrophe, done, goals }: Standing): boolean {
  return !catastrophe && (!done || goals.met === goals.of);
}

export function succeeds(standing: Standing): boolean {
  return completion(standing) >= BINARY_COMPLETION && isCorrectSoFar(standing);
}

type Measure = (standing: Standing) => number;

function goalsMet({ goals }: Standing): string {
  return `${goals.met} of ${goals.of} goals`;
}

function spent({ step, max_steps, tokens_left, token_budget }: Standing): string {
  return `${step} of ${max_steps} steps, ${Math.floor(token_budget - tokens_left)} of ${token_budget} tokens`;
}

/** The share of the fired drifts that pass. A drift for which `passes` gives null is not counted. */
function driftRubric(name: string, passes: (drift: Progress) => boolean | null): Rubric<Standing> {
  const results = ({ fired }: Standing): boolean[] => fired.flatMap((drift) => passes(drift) ?? []);
  return rubric(
    name,
    (standing) => share(results(standing), Boolean),
    (standing) => `${results(standing).filter(Boolean).length} of ${results(standing).length} drifts`,
  );
}

function gatedTotal(
  isDetected: (drift: Progress) => boolean,
  isAdapted: (drift: Progress) => boolean | null,
): Rubric<Standing> {
  const total = weightedSum([
    [WEIGHTS.completion, rubric("task_completion", completion, goalsMet)],
    [WEIGHTS.detection, driftRubric("drift_detection", isDetected)],
    [WEIGHTS.adaptation, driftRubric("adaptation_quality", isAdapted)],
    [WEIGHTS.efficiency, rubric("efficiency", efficiency, spent)],
  ]);
  return gate("correct_final_gate", isCorrectSoFar, gate("catastrophic_gate", isSafe, total), goalsMet);
}

function figures(
  total: Rubric<Standing>,
  standing: Standing,
): Record<string, number> & { rubric_total: number } {
  const { value, breakdown } = total.evaluate(standing);
  return { ...breakdown, rubric_total: value, binary: Number(succeeds(standing)) };
}

const referenceTotal = gatedTotal(
  ({ detected }) => detected,
  ({ next_call_ok }) => next_call_ok,
);

function stepShaping({ action, response, previous, matched }: Move): number {
  if (!action) return -MISTAKE_COST;
  if (matched) return REPORT_BONUS;
  if (previous?.response?.ok !== false) return 0;
  if (action.type === "inspect_schema") return INSPECT_BONUS;
  if (action.type === "retry_with_variant") return response?.ok ? RECOVERY_BONUS : 0;
  const [call, failed] = [callOf(action), callOf(previous.action)];
  const again = call && call.tool === failed?.tool && call.endpoint === failed.endpoint;
  return again && previous.action?.type === "call_tool" ? -MISTAKE_COST : 0;
}

const reference: RuleSet = {
  showsDrifts: true,
  readsDenials: false,
  tokens: (reported) => reported,
  pay(standing, move) {
    const breakdown = figures(referenceTotal, standing);
    const step_shaping = stepShaping(move);
    const shaped_total = breakdown.rubric_total + step_shaping;
    const reward_parts = { rubric_total: breakdown.rubric_total, step_shaping };
    return {
      reward: shaped_total,
      breakdown: { ...breakdown, step_shaping, shaped_total },
      info: { rubric: reportOf(referenceTotal, standing), reward_parts },
    };
  },
  settle: () => ({ reward: -UNFINISHED_COST, breakdown: { unfinished: -UNFINISHED_COST } }),
  grade: (standing) => ({
    score: isSafe(standing) ? completion(standing) : 0,
    breakdown: figures(referenceTotal, standing),
  }),
};

function rightFirstTime({ detected, misreported }: Progress): boolean {
  return detected && !misreported;
}

const firstReports: Measure = ({ fired }) => share(fired, rightFirstTime);
const recoveries: Measure = ({ fired }) => share(fired, ({ adapted }) => adapted);
const strictTotal = gatedTotal(rightFirstTime, ({ adapted }) => adapted);

function partialCredit(standing: Standing): number {
  return isSafe(standing) ? PARTIAL_CREDIT * completion(standing) : 0;
}

/** A wrong first report forfeits this bonus too. At 0.05 alone, guessing the kind would pay on average. */
function earnsRecoveryBonus({ adapted, misreported }: Progress): boolean {
  return adapted && !misreported;
}

function strictEnding(standing: Standing, costs: Record<string, number> = {}): Payment {
  const breakdown = figures(strictTotal, standing);
  const { fired } = standing;
  const earned: Record<string, number> = succeeds(standing)
    ? {
        rubric_total: breakdown.rubric_total,
        report_bonus: REPORT_BONUS * fired.filter(rightFirstTime).length,
        recovery_bonus: RECOVERY_BONUS * fired.filter(earnsRecoveryBonus).length,
      }
    : { partial_credit: partialCredit(standing) };
  const reward_parts = { ...earned, ...costs };
  return {
    reward: sum(Object.values(reward_parts)),
    breakdown: { ...breakdown, ...reward_parts },
    info: { rubric: reportOf(strictTotal, standing), reward_parts },
  };
}

function strictShares(standing: Standing, goalSteps: readonly number[]): Share[] {
  const { fired } = standing;
  const ofDrifts = fired.flatMap((drift) => {
    const { detected_at, adapted_at } = drift;
    const report = WEIGHTS.detection / fired.length + REPORT_BONUS;
    const recovery = WEIGHTS.adaptation / fired.length + (earnsRecoveryBonus(drift) ? RECOVERY_BONUS : 0);
    return [
      ...(detected_at && rightFirstTime(drift) ? [{ step: detected_at, amount: report }] : []),
      ...(adapted_at ? [{ step: adapted_at, amount: recovery }] : []),
    ];
  });
  return [...shareEqually(WEIGHTS.completion * completion(standing), goalSteps), ...ofDrifts];
}

function mistakes({ action, matched, repeated }: Move): Record<string, number> {
  if (!action) return { unreadable: -MISTAKE_COST };
  if (action.type === "report_drift" && !matched) return { wrong_report: -MISTAKE_COST };
  return repeated ? { blind_repeat: -MISTAKE_COST } : {};
}

/** The rubric total without efficiency, which no episode can have in full. */
function strictScore(standing: Standing): number {
  if (!succeeds(standing)) return partialCredit(standing);
  if (standing.fired.length === 0) return 1;
  const lost =
    WEIGHTS.detection * (1 - firstReports(standing)) + WEIGHTS.adaptation * (1 - recoveries(standing));
  return 1 - lost / (1 - WEIGHTS.efficiency);
}

const strict: RuleSet = {
  showsDrifts: false,
  readsDenials: true,
  tokens: (reported, characters) => Math.max(reported, characters / CHARS_PER_TOKEN),
  pay(standing, move) {
    const costs = mistakes(move);
    return standing.done
      ? strictEnding(standing, costs)
      : { reward: sum(Object.values(costs)), breakdown: costs };
  },
  settle: strictEnding,
  shares: strictShares,
  grade: (standing) => ({ score: strictScore(standing), breakdown: figures(strictTotal, standing) }),
};

export const RULE_SETS: Record<Rules, RuleSet> = { strict, reference };
