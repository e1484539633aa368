import type { EnvironmentInfo, EvaluationRequest, GymClient } from "../client/index.ts";
import { type Player, policyPlayer } from "../engine/player.ts";
import type { EntryFacts } from "../engine/run-request.ts";
import { connectModel, type ModelFlags } from "./model.ts";

type PlayerChoices = Pick<
  EvaluationRequest,
  "model" | "policy" | "tools" | "system" | "sampling" | "samples"
>;

/** `flags` say how to reach a model. */
export function playerOf(
  choices: PlayerChoices,
  flags: ModelFlags,
): (Player & { baseUrl?: string }) | undefined {
  const { model, policy, system, sampling, samples } = choices;
  const tools = choices.tools ?? false;
  if (policy != null && model != null) throw new Error("Give --policy or --model, not both");
  if (policy != null) return policyPlayer(policy, tools);
  if (model == null) return undefined;
  return {
    name: model,
    tools,
    system: system ?? undefined,
    sampling: sampling ?? undefined,
    samples: samples ?? 1,
    ...connectModel({ ...flags, model }),
  };
}

export async function factsOf(
  client: GymClient,
  env: string,
  bank?: unknown,
): Promise<EntryFacts & EnvironmentInfo> {
  return {
    ...(await client.environment(env)),
    actionSchema: (await client.schemas(env)).action,
    bank: typeof bank === "string" ? await client.bank(env, bank) : undefined,
  };
}
