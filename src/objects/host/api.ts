import { outcomeOf } from "../../core/episode.ts";
import { GymError, validate } from "../../core/errors.ts";
import { digest } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import { ORACLE } from "../../core/play.ts";
import { resultOf } from "../../core/result.ts";
import {
  type ForkRequest,
  GroupStepRequest,
  type SettleRequest,
  type StoredReport,
} from "../../core/wire.ts";
import type { Gym } from "../bindings.ts";
import { parseLongBody } from "../long-json.ts";
import type { ReplyText } from "../long-text.ts";
import { type Relay, relayCalls } from "../outside/relay.ts";
import { isSameMembership } from "../run/admission.ts";
import type { EpisodeHolder } from "../run/closing.ts";
import type { Redirect } from "../run/dealer.ts";
import { bodyTextOf } from "../streams.ts";
import type { HostAlarm } from "./alarm.ts";
import type { Cohort } from "./cohort.ts";
import type { CohortCache } from "./cohort-cache.ts";
import { copyHistory } from "./forks.ts";
import { earlierReceipt } from "./groups.ts";
import type { CohortHeader } from "./header.ts";
import { addressOf, CLAIMED_COHORT, newEpisodeIds, type Target, unknownEpisode } from "./ids.ts";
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
  type StepRange,
  stateOf,
  stepRecords,
  suggestionOf,
  trajectoryOf,
} from "./replies.ts";
import { addressOfSession, createSession, type Session, type SessionOwner, useSession } from "./sessions.ts";
import type { StartRequest } from "./start.ts";
import { type Started, Starting } from "./starting.ts";
import { currentEnvironment, isConcealed, noteFault } from "./step.ts";
import { Stepping } from "./stepping.ts";
import { asReplied } from "./tool-calls.ts";
import type { Waits } from "./waits.ts";

function refuseInSealedRun({ run }: CohortHeader, what: string): void {
  if (run?.sealed) throw new GymError("forbidden", `An episode of a sealed run cannot be ${what}`);
}

/** What a host does for callers. Replies are JSON text. */
export class HostApi implements EpisodeHolder, Relay {
  readonly #gym: Gym;
  readonly #host: string;
  readonly #cohorts: CohortCache;
  readonly #outbox: Outbox;
  readonly #alarm: HostAlarm;
  readonly #waits: Waits;
  readonly #starting: Starting;
  readonly #stepping: Stepping;

  constructor(gym: Gym, host: string, cohorts: CohortCache, outbox: Outbox, alarm: HostAlarm, waits: Waits) {
    this.#gym = gym;
    this.#host = host;
    this.#cohorts = cohorts;
    this.#outbox = outbox;
    this.#alarm = alarm;
    this.#waits = waits;
    this.#starting = new Starting(gym, host, cohorts, alarm);
    this.#stepping = new Stepping(gym, cohorts, alarm, waits);
  }

  #read(target: Target, read: (cohort: Cohort, concealed: boolean) => unknown): Promise<string> {
    return this.#cohorts.durably(() => {
      const cohort = this.#cohorts.open(target, target.env);
      return JSON.stringify(read(cohort, isConcealed(cohort.header, target.caller)));
    });
  }

  create(asked: StartRequest): Promise<Started> {
    return this.#starting.create(asked) as Promise<Started>;
  }

  /** As `create`, for a reset with a claim. A host that still runs 0.1.0 lacks this, and so refuses it. */
  createOnce(asked: StartRequest): Promise<Started | Redirect> {
    return this.#starting.create(asked);
  }

  recall(cohort: number, asked: StartRequest): Promise<Started | undefined> {
    return this.#starting.recall(cohort, asked);
  }

  step(
    target: Target,
    action: unknown,
    requestId?: string,
    atStep?: number,
    report?: StoredReport,
  ): Promise<string> {
    return this.#stepping.step(target, { action, requestId, atStep, report });
  }

  stepGroup(target: Target, request: GroupStepRequest): Promise<ReplyText> {
    return this.#stepping.stepGroup(target, request);
  }

  async stepGroupFromBody(target: Target, body: ReadableStream<Uint8Array>): Promise<ReplyText> {
    const request = await parseLongBody(bodyTextOf(body, LIMITS.batchBodyBytes));
    return this.stepGroup(target, validate(GroupStepRequest, request));
  }

  async relay(calls: string): Promise<ReadableStream<Uint8Array>> {
    return relayCalls(this.#gym.bindings, calls);
  }

  fork(target: Target, { at_step, count, request_id }: ForkRequest): Promise<ReplyText> {
    return this.#cohorts.durably(() => {
      const { journal } = this.#cohorts;
      const parent = this.#cohorts.open(target);
      refuseInSealedRun(parent.header, "forked");
      const key = request_id == null ? undefined : JSON.stringify(["fork", target.member, request_id]);
      const bodyDigest = digest([at_step ?? null, count ?? 1]);
      const earlier =
        key && earlierReceipt<{ digest: string; id: string }>(journal, parent.number, key, bodyDigest);
      if (earlier) {
        const forks = this.#cohorts.open(addressOf(earlier.id));
        return resultsText(forks, recordAt(forks, 0, forks.header.parent?.step ?? 0));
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
      return resultsText(forks, latest);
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
      trajectoryOf(
        cohort.header,
        target.member,
        lastRecord(cohort, target.member),
        stepRecords(cohort, target.member, range),
        concealed,
      ),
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
      this.#stepping.settle(cohort, target.member, reason === "context_overflow" || undefined);
      return gradeOf(this.#gym, cohort, target.member);
    });
  }

  /** What the next episode inherits from this one. A run's history stays with the run. */
  historyAfter(target: Target): Promise<unknown> {
    return this.#cohorts.durably(() => {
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
    return this.#cohorts.durably(() => {
      const cohort = this.#cohorts.open(target);
      noteFault(cohort, target.member);
      this.#stepping.settle(cohort, target.member);
    });
  }

  async remove(target: Target): Promise<void> {
    const { header } = this.#cohorts.open(target);
    refuseInSealedRun(header, "deleted");
    if (header.run) {
      await this.#cohorts.durably(() => this.#stepping.settle(this.#cohorts.open(target), target.member));
      await this.#outbox.deliverNow(target);
    }
    const cohort = this.#cohorts.open(target);
    // Meanwhile another deletion may have freed the name for a new episode.
    if (!isSameMembership(cohort.header.run, header.run)) throw unknownEpisode();
    try {
      if (cohort.header.ids.filter((id) => id !== null).length > 1) cohort.removeMember(target.member);
      else this.#cohorts.remove(cohort.number);
    } finally {
      this.#cohorts.forget(cohort.number);
    }
    this.#waits.stopEnded(cohort.number);
    await this.#alarm.eraseIfEmpty();
  }

  createSession(sessionOwner: SessionOwner, session: Session): Promise<string> {
    return this.#cohorts.durably(() => {
      this.#alarm.scheduleExpiry();
      return createSession(this.#cohorts, this.#host, sessionOwner, session);
    });
  }

  useSession(id: string, sessionOwner: SessionOwner, change?: Partial<Session>): Promise<Session> {
    return this.#cohorts.durably(() => useSession(this.#cohorts, id, sessionOwner, change));
  }

  async closeSession(id: string, sessionOwner: SessionOwner): Promise<void> {
    useSession(this.#cohorts, id, sessionOwner);
    this.#cohorts.remove(addressOfSession(id).number);
    await this.#alarm.eraseIfEmpty();
  }

  orsSession(): Promise<OrsSessionState> {
    return this.#cohorts.durably(() => orsSessionIn(this.#cohorts));
  }

  keepOrsTask(task: WaitingTask): Promise<void> {
    return this.#cohorts.durably(() => {
      this.#alarm.scheduleExpiry();
      keepWaiting(this.#cohorts, task);
    });
  }

  async endOrsSession(): Promise<void> {
    await this.#cohorts.durably(() => {
      dropWaiting(this.#cohorts);
      const cohort = this.#cohorts.find(CLAIMED_COHORT);
      if (!cohort || cohort.header.session_ended) return;
      this.#stepping.settle(cohort, 0);
      cohort.header.session_ended = true;
      cohort.saveHeader();
    });
    await this.#alarm.eraseIfEmpty();
  }

  async settleForClose(ids: string[], runId: string): Promise<string[]> {
    await this.#starting.endForClose(runId);
    return this.#cohorts.durably(() => {
      const missing: string[] = [];
      for (const address of ids.map(addressOf)) {
        const cohort = this.#cohorts.findEpisode(address);
        if (cohort?.header.run?.run_id === runId) this.#stepping.settle(cohort, address.member);
        else missing.push(address.id);
      }
      this.#outbox.stopWaiting(runId);
      if (missing.length < ids.length) this.#alarm.deliverByAlarm();
      return missing;
    });
  }
}
