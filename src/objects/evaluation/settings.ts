import { GymError, invalid, located } from "../../core/errors.ts";
import { canonicalJson, type JsonObject } from "../../core/json.ts";
import { jsonSchemaOf } from "../../core/json-schema.ts";
import { policyNames } from "../../core/play.ts";
import type { Budget, EvaluationRequest, RunRequest, SuiteEntry } from "../../core/wire.ts";
import { type PlayerSettings, policyPlayer, promptOptions } from "../../engine/player.ts";
import { checkPlayer, type EntryFacts, runRequestFor } from "../../engine/run-request.ts";
import type { PlannedRun } from "../../engine/state.ts";
import { findBank } from "../bank/lookup.ts";
import { environmentOf, type Gym } from "../bindings.ts";
import { settingsFor } from "../run/settings.ts";
import { modelEndpoint } from "./model.ts";

const DEFAULT_CONCURRENCY = 8;
/** The evaluation sets these fields of a request itself. */
const OWN_FIELDS = ["model", "messages", "stream", "stream_options", "tools", "n"];

/** What an evaluation was asked to do, with the defaults filled in. */
export interface Choices {
  name: string | null;
  model: string | null;
  policy: string | null;
  suite: SuiteEntry[];
  epochs: number;
  sealed: boolean;
  tools: boolean;
  system: string | null;
  sampling: JsonObject | null;
  samples: number;
  concurrency: number;
  budget: Budget;
  like: string | null;
}

/** What is fixed when an evaluation is made. */
export interface EvaluationSettings {
  choices: Choices;
  player: PlayerSettings;
  runs: PlannedRun[];
  created_at: number;
  /** The digest of the request that made it, to tell a retry from a reused request id. */
  digest: string;
}

function checkSameItems(request: EvaluationRequest, earlier: Choices): void {
  for (const key of ["suite", "sealed"] as const) {
    if (request[key] != null && canonicalJson(request[key]) !== canonicalJson(earlier[key]))
      throw invalid([key], "With like, it is that of the earlier evaluation; leave it out");
  }
}

export function choicesOf(request: EvaluationRequest, earlier?: Choices): Choices {
  if (earlier) checkSameItems(request, earlier);
  const { model = null, policy = null } = (request.model ?? request.policy) ? request : (earlier ?? {});
  if ((model === null) === (policy === null))
    throw invalid(["model"], "Give a model or a policy, and not both");
  const suite = request.suite ?? earlier?.suite;
  if (!suite) throw invalid(["suite"], "Give a suite, or the evaluation that this one is like", "missing");
  for (const key of ["system", "sampling", "samples"] as const) {
    if (policy !== null && request[key] != null)
      throw invalid([key], "It applies to a model, not to a policy");
  }
  const earlierModelChoices = policy === null ? earlier : undefined;
  const { system, ...sampling } = request.sampling ?? earlierModelChoices?.sampling ?? {};
  if (system !== undefined && typeof system !== "string")
    throw invalid(["sampling", "system"], "Expected text");
  const own = OWN_FIELDS.find((field) => field in sampling);
  if (own) throw invalid(["sampling", own], "The evaluation sets this field itself");
  return {
    name: request.name ?? null,
    model,
    policy,
    suite,
    epochs: request.epochs ?? earlier?.epochs ?? 1,
    sealed: request.sealed ?? earlier?.sealed ?? false,
    tools: request.tools ?? earlier?.tools ?? false,
    system: request.system ?? system ?? earlierModelChoices?.system ?? null,
    sampling: Object.keys(sampling).length > 0 ? sampling : null,
    samples: request.samples ?? earlierModelChoices?.samples ?? 1,
    concurrency: request.concurrency ?? earlier?.concurrency ?? DEFAULT_CONCURRENCY,
    budget: request.budget ?? earlier?.budget ?? {},
    like: request.like ?? null,
  };
}

export function playerOf({ bindings }: Gym, choices: Choices): PlayerSettings {
  const { model, policy, tools, system, sampling, samples } = choices;
  if (model === null) return policyPlayer(policy as string, tools);
  const name = modelEndpoint(bindings, model).model;
  return { name, tools, system: system ?? undefined, sampling: sampling ?? undefined, samples };
}

async function requestForEntry(
  gym: Gym,
  entry: SuiteEntry,
  choices: Choices,
  player: PlayerSettings,
  like: string | undefined,
): Promise<RunRequest> {
  const env = environmentOf(gym, entry.env);
  const reference = like ? undefined : entry.reset?.bank;
  const facts: EntryFacts = {
    policies: policyNames(env),
    actionSchema: jsonSchemaOf(env.schemas.action),
    tasks: env.tasks,
    bank: typeof reference === "string" ? await findBank(gym.bindings, env.id, reference) : undefined,
  };
  checkPlayer(player, env.id, facts, choices.sealed);
  const whole = runRequestFor(entry, player, choices, facts);
  const request = like
    ? { ...whole, like, episodes: null, tasks: null, reset: promptOptions(player.tools) }
    : whole;
  await settingsFor(gym, request, "");
  return request;
}

/** A request for each entry's run. All are checked before any run is made. */
export async function runRequestsFor(
  gym: Gym,
  choices: Choices,
  player: PlayerSettings,
  earlierRuns: PlannedRun[] = [],
): Promise<RunRequest[]> {
  const requests: RunRequest[] = [];
  for (const [index, entry] of choices.suite.entries()) {
    try {
      requests.push(await requestForEntry(gym, entry, choices, player, earlierRuns[index]?.run_id));
    } catch (error) {
      if (!(error instanceof GymError) || error.code === "unavailable") throw error;
      throw located(["suite", index], error);
    }
  }
  return requests;
}
