// Draws the calls that the program's top level makes.
import { times } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import type { Knobs } from "./knobs.ts";
import { isSameValue, Machine } from "./machine.ts";
import { type Job, listNames, type Routine, type Statement } from "./program.ts";

/** Units from a thousandth to a thousand of the base unit are usual. */
const USUAL_POWER = 3;
const TRIES = 8;
/** The share of the loops' steps that run before the first field, so that even that field takes much work. */
const LEAD_SHARE = 0.4;

/** The program's top level, in the order in which it runs. */
export interface Schedule {
  lead: Statement[];
  /** What runs before each field of the report is set. */
  beforeFields: Statement[][];
}

/** The job at the line that sets a field. */
export interface Moment {
  machine: Machine;
  /** The lists whose arrays hold something else by the end of the program. */
  changing: string[];
}

/** Keeps the job as it is now. Call the result once the program has ended. */
function watch(running: Machine, job: Job): () => Moment {
  const machine = running.clone();
  const arrays = listNames(job).map((name) => ({ name, array: running.list(name) }));
  return () => ({
    machine,
    changing: arrays
      .filter(({ name, array }) => machine.list(name).some((value, at) => !isSameValue(value, array[at])))
      .map(({ name }) => name),
  });
}

/** How far the lists have drifted from usual units. */
function drift(machine: Machine): number {
  let total = 0;
  for (const list of machine.lists())
    for (const { power } of list) total += Math.max(0, Math.abs(power) - USUAL_POWER) ** 2;
  return total;
}

/** The first of a few calls that adds no drift, or else the one that adds least. */
function drawCall(machine: Machine, job: Job, routines: readonly Routine[], random: Random): Statement {
  const before = drift(machine);
  const lists = listNames(job);
  const tried: { call: Statement; drift: number }[] = [];
  while (tried.length < TRIES) {
    const call: Statement = { kind: "call", routine: random.pick(routines), list: random.pick(lists) };
    const trial = machine.clone();
    trial.run(call);
    const after = drift(trial);
    if (after <= before) return call;
    tried.push({ call, drift: after });
  }
  return tried.reduce((best, other) => (other.drift < best.drift ? other : best)).call;
}

/** Runs a loop for as many periods as bring the machine to `steps`, and at least one. */
function runLoop(machine: Machine, routine: Routine, list: string, steps: number): Statement {
  const row = machine.list(list);
  let periods = 0;
  do {
    for (const statement of routine.body) machine.run(statement, row);
    periods++;
  } while (machine.steps < steps);
  return { kind: "call", routine, list, periods };
}

/** A check of a value that may be negative, if the drawn list has one. */
function drawCheck(machine: Machine, job: Job, random: Random): Statement {
  const list = random.pick([...job.records.keys()]);
  const cells = random.shuffle(times(job.width, (column) => ({ list, column })));
  return {
    kind: "check",
    cell: cells.find((cell) => machine.read(cell).mayBeNegative) ?? random.pick(cells),
  };
}

/** `routines` are those that the top level may call: the loops, if there are any. */
export function drawSchedule(
  job: Job,
  routines: readonly Routine[],
  knobs: Knobs,
  random: Random,
): { schedule: Schedule; moments: Moment[] } {
  const machine = Machine.start(job);
  function taken(statement: Statement): Statement {
    machine.run(statement);
    return statement;
  }
  let due = 0;
  function call(share: number): Statement {
    if (!job.loopState) return taken(drawCall(machine, job, routines, random));
    due += share * knobs.steps;
    return runLoop(machine, random.pick(routines), random.pick([...job.records.keys()]), due);
  }
  const leadCall = (): Statement => call(LEAD_SHARE / knobs.leadCalls);
  const fieldCall = (): Statement => call((1 - LEAD_SHARE) / knobs.fields);
  const check = (): Statement => taken(drawCheck(machine, job, random));
  const draws = random.shuffle([
    ...times(knobs.leadCalls, () => leadCall),
    ...times(knobs.checks, () => check),
  ]);
  const lead = draws.map((draw) => draw());
  const fields = times(knobs.fields, () => ({ before: [fieldCall()], momentAtEnd: watch(machine, job) }));
  return {
    schedule: { lead, beforeFields: fields.map(({ before }) => before) },
    moments: fields.map(({ momentAtEnd }) => momentAtEnd()),
  };
}
