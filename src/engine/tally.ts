import type { Usage } from "../core/outside/calls.ts";
import { splitThinking } from "../core/replies/thinking.ts";
import { sumUsage } from "../core/usage.ts";
import type { Budget } from "../core/wire.ts";
import type { ModelReply } from "../endpoints/reply.ts";

/** A model's reply, and where it belongs in its episode. */
export interface ReceivedReply {
  /** The step at which the episode was when the model was asked. */
  step: number;
  sample: number;
  reply: ModelReply;
  withTools: boolean;
}

/** What a model's replies have cost, and the counts behind the warnings. It is stored as JSON. */
export interface Tally {
  usage: Usage | null;
  judge_usage: Usage | null;
  replies: number;
  without_usage: number;
  cut_off: number;
  only_reasoning: number;
  offered_tools: number;
  with_tool_calls: number;
  shrunk_prompts: number;
  overflows: number;
  overflows_at_start: number;
}

export function emptyTally(): Tally {
  return {
    usage: null,
    judge_usage: null,
    replies: 0,
    without_usage: 0,
    cut_off: 0,
    only_reasoning: 0,
    offered_tools: 0,
    with_tool_calls: 0,
    shrunk_prompts: 0,
    overflows: 0,
    overflows_at_start: 0,
  };
}

function isOnlyReasoning({ message }: ModelReply): boolean {
  const { final, thoughts, cutOff } = splitThinking(message.content);
  const hasThought = cutOff || thoughts.length > 0 || message.reasoning_content !== undefined;
  return hasThought && final.trim() === "" && !message.tool_calls;
}

/** `before` is the reply at the episode's previous turn. */
export function countReply(
  tally: Tally,
  { reply, withTools }: Pick<ReceivedReply, "reply" | "withTools">,
  before?: ModelReply,
): void {
  const { usage, finish_reason, message } = reply;
  tally.usage = sumUsage([tally.usage, usage]);
  tally.replies += 1;
  tally.without_usage += Number(!usage);
  tally.cut_off += Number(finish_reason === "length");
  tally.only_reasoning += Number(isOnlyReasoning(reply));
  tally.offered_tools += Number(withTools);
  tally.with_tool_calls += Number(message.tool_calls !== undefined);
  if (usage && before?.usage) tally.shrunk_prompts += Number(usage.input_tokens < before.usage.input_tokens);
}

export function warningsOf(tally: Tally): string[] {
  const { replies, with_tool_calls, offered_tools, overflows, overflows_at_start } = tally;
  const ofReplies = (count: number): string => `${count} of ${replies} replies`;
  const atStart = overflows_at_start > 0 ? `, ${overflows_at_start} of them before any reply` : "";
  const warnings = [
    tally.cut_off > 0 && `${tally.cut_off} reached the token limit and were scored as they stood`,
    tally.only_reasoning > 0 &&
      `${ofReplies(tally.only_reasoning)} held only reasoning, and so no action. Allow more tokens, or check how the endpoint parses this model's reasoning`,
    tally.shrunk_prompts > 0 &&
      `prompt_tokens fell within an episode ${tally.shrunk_prompts} times. The endpoint may be dropping the oldest messages, and the task with them, as Ollama does; raise its context length`,
    overflows > 0 &&
      `${overflows} episodes outgrew the model's context${atStart}. They ended as truncated, and are scored as they stood`,
    offered_tools === 0 &&
      with_tool_calls > 0 &&
      `${ofReplies(with_tool_calls)} held tool calls, which were not read. Add --tools to play by them`,
    offered_tools > 0 &&
      with_tool_calls === 0 &&
      "no reply held a tool call, so all were read as text. Check that the endpoint parses this model's calls",
  ];
  return warnings.filter((warning) => warning !== false);
}

/** Why no further call fits the budget, if none does. What the judges use counts too. */
export function budgetProblem(tally: Tally, { tokens, usd }: Budget): string | undefined {
  if (tokens == null && usd == null) return undefined;
  if (tally.without_usage > 0) return "The endpoint reports no usage, so the budget cannot be kept";
  const used = sumUsage([tally.usage, tally.judge_usage]);
  if (!used) return undefined;
  const usedTokens = used.input_tokens + used.output_tokens;
  if (tokens != null && usedTokens >= tokens)
    return `The budget of ${tokens} tokens is spent: ${usedTokens} were used`;
  if (usd == null) return undefined;
  if (used.usd === null)
    return "An endpoint has no price and reports no cost, so a budget in dollars cannot be kept";
  return used.usd >= usd ? `The budget of $${usd} is spent: $${used.usd.toPrecision(4)} was used` : undefined;
}
