import { GymError, invalid } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import type { RunRequest } from "../../core/wire.ts";
import type { Bindings } from "../bindings.ts";
import { objectId, remote } from "../rpc.ts";
import { objectOfRun, unknownRun } from "./ids.ts";

/** The reset options that change neither the items nor their scores. */
const OWN_OPTIONS = ["prompt", "chat", "tags"];

/** The settings that decide a run's items. */
export interface ItemSettings {
  env: string;
  sealed: boolean;
  /** Counts every epoch. */
  episodes: number | null;
  epochs?: number;
  tasks?: string[];
  reset: JsonObject;
  secret: string;
}

async function itemSettingsOf({ RUNS }: Bindings, runId: string): Promise<ItemSettings> {
  const id = objectId(RUNS, objectOfRun(runId));
  try {
    if (!id) throw unknownRun();
    return await remote<{ itemSettings(): ItemSettings }>(RUNS, id).itemSettings();
  } catch (error) {
    throw error instanceof GymError && error.code === "not_found" ? invalid(["like"], error.message) : error;
  }
}

/** The request that deals the same items as the run that `request.like` names, and the secret to deal them by. */
export async function requestLike(
  bindings: Bindings,
  request: RunRequest,
  runId: string,
): Promise<{ request: RunRequest; secret: string }> {
  const { env, sealed, episodes, epochs, tasks, reset, secret } = await itemSettingsOf(bindings, runId);
  const refuse = (...at: string[]): never => {
    throw invalid(at, "With like, it is that of the earlier run; leave it out");
  };
  if (request.env !== env) throw invalid(["like"], `That run is of the environment ${env}`);
  if (!sealed && epochs === undefined && reset.seed === undefined && reset.bank === undefined)
    throw invalid(["like"], "That run has no seed and no bank, so its items were drawn by chance");
  if ((request.sealed ?? sealed) !== sealed) refuse("sealed");
  for (const key of ["episodes", "tasks"] as const) if (request[key] != null) refuse(key);
  for (const key of Object.keys(request.reset ?? {})) if (!OWN_OPTIONS.includes(key)) refuse("reset", key);
  const { prompt: _prompt, chat: _chat, ...withoutForm } = reset;
  const choosesForm = request.reset?.prompt !== undefined || request.reset?.chat !== undefined;
  return {
    secret,
    request: {
      ...request,
      sealed,
      tasks,
      episodes: episodes && episodes / (epochs ?? 1),
      epochs: request.epochs ?? epochs,
      reset: { ...(choosesForm ? withoutForm : reset), ...request.reset },
    },
  };
}
