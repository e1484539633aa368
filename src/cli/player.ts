import type { EnvironmentInfo, GymClient } from "../client/index.ts";
import { conversationOf, type Turns } from "./conversation.ts";
import { ChatModel, type ModelFlags } from "./model.ts";

export interface PlayerFlags extends ModelFlags {
  policy?: string;
}

/** Whoever picks the actions: a built-in policy or a model. */
export interface Player {
  name: string;
  policy?: string;
  model?: ChatModel;
  act(client: GymClient, episodeId: string, turns: Turns): Promise<unknown>;
}

export function playerOf(flags: PlayerFlags): Player | undefined {
  const { policy } = flags;
  if (policy !== undefined && flags.model !== undefined)
    throw new Error("Give --policy or --model, not both");
  if (policy !== undefined) {
    return {
      name: `policy:${policy}`,
      policy,
      act: (client, episodeId) => client.suggest(episodeId, policy),
    };
  }
  if (flags.model === undefined) return undefined;
  const model = new ChatModel(flags);
  return {
    name: flags.model,
    model,
    act: async (_client, _episodeId, turns) => ({ text: await model.reply(conversationOf(turns)) }),
  };
}

/** Before any episode is begun. */
export function checkPlayer({ policy }: Player, { id, policies }: EnvironmentInfo): void {
  if (policy === undefined || policies.includes(policy)) return;
  throw new Error(`Unknown policy "${policy}"; ${id} has ${policies.join(", ")}`);
}
