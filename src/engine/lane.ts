import { refusesBankItem } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import type { GradeReply, ReplyReport, Result, SettleRequest, Trajectory } from "../core/wire.ts";
import { EndpointError } from "../endpoints/errors.ts";
import type { ModelReply } from "../endpoints/reply.ts";
import { latestOf, type Turns } from "./conversation.ts";
import { type ModelPlayer, moveOf, type Player, promptOptions, requestFor, toolsOffered } from "./player.ts";
import type { Assignment, Ending, PlayFailure, Schedule } from "./schedule.ts";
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
  /** Whether nobody has played this episode yet, which spares reading its steps. */
  isNew?(assignment: Assignment): boolean;
  /** Asked before each piece of work. Once it is true the lane returns, and can go on from there later. */
  mustYield?(): boolean;
  /** Classifies an error that is not the model's. If it returns undefined, the error is thrown. */
  classifyError?(error: unknown): PlayFailure | undefined;
}

function hasCode(error: unknown, ...codes: string[]): error is Error {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}

/** A client has retried a 503 already, so the episode is set aside. */
function serverFailureOf(error: unknown): PlayFailure | undefined {
  if (!hasCode(error, "fault", "too_large", "unavailable")) return undefined;
  return { kind: "refused", message: `Server error: ${error.message}` };
}

function modelFailureOf(error: unknown): PlayFailure | undefined {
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
): Promise<Result | undefined> {
  try {
    // A run that was deleted and made again has the same id, but not the same episodes.
    const request_id = `eval:${run_id}:${created_at}:${index}`;
    return await server.reset(env, { run_id, ...promptOptions(tools), request_id });
  } catch (error) {
    if (hasCode(error, "finished")) return undefined;
    throw error;
  }
}

/** Plays one episode at a time, as its schedule assigns them. It keeps nothing that a crash could lose. */
export class Lane {
  readonly #options: LaneOptions;

  constructor(options: LaneOptions) {
    this.#options = options;
  }

  #mustYield(): boolean {
    return this.#options.mustYield?.() ?? false;
  }

  /** The replies for the next step, stored. Undefined if the lane has to stop first. */
  async #repliesFor(
    player: ModelPlayer,
    assignment: Assignment,
    turns: Turns,
  ): Promise<ModelReply[] | undefined> {
    const { lane, schedule } = this.#options;
    const { step } = latestOf(turns);
    const replies = assignment.stored?.step === step ? [...assignment.stored.replies] : [];
    while (replies.length < player.samples) {
      if (this.#mustYield() || !(await schedule.permit(lane, assignment.number))) return undefined;
      const request = requestFor(player, turns, replies.length);
      const reply = await player.ask(request);
      const withTools = request.tools !== undefined;
      await schedule.replied(lane, assignment.number, { step, sample: replies.length, reply, withTools });
      replies.push(reply);
    }
    return replies;
  }

  async #nextMove(
    assignment: Assignment,
    id: string,
    turns: Turns,
  ): Promise<(ReplyReport & { action: unknown }) | undefined> {
    const { server, player } = this.#options;
    if (player.policy === undefined) {
      const replies = await this.#repliesFor(player, assignment, turns);
      return replies && moveOf(player, turns, replies);
    }
    if (this.#mustYield()) return undefined;
    return {
      action: await server.suggest(id, player.policy, toolsOffered(player, turns) && { tools: true }),
    };
  }

  /** Undefined if the episode has not ended. */
  async #resume(assignment: Assignment, stored: Trajectory): Promise<Ending | undefined> {
    if (stored.done) return { score: stored.grade?.score, judge_usage: stored.judge_usage };
    return this.#playOn(assignment, stored.episode_id, stored);
  }

  async #playOn(assignment: Assignment, id: string, turns: Turns): Promise<Ending | undefined> {
    const { server, countsJudges } = this.#options;
    const { env } = assignment.run;
    const judgeUsage = async (): Promise<Ending["judge_usage"]> =>
      countsJudges ? (await server.trajectory(id)).judge_usage : undefined;
    try {
      while (!latestOf(turns).done) {
        const move = await this.#nextMove(assignment, id, turns);
        if (!move) return undefined;
        const { action, ...report } = move;
        const at_step = latestOf(turns).step;
        const guards = { request_id: `eval:${at_step + 1}`, at_step };
        turns.steps.push({ ...(await server.step(env, id, action, { ...guards, ...report })), action });
      }
      return { score: latestOf(turns).metadata.score, judge_usage: await judgeUsage() };
    } catch (error) {
      if (error instanceof EndpointError && error.kind === "overflow") {
        const overflowAt = latestOf(turns).step;
        // Until the model has answered something, the settings may leave no room for any prompt.
        if (overflowAt === 0 && !assignment.hasModelAnswered) throw error;
        const { score } = await server.settle(id, { reason: "context_overflow" });
        return { score, overflowAt, judge_usage: await judgeUsage() };
      }
      if (!hasCode(error, "conflict", "finished")) throw error;
      // An interrupted evaluation's last step may arrive late, and then stands.
      const now = await server.trajectory(id);
      if (!now.done && now.step_count === latestOf(turns).step) throw error;
      return this.#resume(assignment, now);
    }
  }

  async #play(assignment: Assignment): Promise<Ending | undefined> {
    const { server, player, isNew } = this.#options;
    let initial: Result | undefined;
    try {
      initial = await beginEpisode(server, assignment.run, assignment.index, player.tools);
    } catch (error) {
      // The run has counted it as failed.
      if (refusesBankItem(error)) return { refusal: error.message };
      // An episode that was given up because it cannot begin has nothing to end.
      if (!assignment.isGivenUp || !hasCode(error, "fault", "invalid", "too_large")) throw error;
    }
    if (!initial) return {};
    const id = initial.episode_id as string;
    if (assignment.isGivenUp) {
      await server.fail?.(id);
      return {};
    }
    if (isNew?.(assignment)) return this.#playOn(assignment, id, { initial, steps: [] });
    return this.#resume(assignment, await server.trajectory(id));
  }

  /** Plays while there is work. Returns the milliseconds after which to call it again, or undefined once it has none. */
  async run(): Promise<number | undefined> {
    const { lane, schedule, classifyError = serverFailureOf } = this.#options;
    while (!this.#mustYield()) {
      const assignment = await schedule.take(lane);
      if (!assignment || assignment.waitMs > 0) return assignment?.waitMs;
      let ending: Ending | undefined;
      try {
        ending = await this.#play(assignment);
      } catch (error) {
        const failure = modelFailureOf(error) ?? classifyError(error);
        if (!failure) throw error;
        await schedule.failed(lane, assignment.number, failure);
      }
      if (ending) await schedule.ended(lane, assignment.number, ending);
    }
    return 0;
  }
}
