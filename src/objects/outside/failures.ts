import type { Environment, Setting } from "../../core/environment.ts";
import { GymError } from "../../core/errors.ts";
import { type Call, UnusableAnswer } from "../../core/outside/calls.ts";
import type { FailureKind } from "../../endpoints/errors.ts";
import { type Endpoint, kindOfEndpoint } from "../../endpoints/setting.ts";
import { type Bindings, type Caller, endpointsOf } from "../bindings.ts";
import { Unavailable } from "../failures.ts";
import { logError } from "../log.ts";

/** For a failure that lasts until somebody mends it. Clients give up at once on so long a wait. */
const LASTING_WAIT_SECONDS = 300;
const QUOTED_NAME_CHARS = 80;
const REQUIRED_FIELDS = { model: '"base_url": …, "model": …', service: '"url": …' };

export interface CallFailure {
  endpoint: string;
  kind: FailureKind;
  summary: string;
  /** The endpoint's own words, without keys and addresses. They may still hold the request, and so the truth. */
  quote?: string;
  retryAfterMs?: number;
}

export class EndpointFailed extends Unavailable {
  readonly failure: CallFailure;

  constructor(failure: CallFailure) {
    const { endpoint, kind, summary, quote, retryAfterMs = 0 } = failure;
    super(
      `The endpoint "${endpoint}" failed, so no step was spent. ${summary}${quote ? ` It said: ${quote}` : ""}`,
      kind === "down" ? Math.max(1, Math.ceil(retryAfterMs / 1000)) : LASTING_WAIT_SECONDS,
    );
    this.failure = failure;
  }

  /** The endpoint works, and will never take this request. */
  get isRequestRefused(): boolean {
    return this.failure.kind === "refused" || this.failure.kind === "overflow";
  }
}

/** An endpoint is missing, failed or gave junk, none of which is the agent's doing. */
export function isOutsideFailure(error: unknown): boolean {
  return error instanceof Unavailable || error instanceof UnusableAnswer;
}

/** The failure without what an endpoint said, which may give the truth away. That goes to the log. */
export function withoutEndpointText(error: unknown): unknown {
  if (error instanceof EndpointFailed) return new EndpointFailed({ ...error.failure, quote: undefined });
  if (!(error instanceof UnusableAnswer)) return error;
  logError("unusable_answer", error.message);
  return new UnusableAnswer("the server's log has the reason");
}

export function endpointFor(bindings: Bindings, name: string, kind?: Call["kind"]): Endpoint {
  const endpoint = endpointsOf(bindings).get(name);
  if (endpoint && (kind === undefined || kind === kindOfEndpoint(endpoint))) return endpoint;
  const shown = JSON.stringify(name.slice(0, QUOTED_NAME_CHARS));
  const fields = kind ? REQUIRED_FIELDS[kind] : "…";
  throw new Unavailable(
    `This server has no ${kind ?? "endpoint"} named ${shown}; add ${shown}: {${fields}} to its setting ENDPOINTS`,
    LASTING_WAIT_SECONDS,
  );
}

/** Refuses an episode before it is played, if the server lacks an endpoint that it is known to need. */
export function checkEndpoints(bindings: Bindings, env: Environment, setting: Setting): void {
  for (const name of env.endpoints?.(setting) ?? []) endpointFor(bindings, name);
}

/** Calls cost the operator money, so an agent's are bounded by a run that an admin made. */
export function checkMayAsk({ role, hasAdminKey }: Caller, isInRun: boolean): void {
  if (role === "admin" || hasAdminKey || isInRun) return;
  throw new GymError(
    "forbidden",
    "This needs an outside call, which an agent key can cause only inside a run; reset with a run_id, or use an admin key",
  );
}
