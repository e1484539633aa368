import type { ArchivedEpisode, FunctionTool } from "../client/index.ts";
import type { JsonObject } from "../core/json.ts";
import type { Message } from "../engine/assistant-message.ts";
import { conversationOf } from "../engine/conversation.ts";

/** Arrow takes a column's type from the first rows, and would refuse 0.5 after a run of 1s. */
function float(value: number): string {
  const text = String(value);
  return /[.e]/.test(text) ? text : `${text}.0`;
}

/** Arrow refuses half of a surrogate pair too. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}

/** As chat templates read messages: arguments are objects, and an answer names its tool. */
function forTemplates(conversation: Message[]): JsonObject[] {
  const names = new Map<string | undefined, string>();
  return conversation.map((message) => {
    const {
      role,
      content,
      tool_call_id,
      tool_calls: calls,
      reasoning,
      reasoning_content = reasoning,
    } = message;
    if (role === "tool") return { role, tool_call_id, name: names.get(tool_call_id), content };
    for (const { id, function: called } of calls ?? []) names.set(id, called.name);
    return {
      role,
      content: content ?? "",
      reasoning_content: typeof reasoning_content === "string" ? reasoning_content : undefined,
      tool_calls: calls?.map(({ id, type, function: { name, arguments: text } }) => ({
        id,
        type,
        function: { name, arguments: JSON.parse(text) },
      })),
    };
  });
}

/**
 * One row for a chat trainer, ending with the last reply; undefined for an episode with no reply or no
 * score. Every row has the same columns, of the same types, and no null, if all were played the same way.
 */
export function chatLine(
  episode: ArchivedEpisode,
  actionFields: string[],
  served: FunctionTool[],
  system?: string | null,
): string | undefined {
  const { initial, steps, score, return: total } = episode;
  if (!initial || !steps?.length || score === null || total === null) return undefined;
  const conversation = conversationOf({ initial, steps }, actionFields);
  const lastReply = conversation.findLastIndex(({ role }) => role === "assistant");
  const hasCalls = conversation.some(({ role }) => role === "tool");
  const tools = initial.metadata.messages ? initial.metadata.tools : hasCalls ? served : undefined;
  const row = {
    messages: [
      ...(system ? [{ role: "system", content: system }] : []),
      ...forTemplates(conversation.slice(0, lastReply + 1)),
    ],
    // As JSON text, which Arrow leaves alone. It would give every tool every other's parameters.
    tools: tools && JSON.stringify(tools),
    env: episode.env,
    episode_id: episode.episode_id,
    task_id: episode.task_id,
    item_id: episode.item_id,
    passed: episode.passed,
  };
  return `${JSON.stringify(row, wellFormed).slice(0, -1)},"score":${float(score)},"return":${float(total)}}`;
}
