import { GymError } from "../../core/errors.ts";
import { type Gym, retentionMs } from "../bindings.ts";
import { logError } from "../log.ts";
import type { CohortCache } from "./cohort-cache.ts";
import { sweep } from "./expiry.ts";
import { CLAIMED_COHORT } from "./ids.ts";
import type { Outbox } from "./outbox.ts";

/** Episodes that end within this time are delivered together. */
const DELIVERY_DELAY_MS = 20;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 60_000;

/** An object has one alarm. A host's delivers ended episodes to their runs, and expires old ones. */
export class HostAlarm {
  readonly #gym: Gym;
  readonly #storage: DurableObjectStorage;
  readonly #cohorts: CohortCache;
  readonly #outbox: Outbox;
  /** When the alarm is set for. Undefined until it has been read. */
  #alarmAt: number | null | undefined;
  #sweepAt = 0;
  #retryMs = FIRST_RETRY_MS;

  constructor(gym: Gym, storage: DurableObjectStorage, cohorts: CohortCache, outbox: Outbox) {
    this.#gym = gym;
    this.#storage = storage;
    this.#cohorts = cohorts;
    this.#outbox = outbox;
  }

  /** Sets the alarm again if it is missing when the host wakes: the platform drops one that keeps failing. */
  async restore(): Promise<void> {
    const isEmpty = !this.#cohorts.journal.nextCohort(CLAIMED_COHORT);
    this.#alarmAt = isEmpty ? null : await this.#storage.getAlarm();
    if (isEmpty || (this.#alarmAt !== null && this.#alarmAt > Date.now())) return;
    this.#alarmAt = null;
    this.#ringBy(Date.now() + DELIVERY_DELAY_MS);
  }

  /** Only ever brings the alarm forward, since each change is billed as a row written. */
  #ringBy(time: number): void {
    if (this.#alarmAt && this.#alarmAt <= time) return;
    this.#alarmAt = time;
    // The output gate waits for this write, and a failure resets the object.
    void this.#storage.setAlarm(time);
  }

  /** Call it when a cohort is made. */
  scheduleExpiry(): void {
    const time = Date.now() + retentionMs(this.#gym.bindings);
    this.#sweepAt = Math.min(this.#sweepAt, time);
    this.#ringBy(time);
  }

  scheduleDelivery(): void {
    this.#ringBy(Date.now() + DELIVERY_DELAY_MS);
  }

  async eraseIfEmpty(): Promise<boolean> {
    if (this.#cohorts.journal.nextCohort(CLAIMED_COHORT)) return false;
    this.#alarmAt = null;
    await this.#cohorts.journal.erase();
    return true;
  }

  /** Never throws, and sets the next alarm itself: the platform would retry only six times. */
  async ring(): Promise<void> {
    this.#alarmAt = null;
    let next: number;
    try {
      if (Date.now() >= this.#sweepAt)
        this.#sweepAt = sweep(this.#gym, this.#cohorts, this.#outbox, Date.now());
      const hasMore = await this.#outbox.deliverNext();
      if (await this.eraseIfEmpty()) return;
      this.#retryMs = FIRST_RETRY_MS;
      next = hasMore ? Date.now() : this.#sweepAt;
    } catch (error) {
      if (!(error instanceof GymError)) logError("upkeep_failed", error);
      next = Date.now() + this.#retryMs;
      this.#retryMs = Math.min(LONGEST_RETRY_MS, this.#retryMs * 2);
    }
    if (Number.isFinite(next)) this.#ringBy(next);
  }
}
