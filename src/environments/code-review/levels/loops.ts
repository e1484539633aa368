import { times } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import type { Knobs } from "./knobs.ts";
import { type Job, PARAMETER, type Routine, type Statement } from "./program.ts";
import { drawCell, drawCounterCondition } from "./routines.ts";

/**
 * Routines that run the top layer's routines period after period. Each is called on a record, so its exchange loses
 * no input. The counter decides which routine runs and whether a view shares its array, so the text alone cannot.
 */
export function drawLoops(
  job: Job,
  routines: readonly Routine[],
  knobs: Knobs,
  names: { module: string; nextFunction(): string },
  random: Random,
): Routine[] {
  const records = random.shuffle([...job.records.keys()]);
  function either(whenOn: Statement, whenOff: Statement): Statement {
    return { kind: "branch", condition: drawCounterCondition(random), whenOn, whenOff };
  }
  function work(): Statement {
    const [first, second] = random.sample(routines.slice(-knobs.routines), 2) as [Routine, Routine];
    return either(
      { kind: "call", routine: first, list: PARAMETER },
      { kind: "call", routine: second, list: random.pick(records) },
    );
  }
  function repoint(target: string): Statement {
    const [whenOn, whenOff] = random
      .shuffle(["alias", "copy"] as const)
      .map((kind): Statement => ({ kind, target, source: random.pick([PARAMETER, ...records]) })) as [
      Statement,
      Statement,
    ];
    return either(whenOn, whenOff);
  }
  const convert = (): Statement => ({
    kind: "convert",
    cell: drawCell(random.pick([PARAMETER, ...records]), job, random),
  });
  const exchange = (record: string): Statement => ({
    kind: "swap",
    first: { list: PARAMETER, column: "cursor" },
    second: { list: record, column: "counter" },
  });
  return times(knobs.loops, (index) => ({
    name: names.nextFunction(),
    module: names.module,
    isLoop: true,
    body: [
      // Views are repointed first, so that no line is sure to change a copy that the report kept.
      // A turn after each gives the next a new counter to branch on.
      ...[...job.views.keys()].flatMap((view): Statement[] => [repoint(view), { kind: "turn" }]),
      ...random.shuffle([
        ...times(knobs.loopCalls, work),
        ...times(knobs.conversions, convert),
        exchange(records[index % records.length] as string),
      ]),
    ],
  }));
}
