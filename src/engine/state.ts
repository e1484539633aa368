import type { Budget } from "../core/wire.ts";
import type { ModelReply } from "../endpoints/reply.ts";
import { fullPace, type Pace } from "./pace.ts";
import { emptyTally, type Tally } from "./tally.ts";

/** A run, and how many episodes to play in it. */
export interface PlannedRun {
  run_id: string;
  env: string;
  created_at: string;
  episodes: number;
}

/** One episode to play. Its `number` counts through all the runs. */
export interface Ticket {
  number: number;
  /** Failures since its last reply. */
  tries?: number;
  /** The count of all replies when it last failed. */
  repliesAtFailure?: number;
  /** It was set aside, and this is its second chance. */
  isRetried?: boolean;
  /** It was set aside because its first prompt did not fit, before the model had answered any. */
  isTooLong?: boolean;
}

/** A ticket that is assigned to a lane. */
export interface HeldTicket extends Ticket {
  /** The lane has fetched it with `take`. */
  isTaken?: boolean;
  /** The time until which it waits for its next try. */
  notBefore?: number;
  /** `Pace.falls` when its latest call was sent. */
  fallsWhenSent?: number;
  /** It was refused on its second chance, so the lane is to end it as failed. */
  isGivenUp?: boolean;
}

/** Where an evaluation stands. It is JSON, and grows only with the concurrency and the episodes set aside. */
export interface ScheduleState {
  /** Why no more calls are made. */
  stopped?: string;
  budget: Budget;
  pace: Pace;
  /** The first number that no ticket has had. */
  next: number;
  ended: number;
  scored: number;
  scoreSum: number;
  /** By lane. */
  held: Record<number, HeldTicket>;
  /** Tickets that were handed back. They come before new ones. */
  queue: Ticket[];
  /** Tickets that could not be played. */
  aside: Ticket[];
  failuresInARow: number;
  lastFailure?: string;
  /** Each error that stopped an episode, and how often. */
  errors: [message: string, count: number][];
  tally: Tally;
}

/** The replies for one step of an episode. */
export interface StepReplies {
  step: number;
  replies: ModelReply[];
}

/** Keeps each unfinished episode's latest replies, by its ticket's number. A `Map` will do. */
export interface ReplyStore {
  get(number: number): StepReplies | undefined;
  set(number: number, replies: StepReplies): void;
  delete(number: number): void;
}

export function firstState(concurrency: number, budget: Budget): ScheduleState {
  return {
    budget,
    pace: fullPace(concurrency),
    next: 0,
    ended: 0,
    scored: 0,
    scoreSum: 0,
    held: {},
    queue: [],
    aside: [],
    failuresInARow: 0,
    errors: [],
    tally: emptyTally(),
  };
}
