import { GymError } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import { randomHex } from "../random.ts";
import type { CohortCache } from "./cohort-cache.ts";
import { HEADER_FORMATS } from "./header.ts";
import { headerKey, keyOf } from "./row-keys.ts";

const SECRET_BYTES = 12;
const SESSION_ID = /^ses_([0-9a-f]{64})_([0-9a-z]{1,6})_[0-9a-f]{24}$/;

/** An MCP session: it says which episode a tool call means when the call names none. */
export interface Session {
  /** The episode in play. */
  episode?: string;
  /** The reset options of the episodes that a model starts. Null where a harness starts them. */
  reset: JsonObject | null;
}

/** Whose a session is. To anybody else it does not exist. */
export interface SessionOwner {
  env: string;
  owner: string;
}

export function unknownSession(): GymError {
  return new GymError("not_found", "No session has this id; it may have expired or been closed");
}

export function addressOfSession(id: string): { host: string; number: number } {
  const [, host, number] = SESSION_ID.exec(id) ?? [];
  if (!host || !number) throw unknownSession();
  return { host, number: Number.parseInt(number, 36) };
}

/** What changes has a row of its own, whose time puts off the expiry. A header's time never changes. */
function write({ journal }: CohortCache, number: number, session: Session): void {
  journal.append(keyOf(number, 1, 0), { body: JSON.stringify(session), state: "" });
}

/** A session is stored as a cohort with no members, so it expires and is erased as episodes are. */
export function createSession(
  cohorts: CohortCache,
  host: string,
  sessionOwner: SessionOwner,
  session: Session,
): string {
  const number = cohorts.reserveNumber();
  const id = ["ses", host, number.toString(36), randomHex(SECRET_BYTES)].join("_");
  const header = { format: HEADER_FORMATS.current, ids: [], session_id: id, ...sessionOwner };
  cohorts.journal.append(headerKey(number), { body: JSON.stringify(header), state: "" });
  write(cohorts, number, session);
  return id;
}

export function useSession(
  cohorts: CohortCache,
  id: string,
  sessionOwner: SessionOwner,
  change?: Partial<Session>,
): Session {
  const { number } = addressOfSession(id);
  const header: Partial<SessionOwner & { session_id: string }> = cohorts.find(number)?.header ?? {};
  const isTheirs =
    header.session_id === id && header.owner === sessionOwner.owner && header.env === sessionOwner.env;
  const stored = isTheirs && cohorts.journal.entry(keyOf(number, 1, 0));
  if (!stored) throw unknownSession();
  const session: Session = { ...JSON.parse(stored.body), ...change };
  if (change) write(cohorts, number, session);
  return session;
}
