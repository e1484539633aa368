import { GymError, invalid, located, tooLarge } from "../../core/errors.ts";
import { digest } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import { andThen, type MayAsk } from "../../core/outside/answering.ts";
import { ReplyBudget } from "../../core/reply-budget.ts";
import type { Piece } from "../../core/text-pieces.ts";
import type { GroupStepRequest } from "../../core/wire.ts";
import type { WorkBudget } from "../../core/work.ts";
import type { Caller, Gym } from "../bindings.ts";
import { toGymError, Unavailable } from "../failures.ts";
import type { ReplyText } from "../long-text.ts";
import { Computation } from "../outside/computation.ts";
import { isOutsideFailure } from "../outside/failures.ts";
import type { Cohort } from "./cohort.ts";
import type { PreparedAction } from "./entries.ts";
import {
  earlierReceipt,
  type GroupReceipt,
  groupAdvantages,
  groupReply,
  type MemberOutcome,
  replay,
} from "./groups.ts";
import { unknownEpisode } from "./ids.ts";
import type { Journal } from "./journal.ts";
import { resultText } from "./replies.ts";
import {
  checkAtStep,
  checkUnmoved,
  currentEnvironment,
  noteFault,
  prepareStep,
  workBudgetOf,
} from "./step.ts";

/** A member's step, computed and not yet stored, and its part of the reply. */
interface MemberStep {
  prepared: PreparedAction;
  text: Piece;
}

function checkMembersAtStep(cohort: Cohort, { actions, at_step }: GroupStepRequest): void {
  if (at_step == null) return;
  const steps = Array.isArray(at_step) ? at_step : actions.map(() => at_step);
  if (steps.length !== actions.length) throw invalid(["at_step"], "Give one step, or one for each member");
  for (const [member, id] of cohort.header.ids.entries()) {
    if (id !== null && actions[member] !== null)
      checkAtStep(cohort.head(member), steps[member], `Member ${member}`);
  }
}

function namingMember(member: number, failure: GymError): GymError {
  const named = located(["actions", member], failure);
  return failure instanceof Unavailable ? new Unavailable(named.message, failure.retryAfterSeconds) : named;
}

/** One request to step a group. Every member that has an action steps, and all are stored together. */
export class GroupStep {
  /** The members that have an action. */
  readonly members: number[];
  /** Some member waits for an outside call. */
  isAsking = false;
  readonly #gym: Gym;
  readonly #journal: Journal;
  readonly #request: GroupStepRequest;
  readonly #keyed: { key: string; digest: string } | undefined;
  readonly #steps = new Map<number, Computation<MemberStep>>();
  /** By member, the index of the entry that its step starts from. */
  readonly #from: number[] = [];
  readonly #reply = new ReplyBudget();

  constructor(gym: Gym, journal: Journal, request: GroupStepRequest) {
    const { actions, request_id } = request;
    this.#gym = gym;
    this.#journal = journal;
    this.#request = request;
    this.#keyed =
      request_id == null ? undefined : { key: JSON.stringify(request_id), digest: digest(actions) };
    this.members = actions.flatMap((action, member) => (action === null ? [] : [member]));
  }

  /** The reply that this request id has had already, if any. */
  earlierReply(cohort: Cohort): ReplyText | undefined {
    const size = cohort.header.ids.length;
    if (this.#request.actions.length !== size)
      throw invalid(["actions"], `The group has ${size} members, so it takes ${size} actions or nulls`);
    const keyed = this.#keyed;
    const earlier =
      keyed && earlierReceipt<GroupReceipt>(this.#journal, cohort.number, keyed.key, keyed.digest);
    return earlier && replay(cohort, earlier);
  }

  #checkReplyRoom(): void {
    if (this.#reply.isExceeded) throw tooLarge("The reply to the earlier members", LIMITS.replyBytes);
  }

  #stepMember(cohort: Cohort, member: number, caller: Caller, work?: WorkBudget): MayAsk<MemberStep> {
    if (cohort.header.ids[member] === null) throw unknownEpisode();
    this.#checkReplyRoom();
    this.#from[member] = cohort.head(member).index;
    const action = this.#request.actions[member];
    const preparing =
      cohort.takeUnstored(member, action) ?? prepareStep(this.#gym, cohort, member, action, caller, work);
    return andThen(preparing, (prepared) => {
      // Others may have filled the reply while this one waited.
      this.#checkReplyRoom();
      const text = resultText(cohort, member, prepared.record, false);
      this.#reply.count(text);
      return { prepared, text: this.#reply.pieceOf(text) };
    });
  }

  /** Runs each member to its end or to its first calls. Once the reply or the work budget is full the rest are refused. */
  compute(cohort: Cohort, caller: Caller): ReadonlyMap<number, Computation<MemberStep>> {
    checkMembersAtStep(cohort, this.#request);
    const env = currentEnvironment(this.#gym, cohort.header);
    const work = env && workBudgetOf(env, cohort.header, "send this member's action again");
    for (const member of this.members) {
      const step = new Computation(() => this.#stepMember(cohort, member, caller, work));
      this.#steps.set(member, step);
      this.isAsking ||= step.calls !== undefined;
    }
    return this.#steps;
  }

  #resultOf(cohort: Cohort, member: number, step: Computation<MemberStep>): MemberStep | GymError {
    const episode_id = cohort.header.ids[member];
    const from = this.#from[member];
    try {
      if (episode_id === null) throw unknownEpisode();
      if (this.isAsking && from !== undefined) checkUnmoved(cohort.head(member), from);
      return step.result();
    } catch (error) {
      const failure = toGymError(error, { episode_id });
      if (failure.code === "fault" || isOutsideFailure(error)) noteFault(cohort, member);
      return failure;
    }
  }

  /** If an endpoint failed, nobody steps. The others' answers are paid for, so the cohort keeps them for the retry. */
  #checkAnswered(cohort: Cohort, results: (MemberStep | GymError | undefined)[]): void {
    const failed = results.findIndex((result) => result instanceof GymError && result.code === "unavailable");
    if (failed < 0) return;
    for (const [member, result] of results.entries()) {
      if (result && !(result instanceof GymError) && result.prepared.record.outside_calls)
        cohort.keepUnstored(member, this.#request.actions[member], result.prepared);
    }
    throw namingMember(failed, results[failed] as GymError);
  }

  /** Appends the computed steps, and gives the reply. */
  store(cohort: Cohort, onEnd: (member: number) => void): ReplyText {
    const { ids } = cohort.header;
    const results = ids.map((_, member) => {
      const step = this.#steps.get(member);
      return step && this.#resultOf(cohort, member, step);
    });
    this.#checkAnswered(cohort, results);
    // Reading a head forces out waiting writes, which would split this step over two commits.
    for (const [member, id] of ids.entries()) if (id !== null) cohort.head(member);
    const outcomes = results.map((result, member): MemberOutcome => {
      if (!result || result instanceof GymError) return result?.toJSON() ?? null;
      cohort.appendAction(member, result.prepared);
      if (result.prepared.record.done) onEnd(member);
      return result.prepared.record.step;
    });
    const relative = groupAdvantages(cohort);
    if (this.#keyed) {
      const receipt: GroupReceipt = { digest: this.#keyed.digest, outcomes, advantages: relative };
      this.#journal.appendReceipt(cohort.number, this.#keyed.key, JSON.stringify(receipt));
    }
    const texts = results.map((result) =>
      !result || result instanceof GymError ? JSON.stringify(result ?? null) : result.text,
    );
    return groupReply(cohort, (member) => texts[member] as Piece, relative);
  }
}
