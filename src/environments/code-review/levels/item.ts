import { BUSINESSES, type Business } from "../../../../data/code-review/businesses.ts";
import { VOCABULARY, type Vocabulary } from "../../../../data/code-review/vocabulary.ts";
import type { Split } from "../../../core/environment.ts";
import { capitalise, times } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import type { Fault, Item, Severity } from "../schema.ts";
import { summarise } from "../structure.ts";
import { drawFields } from "./fields.ts";
import { type PrintedFile, type Program, printProgram } from "./files.ts";
import { fieldCode } from "./javascript.ts";
import { type Knobs, knobsOf } from "./knobs.ts";
import { drawLoops } from "./loops.ts";
import { COUNTER_MODULUS, type FaultKind, type Job, type LoopState } from "./program.ts";
import { drawRoutines } from "./routines.ts";
import { drawSchedule } from "./schedule.ts";
import { SPECIFICATION_FILE, specificationOf } from "./specification.ts";

const SIGNED_SHARE = 0.5;
const SPARE_STEPS = 8;
const REPORT_MODULES = 3;
const LOOP_POWERS = [-2, -1, 1, 1, 1];

/** By effect, so that a reviewer need not guess how a fault came about. */
const RUBRIC: Record<Severity, string> = {
  critical: "The report keeps a list whose contents have changed by the time the report is returned.",
  high: "The field is computed from a wrong input, whatever its unit.",
  medium: "The field is computed from the right inputs, but one is converted by the wrong factor.",
  low: "The field is wrong only when an input is negative.",
};

const FAULTS: Record<FaultKind, { severity: Severity; description: string }> = {
  aliasing: {
    severity: "critical",
    description: "Aliasing: the report shares an array that is changed later",
  },
  order: { severity: "high", description: "Order: that place in the list holds another input by then" },
  state: { severity: "high", description: "State: a carried index or the cache gives another input by then" },
  units: { severity: "medium", description: "Units: the value is in another unit by then" },
  missing_check: { severity: "low", description: "Missing check: the value may still be negative" },
};

function compounds(firsts: readonly string[], seconds: readonly string[]): string[] {
  return firsts.flatMap((first) => seconds.map((second) => first + capitalise(second)));
}

function drawLoopState({ loopState }: Vocabulary, width: number, random: Random): LoopState {
  const count = (): number => random.int(1, COUNTER_MODULUS - 1);
  const sign = random.pick([-1, 1]);
  return {
    names: loopState,
    counter: count(),
    backlog: times(width, count),
    powers: random.shuffle(LOOP_POWERS).map((power) => sign * power),
  };
}

function drawJob(business: Business, vocabulary: Vocabulary, knobs: Knobs, random: Random): Job {
  const lists = random.shuffle(vocabulary.lists);
  const amounts = random.sample(business.amounts, knobs.width);
  const records = new Map(
    random.sample(business.records, knobs.records).map((record) => [
      lists.pop() as string,
      random.shuffle(amounts).map((amount) => ({
        path: `${record}.${amount}`,
        unit: random.pick(business.units),
        mayBeNegative: knobs.checks > 0 && random.chance(SIGNED_SHARE),
      })),
    ]),
  );
  return {
    records,
    views: new Map(lists.slice(0, knobs.views).map((view) => [view, random.pick([...records.keys()])])),
    switches: new Map(
      random.sample(vocabulary.switches, knobs.switches).map((name) => [name, random.chance(0.5)]),
    ),
    cursor: knobs.switches > 0 ? vocabulary.cursor : undefined,
    cacheKeys: random.sample(vocabulary.cacheKeys, knobs.switches),
    loopState: knobs.loops > 0 ? drawLoopState(vocabulary, knobs.width, random) : undefined,
    width: knobs.width,
  };
}

/** Faults have no type, so a flag of any type matches. */
function faultsIn(files: readonly PrintedFile[], { job, fields }: Program): Fault[] {
  const faultByLine = new Map<string, Omit<Fault, "filename" | "line_number">>();
  for (const { name, written, fault } of fields) {
    if (!fault) continue;
    const fix_suggestion = fieldCode(name, fault.mended, job);
    faultByLine.set(fieldCode(name, written, job), { ...FAULTS[fault.kind], fix_suggestion });
  }
  return files.flatMap(({ filename, text }) =>
    text.flatMap((line, index) => {
      const fault = faultByLine.get(line.trim());
      return fault ? [{ filename, line_number: index + 1, ...fault }] : [];
    }),
  );
}

export function generateAtLevel(level: number, split: Split, random: Random): Item {
  const knobs = knobsOf(level);
  const vocabulary = VOCABULARY[split];
  const business = random.pick(BUSINESSES[split]);
  const functions = random.shuffle(compounds(vocabulary.verbs, vocabulary.nouns));
  const nextFunction = (): string => functions.pop() as string;
  const [leadModule = "", loopModule = "", ...modules] = random.shuffle(vocabulary.modules);
  const reportModules = modules.splice(0, REPORT_MODULES);

  const job = drawJob(business, vocabulary, knobs, random);
  const routines = drawRoutines(
    job,
    knobs,
    { modules: modules.slice(0, knobs.layers), nextFunction },
    random,
  );
  const loops = drawLoops(job, routines, knobs, { module: loopModule, nextFunction }, random);
  const { schedule, moments } = drawSchedule(job, job.loopState ? loops : routines, knobs, random);
  const fieldNames = random.sample(compounds(vocabulary.purposes, vocabulary.measures), knobs.fields);
  const fields = drawFields(moments, fieldNames, { job, knobs, units: business.units, random });

  const program = { job, schedule, fields };
  const specification = specificationOf(business, [...job.records.values()].flat(), fields, vocabulary);
  const files = [
    {
      filename: SPECIFICATION_FILE,
      text: specification,
      lines: specification.length,
      marks: [],
      branches: 0,
    },
    ...printProgram(program, { leadModule, reportModules, nextFunction }, random),
  ];
  return {
    code_files: Object.fromEntries(files.map(({ filename, text }) => [filename, `${text.join("\n")}\n`])),
    ground_truth_issues: faultsIn(files, program),
    max_steps: knobs.maxFaults + SPARE_STEPS,
    hints: vocabulary.hints,
    language: "javascript",
    difficulty: `level ${level}`,
    spec_review: true,
    severity_rubric: RUBRIC,
    structure: summarise(files),
  };
}
