// Takes a stored action apart into what a model thought, said and called. The server stores a malformed message as it
// came, so nothing here trusts its shape.
import { splitThinking } from "../../client/index.ts";
import { isRecord } from "../format.ts";
import type { Step } from "./source.ts";

export interface ReplyParts {
  thoughts: string[];
  /** The reply ends inside a thought. */
  cutOff: boolean;
  final: string;
  calls: { name: string; args: string }[];
}

export function asText(value: unknown): string {
  if (value == null) return "";
  return typeof value === "string" ? value : JSON.stringify(value);
}

function recordsIn(list: unknown): Record<string, unknown>[] {
  return Array.isArray(list) ? list.filter(isRecord) : [];
}

export function splitReply(message: Record<string, unknown>): ReplyParts {
  const { content, reasoning_content, reasoning, tool_calls } = message;
  const parts = Array.isArray(content) ? recordsIn(content) : [{ text: content }];
  const isSpoken = ({ type = "text" }: Record<string, unknown>): boolean =>
    type === "text" || type === "output_text";
  const spoken = splitThinking(
    parts
      .filter(isSpoken)
      .map(({ text }) => asText(text))
      .join(""),
  );
  const unspoken = parts.filter((part) => !isSpoken(part)).map((part) => part.thinking ?? part.text ?? part);
  return {
    ...spoken,
    thoughts: [reasoning_content ?? reasoning, ...unspoken, ...spoken.thoughts].map(asText).filter(Boolean),
    calls: recordsIn(tool_calls).map(({ function: called }) => {
      const { name, arguments: args } = isRecord(called) ? called : ({} as Record<string, unknown>);
      return { name: asText(name), args: asText(args) };
    }),
  };
}

/** The reply that the server read, or nothing if the action was sent as an object. */
export function replyOf({ action, metadata }: Step): ReplyParts | undefined {
  if (!isRecord(action)) return undefined;
  const isAlone = Object.keys(action).length === 1;
  if (isRecord(action.message) && (metadata.read || action.message.role === "assistant"))
    return splitReply(action.message);
  return typeof action.text === "string" && (isAlone || metadata.read)
    ? splitReply({ content: action.text })
    : undefined;
}

/** A person in the console sends no usage and no chat message. */
export function isModelsTurn({ action, usage, finish_reason }: Step): boolean {
  const isMessage = isRecord(action) && isRecord(action.message) && action.message.role === "assistant";
  return isMessage || usage !== undefined || finish_reason !== undefined;
}

/** A turn is one reply: one step, or one for each of its tool calls. */
export function turnsOf(steps: readonly Step[]): Step[][] {
  const turns: Step[][] = [];
  for (const step of steps) {
    const open = step.metadata.call_index ? turns.at(-1) : undefined;
    if (open) open.push(step);
    else turns.push([step]);
  }
  return turns;
}
