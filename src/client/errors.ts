import type { Failure } from "../core/wire.ts";

const PASSING_STATUSES = [408, 429, 502, 503, 504];

function describe(detail: Failure["detail"]): string {
  if (typeof detail === "string") return detail;
  return detail.map(({ loc, msg }) => (loc.length > 0 ? `${loc.join(".")}: ${msg}` : msg)).join("; ");
}

/** The server's refusal or, with the code `unreachable` and the status 0, its silence. */
export class GymClientError extends Error {
  override readonly name = "GymClientError";
  readonly status: number;
  readonly code: string;
  readonly detail: Failure["detail"];
  readonly retryAfterMs: number | undefined;

  constructor(status: number, failure: Failure, options: ErrorOptions & { retryAfterMs?: number } = {}) {
    super(describe(failure.detail), options);
    this.status = status;
    this.code = failure.code;
    this.detail = failure.detail;
    this.retryAfterMs = options.retryAfterMs;
  }

  /** Whether the same request may succeed later. */
  get retryable(): boolean {
    return this.code === "unreachable" || PASSING_STATUSES.includes(this.status);
  }
}

export function unreachable(url: string, cause: unknown): GymClientError {
  // Node's fetch says only "fetch failed", and keeps the reason one level down.
  const reason = cause instanceof Error && cause.cause instanceof Error ? cause.cause : cause;
  const why = reason instanceof Error ? reason.message || reason.name : String(reason);
  return new GymClientError(0, { code: "unreachable", detail: `No answer from ${url}: ${why}` }, { cause });
}

/** In a group's results, a member's error stands in its own place. */
export function isFailure(value: unknown): value is Failure {
  return typeof value === "object" && value !== null && "code" in value && "detail" in value;
}
