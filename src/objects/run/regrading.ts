import type { GymError } from "../../core/errors.ts";
import { countReplies } from "../../core/reply-counts.ts";
import type { RunEpisode, Trajectory, Unfollowed } from "../../core/wire.ts";
import type { Gym } from "../bindings.ts";
import { toGymError, Unavailable } from "../failures.ts";
import { withoutEndpointText } from "../outside/failures.ts";
import { backOff } from "../waiting.ts";
import type { RegradeProgress } from "./counters.ts";
import { type Delivery, lostDelivery } from "./delivery.ts";
import type { RunLedger } from "./ledger.ts";
import { type Regrade, sourceStub } from "./regrade-settings.ts";
import type { RunSettings } from "./settings.ts";

const EPISODES_PER_PASS = 100;
/** An episode that fails this often at a working endpoint is given up, or its calls would be paid for endlessly. */
const MAX_TRIES = 3;
const MAX_REASON_CHARS = 500;

/** A run's copy of an episode. `history` is what its start was told of earlier ones. */
export type StoredEpisode = RunEpisode & Partial<Trajectory> & { history?: unknown };

export type Replayed =
  | { delivery: Delivery; asked: number }
  | { unfollowed: Unfollowed }
  /** To be tried again. `isEpisodeSpecific`: the cause may be this episode, rather than an endpoint's outage. */
  | { error: GymError; step: number; isEpisodeSpecific: boolean };

export interface ReplayJob {
  env: string;
  run: { run_id: string; sealed: boolean };
  endpoints: Regrade["endpoints"];
}

/** Plays the first of these episodes again, as many as one invocation can. `createGym` supplies it. */
export type Replayer = (gym: Gym, job: ReplayJob, episodes: StoredEpisode[]) => Promise<Replayed[]>;

/** An episode that was not played again. If it is `unfollowed` it scores 0, and otherwise it had failed. */
function withoutReplay(stored: StoredEpisode, unfollowed?: Unfollowed): Delivery {
  const { task_id, level, item_id, bank, seed, tags, step_count, steps = [] } = stored;
  const records = steps.map(
    ({ step, usage, usage_claimed, finish_reason, metadata: { call_index, read } }) => ({
      step,
      usage,
      usage_claimed,
      finish_reason,
      call_index,
      read,
    }),
  );
  return {
    ...lostDelivery(stored),
    ...{ task_id, level, item_id, bank, seed, tags, step_count },
    replies: countReplies(records),
    unfollowed: unfollowed && { ...unfollowed, reason: unfollowed.reason.slice(0, MAX_REASON_CHARS) },
    verdict: unfollowed && {
      score: 0,
      passed: false,
      breakdown: {},
      return: Math.min(0, stored.return ?? 0),
    },
  };
}

function withBackoff(progress: RegradeProgress, error: GymError, sealed: boolean): RegradeProgress {
  const backoff = backOff(progress.backoff);
  if (error instanceof Unavailable)
    backoff.retryAt = Math.max(backoff.retryAt, Date.now() + error.retryAfterSeconds * 1000);
  // An agent key can read the summary, and an endpoint may quote the truth.
  const { message } = (sealed ? withoutEndpointText(error) : error) as GymError;
  return { ...progress, error: message.slice(0, MAX_REASON_CHARS), backoff };
}

/** Fills a run from another's stored episodes, in one pass for each ring of its alarm. */
export class Regrading {
  readonly #gym: Gym;
  readonly #id: string;
  readonly #ledger: RunLedger;
  readonly #replay: Replayer;

  constructor(gym: Gym, id: string, ledger: RunLedger, replay: Replayer) {
    this.#gym = gym;
    this.#id = id;
    this.#ledger = ledger;
    this.#replay = replay;
  }

  /** False too if the run has been closed or deleted while a pass waited. */
  get #isUnderWay(): boolean {
    return this.#ledger.find()?.settings.regrade !== undefined && this.#ledger.pending > 0;
  }

  #isCounted({ number }: StoredEpisode): boolean {
    return this.#ledger.store.episodes.get(number) !== undefined;
  }

  async #page({ of, last }: Regrade, cursor: number | undefined): Promise<StoredEpisode[]> {
    const source = sourceStub(this.#gym.bindings, of);
    const { lines } = await source.exportPage({ order: "asc", cursor }, EPISODES_PER_PASS);
    const episodes = lines.split("\n").flatMap((line): StoredEpisode[] => (line ? [JSON.parse(line)] : []));
    return episodes.filter(({ number }) => number <= last);
  }

  /** Updates `progress`. Returns the episodes to count, and any failure that calls for a backoff. */
  async #replayed(
    job: ReplayJob,
    waiting: StoredEpisode[],
    progress: RegradeProgress,
  ): Promise<{ deliveries: Delivery[]; failure?: GymError }> {
    const playable = waiting.filter(({ steps, status }) => steps && status !== "failed");
    const deliveries = waiting
      .filter((stored) => !playable.includes(stored))
      .map((stored) => withoutReplay(stored, stored.unfollowed));
    // A second try goes alone, since the first may have failed on the limits that a pass shares.
    const retried = playable.find(({ number }) => progress.tries[number]);
    const played = retried ? [retried] : playable;
    let failure: GymError | undefined;
    for (const [index, outcome] of (await this.#replay(this.#gym, job, played)).entries()) {
      const stored = played[index] as StoredEpisode;
      const tries = (progress.tries[stored.number] ?? 0) + 1;
      if ("delivery" in outcome) {
        deliveries.push(outcome.delivery);
        progress.asked += outcome.asked;
      } else if ("unfollowed" in outcome) deliveries.push(withoutReplay(stored, outcome.unfollowed));
      else if (!outcome.isEpisodeSpecific) failure = outcome.error;
      else if (tries < MAX_TRIES) progress.tries[stored.number] = tries;
      else deliveries.push(withoutReplay(stored, { step: outcome.step, reason: outcome.error.message }));
    }
    for (const { number } of deliveries) delete progress.tries[number];
    return { deliveries: deliveries.sort((a, b) => a.number - b.number), failure };
  }

  async #pass({ env, sealed, regrade }: RunSettings, progress: RegradeProgress): Promise<void> {
    const { endpoints } = regrade as Regrade;
    const page = await this.#page(regrade as Regrade, progress.cursor);
    if (!this.#isUnderWay) return;
    if (page.length === 0) return this.stop();
    const waiting = page.filter((stored) => !this.#isCounted(stored)).slice(0, this.#ledger.pending);
    const job = { env, run: { run_id: this.#id, sealed }, endpoints };
    const { deliveries, failure } = await this.#replayed(job, waiting, progress);
    if (!this.#isUnderWay) return;
    this.#ledger.count(deliveries, { admitted: false });
    for (const stored of page) {
      if (!this.#isCounted(stored)) break;
      progress.cursor = stored.number;
    }
    if (deliveries.length > 0 || !failure) Object.assign(progress, { error: undefined, backoff: undefined });
    if (failure) throw failure;
  }

  /** Takes one pass, and returns when the next is due, if one is. */
  async goOn(): Promise<number | undefined> {
    if (!this.#isUnderWay) return undefined;
    const { settings, counters } = this.#ledger.open();
    let progress = structuredClone(counters.regrade) as RegradeProgress;
    try {
      await this.#pass(settings, progress);
    } catch (thrown) {
      const error = toGymError(thrown, { run_id: this.#id });
      if (error.code === "not_found") {
        progress.error = `It stopped, because its source or its environment is gone: ${error.message}`;
        this.stop();
      } else progress = withBackoff(progress, error, settings.sealed);
    }
    if (this.#ledger.find()) this.#ledger.changeCounters({ regrade: progress });
    return this.#isUnderWay ? (progress.backoff?.retryAt ?? Date.now()) : undefined;
  }

  /** Leaves out the episodes that are still to come, so the run never becomes complete. */
  stop(): void {
    if (!this.#isUnderWay) return;
    this.#ledger.changeCounters({ begun: this.#ledger.open().counters.begun - this.#ledger.pending });
  }
}
