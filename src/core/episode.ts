import { type Move, type OnInvalid, readMove, readOf } from "./action.ts";
import type { Environment, Outcome, Read, Setting, Split, Start, Transition, Turn } from "./environment.ts";
import { GymError } from "./errors.ts";
import type { JsonObject } from "./json.ts";
import { clamp } from "./numbers.ts";
import {
  type Answered,
  andThen,
  isDirect,
  type MayAsk,
  recordCalls,
  unlessAsking,
} from "./outside/answering.ts";
import type { Asking, OutsideCall } from "./outside/calls.ts";
import { scripted } from "./outside/script.ts";
import { Random } from "./random.ts";

const PASS_MARK = 0.5;

/** A whole number, or 128 bits as 32 hex digits. */
export type Seed = number | string;

/** Everything that, with the actions, decides an episode. */
export interface Plan extends Setting {
  seed: Seed;
  split: Split;
  item_id: string;
  on_invalid: OnInvalid;
  prompt: boolean;
  chat?: true;
  history?: unknown;
}

/** One moment of an episode: what the caller is told, and what the next step needs. It is JSON. */
export interface Frame {
  step: number;
  observation: unknown;
  reward: number | null;
  done: boolean;
  truncated?: boolean;
  breakdown?: Record<string, number>;
  revealed?: JsonObject;
  info?: JsonObject;
  read?: Read;
  return: number;
  state: unknown;
  /** Ended by the default for unreadable text or silence, which the environment's grade cannot see. */
  forfeited?: boolean;
  outside_calls?: OutsideCall[];
}

export interface Verdict {
  score: number;
  passed: boolean;
  breakdown: JsonObject;
  return: number;
  facts?: unknown;
}

type Change = Answered<Transition<unknown, unknown>> & { forfeited?: boolean };

/** An episode's first frame. Whoever runs this answers its outside calls. */
export function* beginning(env: Environment, plan: Plan): Asking<Frame> {
  const { item, task_id, rules, level, options, history } = plan;
  const random = new Random(env.id, "start", plan.split, task_id, plan.seed);
  const given = env.start({ item, task_id, rules, level, options, history, random });
  const started: Answered<Start<unknown, unknown>> = isDirect(given)
    ? given
    : yield* recordCalls(given, { id: env.id, name: "start", item, task_id, step: 0 });
  const { state, observation, outside_calls } = started;
  return { step: 0, observation, reward: null, done: false, return: 0, state, outside_calls };
}

/** As `beginning`, with scripted answers. */
export function begin(env: Environment, plan: Plan): Frame {
  return scripted(env, beginning(env, plan));
}

function turnOf(
  env: Environment,
  plan: Plan,
  step: number,
  { sent, reply, trainer }: Omit<Move, "reading">,
): Turn {
  const { item, task_id, rules, level, options } = plan;
  const random = new Random(env.id, "step", plan.split, task_id, plan.seed, step);
  return { item, task_id, rules, level, options, step, sent, reply, trainer, random };
}

function forfeit(env: Environment, { state, observation }: Frame): Change {
  const reward = env.forfeit;
  return { state, observation, reward, breakdown: { forfeit: reward }, done: true, forfeited: true };
}

function frameAfter(env: Environment, before: Frame, step: number, change: Change): Frame {
  // Trainers learn from any number, so a broken reward must be an error.
  if (!Number.isFinite(change.reward)) throw new Error(`${env.id} gave the reward ${change.reward}`);
  return {
    step,
    observation: change.observation,
    reward: change.reward,
    done: change.done,
    truncated: change.truncated,
    breakdown: change.breakdown,
    revealed: change.revealed as JsonObject | undefined,
    info: change.info,
    read: change.read,
    return: before.return + change.reward,
    state: change.state,
    forfeited: change.forfeited,
    outside_calls: change.outside_calls,
  };
}

/** Ends an episode as if its steps had run out. It takes no step, and its reward is that of the ending. */
export function settle(env: Environment, plan: Plan, frame: Frame): Frame {
  if (frame.done) return frame;
  const turn = turnOf(env, plan, frame.step + 1, { sent: { text: "" }, reply: "", trainer: {} });
  const silence = env.maxSteps === 1 && frame.step === 0 ? env.unreadable : undefined;
  const change =
    env.settle?.(frame.state, turn) ??
    unlessAsking(silence?.(frame.state, "No reply was given", turn)) ??
    forfeit(env, frame);
  return frameAfter(env, frame, frame.step, { ...change, done: true, truncated: true, read: undefined });
}

function frameAfterMove(env: Environment, plan: Plan, frame: Frame, move: Move, change: Change): Frame {
  const { reading, reply } = move;
  const next = frameAfter(env, frame, frame.step + 1, change);
  if (reply !== undefined || move.called || !reading.readable) next.read ??= readOf(reading);
  if (next.done || next.step < env.maxSteps) return next;
  const ending = settle(env, plan, next);
  return {
    ...ending,
    read: next.read,
    outside_calls: next.outside_calls,
    reward: change.reward + (ending.reward ?? 0),
    breakdown: { ...next.breakdown, ...ending.breakdown },
  };
}

/** The frame after one action; or, if the environment is a generator, one that yields its calls on the way there. */
export function advancing(env: Environment, plan: Plan, frame: Frame, action: unknown): MayAsk<Frame> {
  if (frame.done) throw new GymError("finished", "The episode is finished; reset to start another");
  const move = readMove(env, action, plan.task_id, plan.on_invalid);
  const { reading } = move;
  const turn = turnOf(env, plan, frame.step + 1, move);
  const given = reading.readable
    ? env.step(frame.state, reading.action, turn)
    : (env.unreadable?.(frame.state, reading.reason, turn) ?? forfeit(env, frame));
  if (isDirect(given)) return frameAfterMove(env, plan, frame, move, given);
  const name = reading.readable ? "step" : "unreadable";
  const asking = recordCalls(given, {
    id: env.id,
    name,
    item: plan.item,
    task_id: plan.task_id,
    step: turn.step,
  });
  return andThen(asking, (change) => frameAfterMove(env, plan, frame, move, change));
}

/** As `advancing`, with scripted answers. */
export function advance(env: Environment, plan: Plan, frame: Frame, action: unknown): Frame {
  const next = advancing(env, plan, frame, action);
  return isDirect(next) ? next : scripted(env, next);
}

export function judge(env: Environment, plan: Plan, frame: Frame): Verdict {
  if (frame.forfeited) return { score: 0, passed: false, breakdown: {}, return: frame.return };
  const { item, task_id, rules, level, options } = plan;
  const grade = env.grade?.(frame.state, { item, task_id, rules, level, options, return: frame.return }) ?? {
    score: clamp(frame.return, 0, 1),
  };
  const { score, passed = score >= PASS_MARK, breakdown = {}, facts } = grade;
  if (!(score >= 0 && score <= 1))
    throw new Error(`${env.id} gave the score ${score}, which is not from 0 to 1`);
  return { score, passed, breakdown, return: frame.return, facts };
}

/** What `statistics`, `history` and `batch` are told. A forfeited episode has no facts and is left out. */
export function outcomeOf(plan: Pick<Plan, "task_id" | "rules">, verdict: Verdict): Outcome | undefined {
  const { score, facts } = verdict;
  if (facts === undefined) return undefined;
  return { task_id: plan.task_id, rules: plan.rules, score, return: verdict.return, facts };
}

export function fullObservation({ observation, revealed }: Pick<Frame, "observation" | "revealed">): unknown {
  return revealed ? { ...(observation as JsonObject), ...revealed } : observation;
}
