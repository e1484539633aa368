import type { Environment } from "../../core/environment.ts";
import type { ItemTotals } from "../../core/run-totals.ts";
import { environmentOf, type Gym } from "../bindings.ts";
import { toGymError } from "../failures.ts";
import { countDeal, type RunCounters } from "./counters.ts";
import { type Delivery, lostDelivery, withoutFacts } from "./delivery.ts";
import { unknownRun } from "./ids.ts";
import { RUN_FORMATS } from "./schema.ts";
import type { RunSettings } from "./settings.ts";
import { RunStore } from "./store.ts";
import { countEpisode, emptyRunTotals, loggingFaults, pendingCount, type RunTotals } from "./totals.ts";

interface Progress {
  counters: RunCounters;
  runTotals: RunTotals;
}

interface RunState extends Progress {
  settings: RunSettings;
}

/** A run's state, in memory and in storage alike. It counts each episode once. */
export class RunLedger {
  readonly store: RunStore;
  readonly #gym: Gym;
  readonly #id: string;
  readonly #storage: DurableObjectStorage;
  #cached: RunState | undefined;

  constructor(gym: Gym, id: string, storage: DurableObjectStorage) {
    this.#gym = gym;
    this.#id = id;
    this.#storage = storage;
    this.store = new RunStore(storage.sql);
  }

  find(): RunState | undefined {
    const store = this.store;
    if (!this.#cached && store.exists()) {
      this.change(() => store.upgrade());
      const { counters, runTotals } = store.read<Progress>("progress");
      // A reset with new numbers writes only its pending row.
      for (const deal of store.pending.dealsFrom(counters.numbered)) countDeal(counters, deal);
      this.#cached = { settings: store.read("settings"), counters, runTotals };
    }
    return this.#cached;
  }

  open(): RunState {
    const state = this.find();
    if (!state) throw unknownRun();
    return state;
  }

  /** All or nothing, in storage and in memory. */
  change<T>(work: () => T): T {
    try {
      return this.#storage.transactionSync(work);
    } catch (error) {
      this.#cached = undefined;
      throw error;
    }
  }

  /** Call it only if `find` gives nothing. */
  create(settings: RunSettings, counters: RunCounters): void {
    this.change(() => {
      this.store.create();
      this.store.write("settings", { ...settings, format: RUN_FORMATS.current });
      const runTotals = emptyRunTotals(environmentOf(this.#gym, settings.env));
      this.store.write("progress", { counters, runTotals });
    });
  }

  /** Call it in every `change` that removes a pending row. */
  saveProgress(): void {
    const { counters, runTotals } = this.open();
    this.store.write("progress", { counters, runTotals });
  }

  changeCounters(changes: Partial<RunCounters>): void {
    Object.assign(this.open().counters, changes);
    this.change(() => this.saveProgress());
  }

  get pending(): number {
    const { counters, runTotals } = this.open();
    return pendingCount(counters, runTotals);
  }

  #currentEnvironment({ env, env_version }: RunSettings): Environment | undefined {
    const current = this.#gym.environments.get(env);
    return current?.version === env_version ? current : undefined;
  }

  /** Counts the episodes that have not been counted before, all or none. */
  #countAll(deliveries: Delivery[], admitted: boolean): void {
    const { settings, runTotals } = this.open();
    const env = this.#currentEnvironment(settings);
    this.change(() => {
      const fresh = admitted
        ? this.store.pending.take(deliveries)
        : deliveries.filter(({ number }) => !this.store.episodes.get(number));
      if (fresh.length === 0) return;
      runTotals.mixed_revisions ||= env !== undefined && env.revision !== settings.revision;
      const items = new Map<string, ItemTotals>();
      for (const delivery of fresh) {
        const itemKey = JSON.stringify([delivery.item_id, delivery.bank]);
        const item = items.get(itemKey) ?? this.store.item(itemKey);
        items.set(itemKey, item);
        this.store.addEpisode(
          countEpisode(env, settings.sealed, runTotals, item, delivery),
          delivery.trajectory,
        );
      }
      for (const [key, item] of items) if (Object.keys(item).length > 0) this.store.saveItem(key, item);
      loggingFaults(() => {
        runTotals.metrics = env?.statistics?.report(runTotals.tally) ?? runTotals.metrics;
      });
      this.saveProgress();
    });
  }

  /** False if they cannot be stored as they are. An outage throws, so that the host sends them again. */
  #tryToCount(deliveries: Delivery[], admitted: boolean): boolean {
    try {
      this.#countAll(deliveries, admitted);
      return true;
    } catch (error) {
      const failure = toGymError(error, { run_id: this.#id });
      if (failure.code === "fault") return false;
      throw failure;
    }
  }

  /** Regraded episodes and rollouts were not admitted, so they have no pending rows. */
  count(deliveries: Delivery[], { admitted = true } = {}): void {
    const counts = (some: Delivery[]): boolean => this.#tryToCount(some, admitted);
    // One episode that cannot be stored must not keep out the others, nor be sent again for ever.
    for (const delivery of counts(deliveries) ? [] : deliveries) {
      if (!counts([delivery]) && !counts([withoutFacts(delivery)]))
        this.#countAll([lostDelivery(delivery)], admitted);
    }
  }

  async erase(): Promise<void> {
    this.#cached = undefined;
    await this.#storage.deleteAll();
  }
}
