import { GymError } from "../../core/errors.ts";
import type { Caller } from "../bindings.ts";
import { randomHex } from "../random.ts";

const SECRET_BYTES = 12;
const GENERATED_ID = /^(?:ep|grp)_([0-9a-f]{64})_([0-9a-z]{1,6})(?:_([0-9a-z]{1,2}))?_[0-9a-f]{24}$/;
const RESERVED_PREFIX = /^(ep|grp|run)_[0-9a-f]{64}/;

/** A name or a request id claims a host of its own, which keeps that episode or group under this number. */
export const CLAIMED_COHORT = 0;

/** Where in its host an episode or group is. The host checks `id` against its own record. */
export interface Address {
  id: string;
  cohort: number;
  member: number;
}

/** An episode as a caller asks for it. With `env`, it must belong to that environment. */
export interface Target extends Address {
  caller: Caller;
  env?: string;
}

export function unknownEpisode(belongsTo?: string): GymError {
  if (belongsTo) return new GymError("not_found", `This episode belongs to the environment ${belongsTo}`);
  return new GymError("not_found", "No episode has this id; it may have expired or been deleted");
}

export function unknownGroup(): GymError {
  return new GymError("not_found", "No group has this id; it may have expired");
}

/** Each member gets a secret of its own, so that one id does not give away another. */
export function newEpisodeIds(host: string, cohort: number, count: number): string[] {
  const secrets = randomHex(SECRET_BYTES * count);
  return Array.from({ length: count }, (_, member) => {
    const secret = secrets.slice(member * SECRET_BYTES * 2, (member + 1) * SECRET_BYTES * 2);
    return ["ep", host, cohort.toString(36), member.toString(36), secret].join("_");
  });
}

export function newGroupId(host: string, cohort: number): string {
  return ["grp", host, cohort.toString(36), randomHex(SECRET_BYTES)].join("_");
}

export function looksGenerated(name: string): boolean {
  return RESERVED_PREFIX.test(name);
}

/** A generated id spells out its address. Any other id is a name, whose host the caller derives. */
export function addressOf(id: string): Address & { host?: string } {
  const [, host, cohort, member = "0"] = GENERATED_ID.exec(id) ?? [];
  if (!cohort) return { id, cohort: CLAIMED_COHORT, member: 0 };
  return { id, host, cohort: Number.parseInt(cohort, 36), member: Number.parseInt(member, 36) };
}
