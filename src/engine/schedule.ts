import type { Usage } from "../core/outside/calls.ts";
import { sumUsage } from "../core/usage.ts";
import type { Budget } from "../core/wire.ts";
import type { FailureKind } from "../endpoints/errors.ts";
import { backoffMs } from "../endpoints/post.ts";
import { fullPace, openLanes, slowDown, speedUp } from "./pace.ts";
import type { HeldTicket, PlannedRun, ReplyStore, ScheduleState, StepReplies } from "./state.ts";
import { budgetProblem, countReply, type ReceivedReply } from "./tally.ts";

/** After this many episodes in a row could not be played, none is begun until another ends well. */
const MAX_FAILURES_IN_A_ROW = 4;
const MAX_ERROR_MESSAGES = 20;
const LONGEST_BACKOFF_MS = 60_000;
const LONGEST_ASKED_WAIT_MS = 600_000;

export interface ScheduleRules {
  runs: PlannedRun[];
  /** Further tries after a temporary failure. */
  retries: number;
  /** The same for 429s. They count only while the endpoint answers no other request. */
  rateRetries: number;
  /** For a hosted evaluation: what was set aside is tried again at the end, and fails if it is refused again. */
  isUnattended: boolean;
}

/** A lane's episode. */
export interface Assignment {
  number: number;
  run: PlannedRun;
  /** The episode's index within its run. */
  index: number;
  waitMs: number;
  isGivenUp: boolean;
  /** Whether the model has replied in any episode so far. */
  hasModelAnswered: boolean;
  stored?: StepReplies;
}

/** Why an episode could not go on. */
export interface PlayFailure {
  kind: FailureKind;
  message: string;
  status?: number;
  retryAfterMs?: number;
}

export interface Ending {
  score?: number;
  /** The step at which it outgrew the model's context. */
  overflowAt?: number;
  judge_usage?: Usage | null;
  /** Why its item cannot be played. */
  refusal?: string;
}

/**
 * Decides which lane plays which episode, when a call may be made, and when to stop. It does no I/O. A lane may
 * repeat any call, so each names the ticket that it is about.
 */
export class Schedule {
  readonly state: ScheduleState;
  readonly total: number;
  readonly #rules: ScheduleRules;
  readonly #replies: ReplyStore;

  constructor(state: ScheduleState, rules: ScheduleRules, replies: ReplyStore) {
    this.state = state;
    this.total = rules.runs.reduce((sum, { episodes }) => sum + episodes, 0);
    this.#rules = rules;
    this.#replies = replies;
  }

  /** The lanes that have an episode. With none, every episode has ended or `state.stopped` says why not. */
  get busyLanes(): number[] {
    return Object.keys(this.state.held).map(Number);
  }

  /** The lanes that have an episode but have not fetched it yet, and so must be woken. */
  get sleepingLanes(): number[] {
    return this.busyLanes.filter((lane) => !this.state.held[lane]?.isTaken);
  }

  #ticketOf(lane: number, number: number): HeldTicket | undefined {
    const ticket = this.state.held[lane];
    return ticket?.number === number ? ticket : undefined;
  }

  #handBack(lane: number, to: "queue" | "aside"): void {
    const { number, isRetried, isTooLong } = this.state.held[lane] as HeldTicket;
    this.state[to].push({ number, isRetried, isTooLong });
    delete this.state.held[lane];
  }

  #stop(reason: string): void {
    this.state.stopped ??= reason;
    for (const lane of this.busyLanes) {
      if ((this.state.held[lane]?.notBefore ?? 0) > Date.now()) this.#handBack(lane, "queue");
    }
  }

  /** Gives each free lane an episode. `caller` is about to ask for its own, so it needs no waking. */
  #assign(caller?: number): void {
    const { state } = this;
    const hasWork = (): boolean => state.queue.length > 0 || state.next < this.total;
    const overspent = state.ended < this.total && budgetProblem(state.tally, state.budget);
    if (overspent) this.#stop(overspent);
    if (state.ended === this.total) state.stopped = undefined;
    if (state.stopped) return;
    const isIdle = this.busyLanes.length === 0;
    if (hasWork() && state.failuresInARow >= MAX_FAILURES_IN_A_ROW) {
      if (isIdle)
        this.#stop(`${state.failuresInARow} episodes in a row could not be played. ${state.lastFailure}`);
      return;
    }
    if (isIdle && !hasWork() && state.aside.length > 0) this.#retryAside();
    for (let lane = 0; lane < openLanes(state.pace) && hasWork(); lane++) {
      state.held[lane] ??= { ...(state.queue.shift() ?? { number: state.next++ }), isTaken: lane === caller };
    }
  }

  #retryAside(): void {
    const { state } = this;
    const toRetry = state.aside.filter(
      ({ isRetried, isTooLong }) => !isRetried && (this.#rules.isUnattended || isTooLong),
    );
    if (toRetry.length === 0)
      this.#stop(`${state.aside.length} episodes could not be played. ${state.lastFailure}`);
    state.queue = toRetry.map(({ number }) => ({ number, isRetried: true }));
    state.aside = state.aside.filter((ticket) => !toRetry.includes(ticket));
    state.failuresInARow = 0;
  }

  /** Begins, or goes on after a stop. */
  start({ budget, concurrency }: { budget?: Budget | null; concurrency?: number | null } = {}): void {
    const { state } = this;
    Object.assign(state.budget, budget);
    if (concurrency || state.stopped) state.pace = fullPace(concurrency ?? state.pace.most);
    state.stopped = undefined;
    state.failuresInARow = 0;
    for (const ticket of state.aside) ticket.isRetried = false;
    this.#assign();
  }

  /** Asks nothing more until the next `start`. Calls in flight still become steps. */
  pause(): void {
    this.#stop("It was paused on request");
  }

  /** Ends it for good. Calls in flight are still counted when they return. */
  cancel(): void {
    Object.assign(this.state, { stopped: "It was cancelled", held: {}, queue: [], aside: [] });
  }

  take(lane: number): Assignment | undefined {
    const ticket = this.state.held[lane];
    if (!ticket) return undefined;
    ticket.isTaken = true;
    const { number, notBefore = 0, isGivenUp = false } = ticket;
    const hasModelAnswered = this.state.tally.replies > 0 || this.state.scored > 0;
    let index = number;
    for (const run of this.#rules.runs) {
      if (index < run.episodes) {
        const waitMs = Math.max(0, notBefore - Date.now());
        return { number, run, index, waitMs, isGivenUp, hasModelAnswered, stored: this.#replies.get(number) };
      }
      index -= run.episodes;
    }
    throw new Error(`No run has the episode ${number}`);
  }

  /** Whether the lane may ask the model now. If not, its episode goes back to the queue. */
  permit(lane: number, number: number): boolean {
    const { stopped, pace } = this.state;
    const ticket = this.#ticketOf(lane, number);
    if (!ticket) return false;
    if (!stopped && lane < openLanes(pace)) {
      ticket.fallsWhenSent = pace.falls;
      return true;
    }
    this.#handBack(lane, "queue");
    this.#assign(lane);
    return false;
  }

  /** Keeps a reply until its step has been taken, and counts its cost. */
  replied(lane: number, number: number, received: ReceivedReply): void {
    const { step, sample, reply } = received;
    const stored = this.#replies.get(number);
    const sameStep = stored?.step === step ? stored.replies : [];
    if (sameStep.length > sample) return;
    countReply(this.state.tally, received, sameStep.length === 0 ? stored?.replies[0] : undefined);
    const ticket = this.#ticketOf(lane, number);
    if (!ticket) return;
    this.#replies.set(number, { step, replies: [...sameStep, reply] });
    ticket.tries = 0;
    speedUp(this.state.pace);
    this.#assign(lane);
  }

  ended(lane: number, number: number, { score, overflowAt, judge_usage, refusal }: Ending): void {
    const { state } = this;
    const ticket = this.#ticketOf(lane, number);
    if (!ticket) return;
    if (refusal) this.#noteError(refusal);
    state.ended += 1;
    state.scored += Number(score !== undefined);
    state.scoreSum += score ?? 0;
    state.tally.overflows += Number(overflowAt !== undefined);
    state.tally.overflows_at_start += Number(overflowAt === 0);
    state.tally.judge_usage = sumUsage([state.tally.judge_usage, judge_usage]);
    if (!ticket.isGivenUp) state.failuresInARow = 0;
    delete state.held[lane];
    this.#replies.delete(number);
    this.#assign(lane);
  }

  /** Whether the ticket has a try left. If so, it now waits for it. */
  #scheduleRetry(ticket: HeldTicket, { status, retryAfterMs }: PlayFailure): boolean {
    const { replies } = this.state.tally;
    const isRateLimited = status === 429;
    const othersGetThrough = isRateLimited && replies > (ticket.repliesAtFailure ?? replies);
    const tries = othersGetThrough ? 0 : (ticket.tries ?? 0);
    if (tries >= (isRateLimited ? this.#rules.rateRetries : this.#rules.retries)) return false;
    const waitMs = retryAfterMs ?? Math.min(backoffMs(status, tries), LONGEST_BACKOFF_MS);
    Object.assign(ticket, { tries: tries + 1, repliesAtFailure: replies, notBefore: Date.now() + waitMs });
    return true;
  }

  #noteError(message: string): void {
    const { errors } = this.state;
    const known = errors.find(([earlier]) => earlier === message);
    if (known) known[1] += 1;
    else if (errors.length < MAX_ERROR_MESSAGES) errors.push([message, 1]);
    this.state.lastFailure = message;
  }

  failed(lane: number, number: number, failure: PlayFailure): void {
    const { state } = this;
    const ticket = this.#ticketOf(lane, number);
    if (!ticket) return;
    const { kind, message, status, retryAfterMs = 0 } = failure;
    if (status === 429) slowDown(state.pace, ticket.fallsWhenSent);
    const isWaitTooLong = retryAfterMs > LONGEST_ASKED_WAIT_MS;
    if (kind === "hopeless" || isWaitTooLong) {
      this.#noteError(message);
      this.#handBack(lane, "queue");
      this.#stop(
        isWaitTooLong ? `${message}. It asks for a wait of ${Math.ceil(retryAfterMs / 1000)} s` : message,
      );
    } else if (state.stopped) {
      this.#handBack(lane, "queue");
    } else if (kind === "refused" && ticket.isRetried && !ticket.isGivenUp && state.scored > 0) {
      // Other episodes were played to their end, so the fault lies with this one.
      ticket.isGivenUp = true;
    } else if (kind !== "down" || !this.#scheduleRetry(ticket, failure)) {
      ticket.isTooLong = kind === "overflow";
      this.#noteError(message);
      this.#handBack(lane, "aside");
      state.failuresInARow += 1;
    }
    this.#assign(lane);
  }
}
