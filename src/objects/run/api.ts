import type { ComparedRun } from "../../core/comparison-warnings.ts";
import { type ErrorBody, GymError } from "../../core/errors.ts";
import { digest } from "../../core/json.ts";
import type { Reset } from "../../core/reset.ts";
import type { RegradeRequest, RunEpisode, RunRequest, RunSummary } from "../../core/wire.ts";
import { type Caller, environmentOf, type Gym } from "../bindings.ts";
import { catalogueStub } from "../catalogue/stub.ts";
import { logError, logEvent } from "../log.ts";
import { reusedRequestId } from "../request-ids.ts";
import type { Admission, AdmissionRequest, WithdrawalCause } from "./admission.ts";
import { type BatchRequest, type BatchReset, countBatch, resetInRun } from "./batches.ts";
import { awaitArrivals, SETTLED_PER_CALL, settleOnHosts } from "./closing.ts";
import type { RunCounters } from "./counters.ts";
import { type Claim, Dealer, type Redirect } from "./dealer.ts";
import { type Delivery, lostDelivery } from "./delivery.ts";
import type { EpisodeFilter } from "./episode-filter.ts";
import { RunLedger } from "./ledger.ts";
import type { ItemSettings } from "./like.ts";
import { isRankable, leaderboardEntry } from "./ranking.ts";
import { regradeSettings } from "./regrade-settings.ts";
import { Regrading, type Replayer } from "./regrading.ts";
import { comparedSettings, type RunSettings, settingsFor } from "./settings.ts";
import type { EpisodePage, RunStore } from "./store.ts";
import { summaryOf } from "./totals.ts";

const EXPORT_PAGE_EPISODES = 1000;
/** Two runs' scores must fit into the memory of the Worker that compares them. */
const MAX_COMPARED_EPISODES = 50_000;
const PUBLISH_RETRY_MS = 10_000;

/** What a run does: it admits episodes, and counts each once when it arrives. */
export class RunApi {
  readonly #gym: Gym;
  readonly #id: string;
  readonly #storage: DurableObjectStorage;
  readonly #store: RunStore;
  readonly #ledger: RunLedger;
  readonly #dealer: Dealer;
  readonly #regrading: Regrading;

  constructor(gym: Gym, id: string, storage: DurableObjectStorage, replay: Replayer) {
    this.#gym = gym;
    this.#id = id;
    this.#storage = storage;
    this.#ledger = new RunLedger(gym, id, storage);
    this.#store = this.#ledger.store;
    this.#dealer = new Dealer(gym, id, this.#ledger);
    this.#regrading = new Regrading(gym, id, this.#ledger, replay);
  }

  async #create(
    bodyDigest: string,
    plan: () => Promise<[RunSettings, Partial<RunCounters>?]>,
  ): Promise<RunSummary> {
    const planned = this.#ledger.find() ? undefined : await plan();
    if (planned && !this.#ledger.find()) {
      const [settings, counters] = planned;
      this.#ledger.create(settings, { numbered: 0, drawn: 0, begun: 0, closed: false, ...counters });
      // Before anything is awaited, so that the alarm is committed with the run.
      if (settings.regrade) void this.#storage.setAlarm(Date.now());
    }
    const { env, created_at, digest: firstDigest } = this.#ledger.open().settings;
    if (firstDigest !== bodyDigest) throw reusedRequestId();
    await catalogueStub(this.#gym.bindings).addRun(this.#id, env, created_at);
    logEvent(this.#gym.bindings, "run_created", { run_id: this.#id, env });
    return this.summary();
  }

  create(request: RunRequest): Promise<RunSummary> {
    const bodyDigest = digest(request);
    return this.#create(bodyDigest, async () => [await settingsFor(this.#gym, request, bodyDigest)]);
  }

  /** Makes this run from the stored replies of the run `of`. Its alarm does the work. */
  async createRegrade(of: string, request: RegradeRequest): Promise<RunSummary> {
    const bodyDigest = digest([of, request]);
    await this.#create(bodyDigest, async () => {
      const { settings, episodes } = await regradeSettings(this.#gym, of, request, bodyDigest);
      return [settings, { begun: episodes, closed: true, regrade: { tries: {}, asked: 0 } }];
    });
    // It may have ended before the catalogue knew of it.
    await this.publish();
    return this.summary();
  }

  regradeSource(): { settings: RunSettings; summary: RunSummary; last: number } {
    const { settings } = this.#ledger.open();
    const [latest] = this.#store.episodes.page({ order: "desc" }, 1);
    return { settings, summary: this.summary(), last: latest?.number ?? -1 };
  }

  async ring(): Promise<void> {
    const next = await this.#regrading.goOn();
    if (next === undefined) await this.publish();
    else await this.#storage.setAlarm(next);
  }

  summary(): RunSummary {
    const { settings, counters, runTotals } = this.#ledger.open();
    return summaryOf(this.#id, settings, counters, runTotals);
  }

  /** For a run that is to be like this one. It holds the secret, so no route may give it out. */
  itemSettings(): ItemSettings {
    return this.#ledger.open().settings;
  }

  admit(request: AdmissionRequest): Admission {
    return this.#dealer.admit(request);
  }

  admitOnce(request: AdmissionRequest, claim: Claim): Admission | Redirect {
    return this.#dealer.admitOnce(request, claim);
  }

  /** Admitted episodes did not start. They are forgotten, unless that would let a sealed run skip an item. */
  async withdraw(first: number, ids: string[], cause: WithdrawalCause): Promise<void> {
    const { settings } = this.#ledger.open();
    const admitted = ids.map((episode_id, member) => ({ number: first + member, episode_id }));
    // To make up its number of episodes, a run that passed over an item would play another twice.
    const isCounted = cause === "dealt_item" && settings.episodes !== null;
    if (cause === "fault" || isCounted || (cause !== "outage" && settings.sealed))
      return this.receive(admitted.map(lostDelivery));
    this.#dealer.takeBack(admitted, cause);
  }

  planBatch(env: string, caller: Caller, resets: BatchReset[]): Reset[] {
    return resets.map((reset) => resetInRun(this.#ledger, environmentOf(this.#gym, env), caller, reset));
  }

  countBatch(deliveries: Delivery[], request?: BatchRequest): void {
    countBatch(this.#ledger, deliveries, request);
  }

  /** A deleted run takes deliveries too, and drops them, so that hosts stop sending. */
  async receive(deliveries: Delivery[]): Promise<void> {
    if (!this.#ledger.find()) return;
    this.#ledger.count(deliveries);
    await this.publish();
  }

  /** Puts the run on the leaderboard, if it belongs there. The alarm tries again if this is cut short. */
  async publish(): Promise<void> {
    const state = this.#ledger.find();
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
    const { counters } = this.#ledger.open();
    if (!counters.closed) this.#ledger.changeCounters({ closed: true });
    this.#regrading.stop();
    const page = this.#store.pending.after(cursor, SETTLED_PER_CALL);
    const { neverStored, failure } = await settleOnHosts(this.#gym.bindings, this.#id, page);
    if (neverStored.length > 0) await this.receive(neverStored.map(lostDelivery));
    const next_cursor = page.length < SETTLED_PER_CALL ? null : (page.at(-1)?.number ?? null);
    return { next_cursor, failure: failure?.toJSON() };
  }

  /** The summary, once the settled episodes have arrived and the leaderboard has the run. */
  async finishClosing(): Promise<RunSummary> {
    await awaitArrivals(() => this.#ledger.pending);
    await this.publish();
    return this.summary();
  }

  episodes(filter: EpisodeFilter, limit: number): EpisodePage {
    this.#ledger.open();
    return this.#store.page(filter, limit);
  }

  episode(number: number): string {
    this.#ledger.open();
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
    return { summary, episodes: this.#store.episodes.scored(this.#ledger.open().settings.bank?.name) };
  }

  identify(numbers: number[]): Pick<RunEpisode, "number" | "episode_id" | "item_id" | "task_id">[] {
    this.#ledger.open();
    return numbers.map((number) => {
      const { episode_id, item_id, task_id } = this.#store.episodes.get(number) as RunEpisode;
      return { number, episode_id, item_id, task_id };
    });
  }

  exportPage(
    filter: EpisodeFilter,
    limit = EXPORT_PAGE_EPISODES,
  ): { lines: string; next_cursor: number | null } {
    this.#ledger.open();
    return this.#store.exportPage(filter, limit);
  }

  async remove(): Promise<void> {
    this.#ledger.open();
    await catalogueStub(this.#gym.bindings).removeRun(this.#id);
    await this.#ledger.erase();
  }
}
