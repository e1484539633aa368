// Draws the routines that convert, reorder and alias the lists. They are not under review.
import { pickOther, times } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import type { Knobs } from "./knobs.ts";
import {
  type Cell,
  COUNTER_MODULUS,
  type Column,
  type Condition,
  type Job,
  listNames,
  PARAMETER,
  type Routine,
  type Statement,
} from "./program.ts";

const PARAMETER_SHARE = 0.6;
const CURSOR_SHARE = 0.15;
const CARRIED_COLUMNS = ["cursor", "counter"] as const;
const CARRIED_SHARE = 0.5;
const BRANCH_SHARE = 0.2;
const SECOND_CALL_SHARE = 0.6;
const POWERS = [-3, -2, -1, 1, 2, 3];

/** How often a kind of statement is drawn, and how. */
type Recipe = [weight: number, draw: () => Statement];

export function drawCell(list: string, job: Job, random: Random): Cell {
  if (job.loopState && random.chance(CARRIED_SHARE)) return { list, column: random.pick(CARRIED_COLUMNS) };
  return {
    list,
    column: job.cursor && random.chance(CURSOR_SHARE) ? "cursor" : random.int(0, job.width - 1),
  };
}

/** True about half of the time. */
export function drawCounterCondition(random: Random): Condition {
  return { kind: "counter", below: Math.round((COUNTER_MODULUS * (1 + random.float())) / 3) };
}

function drawList(job: Job, random: Random): string {
  const lists = listNames(job);
  return lists.length === 1 || random.chance(PARAMETER_SHARE) ? PARAMETER : random.pick(lists);
}

function twoOf<T>(choices: readonly T[], random: Random): [T, T] {
  return random.sample(choices, 2) as [T, T];
}

function withinAList(job: Job, random: Random): Recipe[] {
  const columns = times(job.width, (column) => column);
  const list = (): string => drawList(job, random);
  // Dealt like cards, so that the conversions of a program do not all lean one way.
  const powers: number[] = [];
  function scale(): Statement {
    if (powers.length === 0) powers.push(...random.shuffle(POWERS));
    return { kind: "scale", cell: drawCell(list(), job, random), power: powers.pop() as number };
  }
  function swap(): Statement {
    const first = drawCell(list(), job, random);
    const column = pickOther<Column>(columns, first.column, random);
    return { kind: "swap", first, second: { list: first.list, column } };
  }
  function move(): Statement {
    const [from, to] = twoOf(columns, random);
    return { kind: "move", list: list(), from, to };
  }
  return [
    // In a loop, fixed factors would pile up until they overflowed.
    [job.loopState ? 0 : 30, scale],
    [job.loopState ? 24 : 12, swap],
    [job.width > 4 ? 8 : 0, move],
    [10, () => ({ kind: random.pick(["reverse", "rotate_left", "rotate_right"] as const), list: list() })],
  ];
}

/** Values cross only between records, and only views are overwritten, so no input is ever lost. */
function betweenLists(job: Job, random: Random): Recipe[] {
  const records = [...job.records.keys()];
  const views = [...job.views.keys()];
  function exchange(): Statement {
    const [first, second] = twoOf(records, random);
    return { kind: "swap", first: drawCell(first, job, random), second: drawCell(second, job, random) };
  }
  function trade(): Statement {
    const [first, second] = twoOf(records, random);
    return { kind: "trade", first, second };
  }
  function repoint(): Statement {
    const kind = random.pick(["alias", "alias", "alias", "copy", "reversed_copy"] as const);
    return { kind, target: random.pick(views), source: random.pick([PARAMETER, ...records]) };
  }
  function detach(): Statement {
    const name = random.pick(listNames(job));
    return { kind: random.pick(["copy", "reversed_copy"] as const), target: name, source: name };
  }
  // Loops repoint the views themselves.
  const repoints = views.length > 0 && !job.loopState;
  return [
    [records.length > 1 ? 10 : 0, exchange],
    [records.length > 1 ? 2 : 0, trade],
    [repoints ? 10 : 0, repoint],
    [repoints ? 5 : 0, detach],
  ];
}

function onState(job: Job, random: Random): Recipe[] {
  if (!job.cursor) return [];
  const key = (): string => random.pick(job.cacheKeys);
  return [
    [3, () => ({ kind: "flip", name: random.pick([...job.switches.keys()]) })],
    [4, () => ({ kind: "advance", by: random.int(1, job.width - 1) })],
    [3, () => ({ kind: "remember", key: key(), cell: drawCell(drawList(job, random), job, random) })],
    [2, () => ({ kind: "forget", key: key() })],
  ];
}

/** The existing code: a module for each layer, whose routines call those of the layers below. */
export function drawRoutines(
  job: Job,
  knobs: Knobs,
  names: { modules: readonly string[]; nextFunction(): string },
  random: Random,
): Routine[] {
  const recipes = [withinAList, betweenLists, onState].flatMap((group) => group(job, random));
  const usable = recipes.filter(([weight]) => weight > 0);
  const simple = (): Statement => random.weighted(usable, ([weight]) => weight)[1]();
  function statement(): Statement {
    if (job.switches.size === 0 || !random.chance(BRANCH_SHARE)) return simple();
    return {
      kind: "branch",
      condition:
        job.loopState && random.chance(CARRIED_SHARE)
          ? drawCounterCondition(random)
          : { kind: "switch", name: random.pick([...job.switches.keys()]) },
      whenOn: simple(),
      whenOff: simple(),
    };
  }
  const routines: Routine[] = [];
  function calls(): Statement[] {
    // Every chain of calls ends in a turn, so no routine has one effect that can be worked out once and reused.
    if (routines.length === 0) return job.loopState ? [{ kind: "turn" }] : [];
    const callees = [random.pick(routines.slice(-knobs.routines))];
    if (random.chance(SECOND_CALL_SHARE)) callees.push(random.pick(routines));
    return callees.map((routine) => ({ kind: "call", routine, list: drawList(job, random) }));
  }
  // Every layer flips every switch outside any branch, or a switch could stick and its branches be ignored.
  const flips = [...job.switches.keys()].map((name): Statement => ({ kind: "flip", name }));
  for (const module of names.modules) {
    const layer = times(knobs.routines, (index) => ({
      name: names.nextFunction(),
      module,
      body: random.shuffle([
        ...times(knobs.statements, statement),
        ...calls(),
        ...flips.slice(index, index + 1),
      ]),
    }));
    routines.push(...layer);
  }
  return routines;
}
