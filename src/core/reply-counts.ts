import { meanOf, reported } from "./estimates.ts";
import type { StepRecord } from "./result.ts";
import { reportedUsage, sumUsage } from "./usage.ts";
import type { ReplyFigures, UsageTotals } from "./wire.ts";

/** An environment may name its parts after what an agent sends, so a run keeps only the first names. */
const MAX_REWARD_PARTS = 100;
const MAX_PART_NAME_CHARS = 200;
/** OpenAI's word for it, and the one that some gateways pass on from Anthropic and Gemini. */
const TOKEN_LIMIT = /^(length|max_tokens)$/i;

type Counted = Partial<StepRecord> & Pick<StepRecord, "step">;
type RewardParts = [name: string, sum: number][];

/** Totals over the replies of one episode, or of many. */
export interface ReplyCounts extends UsageTotals {
  episodes: number;
  turns: number;
  unreadable: number;
  cut_off: number;
  with_finish_reason: number;
  with_usage: number;
  usage_claimed: boolean;
  context_overflows: number;
  reward_parts: RewardParts;
}

function sumParts(parts: RewardParts): RewardParts {
  const sums = new Map<string, number>();
  for (const [name, part] of parts) {
    const fits = sums.has(name) || (sums.size < MAX_REWARD_PARTS && name.length <= MAX_PART_NAME_CHARS);
    if (fits) sums.set(name, (sums.get(name) ?? 0) + part);
  }
  return [...sums];
}

export function usageOf(records: readonly Counted[]): UsageTotals {
  const calls = records.flatMap(({ outside_calls = [] }) => outside_calls);
  return {
    usage: sumUsage(records.map(({ usage }) => usage)),
    judge_usage: sumUsage(calls.map(({ usage }) => usage)),
  };
}

/** `records` are all of an episode's: its start, its steps, and its settlement if it has one. */
export function countReplies(records: readonly Counted[]): ReplyCounts {
  const steps = records.filter(({ step, settled }) => step > 0 && !settled);
  const turns = steps.filter(({ call_index }) => !call_index);
  const unreadable = steps.filter(({ read }) => read?.action === null && read.reason !== undefined);
  return {
    episodes: 1,
    turns: turns.length,
    unreadable: new Set(unreadable.map(({ step, call_index = 0 }) => step - call_index)).size,
    cut_off: turns.filter(({ finish_reason = "" }) => TOKEN_LIMIT.test(finish_reason)).length,
    with_finish_reason: turns.filter(({ finish_reason }) => finish_reason !== undefined).length,
    with_usage: turns.filter(({ usage }) => usage).length,
    usage_claimed: turns.some(({ usage_claimed }) => usage_claimed),
    context_overflows: Number(records.some(({ context_overflow }) => context_overflow)),
    reward_parts: sumParts(records.flatMap(({ breakdown = {} }) => Object.entries(breakdown))),
    ...usageOf(records),
  };
}

export function addReplyCounts(a: ReplyCounts | undefined, b: ReplyCounts): ReplyCounts {
  if (!a) return b;
  return {
    episodes: a.episodes + b.episodes,
    turns: a.turns + b.turns,
    unreadable: a.unreadable + b.unreadable,
    cut_off: a.cut_off + b.cut_off,
    with_finish_reason: a.with_finish_reason + b.with_finish_reason,
    with_usage: a.with_usage + b.with_usage,
    usage_claimed: a.usage_claimed || b.usage_claimed,
    context_overflows: a.context_overflows + b.context_overflows,
    reward_parts: sumParts([...a.reward_parts, ...b.reward_parts]),
    usage: sumUsage([a.usage, b.usage]),
    judge_usage: sumUsage([a.judge_usage, b.judge_usage]),
  };
}

/** Usage is over all `ended` episodes. Means and shares are over `scored`: the `count` episodes in the run's mean. */
export function reportReplies(
  ended: ReplyCounts | undefined,
  scored: ReplyCounts | undefined,
  count: number,
): ReplyFigures {
  // Episodes that release 0.1.0 counted have no such counts, and a mean of the others would mislead.
  const known = scored?.episodes === count ? scored : undefined;
  const ratio = (sum = 0, of = 0): number | null => meanOf({ sum, count: of });
  return {
    usage: reportedUsage(ended?.usage ?? null),
    judge_usage: reportedUsage(ended?.judge_usage ?? null),
    usage_claimed: ended?.usage_claimed ?? false,
    usage_share: known ? ratio(ended?.with_usage, ended?.turns) : null,
    mean_turns: ratio(known?.turns, known?.episodes),
    unreadable_share: ratio(known?.unreadable, known?.turns),
    cut_off_share: ratio(known?.cut_off, known?.with_finish_reason),
    context_overflows: ended?.context_overflows ?? 0,
    reward_breakdown: known
      ? Object.fromEntries(known.reward_parts.map(([name, sum]) => [name, reported(sum / count)]))
      : null,
  };
}
