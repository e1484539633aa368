import { setTimeout as sleep } from "node:timers/promises";
import { type GymClient, GymClientError, type RunSummary } from "../../client/index.ts";
import { EndpointError } from "../../endpoints/errors.ts";
import { forEachIndex } from "../concurrency.ts";
import { latestOf } from "../conversation.ts";
import { type Player, promptOptions } from "../player.ts";
import { Progress } from "../progress.ts";
import { decimal } from "../terminal.ts";
import type { Plan } from "./plan.ts";

const MOST_FAILURES_IN_A_ROW = 8;
const POLL_MS = 100;
const DELIVERY_WAIT_MS = 15_000;

export interface Outcome {
  summary: RunSummary;
  /** Each error that left an episode unfinished, and how often it came. */
  errors: Map<string, number>;
}

export function endedIn({ finished, abandoned, failed }: RunSummary): number {
  return finished + abandoned + failed;
}

function hasCode(error: unknown, ...codes: string[]): error is GymClientError {
  return error instanceof GymClientError && codes.includes(error.code);
}

/**
 * Plays a run's episodes. Each reset and step has a request id made from its place in the run, so after
 * a restart of the server or of this process the same requests lead to the same episodes.
 */
export class Evaluation {
  readonly #client: GymClient;
  readonly #player: Player;
  readonly #plan: Plan;
  readonly #errors = new Map<string, number>();
  readonly #tally = { ended: 0, scored: 0, scoreSum: 0, errors: 0, failuresInARow: 0 };
  #givenUp = false;

  constructor(client: GymClient, player: Player, plan: Plan) {
    this.#client = client;
    this.#player = player;
    this.#plan = plan;
  }

  /** Undefined if the run is full, as it is when this place's episode has ended and expired. */
  async #begin(place: number): Promise<string | undefined> {
    const { run, tasks } = this.#plan;
    try {
      const { episode_id } = await this.#client.reset(run.env, {
        run_id: run.run_id,
        task_id: tasks[place % tasks.length],
        ...promptOptions(this.#player.tools),
        // A run that was deleted and made again has the same id, but not the same episodes.
        request_id: `eval:${run.run_id}:${run.created_at}:${place}`,
      });
      return episode_id as string;
    } catch (error) {
      if (hasCode(error, "finished")) return undefined;
      throw error;
    }
  }

  /**
   * A run tells a new episode of those that have ended, for a curriculum or a history. Beginning them all
   * first keeps that, and so the result, independent of timing.
   */
  async #beginAll(concurrency: number): Promise<(string | undefined)[]> {
    const { episodes, tasks } = this.#plan;
    const ids: (string | undefined)[] = [];
    const progress = new Progress("Preparing", episodes);
    // The run deals seeds in the order of arrival, and each must meet the same task every time.
    await forEachIndex(episodes, tasks.length > 0 ? 1 : concurrency, async (place) => {
      ids[place] = await this.#begin(place);
      progress.advance();
    }).finally(() => progress.end());
    return ids;
  }

  async #playToEnd(id: string): Promise<number | undefined> {
    const client = this.#client;
    const turns = await client.trajectory(id);
    if (turns.done) return turns.grade?.score;
    try {
      while (!latestOf(turns).done) {
        const action = await this.#player.act(client, id, turns);
        const result = await client.step(turns.env, id, action, `eval:${latestOf(turns).step + 1}`);
        turns.steps.push({ ...result, action });
      }
    } catch (error) {
      if (!hasCode(error, "conflict", "finished")) throw error;
      // An interrupted evaluation's last step may arrive late, and then stands.
      const now = await client.state(turns.env, id);
      if (!now.done && now.step_count === latestOf(turns).step) throw error;
      return this.#playToEnd(id);
    }
    return latestOf(turns).metadata.score;
  }

  /** The episode stays unfinished and unscored, for the next try. */
  #noteError(error: unknown): void {
    if (!(error instanceof EndpointError || hasCode(error, "fault", "too_large"))) throw error;
    const message = `${error instanceof EndpointError ? "Model" : "Server"} error: ${error.message}`;
    const kind = error instanceof EndpointError ? error.kind : "refused";
    this.#errors.set(message, (this.#errors.get(message) ?? 0) + 1);
    this.#tally.errors += 1;
    this.#tally.failuresInARow += Number(kind === "down");
    this.#givenUp ||= kind === "hopeless" || this.#tally.failuresInARow >= MOST_FAILURES_IN_A_ROW;
  }

  async #play(id: string | undefined): Promise<void> {
    const tally = this.#tally;
    try {
      const score = id === undefined ? undefined : await this.#playToEnd(id);
      tally.ended += 1;
      tally.failuresInARow = 0;
      tally.scored += Number(score !== undefined);
      tally.scoreSum += score ?? 0;
    } catch (error) {
      this.#noteError(error);
    }
  }

  #remark(): string {
    const { scored, scoreSum, errors } = this.#tally;
    return [scored > 0 && `score ${decimal(scoreSum / scored)}`, errors > 0 && `${errors} errors`]
      .filter(Boolean)
      .join("  ");
  }

  /** Ended episodes reach their run a moment later. Closing fetches them, but would settle unfinished ones. */
  async #finalSummary(): Promise<RunSummary> {
    const { run, episodes, isOwn } = this.#plan;
    const { ended } = this.#tally;
    if (isOwn && ended === episodes) return this.#client.closeRun(run.run_id);
    const deadline = Date.now() + DELIVERY_WAIT_MS;
    for (;;) {
      const summary = await this.#client.run(run.run_id);
      if (endedIn(summary) >= ended || summary.pending === 0 || Date.now() > deadline) return summary;
      await sleep(POLL_MS);
    }
  }

  async run(concurrency: number): Promise<Outcome> {
    const { run, episodes } = this.#plan;
    // A sealed episode that is begun and never played scores 0, so those are begun only when needed.
    // So are those whose level follows the results so far.
    const ids = run.sealed || run.reset.level === "auto" ? undefined : await this.#beginAll(concurrency);
    const progress = new Progress("Playing", episodes);
    await forEachIndex(episodes, concurrency, async (place) => {
      if (this.#givenUp) return;
      await this.#play(ids ? ids[place] : await this.#begin(place));
      progress.advance(this.#remark());
    }).finally(() => progress.end());
    return { summary: await this.#finalSummary(), errors: this.#errors };
  }
}
