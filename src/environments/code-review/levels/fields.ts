// Draws the lines under review, each of which sets one field of the report, and the faults in them.
import type { Unit } from "../../../../data/code-review/businesses.ts";
import { times } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import type { Knobs } from "./knobs.ts";
import type { Machine, Value } from "./machine.ts";
import { type Cell, type FaultKind, type Field, type Job, listNames, type Term } from "./program.ts";
import { drawCell } from "./routines.ts";
import type { Moment } from "./schedule.ts";

const SNAPSHOT_SHARE = 0.35;
const CACHED_SHARE = 0.15;
const CAUTIOUS_SHARE = 0.4;
const PAIR_FORMULAS = ["sum", "difference", "mean"] as const;

type Unnamed = Omit<Field, "name">;

/** Where a term reads, and what it finds there. */
interface Reading {
  cell: Cell;
  cacheKey: string | undefined;
  value: Value;
}

/** What the author of a faulty line took a reading for, and the reading that would have been right. */
interface Mistake {
  kind: FaultKind;
  believed: Value;
  right: Reading;
}

interface Context {
  job: Job;
  knobs: Knobs;
  units: readonly Unit[];
  random: Random;
}

/**
 * A field that keeps a whole list. It is drawn only where one view is safe to keep and another is not,
 * so that a line's position does not give the fault away.
 */
function drawSnapshot(
  { changing }: Moment,
  isFaulty: boolean,
  { job, random }: Context,
): Unnamed | undefined {
  const views = [...job.views.keys()];
  const fitting = views.filter((view) => changing.includes(view) === isFaulty);
  if (fitting.length === 0 || fitting.length === views.length || !random.chance(SNAPSHOT_SHARE))
    return undefined;
  const requirement = { kind: "snapshot", list: random.pick(fitting) } as const;
  return {
    requirement,
    written: { ...requirement, isCopied: false },
    ...(isFaulty && { fault: { kind: "aliasing", mended: { ...requirement, isCopied: true } } }),
  };
}

function drawReadings(machine: Machine, count: number, { job, random }: Context): Reading[] {
  const readings: Reading[] = [];
  while (readings.length < count) {
    const cell = drawCell(random.pick(listNames(job)), job, random);
    const cacheKey = job.cursor && random.chance(CACHED_SHARE) ? random.pick(job.cacheKeys) : undefined;
    const value = machine.cached(cacheKey) ?? machine.read(cell);
    if (readings.every((other) => other.value.input !== value.input))
      readings.push({ cell, cacheKey, value });
  }
  return readings;
}

/** The believed value is another real value of the job, so a faulty line's numbers look like a right line's. */
function drawMistake(machine: Machine, reading: Reading, all: readonly Reading[], context: Context): Mistake {
  const { job, units, random } = context;
  const { cell, cacheKey, value } = reading;
  const readingAt = (at: Cell): Reading => ({ cell: at, cacheKey: undefined, value: machine.read(at) });
  const isUnread = ({ value: { input } }: Reading): boolean =>
    all.every((other) => other.value.input !== input);
  // The author overlooked that the cache has an entry.
  if (isUnread(readingAt(cell)))
    return { kind: "state", believed: machine.read(cell), right: readingAt(cell) };

  const neighbour = random.pick(
    times(job.width, (column) => readingAt({ ...cell, column })).filter(isUnread),
  );
  // After loops, units lie far apart, and a borrowed one would stand out beside other lines on the same input.
  const powers = job.loopState
    ? job.loopState.powers.flatMap((power) => [value.power + power, value.power - power])
    : [...machine.lists()]
        .flat()
        .map(({ power }) => power)
        .filter((power) => power !== value.power);
  const power = random.pick(
    powers.length > 0 ? powers : units.map((unit) => unit.power).filter((other) => other !== value.power),
  );
  const mistakes: Mistake[] = [
    {
      kind: typeof cell.column === "string" || cacheKey ? "state" : "order",
      believed: neighbour.value,
      right: neighbour,
    },
    { kind: "units", believed: { ...value, power }, right: reading },
  ];
  if (value.mayBeNegative)
    mistakes.push({ kind: "missing_check", believed: { ...value, mayBeNegative: false }, right: reading });
  return random.pick(mistakes);
}

/** The term that would be right if the reading found `value`. */
function termFor({ cell, cacheKey, value }: Reading, unit: Unit, isCautious: boolean): Term {
  const isChecked = isCautious ? value.input.mayBeNegative : value.mayBeNegative;
  return { cell, cacheKey, power: value.power - unit.power, isChecked };
}

function drawFormula({ machine }: Moment, isFaulty: boolean, context: Context): Unnamed {
  const { knobs, units, random } = context;
  const kind = random.chance(knobs.pairs) ? random.pick(PAIR_FORMULAS) : "value";
  const unit = random.pick(units);
  const readings = drawReadings(machine, kind === "value" ? 1 : 2, context);
  const at = random.int(0, readings.length - 1);
  const reading = readings[at] as Reading;
  const mistake = isFaulty ? drawMistake(machine, reading, readings, context) : undefined;
  const believed = readings.with(at, { ...reading, value: mistake?.believed ?? reading.value });
  // Some lines check a value that needs no check, or one line's check would prove another's missing.
  const isCautious = mistake?.kind !== "missing_check" && random.chance(CAUTIOUS_SHARE);
  const termsOf = (chosen: Reading[]): Term[] => chosen.map((each) => termFor(each, unit, isCautious));
  return {
    requirement: { kind, inputs: believed.map(({ value }) => value.input), unit },
    written: { kind, terms: termsOf(believed) },
    ...(mistake && {
      fault: { kind: mistake.kind, mended: { kind, terms: termsOf(readings.with(at, mistake.right)) } },
    }),
  };
}

/** These lines only read the job, so no fault hides or causes another. */
export function drawFields(moments: readonly Moment[], names: readonly string[], context: Context): Field[] {
  const { knobs, random } = context;
  const faulty = random.sample(names, random.int(knobs.minFaults, knobs.maxFaults));
  return moments.map((moment, index) => {
    const name = names[index] as string;
    const isFaulty = faulty.includes(name);
    return { name, ...(drawSnapshot(moment, isFaulty, context) ?? drawFormula(moment, isFaulty, context)) };
  });
}
