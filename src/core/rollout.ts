import { creditOf } from "./credit.ts";
import type { Environment } from "./environment.ts";
import { advancing, beginning, judge, settle, type Verdict } from "./episode.ts";
import { GymError, type Location, located } from "./errors.ts";
import type { JsonObject } from "./json.ts";
import { isDirect } from "./outside/answering.ts";
import { type Asking, UnusableAnswer, type Usage } from "./outside/calls.ts";
import type { ReplyBudget } from "./reply-budget.ts";
import { combined, type Origin, recordOf, resultOf, type StepRecord } from "./result.ts";
import type { Piece } from "./text-pieces.ts";
import { partsOf } from "./tools/message.ts";

/** A batch stores nothing, so one unusable answer would cost it all the others. */
const TRIES_OF_A_STEP = 3;

/** What to play, and what to tell of it. */
export interface Script {
  actions: readonly unknown[];
  /** Leaves the observations out of the results. */
  brief?: boolean;
  /** The options to show as the rollout's `reset`. */
  reset?(origin: Origin): JsonObject;
  /** Is given the ended episode: its start, its steps, and its settlement if it has one. */
  keep?(origin: Origin, records: StepRecord[], budget: ReplyBudget): void;
}

export interface Played {
  /** The rollout's results, as the opening fields of its JSON object. */
  results: Piece;
  steps: number;
  unused: number;
  done: boolean;
  verdict: Verdict;
  credit: number[];
  /** Of each outside call. */
  usages: (Usage | undefined)[];
}

/** Places the errors of `asking` within a larger request. */
export function* locatingCalls<Result>(at: Location, asking: Asking<Result>): Asking<Result> {
  try {
    return yield* asking;
  } catch (error) {
    throw error instanceof GymError ? located(at, error) : error;
  }
}

/** Asks afresh when an answer is unusable, a few times. `first` is an attempt that has been begun. */
export function* insisting<Result extends object>(
  attempt: () => Result | Asking<Result>,
  first = attempt(),
): Asking<Result> {
  for (let [tries, given] = [1, first]; ; [tries, given] = [tries + 1, attempt()]) {
    try {
      return isDirect(given) ? given : yield* given;
    } catch (error) {
      if (!(error instanceof UnusableAnswer) || tries === TRIES_OF_A_STEP) throw error;
    }
  }
}

/** Plays one rollout's actions, and settles the episode if they run out. */
export function* playing(
  env: Environment,
  origin: Origin,
  { actions, brief, reset, keep }: Script,
  budget: ReplyBudget,
): Asking<Played> {
  const { plan } = origin;
  let frame = yield* insisting(() => beginning(env, plan));
  let last: StepRecord | undefined;
  const rewards: number[] = [];
  const usages: Played["usages"] = [];
  const write = (record: StepRecord): string => {
    last = record;
    const { outside_calls } = record;
    const result = resultOf(origin, null, record, false);
    if (brief) result.observation = undefined;
    if (!outside_calls) return budget.spend(JSON.stringify(result));
    usages.push(...outside_calls.map(({ usage }) => usage));
    return budget.spend(JSON.stringify({ ...result, outside_calls }));
  };
  const showsStart = plan.prompt || plan.chat || actions.length === 0 || frame.outside_calls;
  const initial = showsStart ? `"initial":${write(recordOf(env, origin, frame))},` : "";
  const options = reset ? `"reset":${budget.spend(JSON.stringify(reset(origin)))},` : "";
  const kept = keep && [recordOf(env, origin, frame)];
  const steps: string[] = [];
  for (const action of actions) {
    if (frame.done) break;
    const records: StepRecord[] = [];
    try {
      for (const part of partsOf(env, action)) {
        const next = advancing(env, plan, frame, part.action);
        frame = isDirect(next)
          ? next
          : yield* insisting(() => advancing(env, plan, frame, part.action), next);
        const record = recordOf(
          env,
          origin,
          frame,
          frame.done ? part.withRest() : part.action,
          () => rewards,
        );
        rewards.push(record.reward ?? 0);
        if (records.length > 0) record.call_index = records.length;
        records.push(record);
        if (frame.done) break;
      }
    } catch (error) {
      throw error instanceof GymError ? located(["actions", steps.length], error) : error;
    }
    steps.push(write(combined(records)));
    kept?.push(...records);
  }
  const ending = settle(env, plan, frame);
  if (!frame.done) kept?.push({ ...recordOf(env, origin, ending, undefined, () => rewards), settled: true });
  if (kept) keep?.(origin, kept, budget);
  return {
    results: budget.pieceOf(`${options}${initial}"steps":[${steps.join(",")}]`),
    steps: frame.step,
    unused: actions.length - steps.length,
    done: frame.done,
    verdict: last?.verdict ?? judge(env, plan, ending),
    credit: last?.step_credit ?? creditOf(env, plan, ending, rewards),
    usages,
  };
}
