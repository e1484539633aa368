import { GymError } from "../core/errors.ts";

export function reusedRequestId(): GymError {
  return new GymError("conflict", "This request_id was already used with another body");
}
