import type { Environment } from "../../core/environment.ts";
import { GymError } from "../../core/errors.ts";
import { digest } from "../../core/json.ts";
import type { RunEpisode, RunRequest, RunSummary } from "../../core/wire.ts";
import { environmentOf, type Gym } from "../bindings.ts";
import { catalogueStub } from "../catalogue/stub.ts";
import { logError, logEvent } from "../log.ts";
import { reusedRequestId } from "../request-ids.ts";
import { remote } from "../rpc.ts";
import {
  type Admission,
  type AdmissionRequest,
  admittedReset,
  checkRequest,
  freshSeed,
} from "./admission.ts";
import { type Delivery, lostDelivery } from "./delivery.ts";
import { unknownRun } from "./ids.ts";
import { comparedSettings, type RunSettings, settingsFor } from "./settings.ts";
import { type EpisodeFilter, type PendingEpisode, RunStore } from "./store.ts";
import {
  countEpisode,
  emptyRunTotals,
  loggingFaults,
  type RunCounters,
  type RunTotals,
  summaryOf,
} from "./totals.ts";

/** One call asks at most this many hosts, well within the free plan's 1,000 subrequests. */
const SETTLED_PER_CALL = 400;
const HOSTS_AT_ONCE = 20;
const EXPORT_PAGE_EPISODES = 1000;
const EXPORT_PAGE_CHARS = 3_000_000;
const RETRY_MS = 10_000;
/** Faults are left out of the mean, so with more of them a score says too little to be ranked. */
const MAX_FAILED_SHARE = 0.1;

/** All that a run asks of a host. Declared here, so that hosts depend on runs and not the other way round. */
export interface EpisodeHolder {
  settleForClose(ids: string[], runId: string): Promise<void>;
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

  admit(request: AdmissionRequest): Admission {
    const { settings, counters, runTotals } = this.#open();
    const { host, ids, claimed } = request;
    const env = environmentOf(this.#gym, settings.env);
    checkRequest(env, settings, request);
    if (counters.closed) throw new GymError("finished", "The run is closed and takes no more episodes");
    // A claimed host that asks again never stored the first answer, so it gets the same numbers and item.
    const earlier = claimed ? this.#store.claimedBy(host) : [];
    const [retried] = earlier.length === ids.length ? earlier : [];
    if (!retried && counters.begun + ids.length > (settings.episodes ?? Infinity)) {
      throw new GymError(
        "finished",
        `The run takes ${settings.episodes} episodes, and ${counters.begun} have begun`,
      );
    }
    const { number: first, draw } = retried ?? { number: counters.numbered, draw: counters.drawn };
    const reset = admittedReset(env, settings, runTotals, request.reset, draw);
    if (settings.sealed && !settings.bank) {
      const claim = (source: string): boolean => this.#store.claimSource(source, draw);
      loggingFaults(() => {
        reset.seed = freshSeed(env, settings, reset, draw, claim) ?? reset.seed;
      });
    }
    this.#change(() => {
      for (const [member, episode_id] of ids.entries()) {
        this.#store.addPending({ number: first + member, host, episode_id, draw }, claimed);
      }
      if (retried) return;
      counters.numbered += ids.length;
      counters.begun += ids.length;
      counters.drawn += 1;
      this.#store.write("counters", counters);
    });
    return {
      reset,
      run: { run_id: this.#id, sealed: settings.sealed, first_number: first },
      bank: reset.bank === settings.reset.bank ? settings.bank : undefined,
      history: runTotals.history,
    };
  }

  /** Admitted episodes did not start. A refused request is forgotten, except in a sealed run, where it fails. */
  async withdraw(first: number, ids: string[], callersFault: boolean): Promise<void> {
    const { settings, counters } = this.#open();
    const admitted = ids.map((episode_id, member) => ({ number: first + member, episode_id }));
    if (settings.sealed || !callersFault) return this.receive(admitted.map(lostDelivery));
    this.#change(() => {
      const taken = admitted.filter(({ number, episode_id }) => this.#store.takePending(number, episode_id));
      counters.begun -= taken.length;
      if (first + taken.length === counters.numbered) {
        counters.numbered = first;
        // A bank's item may itself be what was refused, and would be drawn for ever.
        if (!settings.bank) counters.drawn -= 1;
      }
      this.#store.write("counters", counters);
    });
  }

  #currentEnvironment({ env, env_version }: RunSettings): Environment | undefined {
    const current = this.#gym.environments.get(env);
    return current?.version === env_version ? current : undefined;
  }

  /** A deleted run takes deliveries too, and drops them, so that hosts stop sending. */
  async receive(deliveries: Delivery[]): Promise<void> {
    const state = this.#find();
    if (!state) return;
    const { settings, runTotals } = state;
    const env = this.#currentEnvironment(settings);
    this.#change(() => {
      const fresh = deliveries.filter(({ number, episode_id }) =>
        this.#store.takePending(number, episode_id),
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
    const ended = runTotals.finished + runTotals.abandoned + runTotals.failed;
    const hasFewFailures = runTotals.failed <= MAX_FAILED_SHARE * ended;
    const isComplete = ended === settings.episodes;
    if (settings.sealed && isComplete && hasFewFailures && !runTotals.mixed_revisions) await this.#publish();
  }

  /** Puts a complete sealed run on the leaderboard. The alarm tries again if this is cut short. */
  async #publish(): Promise<void> {
    await this.#storage.setAlarm(Date.now() + RETRY_MS);
    const { settings } = this.#open();
    const { run_id, name, model, created_at, mean_score, ci95, mean_return, finished, abandoned, failed } =
      this.summary();
    const entry = {
      run_id,
      name,
      model,
      created_at,
      mean_score,
      ci95,
      mean_return,
      finished,
      abandoned,
      failed,
    };
    try {
      await catalogueStub(this.#gym.bindings).rankRun(comparedSettings(this.#gym, settings), entry);
      await this.#storage.deleteAlarm();
    } catch (error) {
      logError("publish_failed", error, { run_id });
    }
  }

  async #collect(host: string, pending: PendingEpisode[]): Promise<void> {
    const { bindings } = this.#gym;
    const ids = pending.map(({ episode_id }) => episode_id);
    await remote<EpisodeHolder>(bindings.HOSTS, bindings.HOSTS.idFromString(host)).settleForClose(
      ids,
      this.#id,
    );
    // The host has now delivered all that it holds, so whatever is still pending was never stored.
    await this.receive(pending.map(lostDelivery));
  }

  /** Takes no more episodes, and settles some of the unfinished ones. Call again while any is pending. */
  async close(): Promise<RunSummary> {
    const { counters } = this.#open();
    if (!counters.closed)
      this.#change(() => this.#store.write("counters", Object.assign(counters, { closed: true })));
    const byHost = new Map<string, PendingEpisode[]>();
    for (const pending of this.#store.firstPending(SETTLED_PER_CALL)) {
      byHost.set(pending.host, [...(byHost.get(pending.host) ?? []), pending]);
    }
    const hosts = [...byHost];
    while (hosts.length > 0) {
      await Promise.all(
        hosts.splice(0, HOSTS_AT_ONCE).map(([host, pending]) => this.#collect(host, pending)),
      );
    }
    return this.summary();
  }

  episodes(filter: EpisodeFilter, limit: number): { episodes: RunEpisode[]; next_cursor: number | null } {
    this.#open();
    const found = this.#store.episodes(filter, limit + 1);
    const episodes = found.slice(0, limit);
    return { episodes, next_cursor: found.length > limit ? (episodes.at(-1)?.number ?? null) : null };
  }

  episode(number: number): string {
    this.#open();
    const episode = this.#store.episode(number);
    if (!episode) throw new GymError("not_found", `The run has received no episode numbered ${number}`);
    return this.#store.exportLine(episode);
  }

  exportPage(filter: EpisodeFilter): { lines: string; next_cursor: number | null } {
    const page = this.episodes(filter, EXPORT_PAGE_EPISODES);
    let lines = "";
    for (const episode of page.episodes) {
      lines += `${this.#store.exportLine(episode)}\n`;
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

  async alarm(): Promise<void> {
    if (this.#find()) await this.#publish();
  }
}
