import pMap from "p-map";
import { LIMITS } from "../../core/limits.ts";
import { countReplies } from "../../core/reply-counts.ts";
import type { StepRecord } from "../../core/result.ts";
import type { Gym } from "../bindings.ts";
import { logError } from "../log.ts";
import { CALLS_AT_ONCE } from "../rpc.ts";
import { isSameMembership, type RunMembership } from "../run/admission.ts";
import type { Delivery } from "../run/delivery.ts";
import { runStub } from "../run/stub.ts";
import { type Backoff, backOff, within } from "../waiting.ts";
import type { CohortCache } from "./cohort-cache.ts";
import type { CohortHeader } from "./header.ts";
import { type Address, CLAIMED_COHORT } from "./ids.ts";
import { lastRecord, stepRecords, trajectoryOf } from "./replies.ts";
import { outboxKey } from "./row-keys.ts";
import type { Mark } from "./write-batch.ts";

const DELIVERIES_PER_PASS = 512;
/** In characters. The episode that passes it still goes, so a pass is never empty. */
const PASS_CHARS = 3_000_000;
/** A run that takes longer is tried again later, so that it does not hold up the others. */
const RUN_TIMEOUT_MS = 5000;

/** Deliveries for one run, and the keys of their marks. */
interface Parcel {
  keys: number[];
  deliveries: Delivery[];
  /** Set for a claimed cohort, whose number and marks pass to the next episode of its name. */
  claimed?: RunMembership;
}

export function deliveryOf(
  header: CohortHeader,
  member: number,
  last: StepRecord,
  steps: StepRecord[],
): Delivery {
  const { plan, run, reset, bank } = header;
  const { step, settled, verdict } = last;
  return {
    number: (run?.first_number ?? 0) + member,
    episode_id: header.ids[member] as string,
    settled: settled === true,
    task_id: plan.task_id,
    level: plan.level,
    rules: plan.rules,
    item_id: plan.item_id,
    bank,
    seed: plan.seed,
    tags: (reset.tags as string[] | undefined) ?? [],
    step_count: step,
    verdict,
    replies: countReplies([header.initial, ...steps, ...(settled ? [last] : [])]),
    // With the history, which a regrade needs to start the episode as it began.
    trajectory: JSON.stringify({
      ...trajectoryOf(header, member, last, steps, false),
      history: plan.history,
    }),
  };
}

/**
 * Ended episodes that their runs have yet to receive. Each has a mark, committed with its last step.
 * A run that fails, or an episode that cannot be read, waits by itself while the others go on.
 */
export class Outbox {
  readonly #gym: Gym;
  readonly #cohorts: CohortCache;
  /** By a run's id, or by a mark's key. */
  readonly #backoffs = new Map<string | number, Backoff>();
  #latestPass: Promise<unknown> = Promise.resolve();
  #nextPass: Promise<number> | undefined;

  constructor(gym: Gym, cohorts: CohortCache) {
    this.#gym = gym;
    this.#cohorts = cohorts;
  }

  isEmpty(): boolean {
    return this.#cohorts.journal.marks(-Number.MAX_SAFE_INTEGER, -1, 1).length === 0;
  }

  marksOf(cohort: number): Mark[] {
    const { groupMembers } = LIMITS;
    return this.#cohorts.journal.marks(outboxKey(cohort, groupMembers), outboxKey(cohort, 0), groupMembers);
  }

  /** Lets the next pass try this run, however lately it failed. */
  stopWaiting(runId: string): void {
    this.#backoffs.delete(runId);
  }

  #backOff(failed: string | number): void {
    this.#backoffs.set(failed, backOff(this.#backoffs.get(failed)));
  }

  #retryAt(subject: string | number): number {
    return this.#backoffs.get(subject)?.retryAt ?? 0;
  }

  /** All marks, the oldest cohort's first. */
  *#marks(): Generator<Mark> {
    for (let last = -1; ; ) {
      const marks = this.#cohorts.journal.marks(-Number.MAX_SAFE_INTEGER, last, DELIVERIES_PER_PASS);
      yield* marks;
      if (marks.length < DELIVERIES_PER_PASS) return;
      last = (marks.at(-1) as Mark).key - 1;
    }
  }

  #unmark(keys: number[]): void {
    this.#cohorts.journal.removeRanges(keys.map((key) => [key, key]));
  }

  /** Adds a mark's episodes to their run's parcel, and returns them. If they must wait, it says until when. */
  #pack(mark: Mark, parcels: Map<string, Parcel>, now: number): { deliveries: Delivery[]; retryAt: number } {
    const { key } = mark;
    if (this.#retryAt(key) > now) return { deliveries: [], retryAt: this.#retryAt(key) };
    const cohort = this.#cohorts.find(mark.cohort);
    const runId = cohort?.header.run?.run_id;
    if (!runId) {
      this.#unmark([key]);
      return { deliveries: [], retryAt: Infinity };
    }
    if (this.#retryAt(runId) > now) return { deliveries: [], retryAt: this.#retryAt(runId) };
    const deliveries = mark.members
      .filter((member) => cohort.header.ids[member] && cohort.head(member).done)
      .map((member) =>
        deliveryOf(cohort.header, member, lastRecord(cohort, member), stepRecords(cohort, member)),
      );
    const parcel = parcels.get(runId) ?? { keys: [], deliveries: [] };
    parcels.set(runId, parcel);
    parcel.keys.push(key);
    if (mark.cohort === CLAIMED_COHORT) parcel.claimed = cohort.header.run;
    parcel.deliveries.push(...deliveries);
    return { deliveries, retryAt: Infinity };
  }

  /** A run counts an episode once, however often it arrives. */
  async #send(runId: string, { keys, deliveries, claimed }: Parcel): Promise<void> {
    await runStub(this.#gym.bindings, runId).receive(deliveries);
    if (claimed && !isSameMembership(claimed, this.#cohorts.find(CLAIMED_COHORT)?.header.run)) return;
    this.#unmark(keys);
    for (const subject of [runId, ...keys]) this.#backoffs.delete(subject);
  }

  /** Delivers one ended episode, or throws. */
  async deliverNow({ cohort, member }: Address): Promise<void> {
    const parcels = new Map<string, Parcel>();
    const mark = this.marksOf(cohort).find(({ members }) => members.includes(member));
    if (mark) this.#pack(mark, parcels, Infinity);
    for (const [runId, parcel] of parcels) await this.#send(runId, parcel);
  }

  /** Delivers as many episodes as fit one pass. Returns when the next pass is due: Infinity if none is needed. */
  deliverSome(): Promise<number> {
    // One pass at a time, or a slow run would be sent the same episodes again. All who wait share the next.
    this.#nextPass ??= this.#latestPass.then(() => {
      const pass = this.#pass();
      this.#nextPass = undefined;
      this.#latestPass = pass.catch(() => {});
      return pass;
    });
    return this.#nextPass;
  }

  async #pass(): Promise<number> {
    const now = Date.now();
    const parcels = new Map<string, Parcel>();
    let [next, count, chars] = [Infinity, 0, 0];
    for (const mark of this.#marks()) {
      if (count >= DELIVERIES_PER_PASS || chars > PASS_CHARS) {
        next = now;
        break;
      }
      try {
        const packed = this.#pack(mark, parcels, now);
        count += packed.deliveries.length;
        for (const { trajectory } of packed.deliveries) chars += trajectory.length;
        next = Math.min(next, packed.retryAt);
      } catch (error) {
        logError("delivery_failed", error);
        this.#backOff(mark.key);
        next = Math.min(next, this.#retryAt(mark.key));
      }
    }
    const sendOrBackOff = async ([runId, parcel]: [string, Parcel]): Promise<void> => {
      const sent = this.#send(runId, parcel).then(
        () => true,
        () => false,
      );
      if (await within(RUN_TIMEOUT_MS, sent)) return;
      this.#backOff(runId);
      next = Math.min(next, this.#retryAt(runId));
    };
    await pMap(parcels, sendOrBackOff, { concurrency: CALLS_AT_ONCE });
    return next;
  }
}
