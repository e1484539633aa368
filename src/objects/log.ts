import type { JsonObject } from "../core/json.ts";
import type { Bindings } from "./bindings.ts";

export function logEvent(bindings: Bindings, event: string, fields: JsonObject): void {
  if (bindings.LOG_LEVEL !== "error") console.log(JSON.stringify({ level: "info", event, ...fields }));
}

export function logError(event: string, error: unknown, fields: JsonObject = {}): void {
  const cause = error instanceof Error ? (error.stack ?? error.message) : String(error);
  console.error(JSON.stringify({ level: "error", event, ...fields, cause }));
}
