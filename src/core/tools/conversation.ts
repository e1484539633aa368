import type { Frame } from "../episode.ts";
import type { ChatMessage } from "../wire.ts";
import type { ToolCall } from "./message.ts";

/** What a conversation gains after a step: one `tool` message for each call, of which only the first was run. */
export function messagesAfter(frame: Frame, shown: string, calls: readonly ToolCall[]): ChatMessage[] {
  if (calls.length === 0) return [{ role: "user", content: shown }];
  const problem = frame.read?.reason;
  const answer = problem === undefined || shown.includes(problem) ? shown : `${problem}\n\n${shown}`;
  const notRun = `This call was not run: the episode ${frame.done ? "had ended" : "has reached its size limit"}.`;
  return calls.map(({ id }, index) => ({
    role: "tool",
    tool_call_id: id ?? `call_${frame.step + index}`,
    content: index === 0 ? answer : notRun,
  }));
}
