// Lays a program out in modules, and prints them.
import { times } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import type { Mark } from "../outline.ts";
import type { OutlinedFile } from "../structure.ts";
import {
  type FunctionCode,
  fieldCode,
  indented,
  jobCode,
  loopStateCode,
  routineCode,
  statementCode,
} from "./javascript.ts";
import type { Field, Job, Routine, Statement } from "./program.ts";
import type { Schedule } from "./schedule.ts";

export const ENTRY_MODULE = "index";
export const ENTRY_FUNCTION = "buildReport";
const STATEMENTS_PER_STAGE = 12;
const FIELDS_PER_STAGE = 5;

interface Definition extends FunctionCode {
  module: string;
  /** The modules that it calls. */
  needs: string[];
}

export interface Program {
  job: Job;
  schedule: Schedule;
  fields: readonly Field[];
}

export interface Names {
  leadModule: string;
  reportModules: readonly string[];
  nextFunction(): string;
}

export interface PrintedFile extends OutlinedFile {
  text: string[];
}

function chunks<T>(all: readonly T[], size: number): T[][] {
  return times(Math.ceil(all.length / size), (index) => all.slice(index * size, (index + 1) * size));
}

function calleesOf(statements: readonly Statement[]): Routine[] {
  return statements.flatMap((statement) => {
    if (statement.kind === "branch") return calleesOf([statement.whenOn, statement.whenOff]);
    return statement.kind === "call" ? [statement.routine] : [];
  });
}

function needsOf(statements: readonly Statement[], { loopState }: Job): string[] {
  const modules = calleesOf(statements).map(({ module }) => module);
  const usesLoopState = statements.some(({ kind }) => kind === "turn" || kind === "convert");
  return loopState && usesLoopState ? [...modules, loopState.names.module] : modules;
}

function codeOf(statements: readonly Statement[], job: Job): Pick<Definition, "body" | "needs"> {
  return {
    body: statements.flatMap((statement) => statementCode(statement, job)),
    needs: needsOf(statements, job),
  };
}

/** Only the routines that run. */
function routinesOf({ job, schedule }: Program): Definition[] {
  const reached = new Set(calleesOf([...schedule.lead, ...schedule.beforeFields.flat()]));
  for (const { body } of reached) for (const callee of calleesOf(body)) reached.add(callee);
  return [...reached].map((routine) => ({
    module: routine.module,
    needs: needsOf(routine.body, job),
    ...routineCode(routine, job),
  }));
}

function loopStateFunctions(job: Job): Definition[] {
  const { loopState } = job;
  return loopState
    ? loopStateCode(loopState, job).map((code) => ({ module: loopState.names.module, needs: [], ...code }))
    : [];
}

/** The functions that the entry point calls, in order. */
function stagesOf({ job, schedule, fields }: Program, names: Names, random: Random): Definition[] {
  const lead = chunks(schedule.lead, STATEMENTS_PER_STAGE).map((statements) => ({
    module: names.leadModule,
    name: names.nextFunction(),
    parameters: "job",
    ...codeOf(statements, job),
  }));
  // With the blank line, fields are three lines apart, so no flag is within a line of two.
  const paragraphs = fields.map(({ name, written }, index) => {
    const { body, needs } = codeOf(schedule.beforeFields[index] ?? [], job);
    return { body: ["", ...body, fieldCode(name, written, job)], needs };
  });
  const reporting = chunks(paragraphs, FIELDS_PER_STAGE).map((group) => ({
    module: random.pick(names.reportModules),
    name: names.nextFunction(),
    parameters: "job, report",
    body: group.flatMap(({ body }) => body).slice(1),
    needs: group.flatMap(({ needs }) => needs),
  }));
  return [...lead, ...reporting];
}

function entryOf(job: Job, stages: readonly Definition[]): Definition {
  const calls = stages.map(({ module, name, parameters }) => `${module}.${name}(${parameters});`);
  return {
    module: ENTRY_MODULE,
    name: ENTRY_FUNCTION,
    parameters: "input",
    body: [...jobCode(job), "const report = {};", ...calls, "return report;"],
    needs: stages.map(({ module }) => module),
  };
}

/** The outline is made as the text is, since parsing it would take longer than all the rest. */
function printModule(module: string, definitions: readonly Definition[]): PrintedFile {
  const needed = [...new Set(definitions.flatMap(({ needs }) => needs))].sort();
  const text = needed.map((other) => `const ${other} = require("./${other}.js");`);
  const marks = needed.map(
    (other, index): Mark => ({
      kind: "import",
      name: `./${other}.js`,
      depth: 0,
      start: index + 1,
      end: index + 1,
    }),
  );
  for (const { name, parameters, body, comment } of definitions) {
    if (text.length > 0) text.push("");
    if (comment) text.push(`// ${comment}`);
    const start = text.length + 1;
    text.push(`exports.${name} = (${parameters}) => {`, ...indented(body), "};");
    marks.push({ kind: "function", name, depth: 0, start, end: text.length });
  }
  const branches = text.filter((line) => /^ +(if|for) \(/.test(line)).length;
  return { filename: `${module}.js`, text, lines: text.length, marks, branches };
}

/** The entry point first, then the modules in the order of their first use. */
export function printProgram(program: Program, names: Names, random: Random): PrintedFile[] {
  const stages = stagesOf(program, names, random);
  const definitions = [
    entryOf(program.job, stages),
    ...stages,
    ...routinesOf(program),
    ...loopStateFunctions(program.job),
  ];
  return [...new Set(definitions.map(({ module }) => module))].map((module) =>
    printModule(
      module,
      definitions.filter((each) => each.module === module).sort((a, b) => (a.name < b.name ? -1 : 1)),
    ),
  );
}
