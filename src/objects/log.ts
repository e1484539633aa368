import { GymError } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import type { Bindings } from "./bindings.ts";

const STORAGE_TROUBLE = /SQLITE_(FULL|IOERR|CANTOPEN|NOMEM|BUSY|READONLY)/;

export function logEvent(bindings: Bindings, event: string, fields: JsonObject): void {
  if (bindings.LOG_LEVEL !== "error") console.log(JSON.stringify({ level: "info", event, ...fields }));
}

export function logError(event: string, error: unknown, fields: JsonObject = {}): void {
  const cause = error instanceof Error ? (error.stack ?? error.message) : String(error);
  console.error(JSON.stringify({ level: "error", event, ...fields, cause }));
}

export function unavailable(error: unknown): GymError {
  logError("unavailable", error);
  return new GymError("unavailable", "Storage is unavailable for now; retry with the same request_id");
}

/** What the caller is told. The cause of a fault goes only to the log. */
export function toGymError(error: unknown, fields: JsonObject = {}): GymError {
  if (error instanceof GymError) return error;
  if (STORAGE_TROUBLE.test(String(error))) return unavailable(error);
  logError("fault", error, fields);
  return new GymError("fault", "The server failed, and changed nothing; its log has the cause");
}
