import type { EnvironmentInfo, FunctionTool, GymClient, ResetOptions } from "../client/index.ts";
import { conversationOf, type Turns } from "./conversation.ts";
import { ChatModel, type ModelFlags } from "./model.ts";

export interface PlayerFlags extends ModelFlags {
  policy?: string;
  tools?: boolean;
}

/** Whoever picks the actions: a built-in policy or a model. */
export interface Player {
  name: string;
  policy?: string;
  model?: ChatModel;
  /** Its episodes are reset with `chat`. */
  tools: boolean;
  /** What the figures do not say of how it answered. */
  warnings(): string[];
  act(client: GymClient, episodeId: string, turns: Turns): Promise<unknown>;
}

/** An episode is played as it was reset, since its prompt asks for that. */
function toolsOffered({ initial }: Turns, wanted: boolean): FunctionTool[] | undefined {
  const { tools, messages } = initial.metadata;
  if (messages) return tools;
  if (wanted) throw new Error("This episode was not reset for chat, so it cannot be played with --tools");
  return undefined;
}

function modelPlayer(name: string, flags: PlayerFlags): Player {
  const model = new ChatModel(flags);
  const { tools = false } = flags;
  let offeredTools = false;
  return {
    name,
    model,
    tools,
    async act(_client, _episodeId, turns): Promise<unknown> {
      const offered = toolsOffered(turns, tools);
      if (!offered) return { text: await model.reply(conversationOf(turns)) };
      offeredTools = true;
      return { message: await model.message(conversationOf(turns), { tools: offered }) };
    },
    warnings(): string[] {
      const { replies, with_tool_calls } = model.usage;
      if (!offeredTools && with_tool_calls > 0) {
        return [
          `Warning: ${with_tool_calls} of ${replies} replies held tool calls, which were not read. Add --tools to play by them`,
        ];
      }
      return offeredTools && with_tool_calls === 0
        ? [
            "Warning: no reply held a tool call, so all were read as text. Check that the endpoint parses this model's calls",
          ]
        : [];
    },
  };
}

export function playerOf(flags: PlayerFlags): Player | undefined {
  const { policy, tools = false } = flags;
  if (policy !== undefined && flags.model !== undefined)
    throw new Error("Give --policy or --model, not both");
  if (policy !== undefined) {
    return {
      name: `policy:${policy}`,
      policy,
      tools,
      act: (client, episodeId, turns) =>
        client.suggest(episodeId, policy, toolsOffered(turns, tools) && { tools: true }),
      warnings: () => [],
    };
  }
  return flags.model === undefined ? undefined : modelPlayer(flags.model, flags);
}

/** The reset options that give a player the text that it reads. */
export function promptOptions(tools = false): ResetOptions {
  return tools ? { chat: true } : { prompt: true };
}

/** Before any episode is begun. */
export function checkPlayer({ policy }: Player, { id, policies }: EnvironmentInfo): void {
  if (policy === undefined || policies.includes(policy)) return;
  throw new Error(`Unknown policy "${policy}"; ${id} has ${policies.join(", ")}`);
}
