import { isObject, jsonObjectIn } from "../core/json.ts";
import type { ModelMessage, RequestMessage } from "../core/outside/calls.ts";
import { AssistantMessage, contentOf } from "../core/tools/message.ts";
import type { ChatMessage } from "../core/wire.ts";

/** A message of any role in a conversation. */
export type Message = Omit<RequestMessage, "tool_calls"> &
  Pick<ModelMessage, "tool_calls"> & { reasoning?: unknown; reasoning_content?: unknown };

/** The assistant message of a `{message}` action. */
export function messageIn(action: unknown): AssistantMessage | undefined {
  const message = isObject(action) ? action.message : undefined;
  const isAssistants = isObject(message) && ["role", "content", "tool_calls"].some((key) => key in message);
  return isAssistants ? AssistantMessage.safeParse(message).data : undefined;
}

/**
 * A message as an endpoint takes it back. Servers such as vLLM refuse a history with broken arguments, and a refused
 * episode goes unscored, so a model could escape its own mistake. Those become `{}`; the answer says what was wrong.
 */
export function historyMessage(message: AssistantMessage, answers: readonly ChatMessage[]): Message {
  const { tool_calls, ...fields } = message;
  const calls = (tool_calls ?? []).map((call, index) => {
    const answer = answers[index];
    const { name, arguments: sent } = call.function ?? {};
    const text = typeof sent === "string" ? sent : JSON.stringify(sent ?? {});
    return {
      ...call,
      id: answer?.role === "tool" ? answer.tool_call_id : String(call.id),
      type: "function" as const,
      function: { name: name || "unnamed", arguments: jsonObjectIn(text) ? text : "{}" },
    };
  });
  return {
    ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)),
    role: "assistant",
    content: contentOf(message) || (calls.length > 0 ? null : ""),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}
