import { GymError } from "../../core/errors.ts";
import { type Caller, environmentOf, type Gym, retentionMs } from "../bindings.ts";
import { Unavailable } from "../failures.ts";
import { logEvent } from "../log.ts";
import type { ReplyText } from "../long-text.ts";
import type { Computation } from "../outside/computation.ts";
import { reusedRequestId } from "../request-ids.ts";
import type { Redirect } from "../run/dealer.ts";
import type { HostAlarm } from "./alarm.ts";
import type { Cohort } from "./cohort.ts";
import type { CohortCache } from "./cohort-cache.ts";
import { CLAIMED_COHORT, newEpisodeIds, newGroupId } from "./ids.ts";
import { checkReplyFits, resultsText, resultText } from "./replies.ts";
import { type NewCohort, type StartRequest, startCohort } from "./start.ts";
import { isConcealed } from "./step.ts";

export interface Started<Reply = ReplyText> {
  /** The episode's id, or the group's. */
  id: string;
  /** Only a group's can be a `LongText`. */
  reply: Reply;
}

/** A cohort that waits for its run, its bank or an outside call. */
interface PendingStart {
  asked: StartRequest;
  started?: Promise<Started | Redirect>;
  asking?: Computation<unknown>;
  isClosing?: boolean;
}

function firstReply(cohort: Cohort, caller: Caller): Started {
  const { group_id, ids, initial } = cohort.header;
  if (group_id) return { id: group_id, reply: resultsText(cohort, initial) };
  return { id: ids[0] as string, reply: resultText(cohort, 0, initial, isConcealed(cohort.header, caller)) };
}

function replyToRetry(earlier: Cohort, { request, caller }: StartRequest): Started {
  const first = earlier.header.request;
  if (!request || request.id !== first?.id)
    throw new GymError("conflict", "An episode has this name already; resume it, delete it or pick another");
  if (request.digest !== first.digest) throw reusedRequestId();
  return firstReply(earlier, caller);
}

function isDuplicate(a: StartRequest, b: StartRequest): boolean {
  if (!a.request || a.caller.role !== b.caller.role) return false;
  return a.request.id === b.request?.id && a.request.digest === b.request.digest;
}

function stopIfClosing({ asking, isClosing }: PendingStart): void {
  if (isClosing)
    asking?.fail(new Unavailable("The run was closed while this reset waited for an outside call", 1));
}

/** Makes a host's cohorts. */
export class Starting {
  readonly #gym: Gym;
  readonly #host: string;
  readonly #cohorts: CohortCache;
  readonly #alarm: HostAlarm;
  readonly #pending = new Map<number, PendingStart>();

  constructor(gym: Gym, host: string, cohorts: CohortCache, alarm: HostAlarm) {
    this.#gym = gym;
    this.#host = host;
    this.#cohorts = cohorts;
    this.#alarm = alarm;
  }

  async create(asked: StartRequest): Promise<Started | Redirect> {
    const { reset, request, size, claim } = asked;
    const env = environmentOf(this.#gym, asked.env);
    // A bad setting is refused before anything is stored.
    retentionMs(this.#gym.bindings);
    const claimed = (request !== undefined && !claim) || reset.episode_id !== undefined;
    const ahead = claimed ? this.#pending.get(CLAIMED_COHORT) : undefined;
    if (ahead?.started) {
      const again = (): Promise<Started | Redirect> => this.create(asked);
      return isDuplicate(ahead.asked, asked) ? ahead.started : ahead.started.then(again, again);
    }
    const earlier = claimed ? this.#cohorts.find(CLAIMED_COHORT) : undefined;
    if (earlier) return this.#cohorts.durably(() => replyToRetry(earlier, asked));

    const number = claimed ? CLAIMED_COHORT : this.#cohorts.reserveNumber();
    const ids =
      reset.episode_id === undefined ? newEpisodeIds(this.#host, number, size ?? 1) : [reset.episode_id];
    const pending: PendingStart = { asked };
    const onWait = (asking: Computation<unknown>): void => stopIfClosing(Object.assign(pending, { asking }));
    this.#pending.set(number, pending);
    pending.started = startCohort(
      this.#gym,
      env,
      asked,
      { host: this.#host, ids, claimed, onWait },
      (built) => this.#store(number, asked, built),
    ).finally(() => this.#pending.delete(number));
    const started = await pending.started;
    if ("earlier" in started) return started;
    const named = size === undefined ? { episode_id: started.id } : { group_id: started.id, size };
    logEvent(this.#gym.bindings, "reset", { ...named, env: env.id, run_id: reset.run_id });
    return started;
  }

  /** The first reply of the cohort with this number, if an earlier try of this reset made it. */
  async recall(number: number, asked: StartRequest): Promise<Started | undefined> {
    const claim = asked.claim?.key;
    const ahead = this.#pending.get(number);
    if (ahead && ahead.asked.claim?.key === claim) {
      // A duplicate shares the first try's failure, so that an endpoint is asked once.
      await ahead.started?.catch((error: unknown) => {
        if (isDuplicate(ahead.asked, asked)) throw error;
      });
    }
    return this.#cohorts.durably(() => {
      const earlier = this.#cohorts.find(number);
      return earlier && earlier.header.request?.claim === claim ? replyToRetry(earlier, asked) : undefined;
    });
  }

  async #store(number: number, asked: StartRequest, { header, state }: NewCohort): Promise<Started> {
    header.request = asked.request && { ...asked.request, claim: asked.claim?.key };
    header.group_id = asked.size === undefined ? undefined : newGroupId(this.#host, number);
    checkReplyFits(header, header.initial);
    const cohort = this.#cohorts.create(number, header, state);
    this.#alarm.scheduleExpiry();
    return this.#cohorts.durably(() => firstReply(cohort, asked.caller), number);
  }

  /** Resolves once each of the run's starts is stored or has failed. It waits for no endpoint. */
  async endForClose(runId: string): Promise<void> {
    const own = [...this.#pending.values()].filter(({ asked }) => asked.reset.run_id === runId);
    for (const pending of own) stopIfClosing(Object.assign(pending, { isClosing: true }));
    await Promise.allSettled(own.map(({ started }) => started));
  }
}
