import { GymError } from "../../core/errors.ts";
import { type Gym, retentionMs } from "../bindings.ts";
import { logError } from "../log.ts";
import { type Backoff, backOff } from "../waiting.ts";
import type { CohortCache } from "./cohort-cache.ts";
import { type Sweep, sweep } from "./expiry.ts";
import { CLAIMED_COHORT } from "./ids.ts";
import type { Outbox } from "./outbox.ts";
import type { Waits } from "./waits.ts";

/** Episodes that end within this time are delivered together. */
const DELIVERY_DELAY_MS = 20;

/** An object has one alarm. A host's delivers ended episodes to their runs, and expires old ones. */
export class HostAlarm {
  readonly #gym: Gym;
  readonly #storage: DurableObjectStorage;
  readonly #cohorts: CohortCache;
  readonly #outbox: Outbox;
  readonly #waits: Waits;
  /** When the alarm is set for. Undefined until it has been read. */
  #alarmAt: number | null | undefined;
  #sweepAt = 0;
  #backoff: Backoff | undefined;
  #sweepBackoff: Backoff | undefined;

  constructor(gym: Gym, storage: DurableObjectStorage, cohorts: CohortCache, outbox: Outbox, waits: Waits) {
    this.#gym = gym;
    this.#storage = storage;
    this.#cohorts = cohorts;
    this.#outbox = outbox;
    this.#waits = waits;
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

  /** A sweep that fails must not hold up deliveries, so it is put off by itself. */
  #sweep(): Sweep {
    try {
      const swept = sweep(this.#gym, this.#cohorts, this.#outbox, Date.now());
      this.#waits.stopEnded();
      return swept;
    } catch (error) {
      logError("expiry_failed", error);
      this.#sweepBackoff = backOff(this.#sweepBackoff);
      return { nextAt: this.#sweepBackoff.retryAt, awaitsDelivery: false };
    }
  }

  /** Never throws, and sets the next alarm itself: the platform would retry only six times. */
  async ring(): Promise<void> {
    this.#alarmAt = null;
    let next: number;
    try {
      const swept = Date.now() >= this.#sweepAt ? this.#sweep() : undefined;
      this.#sweepAt = swept?.nextAt ?? this.#sweepAt;
      const deliverAt = await this.#outbox.deliverSome();
      if (swept?.awaitsDelivery && deliverAt === Infinity) this.#sweepAt = this.#sweep().nextAt;
      if (await this.eraseIfEmpty()) return;
      this.#backoff = undefined;
      next = Math.min(deliverAt, this.#sweepAt);
    } catch (error) {
      if (!(error instanceof GymError)) logError("alarm_failed", error);
      this.#backoff = backOff(this.#backoff);
      next = this.#backoff.retryAt;
    }
    if (Number.isFinite(next)) this.#ringBy(next);
  }
}
