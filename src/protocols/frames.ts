import * as z from "zod";
import { type ErrorCode, GymError, tooLarge, validate } from "../core/errors.ts";
import { exceedsBytes, isObject, parseJson } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { Identifier } from "../core/reset.ts";
import { GroupStepRequest, ReplyReport } from "../core/wire.ts";
import { retryAfterSeconds } from "../objects/failures.ts";

const FRAME_TYPES = ["reset", "step", "state", "grade", "group", "group_step", "mcp", "close"] as const;

const Envelope = z.strictObject({
  type: z.enum(FRAME_TYPES),
  data: z.unknown().optional(),
  request_id: Identifier.nullish(),
  at_step: GroupStepRequest.shape.at_step,
  ...ReplyReport.shape,
});

export type RequestFrame = z.infer<typeof Envelope>;

const OPENENV_CODES: Partial<Record<ErrorCode, string>> = {
  unreadable: "INVALID_JSON",
  invalid: "VALIDATION_ERROR",
  too_large: "VALIDATION_ERROR",
};

/** An error for which OpenEnv has a code of its own. */
export class FrameError extends GymError {
  readonly frameCode: string;

  constructor(frameCode: string, code: ErrorCode, detail: string) {
    super(code, detail);
    this.frameCode = frameCode;
  }
}

export function parseFrame(message: string | ArrayBuffer): Record<string, unknown> {
  if (typeof message !== "string") {
    throw new FrameError("INVALID_JSON", "unreadable", "The frame is binary; send JSON as a text frame");
  }
  if (exceedsBytes(message, LIMITS.bodyBytes)) throw tooLarge("The frame", LIMITS.bodyBytes);
  const value = parseJson(message, "The frame");
  if (!isObject(value))
    throw new FrameError("VALIDATION_ERROR", "unreadable", "A frame is a JSON object with a type");
  return value;
}

export function checkFrame(value: Record<string, unknown>): RequestFrame {
  if (!(FRAME_TYPES as readonly unknown[]).includes(value.type)) {
    const named = JSON.stringify(value.type ?? null).slice(0, 100);
    throw new FrameError(
      "UNKNOWN_TYPE",
      "invalid",
      `Unknown frame type ${named}; use ${FRAME_TYPES.join(", ")}`,
    );
  }
  // A stock client's frame has nothing more to check.
  const isStock = Object.keys(value).every((key) => key === "type" || key === "data");
  return isStock ? (value as RequestFrame) : validate(Envelope, value);
}

/** `data` is JSON text. */
export function replyFrame(type: string, data: string, requestId: unknown): string {
  const echo = typeof requestId === "string" ? `,"request_id":${JSON.stringify(requestId)}` : "";
  return `{"type":"${type}","data":${data}${echo}}`;
}

/** `code` is OpenEnv's; `reason`, `status` and `retry_after` are what HTTP would have answered. */
export function errorFrame(error: GymError, requestId: unknown): string {
  const data = {
    message: error.message,
    code: error instanceof FrameError ? error.frameCode : (OPENENV_CODES[error.code] ?? "EXECUTION_ERROR"),
    errors: typeof error.detail === "string" ? undefined : error.detail,
    reason: error.code,
    status: error.status,
    retry_after: retryAfterSeconds(error),
  };
  return replyFrame("error", JSON.stringify(data), requestId);
}
