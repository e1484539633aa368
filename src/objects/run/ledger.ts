import type { Environment } from "../../core/environment.ts";
import { GymError } from "../../core/errors.ts";
import { digest } from "../../core/json.ts";
import type { RunEpisode, RunRequest, RunSummary } from "../../core/wire.ts";
import { environmentOf, type Gym } from "../bindings.ts";
import { reusedRequestId } from "../host/groups.ts";
import { logError, logEvent } from "../log.ts";
import { checkFormat } from "../sql.ts";
import { catalogueOf, hostAt, unknownRun } from "../stubs.ts";
import {
  type Admission,
  type AdmissionRequest,
  admittedReset,
  checkRequest,
  freshSeed,
} from "./admission.ts";
import { Archive, type Delivery, type EpisodeFilter, type Pending } from "./archive.ts";
import { comparedSettings, type Settings, settingsFor } from "./settings.ts";
import { count, emptyStanding, guarded, type Intake, type Standing, summaryOf } from "./standing.ts";

/** One call asks at most this many hosts, well within the free plan's 1,000 subrequests. */
const SURRENDERS_PER_CALL = 400;
const SURRENDERS_AT_ONCE = 20;
const EXPORT_PAGE_EPISODES = 1000;
const EXPORT_PAGE_CHARS = 3_000_000;
const RETRY_MS = 10_000;
/** Faults are left out of the mean, so with more of them a score says too little to be ranked. */
const MOST_FAILED_SHARE = 0.1;

interface Books {
  settings: Settings;
  intake: Intake;
  standing: Standing;
}

/** An episode that was announced but never stored. */
function lost({ number, episode_id }: Pick<Pending, "number" | "episode_id">): Delivery {
  const unknown = { task_id: null, item_id: null, seed: null, rules: "strict" } as const;
  return { ...unknown, number, episode_id, settled: true, tags: [], step_count: 0, trajectory: "" };
}

/** What a run does: it admits episodes, and counts each once when it arrives. */
export class RunLedger {
  readonly #gym: Gym;
  readonly #id: string;
  readonly #storage: DurableObjectStorage;
  readonly #archive: Archive;
  #cached: Books | undefined;

  constructor(gym: Gym, id: string, storage: DurableObjectStorage) {
    this.#gym = gym;
    this.#id = id;
    this.#storage = storage;
    this.#archive = new Archive(storage.sql);
  }

  #find(): Books | undefined {
    const archive = this.#archive;
    if (!this.#cached && archive.exists()) {
      const settings = archive.read<Settings>("settings");
      checkFormat(settings.format, "run");
      this.#cached = { settings, intake: archive.read("intake"), standing: archive.read("standing") };
    }
    return this.#cached;
  }

  #open(): Books {
    const books = this.#find();
    if (!books) throw unknownRun();
    return books;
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
        this.#archive.create();
        this.#archive.write("settings", settings);
        this.#archive.write("intake", { numbered: 0, drawn: 0, begun: 0, closed: false } satisfies Intake);
        this.#archive.write("standing", emptyStanding(environmentOf(this.#gym, settings.env)));
      });
    }
    const { env, created_at, digest: firstDigest } = this.#open().settings;
    if (firstDigest !== bodyDigest) throw reusedRequestId();
    await catalogueOf(this.#gym.bindings).addRun(this.#id, env, created_at);
    logEvent(this.#gym.bindings, "run_created", { run_id: this.#id, env });
    return this.summary();
  }

  summary(): RunSummary {
    const { settings, intake, standing } = this.#open();
    return summaryOf(this.#id, settings, intake, standing);
  }

  admit(request: AdmissionRequest): Admission {
    const { settings, intake, standing } = this.#open();
    const { host, ids, claimed } = request;
    const env = environmentOf(this.#gym, settings.env);
    checkRequest(env, settings, request);
    if (intake.closed) throw new GymError("finished", "The run is closed and takes no more episodes");
    // A claimed host that asks again never stored the first answer, so it gets the same places and item.
    const earlier = claimed ? this.#archive.claimedBy(host) : [];
    const [retried] = earlier.length === ids.length ? earlier : [];
    if (!retried && intake.begun + ids.length > (settings.episodes ?? Infinity)) {
      throw new GymError(
        "finished",
        `The run takes ${settings.episodes} episodes, and ${intake.begun} have begun`,
      );
    }
    const { number: first, draw } = retried ?? { number: intake.numbered, draw: intake.drawn };
    const reset = admittedReset(env, settings, standing, request.reset, draw);
    if (settings.sealed && !settings.bank) {
      const claim = (source: string): boolean => this.#archive.claimSource(source, draw);
      guarded(() => {
        reset.seed = freshSeed(env, settings, reset, draw, claim) ?? reset.seed;
      });
    }
    this.#change(() => {
      for (const [member, episode_id] of ids.entries()) {
        this.#archive.addPending({ number: first + member, host, episode_id, draw }, claimed);
      }
      if (retried) return;
      intake.numbered += ids.length;
      intake.begun += ids.length;
      intake.drawn += 1;
      this.#archive.write("intake", intake);
    });
    return {
      reset,
      run: { run_id: this.#id, sealed: settings.sealed, first_number: first },
      bank: reset.bank === settings.reset.bank ? settings.bank : undefined,
      history: standing.history,
    };
  }

  /** Admitted episodes did not start. A refused request leaves no trace; a sealed run skips no item unseen. */
  async withdraw(first: number, ids: string[], callersFault: boolean): Promise<void> {
    const { settings, intake } = this.#open();
    const admitted = ids.map((episode_id, member) => ({ number: first + member, episode_id }));
    if (settings.sealed || !callersFault) return this.receive(admitted.map(lost));
    this.#change(() => {
      const taken = admitted.filter(({ number, episode_id }) =>
        this.#archive.takePending(number, episode_id),
      );
      intake.begun -= taken.length;
      if (first + taken.length === intake.numbered) {
        intake.numbered = first;
        // A bank's item may itself be what was refused, and would be drawn for ever.
        if (!settings.bank) intake.drawn -= 1;
      }
      this.#archive.write("intake", intake);
    });
  }

  #currentEnvironment({ env, env_version }: Settings): Environment | undefined {
    const current = this.#gym.environments.get(env);
    return current?.version === env_version ? current : undefined;
  }

  /** A deleted run takes deliveries too, and drops them, so that hosts stop sending. */
  async receive(deliveries: Delivery[]): Promise<void> {
    const books = this.#find();
    if (!books) return;
    const { settings, standing } = books;
    const env = this.#currentEnvironment(settings);
    this.#change(() => {
      const fresh = deliveries.filter(({ number, episode_id }) =>
        this.#archive.takePending(number, episode_id),
      );
      if (fresh.length === 0) return;
      for (const delivery of fresh) {
        const itemKey = JSON.stringify([delivery.item_id, delivery.bank]);
        const item = this.#archive.item(itemKey);
        this.#archive.addEpisode(count(env, settings.sealed, standing, item, delivery), delivery.trajectory);
        if (Object.keys(item).length > 0) this.#archive.saveItem(itemKey, item);
      }
      guarded(() => {
        standing.metrics = env?.statistics?.report(standing.tally) ?? standing.metrics;
      });
      this.#archive.write("standing", standing);
    });
    const ended = standing.finished + standing.abandoned + standing.failed;
    const isTelling = standing.failed <= MOST_FAILED_SHARE * ended;
    if (settings.sealed && ended === settings.episodes && isTelling) await this.#publish();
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
      await catalogueOf(this.#gym.bindings).rankRun(comparedSettings(this.#gym, settings), entry);
      await this.#storage.deleteAlarm();
    } catch (error) {
      logError("publish_failed", error, { run_id });
    }
  }

  async #collect(host: string, pending: Pending[]): Promise<void> {
    const { bindings } = this.#gym;
    const ids = pending.map(({ episode_id }) => episode_id);
    await hostAt(bindings, bindings.HOSTS.idFromString(host)).surrender(ids, this.#id);
    // The host has now delivered all that it holds, so whatever is still pending was never stored.
    await this.receive(pending.map(lost));
  }

  /** Takes no more episodes, and settles some of the unfinished ones. Call again while any is pending. */
  async close(): Promise<RunSummary> {
    const { intake } = this.#open();
    if (!intake.closed)
      this.#change(() => this.#archive.write("intake", Object.assign(intake, { closed: true })));
    const byHost = new Map<string, Pending[]>();
    for (const pending of this.#archive.firstPending(SURRENDERS_PER_CALL)) {
      byHost.set(pending.host, [...(byHost.get(pending.host) ?? []), pending]);
    }
    const hosts = [...byHost];
    while (hosts.length > 0) {
      await Promise.all(
        hosts.splice(0, SURRENDERS_AT_ONCE).map(([host, pending]) => this.#collect(host, pending)),
      );
    }
    return this.summary();
  }

  episodes(filter: EpisodeFilter, limit: number): { episodes: RunEpisode[]; next_cursor: number | null } {
    this.#open();
    const found = this.#archive.episodes(filter, limit + 1);
    const episodes = found.slice(0, limit);
    return { episodes, next_cursor: found.length > limit ? (episodes.at(-1)?.number ?? null) : null };
  }

  episode(number: number): string {
    this.#open();
    const episode = this.#archive.episode(number);
    if (!episode) throw new GymError("not_found", `The run has received no episode numbered ${number}`);
    return this.#archive.whole(episode);
  }

  exportPage(filter: EpisodeFilter): { lines: string; next_cursor: number | null } {
    const page = this.episodes(filter, EXPORT_PAGE_EPISODES);
    let lines = "";
    for (const episode of page.episodes) {
      lines += `${this.#archive.whole(episode)}\n`;
      if (lines.length > EXPORT_PAGE_CHARS) return { lines, next_cursor: episode.number };
    }
    return { lines, next_cursor: page.next_cursor };
  }

  async remove(): Promise<void> {
    this.#open();
    await catalogueOf(this.#gym.bindings).removeRun(this.#id);
    this.#cached = undefined;
    await this.#storage.deleteAll();
  }

  async alarm(): Promise<void> {
    if (this.#find()) await this.#publish();
  }
}
