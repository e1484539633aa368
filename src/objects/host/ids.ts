import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import { GymError } from "../../core/errors.ts";

const SECRET_BYTES = 12;
const GENERATED_ID = /^(?:ep|grp)_([0-9a-f]{64})_([0-9a-z]{1,6})(?:_([0-9a-z]{1,2}))?_[0-9a-f]{24}$/;
const RESERVED_PREFIX = /^(ep|grp|run)_[0-9a-f]{64}/;

/** A host that is reached by a name or a request id keeps that episode or group under this number. */
export const CLAIMED = 0;

/** Where in its host an episode or group is. The host checks `id` against its own record. */
export interface Place {
  id: string;
  cohort: number;
  member: number;
}

export function unknownEpisode(belongsTo?: string): GymError {
  if (belongsTo) return new GymError("not_found", `This episode belongs to the environment ${belongsTo}`);
  return new GymError("not_found", "No episode has this id; it may have expired or been deleted");
}

export function unknownGroup(): GymError {
  return new GymError("not_found", "No group has this id; it may have expired");
}

export function randomHex(bytes: number): string {
  return bytesToHex(randomBytes(bytes));
}

/** Each member gets a secret of its own, so one id leads to no other. */
export function mintEpisodeIds(host: string, cohort: number, count: number): string[] {
  const secrets = randomHex(SECRET_BYTES * count);
  return Array.from({ length: count }, (_, member) => {
    const secret = secrets.slice(member * SECRET_BYTES * 2, (member + 1) * SECRET_BYTES * 2);
    return ["ep", host, cohort.toString(36), member.toString(36), secret].join("_");
  });
}

export function mintGroupId(host: string, cohort: number): string {
  return ["grp", host, cohort.toString(36), randomHex(SECRET_BYTES)].join("_");
}

export function looksGenerated(name: string): boolean {
  return RESERVED_PREFIX.test(name);
}

/** Anything but a generated id is a name, and has no `host` of its own. */
export function placeOf(id: string): Place & { host?: string } {
  const [, host, cohort, member = "0"] = GENERATED_ID.exec(id) ?? [];
  if (!cohort) return { id, cohort: CLAIMED, member: 0 };
  return { id, host, cohort: Number.parseInt(cohort, 36), member: Number.parseInt(member, 36) };
}
