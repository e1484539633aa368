// Draws what happens in the tracker between reports. Nothing here depends on what the right decisions were.
import { BUG_TYPES, PRIORITIES } from "../schema.ts";
import { timeOfDay } from "./board.ts";
import type { Activity, Board, Bug, Moment, World } from "./model.ts";
import { drawRelease, drawSignature, drawStartHour, ZONES } from "./setup.ts";

const MAX_TICKET_POINTS = 9;
/** Closings keep pace with arrivals at about this many open tickets for each developer. */
const TICKETS_IN_HAND = 4;
const MAX_SUSPENDED = 2;

/** What the next line of activity follows on from. */
export interface Timeline {
  time: number;
  lastTicket: number;
  tickets: string[];
  /** Bugs and earlier reports, whether or not these were opened. */
  closable: string[];
}

type Option = [weight: number, draw: () => Activity];

function isListed({ fromQueue }: Bug): boolean {
  return !fromQueue;
}

export function momentAt(time: number, { knobs, random }: World): Moment {
  return [timeOfDay(time), knobs.has("localTimes") ? random.pick(ZONES) : 0];
}

export function drawActivity(world: World, board: Board, timeline: Timeline): Activity {
  const { knobs, components, customers, random } = world;
  const { tickets, closable } = timeline;
  const absent = board.team.find(({ away }) => away);
  const reassigns = Number(knobs.has("reassignments") && tickets.length > 0);
  const amends = Number(knobs.has("amendments"));
  const points = (): number => random.int(1, MAX_TICKET_POINTS);
  const anyone = (): string => random.pick(board.team).name;
  const take = (ids: string[]): string => ids.splice(random.int(0, ids.length - 1), 1)[0] as string;

  function now(): Moment {
    timeline.time += 5 * random.int(1, 20);
    return momentAt(timeline.time, world);
  }

  function ticket(): Activity {
    const id = `T${++timeline.lastTicket}`;
    tickets.push(id);
    const [type, priority] = [random.pick(BUG_TYPES), random.pick(PRIORITIES)];
    const work = { id, type, priority, component: random.pick(components), points: points() };
    return { kind: "ticket", at: now(), work };
  }

  function range(): Activity {
    const { lowest, highest } = drawSignature(world);
    return { kind: "range", id: random.pick(board.bugs.filter(isListed)).id, lowest, highest };
  }

  function amendment(): Activity {
    const isFull = board.suspended.length >= MAX_SUSPENDED;
    const exception = isFull ? random.pick(board.suspended) : random.int(0, knobs.exceptions - 1);
    return { kind: board.suspended.includes(exception) ? "restored" : "suspended", exception };
  }

  const options: Option[] = [
    [40, ticket],
    [
      (30 * tickets.length) / (TICKETS_IN_HAND * knobs.developers),
      () => ({ kind: "closed", id: take(tickets) }),
    ],
    [closable.length > knobs.openBugs / 2 ? 4 : 0, () => ({ kind: "closed", id: take(closable) })],
    [6 * reassigns, () => ({ kind: "resized", id: random.pick(tickets), points: points() })],
    [14 * reassigns, () => ({ kind: "declined", at: now(), id: random.pick(tickets) })],
    [absent ? 0 : 5 * reassigns, () => ({ kind: "leave", at: now(), name: anyone() })],
    [absent ? 12 : 0, () => ({ kind: "back", name: absent?.name as string })],
    [2 * amends, () => ({ kind: "hours", name: anyone(), startHour: drawStartHour(random) })],
    [2 * amends, amendment],
    [board.bugs.some(isListed) ? 2 : 0, range],
    [
      customers.length > 0 ? 5 : 0,
      () => ({ kind: "upgrade", customer: random.pick(customers), release: drawRelease(world) }),
    ],
  ];
  const [, draw] = random.weighted(options, ([weight]) => weight);
  return draw();
}
