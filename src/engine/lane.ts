import type { JsonObject } from "../core/json.ts";
import type { GradeReply, ReplyReport, Result, SettleRequest, Trajectory } from "../core/wire.ts";
import { EndpointError } from "../endpoints/errors.ts";
import type { ModelReply } from "../endpoints/reply.ts";
import { latestOf, type Turns } from "./conversation.ts";
import { type ModelPlayer, moveOf, type Player, promptOptions, requestFor, toolsOffered } from "./player.ts";
import type { Assignment, Ending, Schedule, Setback } from "./schedule.ts";
import type { PlannedRun } from "./state.ts";

/** The server, as a lane uses it. A `GymClient` is one. */
export interface Server {
  reset(env: string, options: JsonObject): Promise<Result>;
  trajectory(id: string): Promise<Trajectory>;
  step(
    env: string,
    id: string,
    action: unknown,
    options: ReplyReport & { request_id: string; at_step: number },
  ): Promise<Result>;
  suggest(id: string, policy: string, options?: { tools?: boolean }): Promise<unknown>;
  settle(id: string, request?: SettleRequest): Promise<GradeReply>;
  /** Ends the episode with no score. Only the host itself can. */
  fail?(id: string): Promise<void>;
}

/** The schedule, here or in another object. */
export type Dispatcher = {
  [Name in "take" | "permit" | "replied" | "ended" | "failed"]: (
    ...args: Parameters<Schedule[Name]>
  ) => ReturnType<Schedule[Name]> | Promise<ReturnType<Schedule[Name]>>;
};

export interface LaneOptions {
  lane: number;
  server: Server;
  schedule: Dispatcher;
  player: Player;
  /** Reads each ended episode once more, for what its judges used. */
  countsJudges?: boolean;
  /** Asked before each piece of work. Once it is true the lane returns, and can go on from there later. */
  mustYield?(): boolean;
  /** What to make of an error that is not the model's. If nothing, it is thrown. */
  explain?(error: unknown): Setback | undefined;
}

function hasCode(error: unknown, ...codes: string[]): error is Error {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}

/** A client has retried a 503 already, so the episode is set aside. */
function explainToClient(error: unknown): Setback | undefined {
  if (!hasCode(error, "fault", "too_large", "unavailable")) return undefined;
  return { kind: "refused", message: `Server error: ${error.message}` };
}

function setbackOf(error: unknown): Setback | undefined {
  if (!(error instanceof EndpointError)) return undefined;
  const { status, retryAfterMs } = error.details;
  return { kind: error.kind, message: `Model error: ${error.message}`, status, retryAfterMs };
}

/**
 * Begins a run's `index`th episode, or finds it again: the request id makes it the same one after any restart.
 * Undefined if the run is full, as it is when that episode has ended and expired.
 */
export async function beginEpisode(
  server: Server,
  { env, run_id, created_at }: PlannedRun,
  index: number,
  tools: boolean,
): Promise<string | undefined> {
  try {
    // A run that was deleted and made again has the same id, but not the same episodes.
    const request_id = `eval:${run_id}:${created_at}:${index}`;
    return (await server.reset(env, { run_id, ...promptOptions(tools), request_id })).episode_id as string;
  } catch (error) {
    if (hasCode(error, "finished")) return undefined;
    throw error;
  }
}

/** Plays one episode at a time, as its schedule deals them. It keeps nothing that a crash could lose. */
export class Lane {
  readonly #options: LaneOptions;

  constructor(options: LaneOptions) {
    this.#options = options;
  }

  #mustYield(): boolean {
    return this.#options.mustYield?.() ?? false;
  }

  /** The replies for the next step, stored. Undefined if the lane has to stop first. */
  async #repliesFor(player: ModelPlayer, job: Assignment, turns: Turns): Promise<ModelReply[] | undefined> {
    const { lane, schedule } = this.#options;
    const { step } = latestOf(turns);
    const replies = job.stored?.step === step ? [...job.stored.replies] : [];
    while (replies.length < player.samples) {
      if (this.#mustYield() || !(await schedule.permit(lane, job.number))) return undefined;
      const request = requestFor(player, turns, replies.length);
      const reply = await player.ask(request);
      const withTools = request.tools !== undefined;
      await schedule.replied(lane, job.number, { step, sample: replies.length, reply, withTools });
      replies.push(reply);
    }
    return replies;
  }

  async #nextMove(
    job: Assignment,
    id: string,
    turns: Turns,
  ): Promise<(ReplyReport & { action: unknown }) | undefined> {
    const { server, player } = this.#options;
    if (player.policy === undefined) {
      const replies = await this.#repliesFor(player, job, turns);
      return replies && moveOf(player, turns, replies);
    }
    if (this.#mustYield()) return undefined;
    return {
      action: await server.suggest(id, player.policy, toolsOffered(player, turns) && { tools: true }),
    };
  }

  /** Undefined if the episode has not ended. */
  async #playOn(job: Assignment, id: string, turns: Trajectory): Promise<Ending | undefined> {
    const { server, countsJudges } = this.#options;
    if (turns.done) return { score: turns.grade?.score, judge_usage: turns.judge_usage };
    const judgeUsage = async (): Promise<Ending["judge_usage"]> =>
      countsJudges ? (await server.trajectory(id)).judge_usage : undefined;
    try {
      while (!latestOf(turns).done) {
        const move = await this.#nextMove(job, id, turns);
        if (!move) return undefined;
        const { action, ...report } = move;
        const at_step = latestOf(turns).step;
        const guards = { request_id: `eval:${at_step + 1}`, at_step };
        turns.steps.push({ ...(await server.step(turns.env, id, action, { ...guards, ...report })), action });
      }
      return { score: latestOf(turns).metadata.score, judge_usage: await judgeUsage() };
    } catch (error) {
      if (error instanceof EndpointError && error.kind === "overflow") {
        const overflowAt = latestOf(turns).step;
        // Until the model has answered something, the settings may leave no room for any prompt.
        if (overflowAt === 0 && !job.hasModelAnswered) throw error;
        const { score } = await server.settle(id, { reason: "context_overflow" });
        return { score, overflowAt, judge_usage: await judgeUsage() };
      }
      if (!hasCode(error, "conflict", "finished")) throw error;
      // An interrupted evaluation's last step may arrive late, and then stands.
      const now = await server.trajectory(id);
      if (!now.done && now.step_count === latestOf(turns).step) throw error;
      return this.#playOn(job, id, now);
    }
  }

  async #play(job: Assignment): Promise<Ending | undefined> {
    const { server, player } = this.#options;
    const beginning = beginEpisode(server, job.run, job.index, player.tools);
    // An episode that was given up because it cannot begin has nothing to end.
    const id = await beginning.catch((error: unknown) => {
      if (!job.isGivenUp || !hasCode(error, "fault", "invalid", "too_large")) throw error;
      return undefined;
    });
    if (id === undefined) return {};
    if (!job.isGivenUp) return this.#playOn(job, id, await server.trajectory(id));
    await server.fail?.(id);
    return {};
  }

  /** Plays while there is work. Returns the milliseconds after which to call it again, or undefined once it has none. */
  async run(): Promise<number | undefined> {
    const { lane, schedule, explain = explainToClient } = this.#options;
    while (!this.#mustYield()) {
      const job = await schedule.take(lane);
      if (!job || job.waitMs > 0) return job?.waitMs;
      let ending: Ending | undefined;
      try {
        ending = await this.#play(job);
      } catch (error) {
        const setback = setbackOf(error) ?? explain(error);
        if (!setback) throw error;
        await schedule.failed(lane, job.number, setback);
      }
      if (ending) await schedule.ended(lane, job.number, ending);
    }
    return 0;
  }
}
