import { outcomeOf } from "../../core/episode.ts";
import { GymError } from "../../core/errors.ts";
import { canonicalJson, digest } from "../../core/json.ts";
import { ORACLE } from "../../core/play.ts";
import { resultOf } from "../../core/result.ts";
import type { ForkRequest, GroupStepRequest } from "../../core/wire.ts";
import { type Caller, environmentOf, type Gym, retentionMs } from "../bindings.ts";
import { logEvent, toGymError } from "../log.ts";
import type { Cohort, Header, Prepared } from "./cohort.ts";
import type { Cohorts } from "./cohorts.ts";
import { inherit } from "./forks.ts";
import { earlierReceipt, reusedRequestId, stepGroup } from "./groups.ts";
import { CLAIMED, mintEpisodeIds, mintGroupId, type Place, placeOf, unknownGroup } from "./ids.ts";
import { type OpenRequest, open } from "./opening.ts";
import {
  checkReplyFits,
  gradeOf,
  lastRecord,
  recordAt,
  resultsText,
  resultText,
  type StepRange,
  stateOf,
  suggestionOf,
  trajectoryOf,
} from "./reading.ts";
import { createSession, type Holder, placeOfSession, type Session, useSession } from "./sessions.ts";
import { currentEnvironment, isConcealed, noteFault, prepareStep } from "./transitions.ts";
import type { Upkeep } from "./upkeep.ts";

/** An episode as a caller asks for it. With `env`, it must belong to that environment. */
export interface Target extends Place {
  caller: Caller;
  env?: string;
}

export interface Opened {
  /** The episode's id, or the group's. */
  id: string;
  reply: string;
}

function refuseInSealedRun({ run }: Header, what: string): void {
  if (run?.sealed) throw new GymError("forbidden", `An episode of a sealed run cannot be ${what}`);
}

/**
 * What a host does for callers. Replies are JSON text. From loading a cohort to appending to it no
 * method awaits, which is what makes the host each episode's single writer.
 */
export class HostedEpisodes {
  readonly #gym: Gym;
  readonly #host: string;
  readonly #cohorts: Cohorts;
  readonly #upkeep: Upkeep;
  /** Cohorts that wait for their run or bank. */
  readonly #opening = new Map<number, Promise<unknown>>();

  constructor(gym: Gym, host: string, cohorts: Cohorts, upkeep: Upkeep) {
    this.#gym = gym;
    this.#host = host;
    this.#cohorts = cohorts;
    this.#upkeep = upkeep;
  }

  /** Memory may be ahead of storage, so even a read or a refusal waits for what it may have seen. */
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

  #firstReply(cohort: Cohort, caller: Caller): Opened {
    const { group_id, ids, initial } = cohort.header;
    if (group_id)
      return { id: group_id, reply: `{"group_id":"${group_id}","results":${resultsText(cohort, initial)}}` };
    return {
      id: ids[0] as string,
      reply: resultText(cohort, 0, initial, isConcealed(cohort.header, caller)),
    };
  }

  async create(asked: OpenRequest): Promise<Opened> {
    const { reset, request, caller, size } = asked;
    const env = environmentOf(this.#gym, asked.env);
    // A bad setting is refused before anything is stored.
    retentionMs(this.#gym.bindings);
    const claimed = request !== undefined || reset.episode_id !== undefined;
    while (claimed && this.#opening.has(CLAIMED)) await Promise.allSettled([this.#opening.get(CLAIMED)]);
    const earlier = claimed ? this.#cohorts.find(CLAIMED) : undefined;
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

    const number = claimed ? CLAIMED : this.#cohorts.reserveNumber();
    const ids =
      reset.episode_id === undefined ? mintEpisodeIds(this.#host, number, size ?? 1) : [reset.episode_id];
    const opening = open(this.#gym, env, asked, { host: this.#host, ids, claimed }, ({ header, state }) => {
      header.request = request;
      header.group_id = size === undefined ? undefined : mintGroupId(this.#host, number);
      checkReplyFits(header, header.initial);
      const cohort = this.#cohorts.create(number, header, state);
      this.#upkeep.expectExpiry();
      return { opened: this.#firstReply(cohort, caller), written: this.#cohorts.journal.written(number) };
    });
    this.#opening.set(number, opening);
    const { opened, written } = await opening.finally(() => this.#opening.delete(number));
    await written;
    const named = size === undefined ? { episode_id: opened.id } : { group_id: opened.id, size };
    logEvent(this.#gym.bindings, "reset", { ...named, env: env.id, run_id: reset.run_id });
    return opened;
  }

  step(target: Target, action: unknown, requestId?: string): Promise<string> {
    return this.#durably(() => {
      const { member, caller } = target;
      const cohort = this.#cohorts.open(target, target.env);
      const concealed = isConcealed(cohort.header, caller);
      const earlier = requestId === undefined ? undefined : cohort.placeOfRequest(member, requestId);
      if (earlier !== undefined) {
        const record = recordAt(cohort, member, earlier);
        if (canonicalJson(record.action) !== canonicalJson(action)) throw reusedRequestId();
        return resultText(cohort, member, record, concealed);
      }
      let prepared: Prepared;
      try {
        prepared = prepareStep(this.#gym, cohort, member, action, caller);
      } catch (error) {
        const failure = toGymError(error, { episode_id: target.id });
        if (failure.code === "fault") noteFault(cohort, member);
        throw failure;
      }
      cohort.append(member, prepared, requestId);
      if (prepared.record.done) this.#upkeep.noteEnd(cohort, member);
      return resultText(cohort, member, prepared.record, concealed);
    }, target.cohort);
  }

  stepGroup(target: Target, request: GroupStepRequest): Promise<string> {
    return this.#durably(() => {
      const cohort = this.#cohorts.find(target.cohort);
      if (cohort?.header.group_id !== target.id) throw unknownGroup();
      const onEnd = (member: number): void => this.#upkeep.noteEnd(cohort, member);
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
        const forks = this.#cohorts.open(placeOf(earlier.id));
        return `{"results":${resultsText(forks, recordAt(forks, 0, forks.header.parent?.step ?? 0))}}`;
      }
      const {
        header: inherited,
        state,
        steps,
        latest,
      } = inherit(this.#gym, parent, target.member, at_step ?? undefined);
      const number = this.#cohorts.reserveNumber();
      const header = { ...inherited, ids: mintEpisodeIds(this.#host, number, count ?? 1) };
      checkReplyFits(header, latest);
      const forks = this.#cohorts.create(number, header, state, steps);
      if (key)
        journal.appendReceipt(parent.number, key, JSON.stringify({ digest: bodyDigest, id: header.ids[0] }));
      return `{"results":${resultsText(forks, latest)}}`;
    });
  }

  latest(target: Target): Promise<string> {
    return this.#read(target, (cohort, concealed) =>
      resultOf(cohort.header, target.id, lastRecord(cohort, target.member), concealed),
    );
  }

  state(target: Target): Promise<string> {
    return this.#read(target, (cohort) => stateOf(this.#gym, cohort, target.member));
  }

  grade(target: Target): Promise<string> {
    return this.#read(target, (cohort) => gradeOf(this.#gym, cohort, target.member));
  }

  trajectory(target: Target, range: StepRange): Promise<string> {
    return this.#read(target, (cohort, concealed) => trajectoryOf(cohort, target.member, concealed, range));
  }

  suggest(target: Target, policy: string): Promise<string> {
    return this.#read(target, (cohort, concealed) => {
      if (concealed || policy === ORACLE) refuseInSealedRun(cohort.header, `played by the policy ${policy}`);
      if (policy === ORACLE && target.caller.role !== "admin") {
        throw new GymError("forbidden", "The oracle sees the truth, so it needs an admin key");
      }
      return { action: suggestionOf(this.#gym, cohort, target.member, policy) };
    });
  }

  settle(target: Target): Promise<string> {
    return this.#read(target, (cohort) => {
      this.#upkeep.settle(cohort, target.member);
      return gradeOf(this.#gym, cohort, target.member);
    });
  }

  /** What a socket's next episode inherits from this one. A run's history stays with the run. */
  historyAfter(place: Place): Promise<unknown> {
    return this.#durably(() => {
      const cohort = this.#cohorts.holding(place);
      const history = cohort && !cohort.header.run && currentEnvironment(this.#gym, cohort.header)?.history;
      if (!history) return undefined;
      const { plan } = cohort.header;
      const { verdict } = lastRecord(cohort, place.member);
      const outcome = verdict && outcomeOf(plan, verdict);
      return outcome ? history.add(structuredClone(plan.history) ?? history.empty(), outcome) : plan.history;
    });
  }

  async remove(target: Target): Promise<void> {
    const { header } = this.#cohorts.open(target);
    refuseInSealedRun(header, "deleted");
    if (header.run) await this.surrender([target.id]);
    const cohort = this.#cohorts.open(target);
    try {
      if (cohort.header.ids.filter((id) => id !== null).length > 1) cohort.removeMember(target.member);
      else this.#cohorts.remove(cohort.number);
    } finally {
      this.#cohorts.forget(cohort.number);
    }
    await this.#upkeep.eraseIfEmpty();
  }

  createSession(holder: Holder, session: Session): Promise<string> {
    return this.#durably(() => {
      this.#upkeep.expectExpiry();
      return createSession(this.#cohorts, this.#host, holder, session);
    });
  }

  useSession(id: string, holder: Holder, change?: Partial<Session>): Promise<Session> {
    return this.#durably(() => useSession(this.#cohorts, id, holder, change));
  }

  async closeSession(id: string, holder: Holder): Promise<void> {
    useSession(this.#cohorts, id, holder);
    this.#cohorts.remove(placeOfSession(id).number);
    await this.#upkeep.eraseIfEmpty();
  }

  /** Settles these episodes and delivers them to their run. With `runId`, those of other runs are left be. */
  async surrender(ids: string[], runId?: string): Promise<void> {
    await Promise.allSettled(this.#opening.values());
    const held = await this.#durably(() =>
      ids.map(placeOf).filter((place) => {
        const cohort = this.#cohorts.holding(place);
        if (!cohort || (runId !== undefined && cohort.header.run?.run_id !== runId)) return false;
        this.#upkeep.settle(cohort, place.member);
        return true;
      }),
    );
    await this.#upkeep.deliver(held);
  }
}
