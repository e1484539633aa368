import { creditOf } from "./credit.ts";
import type { Environment } from "./environment.ts";
import { type Frame, fullObservation, judge, type Plan, type Verdict } from "./episode.ts";
import { messagesAfter } from "./tools/conversation.ts";
import { callsIn } from "./tools/message.ts";
import { functionToolsOf } from "./tools/tool.ts";
import type { BankVersion, ChatMessage, FunctionTool, Result, StoredReport } from "./wire.ts";

/** What was sent and answered at one step. It is kept, so that reading never recomputes it. */
export interface StepRecord extends Omit<Frame, "state">, StoredReport {
  action?: unknown;
  prompt?: string;
  messages?: ChatMessage[];
  tools?: FunctionTool[];
  /** How many calls of the same message came before this step's. */
  call_index?: number;
  /** On the last step of a message that took several: the digest of the whole action. */
  whole_digest?: string;
  /** Once done. */
  verdict?: Verdict;
  step_credit?: number[];
  /** The episode was ended without an action. */
  settled?: boolean;
  /** It was settled because the model could take no more. */
  context_overflow?: true;
  /** The size of the episode's earlier steps. */
  bytes?: number;
  /** In a sealed run, the size of their outside calls, which `bytes` then leaves out. */
  call_bytes?: number;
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

/** `earlier` gives the rewards of the steps before this frame, and is called only at the end. */
export function recordOf(
  env: Environment,
  { plan, run }: Origin,
  frame: Frame,
  action?: unknown,
  earlier: () => readonly number[] = () => [],
): StepRecord {
  const { step, observation, reward, done, truncated, breakdown, revealed, info, read, forfeited } = frame;
  const { task_id, rules, level, chat } = plan;
  // One prompt serves every reader, so in a sealed run it is made without the truth.
  const render = (tools: boolean | undefined): string =>
    env.render(run?.sealed ? observation : fullObservation(frame), { task_id, rules, level, step, tools });
  const prompt = plan.prompt ? render(chat) : undefined;
  const calls = callsIn(env, action);
  const messages = chat || calls.length > 0 ? messagesAfter(frame, render(true), calls) : undefined;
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
    outside_calls: frame.outside_calls,
    prompt,
    messages,
    tools: chat && reward === null ? functionToolsOf(env) : undefined,
    verdict,
    step_credit: done ? creditOf(env, plan, frame, earlier()) : undefined,
    action,
    settled: undefined,
    bytes: undefined,
  };
}

/** The reply to an action that took these steps: the last one's record, with all their rewards and messages. */
export function combined(records: readonly StepRecord[]): StepRecord {
  const last = records.at(-1) as StepRecord;
  if (records.length === 1) return last;
  const parts = new Map<string, number>();
  for (const [name, part] of records.flatMap(({ breakdown = {} }) => Object.entries(breakdown)))
    parts.set(name, (parts.get(name) ?? 0) + part);
  const calls = records.flatMap(({ outside_calls = [] }) => outside_calls);
  return {
    ...last,
    outside_calls: calls.length > 0 ? calls : undefined,
    call_index: undefined,
    reward: records.reduce((total, { reward }) => total + (reward ?? 0), 0),
    breakdown: Object.fromEntries(parts),
    messages: records.flatMap(({ messages = [] }) => messages),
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
  if (record.messages) metadata.messages = record.messages;
  if (record.tools) metadata.tools = record.tools;
  if (record.call_index) metadata.call_index = record.call_index;
  if (record.step_credit && !concealed && info?.step_credit === undefined)
    metadata.step_credit = record.step_credit;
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
