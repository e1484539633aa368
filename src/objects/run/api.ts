import type { ComparedRun } from "../../core/comparison-warnings.ts";
import type { Environment } from "../../core/environment.ts";
import { type ErrorBody, GymError } from "../../core/errors.ts";
import { digest } from "../../core/json.ts";
import type { PendingRunEpisode, RunEpisode, RunRequest, RunSummary } from "../../core/wire.ts";
import { environmentOf, type Gym } from "../bindings.ts";
import { catalogueStub } from "../catalogue/stub.ts";
import { toGymError } from "../failures.ts";
import { logError, logEvent } from "../log.ts";
import { reusedRequestId } from "../request-ids.ts";
import {
  type Admission,
  type AdmissionRequest,
  admittedReset,
  checkRequest,
  freshSeed,
  itemOfDraw,
  totalsTold,
  type WithdrawalCause,
} from "./admission.ts";
import { awaitArrivals, SETTLED_PER_CALL, settleOnHosts } from "./closing.ts";
import { countDeal, dropDeal, nextDeal, type RunCounters, returnDeal } from "./counters.ts";
import { type Delivery, lostDelivery, withoutFacts } from "./delivery.ts";
import type { EpisodeFilter } from "./episode-list.ts";
import { unknownRun } from "./ids.ts";
import type { ItemSettings } from "./like.ts";
import { isRankable, leaderboardEntry } from "./ranking.ts";
import { comparedSettings, type RunSettings, settingsFor } from "./settings.ts";
import { RunStore } from "./store.ts";
import {
  countEpisode,
  emptyRunTotals,
  loggingFaults,
  pendingCount,
  type RunTotals,
  summaryOf,
} from "./totals.ts";

const EXPORT_PAGE_EPISODES = 1000;
const EXPORT_PAGE_CHARS = 3_000_000;
/** Two runs' scores must fit into the memory of the Worker that compares them. */
const MAX_COMPARED_EPISODES = 50_000;
const PUBLISH_RETRY_MS = 10_000;

type ListedEpisode = RunEpisode | PendingRunEpisode;

interface EpisodePage {
  episodes: ListedEpisode[];
  next_cursor: number | null;
}

interface RunState {
  settings: RunSettings;
  counters: RunCounters;
  runTotals: RunTotals;
}

/** What a run does: it admits episodes, and counts each once when it arrives. */
export class RunApi {
  readonly #gym: Gym;
  readonly #id: string;
  readonly #storage: DurableObjectStorage;
  readonly #store: RunStore;
  #cached: RunState | undefined;

  constructor(gym: Gym, id: string, storage: DurableObjectStorage) {
    this.#gym = gym;
    this.#id = id;
    this.#storage = storage;
    this.#store = new RunStore(storage.sql);
  }

  #find(): RunState | undefined {
    const store = this.#store;
    if (!this.#cached && store.exists()) {
      this.#change(() => store.upgrade());
      this.#cached = {
        settings: store.read("settings"),
        counters: store.read("counters"),
        runTotals: store.read("totals"),
      };
    }
    return this.#cached;
  }

  #open(): RunState {
    const state = this.#find();
    if (!state) throw unknownRun();
    return state;
  }

  /** All or nothing, in storage and in memory. */
  #change<T>(work: () => T): T {
    try {
      return this.#storage.transactionSync(work);
    } catch (error) {
      this.#cached = undefined;
      throw error;
    }
  }

  async create(request: RunRequest): Promise<RunSummary> {
    const bodyDigest = digest(request);
    const settings = this.#find()?.settings ?? (await settingsFor(this.#gym, request, bodyDigest));
    if (!this.#find()) {
      this.#change(() => {
        this.#store.create();
        this.#store.write("settings", settings);
        this.#store.write("counters", {
          numbered: 0,
          drawn: 0,
          begun: 0,
          closed: false,
        } satisfies RunCounters);
        this.#store.write("totals", emptyRunTotals(environmentOf(this.#gym, settings.env)));
      });
    }
    const { env, created_at, digest: firstDigest } = this.#open().settings;
    if (firstDigest !== bodyDigest) throw reusedRequestId();
    await catalogueStub(this.#gym.bindings).addRun(this.#id, env, created_at);
    logEvent(this.#gym.bindings, "run_created", { run_id: this.#id, env });
    return this.summary();
  }

  summary(): RunSummary {
    const { settings, counters, runTotals } = this.#open();
    return summaryOf(this.#id, settings, counters, runTotals);
  }

  /** For a run that is to be like this one. It holds the secret, so no route may give it out. */
  itemSettings(): ItemSettings {
    return this.#open().settings;
  }

  admit(request: AdmissionRequest): Admission {
    const { settings, counters, runTotals } = this.#open();
    const { host, ids, claimed } = request;
    const env = environmentOf(this.#gym, settings.env);
    checkRequest(env, settings, request);
    if (counters.closed) throw new GymError("finished", "The run is closed and takes no more episodes");
    // A claimed host that asks again never stored the first answer, so it gets the same numbers and item.
    const earlier = claimed ? this.#store.pending.claimedBy(host) : [];
    const [retried] = earlier.length === ids.length ? earlier : [];
    if (!retried && counters.begun + ids.length > (settings.episodes ?? Infinity)) {
      throw new GymError(
        "finished",
        `The run takes ${settings.episodes} episodes, and ${counters.begun} have begun`,
      );
    }
    const { first, draw } = retried
      ? { first: retried.number, draw: retried.draw }
      : nextDeal(counters, ids.length);
    const item = itemOfDraw(settings, draw);
    const keepsPicks =
      (settings.epochs ?? 1) > 1 && [settings.reset.level, settings.reset.task_id].includes("auto");
    const picked = keepsPicks ? this.#store.picked(item) : undefined;
    const reset = admittedReset(env, settings, runTotals, request.reset, item, picked);
    if (settings.sealed && !settings.bank) {
      const claim = (source: string): boolean => this.#store.claimSource(source, item);
      loggingFaults(() => {
        reset.seed = freshSeed(env, settings, reset, item, claim) ?? reset.seed;
      });
    }
    const details = {
      task_id: reset.task_id ?? null,
      level: reset.level as number | undefined,
      tags: reset.tags ?? [],
    };
    this.#change(() => {
      for (const [member, episode_id] of ids.entries())
        this.#store.pending.add({ number: first + member, host, episode_id, draw }, claimed, details);
      if (keepsPicks && !picked) this.#store.savePicked(item, { level: reset.level, task_id: reset.task_id });
      if (retried) return;
      countDeal(counters, { first, size: ids.length, draw });
      this.#store.write("counters", counters);
    });
    return {
      reset,
      run: { run_id: this.#id, sealed: settings.sealed, first_number: first },
      bank: reset.bank === settings.reset.bank ? settings.bank : undefined,
      history: totalsTold(env, settings, runTotals).history,
    };
  }

  /** Admitted episodes did not start. They are forgotten, unless that would let a sealed run skip an item. */
  async withdraw(first: number, ids: string[], cause: WithdrawalCause): Promise<void> {
    const { settings, counters } = this.#open();
    const admitted = ids.map((episode_id, member) => ({ number: first + member, episode_id }));
    if (cause === "fault" || (cause === "refusal" && settings.sealed))
      return this.receive(admitted.map(lostDelivery));
    this.#change(() => {
      const [taken] = admitted.map(({ number, episode_id }) => this.#store.pending.take(number, episode_id));
      if (!taken) return;
      const deal = { first, size: ids.length, draw: taken.draw };
      if (cause === "outage") returnDeal(counters, deal);
      // A bank's item may itself be what was refused, and would be drawn for ever.
      else dropDeal(counters, deal, { redraw: !settings.bank });
      this.#store.write("counters", counters);
    });
  }

  #currentEnvironment({ env, env_version }: RunSettings): Environment | undefined {
    const current = this.#gym.environments.get(env);
    return current?.version === env_version ? current : undefined;
  }

  /** Counts the episodes that have not been counted before, all or none. */
  #count(deliveries: Delivery[]): void {
    const { settings, runTotals } = this.#open();
    const env = this.#currentEnvironment(settings);
    this.#change(() => {
      const fresh = deliveries.filter(({ number, episode_id }) =>
        this.#store.pending.take(number, episode_id),
      );
      if (fresh.length === 0) return;
      runTotals.mixed_revisions ||= env !== undefined && env.revision !== settings.revision;
      for (const delivery of fresh) {
        const itemKey = JSON.stringify([delivery.item_id, delivery.bank]);
        const item = this.#store.item(itemKey);
        this.#store.addEpisode(
          countEpisode(env, settings.sealed, runTotals, item, delivery),
          delivery.trajectory,
        );
        if (Object.keys(item).length > 0) this.#store.saveItem(itemKey, item);
      }
      loggingFaults(() => {
        runTotals.metrics = env?.statistics?.report(runTotals.tally) ?? runTotals.metrics;
      });
      this.#store.write("totals", runTotals);
    });
  }

  /** False if they cannot be stored as they are. An outage throws, so that the host sends them again. */
  #tryToCount(deliveries: Delivery[]): boolean {
    try {
      this.#count(deliveries);
      return true;
    } catch (error) {
      const failure = toGymError(error, { run_id: this.#id });
      if (failure.code === "fault") return false;
      throw failure;
    }
  }

  /** A deleted run takes deliveries too, and drops them, so that hosts stop sending. */
  async receive(deliveries: Delivery[]): Promise<void> {
    if (!this.#find()) return;
    // One episode that cannot be stored must not keep out the others, nor be sent again for ever.
    for (const delivery of this.#tryToCount(deliveries) ? [] : deliveries) {
      if (!this.#tryToCount([delivery]) && !this.#tryToCount([withoutFacts(delivery)]))
        this.#count([lostDelivery(delivery)]);
    }
    await this.publish();
  }

  /** Puts the run on the leaderboard, if it belongs there. The alarm tries again if this is cut short. */
  async publish(): Promise<void> {
    const state = this.#find();
    if (!state || !isRankable(state.settings, state.runTotals)) return;
    const entry = leaderboardEntry(this.summary(), state.runTotals);
    await this.#storage.setAlarm(Date.now() + PUBLISH_RETRY_MS);
    try {
      await catalogueStub(this.#gym.bindings).rankRun(comparedSettings(this.#gym, state.settings), entry);
      await this.#storage.deleteAlarm();
    } catch (error) {
      logError("publish_failed", error, { run_id: this.#id });
    }
  }

  /** Takes no more episodes, and settles a page of the unfinished ones: those numbered above `cursor`. */
  async closePage(cursor: number): Promise<{ next_cursor: number | null; failure?: ErrorBody }> {
    const { counters } = this.#open();
    if (!counters.closed)
      this.#change(() => this.#store.write("counters", Object.assign(counters, { closed: true })));
    const page = this.#store.pending.after(cursor, SETTLED_PER_CALL);
    const { neverStored, failure } = await settleOnHosts(this.#gym.bindings, this.#id, page);
    if (neverStored.length > 0) await this.receive(neverStored.map(lostDelivery));
    const next_cursor = page.length < SETTLED_PER_CALL ? null : (page.at(-1)?.number ?? null);
    return { next_cursor, failure: failure?.toJSON() };
  }

  /** The summary, once the settled episodes have arrived and the leaderboard has the run. */
  async finishClosing(): Promise<RunSummary> {
    await awaitArrivals(() => {
      const { counters, runTotals } = this.#open();
      return pendingCount(counters, runTotals);
    });
    await this.publish();
    return this.summary();
  }

  episodes(filter: EpisodeFilter, limit: number): EpisodePage {
    this.#open();
    const found: ListedEpisode[] =
      filter.status === "pending"
        ? this.#store.pending.list(filter, limit + 1)
        : this.#store.episodes.page(filter, limit + 1);
    const episodes = found.slice(0, limit);
    return { episodes, next_cursor: found.length > limit ? (episodes.at(-1)?.number ?? null) : null };
  }

  episode(number: number): string {
    this.#open();
    const episode = this.#store.episodes.get(number);
    if (!episode) throw new GymError("not_found", `The run has received no episode numbered ${number}`);
    return this.#store.exportLine(episode);
  }

  /** What a comparison needs of the run. */
  scores(): ComparedRun {
    const summary = this.summary();
    if (summary.finished + summary.abandoned > MAX_COMPARED_EPISODES) {
      const limit = MAX_COMPARED_EPISODES.toLocaleString("en");
      throw new GymError("too_large", `A run of more than ${limit} episodes cannot be compared; export it`);
    }
    return { summary, episodes: this.#store.episodes.scored(this.#open().settings.bank?.name) };
  }

  identify(numbers: number[]): Pick<RunEpisode, "number" | "episode_id" | "item_id" | "task_id">[] {
    this.#open();
    return numbers.map((number) => {
      const { episode_id, item_id, task_id } = this.#store.episodes.get(number) as RunEpisode;
      return { number, episode_id, item_id, task_id };
    });
  }

  exportPage(filter: EpisodeFilter): { lines: string; next_cursor: number | null } {
    const page = this.episodes(filter, EXPORT_PAGE_EPISODES);
    let lines = "";
    for (const episode of page.episodes) {
      lines += `${episode.status === "pending" ? JSON.stringify(episode) : this.#store.exportLine(episode)}\n`;
      if (lines.length > EXPORT_PAGE_CHARS) return { lines, next_cursor: episode.number };
    }
    return { lines, next_cursor: page.next_cursor };
  }

  async remove(): Promise<void> {
    this.#open();
    await catalogueStub(this.#gym.bindings).removeRun(this.#id);
    this.#cached = undefined;
    await this.#storage.deleteAll();
  }
}
