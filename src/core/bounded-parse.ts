import type * as z from "zod";
// Not `z.core`, which as a value keeps all of zod's 60 languages in the bundle.
import { $ZodLazy, $ZodObject, $ZodType } from "zod/v4/core";

/** A value this small cannot earn enough issues to matter, and is parsed the quick way. */
const SMALL_VALUES = 256;
const ISSUES_IN_A_COLLECTION = 20;
/** Past this many issues in all, a collection keeps one, or nested unions would multiply them. */
const ISSUES_IN_DETAIL = 500;

type Schema = z.core.$ZodType;
type Issue = z.core.$ZodRawIssue & { continue?: boolean };

/** zod hands its context to every schema. With `abortEarly`, an object stops at its first bad field. */
interface Context {
  jitless?: boolean;
  issueCount?: number;
  abortEarly?: boolean;
}

const visited = new WeakSet<Schema>();

/** What is left of `allowance` after counting the value's parts. It stops once that is below 0. */
function countDown(value: unknown, allowance: number): number {
  let left = allowance - 1;
  if (typeof value !== "object" || value === null) return left;
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    if (left < 0) break;
    left = countDown(child, left);
  }
  return left;
}

function childrenOf(schema: Schema): unknown[] {
  if (schema instanceof $ZodLazy) return [schema._zod.innerType];
  const { def } = schema._zod;
  if (schema instanceof $ZodObject)
    return [...Object.values(schema._zod.def.shape), schema._zod.def.catchall];
  // A default may be a getter that runs the author's code.
  return Object.values(Object.getOwnPropertyDescriptors(def)).flatMap(({ value }) => value);
}

function pushWithin(issues: Issue[], context: Context): (...found: Issue[]) => number {
  return (...found) => {
    context.issueCount = (context.issueCount ?? 0) + found.length;
    context.abortEarly = context.issueCount > ISSUES_IN_DETAIL;
    const room = Math.max(0, (context.abortEarly ? 1 : ISSUES_IN_A_COLLECTION) - issues.length);
    const length = Array.prototype.push.apply(issues, found.slice(0, room));
    // A dropped issue may be one that keeps refinements away from a value of the wrong type.
    if (found.length > room) Object.assign(issues[0] as Issue, { continue: false });
    return length;
  };
}

function capIssuesOf({ _zod: internals }: Schema): void {
  const { run } = internals;
  internals.run = (payload, context) => {
    const { issues } = payload;
    if ((context as Context).issueCount === undefined || Object.hasOwn(issues, "push"))
      return run(payload, context);
    issues.push = pushWithin(issues, context);
    const result = run(payload, context);
    Reflect.deleteProperty(issues, "push");
    return result;
  };
}

function growsWithInput(schema: Schema): boolean {
  const { def } = schema._zod;
  const refines = def.checks?.some((check) => check._zod.def.check === "custom");
  return refines || ["array", "record", "tuple"].includes(def.type) || ("catchall" in def && !!def.catchall);
}

function capIssuesWithin(schema: unknown): void {
  if (!(schema instanceof $ZodType) || visited.has(schema)) return;
  visited.add(schema);
  if (growsWithInput(schema)) capIssuesOf(schema);
  for (const child of childrenOf(schema)) capIssuesWithin(child);
}

/**
 * `safeParse` for a caller's data. zod keeps an issue for every bad element and has no setting to stop
 * it, so a long bad list overflows the stack or the heap. Here a collection keeps only its first issues.
 * What passes, and what it parses to, is the same.
 */
export function boundedParse<T>(schema: z.ZodType<T>, value: unknown): z.ZodSafeParseResult<T> {
  if (countDown(value, SMALL_VALUES) >= 0) return schema.safeParse(value);
  capIssuesWithin(schema);
  // zod's compiled objects swap the list of issues for another.
  const context: Context = { issueCount: 0, jitless: true };
  return schema.safeParse(value, context);
}
