import { splitForRows } from "../sql.ts";
import { memberOfOutboxKey, outboxKey, PARTS } from "./row-keys.ts";

/** Keeps shared rows small, since reading one member's entry reads the whole row. */
const SHARED_ROW_CHARS = 32_000;
/** Keeps what one mark stands for small, since it is delivered in one piece. */
const SHARED_MARK_CHARS = 500_000;

export interface Entry {
  /** JSON of what was sent and answered. */
  body: string;
  /** JSON of the environment's state. */
  state: string;
}

/** With several members, `body` and `state` have a line for each, and the key is the last one's. */
interface Row extends Entry {
  key: number;
  members: number;
  request: string | null;
  /** By default, the time of the commit. */
  at?: number;
}

/** Members of a cohort that ended in one commit, and that their run has yet to receive. */
export interface Mark {
  key: number;
  cohort: number;
  members: number[];
}

/** The key names the first member, and the body each of the others after a space. */
export function markOf({ key, body }: { key: number; body: string }): Mark {
  const { cohort, member } = memberOfOutboxKey(key);
  return { key, cohort, members: [member, ...body.split(" ").slice(1).map(Number)] };
}

/** Writes that wait to be committed together. */
export class WriteBatch {
  readonly rows: Row[] = [];
  readonly receipts: [cohort: number, request: string, body: string][] = [];
  readonly written: Promise<void>;
  resolve!: () => void;
  reject!: (error: unknown) => void;
  entries = 0;
  /** The row that the next member of a group may join. */
  #shared: Row | undefined;
  #mark: { row: Row; cohort: number; chars: number } | undefined;

  constructor() {
    this.written = new Promise((resolve, reject) => Object.assign(this, { resolve, reject }));
    // A read that forces the write throws its failure, and then nobody may be awaiting this.
    this.written.catch(() => {});
  }

  add(key: number, { body, state }: Entry, request: string | null, at?: number): void {
    const bodies = splitForRows(body);
    const states = splitForRows(state);
    this.entries += 1;
    for (let part = 0; part < bodies.length || part < states.length; part++) {
      this.rows.push({
        key: key + part,
        at,
        members: 1,
        request: part === 0 ? request : null,
        body: bodies[part] ?? "",
        state: states[part] ?? "",
      });
    }
  }

  addMark(cohort: number, member: number, chars: number): void {
    const mark = this.#mark;
    if (mark?.cohort === cohort && mark.chars + chars <= SHARED_MARK_CHARS) {
      mark.row.body += ` ${member}`;
      mark.chars += chars;
      return;
    }
    this.add(outboxKey(cohort, member), { body: "", state: "" }, null);
    this.#mark = { row: this.rows.at(-1) as Row, cohort, chars };
  }

  /** Neighbouring members at one step share a row, since rows written are most of the bill. */
  addMember(key: number, entry: Entry, at?: number): void {
    const row = this.#shared;
    const chars = entry.body.length + entry.state.length;
    if (
      row?.key !== key - PARTS ||
      row.at !== at ||
      row.body.length + row.state.length + chars > SHARED_ROW_CHARS
    ) {
      this.add(key, entry, null, at);
      if (chars <= SHARED_ROW_CHARS) this.#shared = this.rows.at(-1);
      return;
    }
    this.entries += 1;
    row.key = key;
    row.members += 1;
    row.body += `\n${entry.body}`;
    row.state += `\n${entry.state}`;
  }
}
