// Draws what happens in the tracker between reports. Nothing here depends on what the right decisions were.
import { BUG_TYPES, PRIORITIES } from "../schema.ts";
import { timeOfDay } from "./board.ts";
import type { Activity, Board, Moment, World } from "./model.ts";
import { drawRelease, drawSignature, drawStartHour, ZONES } from "./setup.ts";

const MAX_TICKET_POINTS = 9;
/** Closings keep pace with arrivals at about this many open tickets for each developer. */
const TICKETS_IN_HAND = 4;
const MAX_SUSPENDED = 2;
/** Closings stop at this share of the starting number of bugs, so that there are always near-duplicates. */
const MIN_OPEN_SHARE = 0.8;

/** What the next line of activity follows on from. */
export interface Timeline {
  time: number;
  lastTicket: number;
  tickets: string[];
  /** Bugs and earlier reports, whether or not these were opened. */
  closable: string[];
}

export function momentAt(time: number, { knobs, random }: World): Moment {
  return [timeOfDay(time), knobs.has("localTimes") ? random.pick(ZONES) : 0];
}

function nextMoment(world: World, timeline: Timeline): Moment {
  timeline.time += 5 * world.random.int(1, 20);
  return momentAt(timeline.time, world);
}

function takeOne(ids: string[], { random }: World): string {
  return ids.splice(random.int(0, ids.length - 1), 1)[0] as string;
}

function canReassign({ knobs }: World, { tickets }: Timeline): boolean {
  return knobs.has("reassignments") && tickets.length > 0;
}

function absentee({ team }: Board): string | undefined {
  return team.find(({ away }) => away)?.name;
}

interface ActivityKind {
  weight: number;
  /** Undefined if it cannot happen now. */
  draw(world: World, board: Board, timeline: Timeline): Activity | undefined;
}

const ACTIVITY_KINDS: readonly ActivityKind[] = [
  {
    weight: 40,
    draw(world, _board, timeline) {
      const { components, random } = world;
      const work = {
        id: `T${++timeline.lastTicket}`,
        type: random.pick(BUG_TYPES),
        priority: random.pick(PRIORITIES),
        component: random.pick(components),
        points: random.int(1, MAX_TICKET_POINTS),
      };
      timeline.tickets.push(work.id);
      return { kind: "ticket", at: nextMoment(world, timeline), work };
    },
  },
  {
    weight: 40,
    draw(world, { team }, { tickets }) {
      if (!world.random.chance(tickets.length / (TICKETS_IN_HAND * team.length))) return undefined;
      return { kind: "closed", id: takeOne(tickets, world) };
    },
  },
  {
    weight: 4,
    draw(world, _board, { closable }) {
      if (closable.length <= world.knobs.openBugs * MIN_OPEN_SHARE) return undefined;
      return { kind: "closed", id: takeOne(closable, world) };
    },
  },
  {
    weight: 6,
    draw(world, _board, timeline) {
      if (!canReassign(world, timeline)) return undefined;
      const { random } = world;
      return { kind: "resized", id: random.pick(timeline.tickets), points: random.int(1, MAX_TICKET_POINTS) };
    },
  },
  {
    weight: 14,
    draw(world, _board, timeline) {
      if (!canReassign(world, timeline)) return undefined;
      return { kind: "declined", at: nextMoment(world, timeline), id: world.random.pick(timeline.tickets) };
    },
  },
  {
    weight: 5,
    draw(world, board, timeline) {
      // One at a time, so that every type keeps a specialist.
      if (!canReassign(world, timeline) || absentee(board)) return undefined;
      return { kind: "leave", at: nextMoment(world, timeline), name: world.random.pick(board.team).name };
    },
  },
  {
    weight: 12,
    draw(_world, board) {
      const name = absentee(board);
      return name ? { kind: "back", name } : undefined;
    },
  },
  {
    weight: 2,
    draw({ knobs, random }, { team }) {
      if (!knobs.has("amendments")) return undefined;
      return { kind: "hours", name: random.pick(team).name, startHour: drawStartHour(random) };
    },
  },
  {
    weight: 2,
    draw({ knobs, random }, { suspended }) {
      if (!knobs.has("amendments")) return undefined;
      const isFull = suspended.length >= MAX_SUSPENDED;
      const exception = isFull ? random.pick(suspended) : random.int(0, knobs.exceptions - 1);
      return { kind: suspended.includes(exception) ? "restored" : "suspended", exception };
    },
  },
  {
    weight: 2,
    draw(world, { bugs }) {
      const listed = bugs.filter(({ fromQueue }) => !fromQueue);
      if (listed.length === 0) return undefined;
      const { lowest, highest } = drawSignature(world);
      return { kind: "range", id: world.random.pick(listed).id, lowest, highest };
    },
  },
  {
    weight: 5,
    draw(world) {
      const { customers, random } = world;
      if (customers.length === 0) return undefined;
      return { kind: "upgrade", customer: random.pick(customers), release: drawRelease(world) };
    },
  },
];

export function drawActivity(world: World, board: Board, timeline: Timeline): Activity {
  const kind = world.random.weighted(ACTIVITY_KINDS, ({ weight }) => weight);
  return kind.draw(world, board, timeline) ?? drawActivity(world, board, timeline);
}

export function drawStorm({ knobs: { alerts }, random }: World): Activity {
  const size = Math.round(alerts * (0.9 + 0.2 * random.float()));
  return { kind: "storm", alerts: size, first: random.pick(BUG_TYPES) };
}
