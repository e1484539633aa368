import { isObject } from "../core/json.ts";
import { type AssistantMessage, contentOf } from "../core/tools/message.ts";
import type { Result, Trajectory } from "../core/wire.ts";
import { historyMessage, type Message, messageIn } from "./assistant-message.ts";

/** An episode so far. */
export type Turns = Pick<Trajectory, "initial" | "steps">;

export function latestOf({ initial, steps }: Turns): Result {
  return steps.at(-1) ?? initial;
}

/** An episode that was reset without `prompt` has only its observations to show. */
export function promptOf({ metadata, observation }: Result): string {
  if (metadata.messages) return metadata.messages.map(({ content }) => content).join("\n\n");
  return metadata.prompt ?? JSON.stringify(observation);
}

function messageAsText(message: AssistantMessage): string {
  const calls = (message.tool_calls ?? []).map(({ function: called }) => {
    const args = called?.arguments;
    return `${called?.name}(${typeof args === "string" ? args : JSON.stringify(args)})`;
  });
  return [contentOf(message), ...calls].filter(Boolean).join("\n");
}

/** `ownFields` are those of the environment's action object, one of which may be called `text` too. */
export function replyOf(action: unknown, ownFields: string[] = []): string {
  const message = messageIn(action);
  if (message) return messageAsText(message);
  if (!isObject(action) || typeof action.text !== "string") return JSON.stringify(action);
  return ownFields.some((field) => field !== "text" && field in action)
    ? JSON.stringify(action)
    : action.text;
}

/** Each prompt and the reply to it, ending with the prompt that has no reply yet. The steps of one message's calls are joined again. */
export function conversationOf({ initial, steps }: Turns, ownFields?: string[]): Message[] {
  const messages: Message[] = [{ role: "user", content: promptOf(initial) }];
  let latestCalls: unknown[] = [];
  for (const step of steps) {
    const { messages: answers = [], call_index } = step.metadata;
    const sent = messageIn(step.action);
    const said = sent && historyMessage(sent, answers);
    if (call_index) latestCalls.push(...(said?.tool_calls ?? []));
    else {
      messages.push(said ?? { role: "assistant", content: replyOf(step.action, ownFields) });
      latestCalls = said?.tool_calls ?? [];
    }
    messages.push(...(said?.tool_calls ? answers : [{ role: "user" as const, content: promptOf(step) }]));
  }
  return messages;
}
