import type { Environment } from "./environment.ts";
import { type Frame, fullObservation, judge, type Plan, type Verdict } from "./episode.ts";
import type { BankVersion, Result } from "./wire.ts";

/** What was sent and answered at one step. It is kept, so that reading never recomputes it. */
export interface StepRecord extends Omit<Frame, "state"> {
  action?: unknown;
  prompt?: string;
  /** Once done. */
  verdict?: Verdict;
  /** The episode was ended without an action. */
  settled?: boolean;
  /** The size of the episode's earlier steps. */
  bytes?: number;
}

/** What a result says of the episode as a whole. */
export interface Origin {
  plan: Plan;
  ignored: string[];
  bank?: BankVersion;
  run?: { run_id: string; sealed: boolean };
  parent?: { episode_id: string; step: number };
}

export function isInline({ plan, bank }: Origin): boolean {
  return !bank && plan.item_id.startsWith("inline:");
}

export function recordOf(env: Environment, { plan, run }: Origin, frame: Frame): StepRecord {
  const { step, observation, reward, done, truncated, breakdown, revealed, info, read, forfeited } = frame;
  // One prompt serves every reader, so in a sealed run it is made without the truth.
  const prompt = plan.prompt
    ? env.render(run?.sealed ? observation : fullObservation(frame), {
        task_id: plan.task_id,
        rules: plan.rules,
        level: plan.level,
        step,
      })
    : undefined;
  const verdict = done ? judge(env, plan, frame) : undefined;
  return {
    step,
    observation,
    reward,
    done,
    truncated,
    breakdown,
    revealed,
    info,
    read,
    return: frame.return,
    forfeited,
    prompt,
    verdict,
    action: undefined,
    settled: undefined,
    bytes: undefined,
  };
}

/** `concealed` is for an agent in a sealed run: no seed, no item's id and no truth. */
export function resultOf(
  origin: Origin,
  episode_id: string | null,
  record: StepRecord,
  concealed: boolean,
): Result {
  const { plan } = origin;
  const { step, verdict, info } = record;
  const metadata: Result["metadata"] = {
    episode_id,
    step,
    task_id: plan.task_id,
    rules: plan.rules,
    seed: concealed ? undefined : plan.seed,
    item_id: concealed ? undefined : plan.item_id,
    bank: concealed ? undefined : origin.bank,
    run_id: origin.run?.run_id,
    parent: origin.parent,
    truncated: record.truncated ?? false,
    reward_breakdown: record.breakdown ?? {},
    prompt: record.prompt,
    ignored: record.reward === null ? origin.ignored : undefined,
    score: verdict?.score,
    passed: verdict?.passed,
    return: verdict?.return,
  };
  // Set apart, so that an environment keeps its own fields of these names in `info`.
  if (plan.level !== undefined) metadata.level = plan.level;
  if (record.read && info?.read === undefined) metadata.read = record.read;
  return {
    episode_id,
    step,
    observation: concealed ? record.observation : fullObservation(record),
    reward: record.reward,
    done: record.done,
    metadata: info && !concealed ? { ...info, ...metadata } : metadata,
  };
}
