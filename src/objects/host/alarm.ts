import { GymError } from "../../core/errors.ts";
import type { Gym } from "../bindings.ts";
import { logError } from "../log.ts";
import { type Backoff, backOff } from "../waiting.ts";
import type { CohortCache } from "./cohort-cache.ts";
import { firstSweepAt, sweep } from "./expiry.ts";
import { CLAIMED_COHORT } from "./ids.ts";
import type { Outbox } from "./outbox.ts";
import type { Waits } from "./waits.ts";

/** Episodes that end within this time are delivered together. */
const DELIVERY_DELAY_MS = 20;
/** The longest that a crash delays a delivery. */
const DELIVERY_BACKSTOP_MS = 15_000;

/** Delivers ended episodes to their runs, and expires old ones. An object has one alarm for both. */
export class HostAlarm {
  readonly #gym: Gym;
  readonly #storage: DurableObjectStorage;
  readonly #cohorts: CohortCache;
  readonly #outbox: Outbox;
  readonly #waits: Waits;
  /** When the alarm is set for. Undefined until it has been read. */
  #alarmAt: number | null | undefined;
  #sweepAt = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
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
    if (isEmpty) return;
    if (this.#alarmAt !== null && this.#alarmAt <= Date.now()) this.#alarmAt = null;
    // A running alarm looks missing. If that is what woke the host, `ring` stops this timer.
    if (this.#alarmAt === null || !this.#outbox.isEmpty())
      this.#timer = setTimeout(() => this.deliverByAlarm(), DELIVERY_DELAY_MS);
  }

  /** Only ever makes the alarm earlier, since each change is billed as a row written. */
  #ringBy(time: number): void {
    if (this.#alarmAt && this.#alarmAt <= time) return;
    this.#alarmAt = time;
    // The output gate waits for this write, and a failure resets the object.
    void this.#storage.setAlarm(time);
  }

  /** Call it when a cohort is made. */
  scheduleExpiry(): void {
    const time = firstSweepAt(this.#gym, Date.now());
    this.#sweepAt = Math.min(this.#sweepAt, time);
    this.#ringBy(time);
  }

  /** A timer delivers, which costs no rows. The alarm stands in if a crash takes the timer. */
  scheduleDelivery(): void {
    this.#ringBy(Date.now() + DELIVERY_BACKSTOP_MS);
    this.#timer ??= setTimeout(async () => {
      this.#timer = undefined;
      const next = await this.#outbox.deliverSome().catch(() => Date.now());
      if (Number.isFinite(next)) this.#ringBy(next);
    }, DELIVERY_DELAY_MS);
  }

  /** For when the run itself has called: a timer's call would nest within the run's, and an alarm's does not. */
  deliverByAlarm(): void {
    this.#stopTimer();
    this.#ringBy(Date.now() + DELIVERY_DELAY_MS);
  }

  #stopTimer(): void {
    if (this.#timer !== undefined) clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  async #erase(): Promise<void> {
    this.#alarmAt = null;
    await this.#cohorts.erase();
    this.#waits.stopEnded();
  }

  async eraseIfEmpty(): Promise<boolean> {
    if (this.#cohorts.journal.nextCohort(CLAIMED_COHORT)) return false;
    await this.#erase();
    return true;
  }

  /**
   * Returns whether a cohort awaits delivery.
   * A failed sweep has its own backoff, so that it does not hold up deliveries.
   */
  async #sweep(): Promise<boolean> {
    try {
      const swept = sweep(this.#gym, this.#cohorts, this.#outbox, Date.now());
      this.#sweepAt = swept.nextAt;
      if (swept.isAllExpired) await this.#erase();
      else this.#waits.stopEnded();
      this.#sweepBackoff = undefined;
      return swept.awaitsDelivery;
    } catch (error) {
      logError("expiry_failed", error);
      this.#sweepBackoff = backOff(this.#sweepBackoff);
      this.#sweepAt = this.#sweepBackoff.retryAt;
      return false;
    }
  }

  /** Never throws, and sets the next alarm itself: the platform would retry only six times. */
  async ring(): Promise<void> {
    this.#alarmAt = null;
    this.#stopTimer();
    let next: number;
    try {
      const awaitsDelivery = Date.now() >= this.#sweepAt && (await this.#sweep());
      const deliverAt = await this.#outbox.deliverSome();
      if (awaitsDelivery && deliverAt === Infinity) await this.#sweep();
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
