import { GymError } from "../core/errors.ts";
import type { BankItems } from "./bank/items.ts";
import type { Bindings } from "./bindings.ts";
import type { Listings } from "./catalogue.ts";
import type { HostedEpisodes } from "./host/episodes.ts";
import { objectId, type Remote, remote } from "./rpc.ts";
import type { RunLedger } from "./run/ledger.ts";

const RUN_ID = /^run_([0-9a-f]{64})$/;

export function unknownRun(): GymError {
  return new GymError("not_found", "No run has this id; it may have been deleted");
}

export function hostAt({ HOSTS }: Bindings, id: DurableObjectId): Remote<HostedEpisodes> {
  return remote(HOSTS, id);
}

export function runIdOf(id: DurableObjectId): string {
  return `run_${id}`;
}

export function runAt({ RUNS }: Bindings, runId: string): Remote<RunLedger> {
  const id = objectId(RUNS, RUN_ID.exec(runId)?.[1] ?? "");
  if (!id) throw unknownRun();
  return remote(RUNS, id);
}

export function bankAt({ BANKS }: Bindings, object: string): Remote<BankItems> {
  return remote(BANKS, BANKS.idFromString(object));
}

export function catalogueOf({ CATALOGUE }: Bindings): Remote<Listings> {
  return remote(CATALOGUE, CATALOGUE.idFromName("catalogue"));
}
