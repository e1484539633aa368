import type { Read } from "../environment.ts";
import type { Frame } from "../episode.ts";
import type { ChatMessage } from "../wire.ts";
import type { ToolCall } from "./message.ts";

/** The prompt after a step, which must say what was wrong with a call even if the environment does not. */
export function withProblem(shown: string, read: Read | undefined): string {
  const problem = read?.reason;
  return problem === undefined || shown.includes(problem) ? shown : `${problem}\n\n${shown}`;
}

/** What a conversation gains after a step: one `tool` message for each call, of which only the first was run. */
export function messagesAfter(frame: Frame, shown: string, calls: readonly ToolCall[]): ChatMessage[] {
  if (calls.length === 0) return [{ role: "user", content: shown }];
  const notRun = `This call was not run: the episode ${frame.done ? "had ended" : "has reached its size limit"}.`;
  return calls.map(({ id }, index) => ({
    role: "tool",
    tool_call_id: id ?? `call_${frame.step + index}`,
    content: index === 0 ? withProblem(shown, frame.read) : notRun,
  }));
}
