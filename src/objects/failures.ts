import { GymError } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import { AskingFault } from "../core/outside/answering.ts";
import { logError } from "./log.ts";

const STORAGE_TROUBLE = /SQLITE_(FULL|IOERR|CANTOPEN|NOMEM|BUSY|READONLY)/;
/** Cloudflare marks a spent quota only in the message: "Exceeded allowed rows written in Durable Objects free tier". */
const QUOTA_SPENT = /Exceeded allowed .* free tier/i;
const OVERLOAD_WAIT_SECONDS = 10;
const RATE_PERIOD_SECONDS = 10;
const DAY_SECONDS = 86_400;

/** A 503 that knows how long the caller should wait. */
export class Unavailable extends GymError {
  readonly retryAfterSeconds: number;

  constructor(detail: string, retryAfterSeconds: number) {
    super("unavailable", detail);
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

function isOverload(error: unknown): boolean {
  return (error as { overloaded?: unknown } | null)?.overloaded === true;
}

/** For a call to an object, or a write, that failed. */
export function unavailable(error: unknown): Unavailable {
  logError("unavailable", error);
  if (QUOTA_SPENT.test(String(error))) {
    return new Unavailable(
      "This account has spent the free plan's daily quota. It is renewed at 00:00 UTC; the paid plan has none",
      DAY_SECONDS - (Math.floor(Date.now() / 1000) % DAY_SECONDS),
    );
  }
  if (isOverload(error)) {
    // Quick retries would keep it overloaded. The jitter spreads out the callers that were refused together.
    return new Unavailable(
      "An object is overloaded; send fewer requests at once, and retry with the same request_id",
      OVERLOAD_WAIT_SECONDS + Math.floor(Math.random() * OVERLOAD_WAIT_SECONDS),
    );
  }
  return new Unavailable("Storage is unavailable for now; retry with the same request_id", 1);
}

/** What the caller is told. The cause of a fault goes only to the log. */
export function toGymError(error: unknown, fields: JsonObject = {}): GymError {
  if (error instanceof GymError) return error;
  if (STORAGE_TROUBLE.test(String(error)) || QUOTA_SPENT.test(String(error))) return unavailable(error);
  logError("fault", error, fields);
  if (error instanceof AskingFault) return new GymError("fault", error.message);
  return new GymError("fault", "The server failed, and changed nothing; its log has the cause");
}

/** Undefined for an error that no wait will cure. */
export function retryAfterSeconds(error: GymError): number | undefined {
  if (error instanceof Unavailable) return error.retryAfterSeconds;
  if (error.code === "rate_limited") return RATE_PERIOD_SECONDS;
  return error.code === "unavailable" ? 1 : undefined;
}
