import { GymError } from "../../core/errors.ts";
import type { GroupStepRequest, StoredReport } from "../../core/wire.ts";
import type { Gym } from "../bindings.ts";
import { toGymError } from "../failures.ts";
import type { ReplyText } from "../long-text.ts";
import { Computation } from "../outside/computation.ts";
import { isOutsideFailure, withoutEndpointText } from "../outside/failures.ts";
import { reusedRequestId } from "../request-ids.ts";
import type { HostAlarm } from "./alarm.ts";
import type { Cohort } from "./cohort.ts";
import type { CohortCache } from "./cohort-cache.ts";
import { type PreparedAction, withReport } from "./entries.ts";
import { GroupStep } from "./group-step.ts";
import { type Target, unknownGroup } from "./ids.ts";
import { recordAt, resultText } from "./replies.ts";
import {
  bindToAction,
  checkAtStep,
  checkUnmoved,
  isConcealed,
  logEnd,
  noteFault,
  prepareStep,
  settleMember,
} from "./step.ts";
import { asReplied, wasMadeBy } from "./tool-calls.ts";
import type { Waits } from "./waits.ts";

export interface EpisodeStep {
  action: unknown;
  requestId?: string;
  atStep?: number;
  report?: StoredReport;
}

/**
 * Takes and settles a host's steps. From loading a cohort to appending to it nothing awaits, which makes
 * the host each episode's single writer. A step that asks must await, so it holds its episode in `Waits`.
 */
export class Stepping {
  readonly #gym: Gym;
  readonly #cohorts: CohortCache;
  readonly #alarm: HostAlarm;
  readonly #waits: Waits;

  constructor(gym: Gym, cohorts: CohortCache, alarm: HostAlarm, waits: Waits) {
    this.#gym = gym;
    this.#cohorts = cohorts;
    this.#alarm = alarm;
    this.#waits = waits;
  }

  settle(cohort: Cohort, member: number, contextOverflow?: true): void {
    if (!settleMember(this.#gym, cohort, member, contextOverflow)) return;
    if (cohort.header.run) this.#alarm.scheduleDelivery();
    this.#waits.stopEnded(cohort.number);
  }

  /** Call it before the write is awaited, so that the alarm is committed with the last step. */
  #noteEnd(cohort: Cohort, member: number): void {
    logEnd(this.#gym, cohort, member);
    if (cohort.header.run) this.#alarm.scheduleDelivery();
  }

  step(target: Target, request: EpisodeStep): Promise<string> {
    return this.#cohorts.durably(() => this.#step(target, request), target.cohort);
  }

  #step(target: Target, request: EpisodeStep): string | Promise<string> {
    const { member, caller } = target;
    const { action, requestId, atStep } = request;
    const cohort = this.#cohorts.open(target, target.env);
    const earlier = requestId === undefined ? undefined : cohort.stepOfRequest(member, requestId);
    if (earlier !== undefined) {
      const record = recordAt(cohort, member, earlier);
      if (!wasMadeBy(record, action)) throw reusedRequestId();
      return resultText(
        cohort,
        member,
        asReplied(cohort, member, record),
        isConcealed(cohort.header, caller),
      );
    }
    const sent = { caller, requestId, id: target.id, actions: action };
    const queued = this.#waits.queueBehind(cohort, [member], sent, () => this.step(target, request));
    if (queued) return queued;
    const head = cohort.head(member);
    checkAtStep(head, atStep);
    const step = new Computation(() => prepareStep(this.#gym, cohort, member, action, caller));
    if (!step.calls) return this.#store(cohort, target, request, step);

    const store = (): string => {
      // The cache may have dropped the cohort meanwhile.
      const current = this.#cohorts.open(target);
      checkUnmoved(current.head(member), head.index);
      if (step.hasFailed && isConcealed(current.header, caller)) bindToAction(current, member, action);
      return this.#store(current, target, request, step);
    };
    const steps = new Map([[member, step]]);
    return this.#waits.begin(cohort, steps, sent, () => this.#cohorts.durably(store, target.cohort));
  }

  #store(cohort: Cohort, target: Target, request: EpisodeStep, step: Computation<PreparedAction>): string {
    const { member, caller } = target;
    let prepared: PreparedAction;
    try {
      prepared = step.result();
    } catch (error) {
      throw this.#failure(cohort, target, error);
    }
    cohort.appendAction(member, withReport(prepared, request.report), request.requestId);
    if (prepared.record.done) this.#noteEnd(cohort, member);
    return resultText(cohort, member, prepared.record, isConcealed(cohort.header, caller));
  }

  #failure(cohort: Cohort, { id, member, caller }: Target, error: unknown): GymError {
    const concealed = isConcealed(cohort.header, caller);
    const failure = toGymError(caller.role === "agent" ? withoutEndpointText(error) : error, {
      episode_id: id,
    });
    if (failure.code === "fault" || isOutsideFailure(error)) noteFault(cohort, member);
    if (failure.code !== "fault" || !concealed) return failure;
    // Which actions make the environment fail may depend on the truth, so there is no second try.
    this.settle(cohort, member);
    return new GymError("fault", "The server failed, which ends a sealed episode; its log has the cause");
  }

  #group(target: Target): Cohort {
    const cohort = this.#cohorts.find(target.cohort);
    if (cohort?.header.group_id !== target.id) throw unknownGroup();
    return cohort;
  }

  stepGroup(target: Target, request: GroupStepRequest): Promise<ReplyText> {
    return this.#cohorts.durably(() => this.#stepGroup(target, request), target.cohort);
  }

  #stepGroup(target: Target, request: GroupStepRequest): ReplyText | Promise<ReplyText> {
    const { caller, id } = target;
    const cohort = this.#group(target);
    const group = new GroupStep(this.#gym, this.#cohorts.journal, request);
    const sent = { caller, requestId: request.request_id ?? undefined, id, actions: request.actions };
    const reply =
      group.earlierReply(cohort) ??
      this.#waits.queueBehind(cohort, group.members, sent, () => this.stepGroup(target, request));
    if (reply) return reply;
    const steps = group.compute(cohort, caller);
    const store = (current: Cohort): ReplyText =>
      group.store(current, (member) => this.#noteEnd(current, member));
    if (!group.isAsking) return store(cohort);
    return this.#waits.begin(cohort, steps, sent, () =>
      this.#cohorts.durably(() => store(this.#group(target)), target.cohort),
    );
  }
}
