import { NOTE_WORDINGS } from "../../../../data/schema-drift/month-end.ts";
import type { Random } from "../../../core/random.ts";
import type { Books } from "../schema.ts";
import type { Knobs } from "./knobs.ts";
import { type Phrase, zoneName } from "./wording.ts";

const API_CHANGES = [
  "statementCents",
  "statementDebt",
  "overlap",
  "unlinked",
  "batchLimit",
  "timeout",
  "calendarZone",
] as const;
const ZONE_OFFSETS = [-480, -420, -300, -210, -180, 60, 120, 180, 270, 330, 345, 480, 570, 660];

/** Changes to what a call means. No schema shows them: only the changelog does. */
export interface ApiChanges {
  notes: string[];
  behaviour: Pick<Books, "page_size" | "page_overlap" | "links_pages" | "batch_limit" | "times_out_after">;
  calendarOffsetMinutes: number;
  /** A balance, as a statement has to give it. */
  statementAmount(cents: number): number;
}

export function drawZoneOffset(random: Random): number {
  return random.pick(ZONE_OFFSETS);
}

export function drawApiChanges(knobs: Knobs, random: Random, phrase: Phrase): ApiChanges {
  const possible = API_CHANGES.filter((change) => change !== "calendarZone" || knobs.has("meeting"));
  const chosen = random.sample(possible, knobs.apiChanges);
  const has = (change: (typeof API_CHANGES)[number]): boolean => chosen.includes(change);
  const counts: Record<string, number> = {
    overlap: random.int(2, 4),
    unlinked: knobs.pageSize,
    batchLimit: random.int(Math.ceil(knobs.accounts / 2), knobs.accounts - 1),
  };
  const offset = has("calendarZone") ? drawZoneOffset(random) : 0;
  return {
    notes: chosen.map((change) =>
      phrase(NOTE_WORDINGS[change], { count: counts[change] ?? 0, zone: zoneName(offset) }),
    ),
    behaviour: {
      page_size: knobs.pageSize,
      page_overlap: has("overlap") ? (counts.overlap ?? 0) : 0,
      links_pages: !has("unlinked"),
      ...(has("batchLimit") && { batch_limit: counts.batchLimit }),
      // One statement is left for a call that succeeds, which is where a drift of the response shows.
      ...(has("timeout") && { times_out_after: random.int(1, knobs.accounts - 1) }),
    },
    calendarOffsetMinutes: offset,
    statementAmount: (cents) => (has("statementDebt") ? -cents : cents) / (has("statementCents") ? 1 : 100),
  };
}
