import type { JsonObject } from "../core/json.ts";
import type { ModelRequest } from "../core/outside/calls.ts";
import { sumUsage } from "../core/usage.ts";
import type { FunctionTool, ReplyReport } from "../core/wire.ts";
import type { ModelReply } from "../endpoints/reply.ts";
import { conversationOf, type Turns } from "./conversation.ts";

/** All that decides how a player plays, and no secret. */
export interface PlayerSettings {
  /** As the run records it. */
  name: string;
  policy?: string;
  /** Its episodes are reset with `chat`. */
  tools: boolean;
  system?: string;
  sampling?: JsonObject;
  /** Replies for each step. More than one are sent together, as `{samples}`. */
  samples: number;
}

export interface ModelPlayer extends PlayerSettings {
  policy?: undefined;
  /** The model's reply, or an `EndpointError`. */
  ask(request: ModelRequest): Promise<ModelReply>;
}

/** Whoever picks the actions: a built-in policy or a model. */
export type Player = ModelPlayer | (PlayerSettings & { policy: string });

export function policyPlayer(policy: string, tools: boolean): Player {
  return { name: `policy:${policy}`, policy, tools, samples: 1 };
}

/** The reset options that give a player the text that it reads. */
export function promptOptions(tools = false): JsonObject {
  return tools ? { chat: true } : { prompt: true };
}

/** An episode is played as it was reset, since its prompt asks for that. */
export function toolsOffered(
  { tools: wanted }: PlayerSettings,
  { initial }: Turns,
): FunctionTool[] | undefined {
  const { tools, messages } = initial.metadata;
  if (messages) return tools;
  if (wanted) throw new Error("This episode was not reset for chat, so it cannot be played with --tools");
  return undefined;
}

export function requestFor(player: PlayerSettings, turns: Turns, sample = 0): ModelRequest {
  const system = player.system ? [{ role: "system", content: player.system }] : [];
  const tools = toolsOffered(player, turns);
  // Samples with one seed would all agree.
  const seed = player.sampling?.seed;
  const seeded = typeof seed === "number" && seed >= 0 && { seed: seed + sample };
  return {
    ...player.sampling,
    ...seeded,
    ...(tools && { tools }),
    messages: [...system, ...conversationOf(turns)],
  };
}

function actionOf(replies: ModelReply[], withTools: boolean): JsonObject {
  if (replies.length > 1) return { samples: replies.map(({ message }) => message.content) };
  const [{ message }] = replies as [ModelReply];
  if (withTools) return { message };
  const { role, content, reasoning_content } = message;
  return reasoning_content ? { message: { role, content, reasoning_content } } : { text: content };
}

/** The step that a model's replies make. If one sample was cut off, the step counts as cut off. */
export function moveOf(
  player: PlayerSettings,
  turns: Turns,
  replies: ModelReply[],
): ReplyReport & { action: JsonObject } {
  const reasons = replies.map(({ finish_reason }) => finish_reason);
  return {
    action: actionOf(replies, toolsOffered(player, turns) !== undefined),
    usage: sumUsage(replies.map(({ usage }) => usage)),
    finish_reason: reasons.includes("length") ? "length" : reasons[0],
  };
}
