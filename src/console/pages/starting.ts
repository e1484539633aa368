import type { GymClient, ResetOptions, Result } from "../../client/index.ts";
import { go } from "../navigation.ts";

/** An item's first result. A rollout with no actions stores nothing, so looking leaves no episode behind. */
export async function sampleOf(client: GymClient, env: string, reset: ResetOptions): Promise<Result> {
  const { rollouts } = await client.rollouts(env, [{ reset, actions: [] }]);
  return rollouts[0]?.initial as Result;
}

export async function startPlaying(client: GymClient, env: string, reset: ResetOptions): Promise<void> {
  const { episode_id } = await client.reset(env, { ...reset, prompt: true });
  go(["episodes", episode_id as string]);
}
