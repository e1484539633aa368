import type * as z from "zod";
import { boundedParse } from "./bounded-parse.ts";
import { describeBytes } from "./limits.ts";

const STATUS = {
  unreadable: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  finished: 409,
  unfinished: 409,
  conflict: 409,
  gone: 410,
  too_large: 413,
  invalid: 422,
  rate_limited: 429,
  fault: 500,
  unavailable: 503,
} as const;

/** Enough to mend a request, and no more: a huge bad body must not earn a huge reply. */
const MAX_PROBLEMS = 20;
const MAX_MESSAGE_CHARS = 600;

export type ErrorCode = keyof typeof STATUS;
export type Location = (string | number)[];

export interface Problem {
  loc: Location;
  msg: string;
  type: string;
}

export interface ErrorBody {
  code: ErrorCode;
  detail: string | Problem[];
}

export class GymError extends Error {
  readonly code: ErrorCode;
  readonly detail: string | Problem[];

  constructor(code: ErrorCode, detail: string | Problem[]) {
    super(typeof detail === "string" ? detail : detail.map(describeProblem).join("; "));
    this.code = code;
    this.detail = detail;
  }

  get status(): (typeof STATUS)[ErrorCode] {
    return STATUS[this.code];
  }

  toJSON(): ErrorBody {
    return { code: this.code, detail: this.detail };
  }
}

function describeProblem({ loc, msg }: Problem): string {
  return loc.length > 0 ? `${loc.join(".")}: ${msg}` : msg;
}

export function invalid(loc: Location, msg: string, type = "value_error"): GymError {
  return new GymError("invalid", [{ loc, msg: msg.slice(0, MAX_MESSAGE_CHARS), type }]);
}

/** Whether a reset was refused because of the bank's item that it drew. It may be the server's error or a client's. */
export function refusesBankItem(error: unknown): error is Error {
  const { detail } = Object(error) as Partial<ErrorBody>;
  return Array.isArray(detail) && detail[0]?.loc[0] === "bank" && detail[0].loc.length > 1;
}

export function tooLarge(what: string, limitBytes: number): GymError {
  return new GymError("too_large", `${what} is larger than the limit of ${describeBytes(limitBytes)}`);
}

export function problemsOf(error: z.ZodError, at: Location): Problem[] {
  return error.issues.slice(0, MAX_PROBLEMS).map((issue) => ({
    loc: [...at, ...issue.path.map((part) => (typeof part === "number" ? part : String(part)))],
    msg: issue.message.slice(0, MAX_MESSAGE_CHARS),
    type: issue.code,
  }));
}

/** What a schema found wrong, as one line. */
export function describeProblems(error: z.ZodError, at: Location = []): string {
  return problemsOf(error, at).map(describeProblem).join("; ");
}

export function validate<T>(schema: z.ZodType<T>, value: unknown, at: Location = []): T {
  const parsed = boundedParse(schema, value);
  if (parsed.success) return parsed.data;
  throw new GymError("invalid", problemsOf(parsed.error, at));
}

/** The error, placed within a larger request. */
export function located(at: Location, { code, detail }: GymError): GymError {
  if (typeof detail === "string") return new GymError(code, `${at.join(".")}: ${detail}`);
  return new GymError(
    code,
    detail.map((problem) => ({ ...problem, loc: [...at, ...problem.loc] })),
  );
}

/** Places the errors of `work` within a larger request. */
export function locating<T>(at: Location, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof GymError ? located(at, error) : error;
  }
}
