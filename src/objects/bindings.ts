import type { Environment } from "../core/environment.ts";
import { GymError } from "../core/errors.ts";
import { type Endpoints, readEndpoints } from "../endpoints/setting.ts";
import type { Environments } from "./environments.ts";

export interface Bindings {
  HOSTS: DurableObjectNamespace;
  RUNS: DurableObjectNamespace;
  BANKS: DurableObjectNamespace;
  CATALOGUE: DurableObjectNamespace;
  /** A Worker that was written for release 0.1.0 has none. */
  EVALUATIONS?: DurableObjectNamespace;
  RATE_LIMITER?: RateLimit;
  /** Only under `edge-gym serve`: the folder of the hosts' files, read-only. */
  HOST_FILES?: Fetcher;
  /** Only under `edge-gym serve`, where a request may wait for any number of calls. */
  UNLIMITED_CONNECTIONS?: string;
  ADMIN_KEYS?: string;
  AGENT_KEYS?: string;
  HOST_POOL?: string | number;
  RETENTION_DAYS?: string | number;
  LOG_LEVEL?: string;
  /** JSON text, or the object that wrangler makes of a table. Read it with `endpointsOf`. */
  ENDPOINTS?: unknown;
}

export interface Caller {
  role: "admin" | "agent";
  /** A digest of the key. Episode names and request ids are scoped to it. */
  owner: string;
  /** An admin key that a model plays with, as an agent. It may still cause outside calls. */
  hasAdminKey?: boolean;
}

/** The caller, with no more to see or choose than an agent has. */
export function asAgent(caller: Caller): Caller {
  return { ...caller, role: "agent", hasAdminKey: caller.hasAdminKey || caller.role === "admin" };
}

/** The deployment: its environments and its Cloudflare bindings. */
export interface Gym {
  environments: Environments;
  bindings: Bindings;
}

const DEFAULT_RETENTION_DAYS = 7;
const DAY_MS = 86_400_000;

export function environmentOf({ environments }: Gym, id: string): Environment {
  const env = environments.get(id);
  if (env) return env;
  const known = environments.ids.join(", ");
  throw new GymError("not_found", `Unknown environment "${id}"; this server has ${known}`);
}

let lastRead: { setting: unknown; endpoints: Endpoints } | undefined;

/** All that the server may reach, by name. A malformed setting is a 503 that says what is wrong. */
export function endpointsOf({ ENDPOINTS: setting }: Bindings): Endpoints {
  if (!lastRead || lastRead.setting !== setting) lastRead = { setting, endpoints: readEndpoints(setting) };
  return lastRead.endpoints;
}

export function retentionMs({ RETENTION_DAYS }: Bindings): number {
  const days = Number(RETENTION_DAYS || DEFAULT_RETENTION_DAYS);
  if (days > 0 && Number.isFinite(days)) return days * DAY_MS;
  throw new GymError("fault", `The setting RETENTION_DAYS must be a number above 0, not "${RETENTION_DAYS}"`);
}

/** 0 when every episode gets a host of its own. */
export function poolSize({ HOST_POOL }: Bindings): number {
  const size = Number(HOST_POOL || 0);
  if (Number.isInteger(size) && size >= 0) return size;
  throw new GymError("fault", `The setting HOST_POOL must be a whole number, not "${HOST_POOL}"`);
}
