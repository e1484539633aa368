import { GymError } from "../../core/errors.ts";
import { type Gym, retentionMs } from "../bindings.ts";
import { logError, logEvent } from "../log.ts";
import type { Delivery } from "../run/archive.ts";
import { runAt } from "../stubs.ts";
import type { Cohort } from "./cohort.ts";
import type { Cohorts } from "./cohorts.ts";
import { CLAIMED } from "./ids.ts";
import { memberOfOutboxKey, outboxKey } from "./keys.ts";
import { lastRecord, trajectoryOf } from "./reading.ts";
import { prepareSettlement } from "./transitions.ts";

/** Episodes that finish within this time travel together. */
const DELIVERY_DELAY_MS = 20;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 60_000;
const DELIVERIES_PER_PASS = 512;
/** In characters: with one more episode of 8 MB, a pass stays well within an RPC's 32 MiB. */
const PASS_CHARS = 3_000_000;
const COHORTS_PER_SWEEP = 2000;
/** Bounds how often a shared host wakes to expire episodes. */
const SWEEP_GAP_MS = 60_000;

function deliveryOf(cohort: Cohort, member: number): Delivery {
  const { plan, run, reset, bank } = cohort.header;
  const { step, settled, verdict } = lastRecord(cohort, member);
  return {
    number: (run?.first_number ?? 0) + member,
    episode_id: cohort.header.ids[member] as string,
    settled: settled === true,
    task_id: plan.task_id,
    rules: plan.rules,
    item_id: plan.item_id,
    bank,
    seed: plan.seed,
    tags: (reset.tags as string[] | undefined) ?? [],
    step_count: step,
    verdict,
    trajectory: JSON.stringify(trajectoryOf(cohort, member, false)),
  };
}

/** All that a host does by its one alarm: delivering finished episodes to runs, and expiring old ones. */
export class Upkeep {
  readonly #gym: Gym;
  readonly #storage: DurableObjectStorage;
  readonly #cohorts: Cohorts;
  /** When the alarm is set for. Undefined until it has been read. */
  #alarmAt: number | null | undefined;
  #sweepAt = 0;
  #retryMs = FIRST_RETRY_MS;

  constructor(gym: Gym, storage: DurableObjectStorage, cohorts: Cohorts) {
    this.#gym = gym;
    this.#storage = storage;
    this.#cohorts = cohorts;
  }

  /** Reads the alarm when the host wakes. The platform gives up on an alarm that keeps failing. */
  async wake(): Promise<void> {
    const isEmpty = !this.#cohorts.journal.nextCohort(CLAIMED);
    this.#alarmAt = isEmpty ? null : await this.#storage.getAlarm();
    if (isEmpty || (this.#alarmAt !== null && this.#alarmAt > Date.now())) return;
    this.#alarmAt = null;
    this.#armBy(Date.now() + DELIVERY_DELAY_MS);
  }

  /** Only ever brings the alarm forward: each move is a row written. */
  #armBy(time: number): void {
    if (this.#alarmAt && this.#alarmAt <= time) return;
    this.#alarmAt = time;
    // The output gate waits for this write, and a failure resets the object.
    void this.#storage.setAlarm(time);
  }

  expectExpiry(): void {
    const time = Date.now() + retentionMs(this.#gym.bindings);
    this.#sweepAt = Math.min(this.#sweepAt, time);
    this.#armBy(time);
  }

  /** Call it after a member has ended, before the write is awaited. */
  noteEnd(cohort: Cohort, member: number): void {
    const { env, ids, run } = cohort.header;
    logEvent(this.#gym.bindings, "episode_ended", { episode_id: ids[member], env, run_id: run?.run_id });
    if (run) this.#armBy(Date.now() + DELIVERY_DELAY_MS);
  }

  settle(cohort: Cohort, member: number): void {
    if (cohort.head(member).done) return;
    cohort.append(member, prepareSettlement(this.#gym, cohort, member));
    this.noteEnd(cohort, member);
  }

  isUndelivered(cohort: number, firstMember: number, lastMember: number): boolean {
    const { journal } = this.#cohorts;
    return journal.highestKeys(outboxKey(cohort, lastMember), outboxKey(cohort, firstMember), 1).length > 0;
  }

  #waiting(): number[] {
    return this.#cohorts.journal.highestKeys(-Number.MAX_SAFE_INTEGER, -1, DELIVERIES_PER_PASS);
  }

  /** Sends the first of these outbox entries, as many as fit a pass, and returns the rest. */
  async #deliverSome(keys: number[]): Promise<number[]> {
    const byRun = new Map<string, { keys: number[]; deliveries: Delivery[] }>();
    let [taken, chars] = [0, 0];
    for (const key of keys) {
      if (chars > PASS_CHARS) break;
      taken += 1;
      const { cohort: number, member } = memberOfOutboxKey(key);
      const cohort = this.#cohorts.find(number);
      if (!cohort?.header.run || !cohort.header.ids[member] || !cohort.head(member).done) {
        this.#cohorts.journal.removeRanges([[key, key]]);
        continue;
      }
      const delivery = deliveryOf(cohort, member);
      chars += delivery.trajectory.length;
      const parcel = byRun.get(cohort.header.run.run_id) ?? { keys: [], deliveries: [] };
      byRun.set(cohort.header.run.run_id, parcel);
      parcel.keys.push(key);
      parcel.deliveries.push(delivery);
    }
    const sent = await Promise.allSettled(
      [...byRun].map(async ([runId, parcel]) => {
        await runAt(this.#gym.bindings, runId).receive(parcel.deliveries);
        this.#cohorts.journal.removeRanges(parcel.keys.map((key) => [key, key]));
      }),
    );
    const failure = sent.find((outcome) => outcome.status === "rejected");
    if (failure) throw failure.reason;
    return keys.slice(taken);
  }

  /** Delivers these members now. A run counts an episode once, however often it arrives. */
  async deliver(members: readonly { cohort: number; member: number }[]): Promise<void> {
    let keys = members.map(({ cohort, member }) => outboxKey(cohort, member));
    while (keys.length > 0) keys = await this.#deliverSome(keys);
  }

  /** Whether the cohort is gone. One in a run stays until the run has all its episodes. */
  #expire(number: number): boolean {
    const cohort = this.#cohorts.find(number);
    if (cohort?.header.run) {
      const { ids } = cohort.header;
      for (const [member, id] of ids.entries()) if (id) this.settle(cohort, member);
      if (this.isUndelivered(number, 0, ids.length - 1)) return false;
    }
    this.#cohorts.remove(number);
    return true;
  }

  /** Expires what is due, and returns when to look again. Cohorts are numbered in the order they were made. */
  #sweep(now: number): number {
    const { journal } = this.#cohorts;
    const retention = retentionMs(this.#gym.bindings);
    let [next, removed] = [Infinity, 0];
    for (let found = journal.nextCohort(CLAIMED); found; found = journal.nextCohort(found.cohort + 1)) {
      if (removed === COHORTS_PER_SWEEP) return now;
      const isYoung = found.at + retention > now;
      const due = (isYoung ? found.at : journal.lastWriteAt(found.cohort)) + retention;
      if (due <= now && this.#expire(found.cohort)) removed += 1;
      else next = Math.min(next, due);
      if (isYoung && found.cohort !== CLAIMED) break;
    }
    return Math.max(next, now + Math.min(SWEEP_GAP_MS, retention / 4));
  }

  async eraseIfEmpty(): Promise<boolean> {
    if (this.#cohorts.journal.nextCohort(CLAIMED)) return false;
    this.#alarmAt = null;
    await this.#cohorts.journal.erase();
    return true;
  }

  /** Never throws, and sets the next alarm itself: the platform would retry only six times. */
  async alarm(): Promise<void> {
    this.#alarmAt = null;
    let next: number;
    try {
      if (Date.now() >= this.#sweepAt) this.#sweepAt = this.#sweep(Date.now());
      await this.#deliverSome(this.#waiting());
      if (await this.eraseIfEmpty()) return;
      this.#retryMs = FIRST_RETRY_MS;
      next = this.#waiting().length > 0 ? Date.now() : this.#sweepAt;
    } catch (error) {
      if (!(error instanceof GymError)) logError("upkeep_failed", error);
      next = Date.now() + this.#retryMs;
      this.#retryMs = Math.min(LONGEST_RETRY_MS, this.#retryMs * 2);
    }
    if (Number.isFinite(next)) this.#armBy(next);
  }
}
