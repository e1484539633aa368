import type { Result, Trajectory } from "../client/index.ts";
import { isObject } from "../core/json.ts";
import type { Message } from "./model.ts";

/** An episode so far. */
export type Turns = Pick<Trajectory, "initial" | "steps">;

export function latestOf({ initial, steps }: Turns): Result {
  return steps.at(-1) ?? initial;
}

/** An episode that was reset without `prompt` has only its observations to show. */
export function promptOf({ metadata, observation }: Result): string {
  return metadata.prompt ?? JSON.stringify(observation);
}

/** `ownFields` are those of the environment's action object, one of which may be called `text` too. */
export function replyOf(action: unknown, ownFields: string[] = []): string {
  if (!isObject(action) || typeof action.text !== "string") return JSON.stringify(action);
  return ownFields.some((field) => field !== "text" && field in action)
    ? JSON.stringify(action)
    : action.text;
}

/** Each prompt and the reply to it, and then the prompt that still awaits one. */
export function conversationOf({ initial, steps }: Turns, ownFields?: string[]): Message[] {
  return [
    { role: "user", content: promptOf(initial) },
    ...steps.flatMap((step): Message[] => [
      { role: "assistant", content: replyOf(step.action, ownFields) },
      { role: "user", content: promptOf(step) },
    ]),
  ];
}
