import { outcomeOf } from "../../core/episode.ts";
import { GymError } from "../../core/errors.ts";
import { digest } from "../../core/json.ts";
import { ORACLE } from "../../core/play.ts";
import { resultOf } from "../../core/result.ts";
import type { ForkRequest, GroupStepRequest, SettleRequest, StoredReport } from "../../core/wire.ts";
import { type Caller, environmentOf, type Gym, retentionMs } from "../bindings.ts";
import { toGymError } from "../failures.ts";
import { logEvent } from "../log.ts";
import { reusedRequestId } from "../request-ids.ts";
import type { EpisodeHolder } from "../run/closing.ts";
import type { HostAlarm } from "./alarm.ts";
import { type Cohort, type PreparedAction, withReport } from "./cohort.ts";
import type { CohortCache } from "./cohort-cache.ts";
import { copyHistory } from "./forks.ts";
import { earlierReceipt, stepGroup } from "./groups.ts";
import type { CohortHeader } from "./header.ts";
import { type Address, addressOf, CLAIMED_COHORT, newEpisodeIds, newGroupId, unknownGroup } from "./ids.ts";
import {
  dropWaiting,
  keepWaiting,
  type OrsSessionState,
  orsSessionIn,
  type WaitingTask,
} from "./ors-session.ts";
import type { Outbox } from "./outbox.ts";
import {
  checkReplyFits,
  gradeOf,
  lastRecord,
  recordAt,
  resultsText,
  resultText,
  type StepRange,
  stateOf,
  stepRecords,
  suggestionOf,
  trajectoryOf,
} from "./replies.ts";
import { addressOfSession, createSession, type Session, type SessionOwner, useSession } from "./sessions.ts";
import { type StartRequest, startCohort } from "./start.ts";
import {
  checkAtStep,
  currentEnvironment,
  isConcealed,
  logEnd,
  noteFault,
  prepareStep,
  settleMember,
} from "./step.ts";
import { asReplied, wasMadeBy } from "./tool-calls.ts";

/** An episode as a caller asks for it. With `env`, it must belong to that environment. */
export interface Target extends Address {
  caller: Caller;
  env?: string;
}

export interface Started {
  /** The episode's id, or the group's. */
  id: string;
  reply: string;
}

function refuseInSealedRun({ run }: CohortHeader, what: string): void {
  if (run?.sealed) throw new GymError("forbidden", `An episode of a sealed run cannot be ${what}`);
}

/**
 * What a host does for callers. Replies are JSON text. From loading a cohort to appending to it no
 * method awaits, which is what makes the host each episode's single writer.
 */
export class HostApi implements EpisodeHolder {
  readonly #gym: Gym;
  readonly #host: string;
  readonly #cohorts: CohortCache;
  readonly #outbox: Outbox;
  readonly #alarm: HostAlarm;
  /** Cohorts that wait for their run or bank. */
  readonly #starting = new Map<number, Promise<unknown>>();

  constructor(gym: Gym, host: string, cohorts: CohortCache, outbox: Outbox, alarm: HostAlarm) {
    this.#gym = gym;
    this.#host = host;
    this.#cohorts = cohorts;
    this.#outbox = outbox;
    this.#alarm = alarm;
  }

  /** The cache may hold steps that are not stored yet, so even a read or a refusal waits for the commit. */
  async #durably<T>(work: () => T, writer?: unknown): Promise<T> {
    try {
      return work();
    } finally {
      await this.#cohorts.journal.written(writer);
    }
  }

  #read(target: Target, read: (cohort: Cohort, concealed: boolean) => unknown): Promise<string> {
    return this.#durably(() => {
      const cohort = this.#cohorts.open(target, target.env);
      return JSON.stringify(read(cohort, isConcealed(cohort.header, target.caller)));
    });
  }

  #settle(cohort: Cohort, member: number, contextOverflow?: true): void {
    if (settleMember(this.#gym, cohort, member, contextOverflow) && cohort.header.run)
      this.#alarm.scheduleDelivery();
  }

  /** Call it before the write is awaited, so that the alarm is committed with the last step. */
  #noteEnd(cohort: Cohort, member: number): void {
    logEnd(this.#gym, cohort, member);
    if (cohort.header.run) this.#alarm.scheduleDelivery();
  }

  #firstReply(cohort: Cohort, caller: Caller): Started {
    const { group_id, ids, initial } = cohort.header;
    if (group_id)
      return { id: group_id, reply: `{"group_id":"${group_id}","results":${resultsText(cohort, initial)}}` };
    return {
      id: ids[0] as string,
      reply: resultText(cohort, 0, initial, isConcealed(cohort.header, caller)),
    };
  }

  async create(asked: StartRequest): Promise<Started> {
    const { reset, request, caller, size } = asked;
    const env = environmentOf(this.#gym, asked.env);
    // A bad setting is refused before anything is stored.
    retentionMs(this.#gym.bindings);
    const claimed = request !== undefined || reset.episode_id !== undefined;
    while (claimed && this.#starting.has(CLAIMED_COHORT))
      await Promise.allSettled([this.#starting.get(CLAIMED_COHORT)]);
    const earlier = claimed ? this.#cohorts.find(CLAIMED_COHORT) : undefined;
    if (earlier) {
      return this.#durably(() => {
        const first = earlier.header.request;
        if (!request || request.id !== first?.id) {
          throw new GymError(
            "conflict",
            "An episode has this name already; resume it, delete it or pick another",
          );
        }
        if (request.digest !== first.digest) throw reusedRequestId();
        return this.#firstReply(earlier, caller);
      });
    }

    const number = claimed ? CLAIMED_COHORT : this.#cohorts.reserveNumber();
    const ids =
      reset.episode_id === undefined ? newEpisodeIds(this.#host, number, size ?? 1) : [reset.episode_id];
    const starting = startCohort(
      this.#gym,
      env,
      asked,
      { host: this.#host, ids, claimed },
      async ({ header, state }) => {
        header.request = request;
        header.group_id = size === undefined ? undefined : newGroupId(this.#host, number);
        checkReplyFits(header, header.initial);
        const cohort = this.#cohorts.create(number, header, state);
        this.#alarm.scheduleExpiry();
        return this.#durably(() => this.#firstReply(cohort, caller), number);
      },
    );
    this.#starting.set(number, starting);
    const started = await starting.finally(() => this.#starting.delete(number));
    const named = size === undefined ? { episode_id: started.id } : { group_id: started.id, size };
    logEvent(this.#gym.bindings, "reset", { ...named, env: env.id, run_id: reset.run_id });
    return started;
  }

  step(
    target: Target,
    action: unknown,
    requestId?: string,
    atStep?: number,
    report?: StoredReport,
  ): Promise<string> {
    return this.#durably(() => {
      const { member, caller } = target;
      const cohort = this.#cohorts.open(target, target.env);
      const concealed = isConcealed(cohort.header, caller);
      const earlier = requestId === undefined ? undefined : cohort.stepOfRequest(member, requestId);
      if (earlier !== undefined) {
        const record = recordAt(cohort, member, earlier);
        if (!wasMadeBy(record, action)) throw reusedRequestId();
        return resultText(cohort, member, asReplied(cohort, member, record), concealed);
      }
      checkAtStep(cohort.head(member), atStep);
      let prepared: PreparedAction;
      try {
        prepared = prepareStep(this.#gym, cohort, member, action, caller);
      } catch (error) {
        const failure = toGymError(error, { episode_id: target.id });
        if (failure.code !== "fault") throw failure;
        noteFault(cohort, member);
        if (!concealed) throw failure;
        // Which actions make the environment fail may depend on the truth, so there is no second try.
        this.#settle(cohort, member);
        throw new GymError("fault", "The server failed, which ends a sealed episode; its log has the cause");
      }
      cohort.appendAction(member, withReport(prepared, report), requestId);
      if (prepared.record.done) this.#noteEnd(cohort, member);
      return resultText(cohort, member, prepared.record, concealed);
    }, target.cohort);
  }

  stepGroup(target: Target, request: GroupStepRequest): Promise<string> {
    return this.#durably(() => {
      const cohort = this.#cohorts.find(target.cohort);
      if (cohort?.header.group_id !== target.id) throw unknownGroup();
      const onEnd = (member: number): void => this.#noteEnd(cohort, member);
      return stepGroup(
        { gym: this.#gym, journal: this.#cohorts.journal, onEnd },
        cohort,
        request,
        target.caller,
      );
    }, target.cohort);
  }

  fork(target: Target, { at_step, count, request_id }: ForkRequest): Promise<string> {
    return this.#durably(() => {
      const { journal } = this.#cohorts;
      const parent = this.#cohorts.open(target);
      refuseInSealedRun(parent.header, "forked");
      const key = request_id == null ? undefined : JSON.stringify(["fork", target.member, request_id]);
      const bodyDigest = digest([at_step ?? null, count ?? 1]);
      const earlier =
        key && earlierReceipt<{ digest: string; id: string }>(journal, parent.number, key, bodyDigest);
      if (earlier) {
        const forks = this.#cohorts.open(addressOf(earlier.id));
        return `{"results":${resultsText(forks, recordAt(forks, 0, forks.header.parent?.step ?? 0))}}`;
      }
      const {
        header: inherited,
        state,
        steps,
        latest,
      } = copyHistory(this.#gym, parent, target.member, at_step ?? undefined);
      const number = this.#cohorts.reserveNumber();
      const header = { ...inherited, ids: newEpisodeIds(this.#host, number, count ?? 1) };
      checkReplyFits(header, latest);
      const forks = this.#cohorts.create(number, header, state, steps);
      if (key)
        journal.appendReceipt(parent.number, key, JSON.stringify({ digest: bodyDigest, id: header.ids[0] }));
      return `{"results":${resultsText(forks, latest)}}`;
    });
  }

  latest(target: Target): Promise<string> {
    return this.#read(target, (cohort, concealed) =>
      resultOf(
        cohort.header,
        target.id,
        asReplied(cohort, target.member, lastRecord(cohort, target.member)),
        concealed,
      ),
    );
  }

  state(target: Target): Promise<string> {
    return this.#read(target, (cohort) => stateOf(this.#gym, cohort, target.member));
  }

  grade(target: Target): Promise<string> {
    return this.#read(target, (cohort) => gradeOf(this.#gym, cohort, target.member));
  }

  trajectory(target: Target, range: StepRange): Promise<string> {
    return this.#read(target, (cohort, concealed) =>
      trajectoryOf(cohort, target.member, concealed, stepRecords(cohort, target.member, range)),
    );
  }

  suggest(target: Target, policy: string, asCall: boolean): Promise<string> {
    return this.#read(target, (cohort, concealed) => {
      if (concealed || policy === ORACLE) refuseInSealedRun(cohort.header, `played by the policy ${policy}`);
      if (policy === ORACLE && target.caller.role !== "admin") {
        throw new GymError("forbidden", "The oracle sees the truth, so it needs an admin key");
      }
      return { action: suggestionOf(this.#gym, cohort, target.member, policy, asCall) };
    });
  }

  settle(target: Target, { reason }: SettleRequest = {}): Promise<string> {
    return this.#read(target, (cohort) => {
      this.#settle(cohort, target.member, reason === "context_overflow" || undefined);
      return gradeOf(this.#gym, cohort, target.member);
    });
  }

  /** What the next episode inherits from this one. A run's history stays with the run. */
  historyAfter(target: Target): Promise<unknown> {
    return this.#durably(() => {
      const cohort = this.#cohorts.findEpisode(target);
      if (!cohort || cohort.header.run || cohort.header.env !== target.env) return undefined;
      const history = currentEnvironment(this.#gym, cohort.header)?.history;
      if (!history) return undefined;
      const { plan } = cohort.header;
      const { verdict } = lastRecord(cohort, target.member);
      const outcome = verdict && outcomeOf(plan, verdict);
      return outcome ? history.add(structuredClone(plan.history) ?? history.empty(), outcome) : plan.history;
    });
  }

  /** Ends an episode of a run that could not be played, through no fault of the agent's. It gets no score. */
  fail(target: Target): Promise<void> {
    return this.#durably(() => {
      const cohort = this.#cohorts.open(target);
      noteFault(cohort, target.member);
      this.#settle(cohort, target.member);
    });
  }

  async remove(target: Target): Promise<void> {
    const { header } = this.#cohorts.open(target);
    refuseInSealedRun(header, "deleted");
    if (header.run) {
      await this.#durably(() => this.#settle(this.#cohorts.open(target), target.member));
      await this.#outbox.deliverNow(target);
    }
    const cohort = this.#cohorts.open(target);
    try {
      if (cohort.header.ids.filter((id) => id !== null).length > 1) cohort.removeMember(target.member);
      else this.#cohorts.remove(cohort.number);
    } finally {
      this.#cohorts.forget(cohort.number);
    }
    await this.#alarm.eraseIfEmpty();
  }

  createSession(sessionOwner: SessionOwner, session: Session): Promise<string> {
    return this.#durably(() => {
      this.#alarm.scheduleExpiry();
      return createSession(this.#cohorts, this.#host, sessionOwner, session);
    });
  }

  useSession(id: string, sessionOwner: SessionOwner, change?: Partial<Session>): Promise<Session> {
    return this.#durably(() => useSession(this.#cohorts, id, sessionOwner, change));
  }

  async closeSession(id: string, sessionOwner: SessionOwner): Promise<void> {
    useSession(this.#cohorts, id, sessionOwner);
    this.#cohorts.remove(addressOfSession(id).number);
    await this.#alarm.eraseIfEmpty();
  }

  orsSession(): Promise<OrsSessionState> {
    return this.#durably(() => orsSessionIn(this.#cohorts));
  }

  keepOrsTask(task: WaitingTask): Promise<void> {
    return this.#durably(() => {
      this.#alarm.scheduleExpiry();
      keepWaiting(this.#cohorts, task);
    });
  }

  async endOrsSession(): Promise<void> {
    await this.#durably(() => {
      dropWaiting(this.#cohorts);
      const cohort = this.#cohorts.find(CLAIMED_COHORT);
      if (!cohort || cohort.header.session_ended) return;
      this.#settle(cohort, 0);
      cohort.header.session_ended = true;
      cohort.saveHeader();
    });
    await this.#alarm.eraseIfEmpty();
  }

  async settleForClose(ids: string[], runId: string): Promise<string[]> {
    await Promise.allSettled(this.#starting.values());
    return this.#durably(() => {
      const missing: string[] = [];
      for (const address of ids.map(addressOf)) {
        const cohort = this.#cohorts.findEpisode(address);
        if (cohort?.header.run?.run_id === runId) this.#settle(cohort, address.member);
        else missing.push(address.id);
      }
      this.#outbox.stopWaiting(runId);
      if (missing.length < ids.length) this.#alarm.scheduleDelivery();
      return missing;
    });
  }
}
