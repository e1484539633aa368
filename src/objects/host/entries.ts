// A step as a host holds it: about to be stored, or stored last.
import type { Frame } from "../../core/episode.ts";
import type { StepRecord } from "../../core/result.ts";
import type { StoredReport } from "../../core/wire.ts";
import { fitsRows } from "./journal.ts";
import type { Entry } from "./write-batch.ts";

/** A member's latest entry. It stays text, so no environment can mutate it. */
export interface Head extends Entry {
  /** The entry's step, or one more for a settlement. */
  index: number;
  done: boolean;
  return: number;
  /** The size of the episode's earlier steps. */
  bytes: number;
  /** The characters that it holds in memory. */
  weight: number;
}

export function headOf(index: number, { body, state }: Entry, record: StepRecord): Head {
  const weight = body.length + state.length;
  return { index, body, state, done: record.done, return: record.return, bytes: record.bytes ?? 0, weight };
}

/** A head that holds no text, and asks `read` for it. */
export function lightHead({ index, done, return: total, bytes }: Head, read: () => Entry): Head {
  return {
    index,
    done,
    return: total,
    bytes,
    weight: 0,
    get body() {
      return read().body;
    },
    get state() {
      return read().state;
    },
  };
}

/** What an episode's next step starts from. Few steps need the last observation, so it is parsed on demand. */
export class StepStart implements Frame {
  readonly #head: Head;
  readonly reward = null;
  readonly step: number;
  readonly done: boolean;
  readonly return: number;
  readonly state: unknown;

  constructor(head: Head) {
    this.#head = head;
    this.step = head.index;
    this.done = head.done;
    this.return = head.return;
    this.state = JSON.parse(head.state);
  }

  get observation(): unknown {
    return frameOf(this.#head).observation;
  }
}

/** A step that is computed but not yet stored. */
export interface PreparedStep extends Entry {
  record: StepRecord;
}

/** All the steps of one action: one, or one for each tool call of a message. */
export interface PreparedAction {
  steps: PreparedStep[];
  /** What the caller is told. */
  record: StepRecord;
}

export function prepare(record: StepRecord, state: unknown): PreparedStep {
  const prepared = { record, body: JSON.stringify(record), state: JSON.stringify(state) ?? "null" };
  if (!fitsRows(prepared)) throw new Error("The environment gave a result or a state too large to store");
  return prepared;
}

/** What the player said of its reply is stored on the first of the action's steps. */
export function withReport(action: PreparedAction, report: StoredReport | undefined): PreparedAction {
  const [first, ...later] = action.steps;
  if (!first || !report) return action;
  const record = { ...first.record, ...report };
  return { ...action, steps: [{ ...first, record, body: JSON.stringify(record) }, ...later] };
}

export function frameOf({ body, state }: Entry): Frame & StepRecord {
  const frame = JSON.parse(body);
  frame.state = JSON.parse(state);
  return frame;
}
