import type { FaultKind } from "../../../data/code-review/fault-kinds.ts";
import { MODULES } from "../../../data/code-review/index.ts";
import type { Module } from "../../../data/code-review/module.ts";
import type { Draw, Split } from "../../core/environment.ts";
import { sum } from "../../core/numbers.ts";
import type { Random } from "../../core/random.ts";
import { generateAtLevel } from "./levels/item.ts";
import { drawNames, type Rename } from "./names.ts";
import { type Fault, ISSUE_TYPES, type Item, SEVERITIES } from "./schema.ts";
import { countLines } from "./source.ts";
import { type OutlinedFile, summarise } from "./structure.ts";
import { type ReviewTask, taskOf } from "./tasks.ts";
import { type Line, moduleLanguage, type TemplateFile, templateOf } from "./template.ts";

const CLEAN_SHARE = 0.05;
const LINES_PER_FAULT = 25;
/** So that no flag is within a line of two faults. */
const MIN_FAULT_DISTANCE = 3;
const HINTS = 3;

/** A file with its order and names drawn. */
interface Layout {
  template: TemplateFile;
  lines: Line[];
  rename: Rename;
}

interface Site {
  file: Layout;
  line_number: number;
  line: Line;
  kind: FaultKind;
}

function drawModules(task: ReviewTask, split: Split, random: Random): [Module, ...Module[]] {
  const pool = MODULES.filter((module) => module.split === split && task.areas.includes(module.area));
  const first = random.pick(pool);
  const others = pool.filter((other) => other !== first && moduleLanguage(other) === moduleLanguage(first));
  return [first, ...random.sample(others, task.modules - 1)];
}

function layOut(module: Module, random: Random): Layout[] {
  const whole = templateOf(module);
  const rename = drawNames(whole, random);
  return whole.files.map((template) => ({
    template,
    lines: [...template.head, ...random.shuffle(template.blocks).flat()],
    rename,
  }));
}

function sitesOf(files: readonly Layout[], task: ReviewTask): Site[] {
  return files.flatMap((file) =>
    file.lines.flatMap((line, place) =>
      line.site && task.issue_types.includes(line.site.kind.issue_type)
        ? [{ file, line, line_number: place + 1, kind: line.site.kind }]
        : [],
    ),
  );
}

/** Every kind keeps one site correct, so what a line is about never shows that it is faulty. */
function drawFaults(sites: readonly Site[], lines: number, random: Random): Site[] {
  if (random.chance(CLEAN_SHARE)) return [];
  const most = Math.floor(lines / LINES_PER_FAULT);
  const wanted = Math.max(random.int(1, most), random.int(1, most));
  const chosen: Site[] = [];
  for (const site of random.shuffle(sites)) {
    if (chosen.length === wanted) break;
    const isCrowded = chosen.some(
      ({ file, line_number }) =>
        file === site.file && Math.abs(line_number - site.line_number) < MIN_FAULT_DISTANCE,
    );
    const hasLookAlike = sites.some(
      (other) => other !== site && other.kind === site.kind && !chosen.includes(other),
    );
    if (hasLookAlike && !isCrowded) chosen.push(site);
  }
  return sites.filter((site) => chosen.includes(site));
}

function sourceOf({ lines, rename }: Layout, faults: readonly Site[]): string {
  const faulty = new Map(faults.map(({ line }) => [line, line.site?.faulty]));
  return lines.map((line) => `${rename(faulty.get(line) ?? line.correct)}\n`).join("");
}

function outlineAfterLayout({ template, lines, rename }: Layout): OutlinedFile {
  const moved = new Map(lines.map(({ number }, place) => [number, place + 1]));
  const marks = template.outline.marks.map((mark) => ({
    ...mark,
    name: rename(mark.name),
    start: moved.get(mark.start) ?? mark.start,
    end: moved.get(mark.end) ?? mark.end,
  }));
  return { filename: template.filename, lines: lines.length, branches: template.outline.branches, marks };
}

function faultAt({ file, line, line_number, kind }: Site): Fault {
  return {
    filename: file.template.filename,
    line_number,
    issue_type: kind.issue_type,
    severity: kind.severity,
    description: kind.label,
    fix_suggestion: file.rename(line.correct).trim(),
  };
}

export function generate({ task_id, split, level, random }: Draw): Item {
  if (level !== undefined) return generateAtLevel(level, split, random);
  const task = taskOf(task_id);
  const modules = drawModules(task, split, random);
  const files = random.shuffle(modules.flatMap((module) => layOut(module, random)));
  const sites = sitesOf(files, task);
  // Hints are drawn from what could be wrong, before the faults are, so they give none away.
  const hints = random.sample([...new Set(sites.map(({ kind }) => kind.hint))], HINTS);
  const faults = drawFaults(sites, sum(files.map(({ lines }) => lines.length)), random);
  return {
    code_files: Object.fromEntries(files.map((file) => [file.template.filename, sourceOf(file, faults)])),
    ground_truth_issues: faults.map(faultAt),
    max_steps: task.max_steps,
    hints,
    language: moduleLanguage(modules[0]),
    difficulty: task.difficulty,
    source: modules
      .map(({ name }) => name)
      .sort()
      .join("+"),
    structure: summarise(files.map(outlineAfterLayout)),
  };
}

/** The same code with another number of faults, in other places. */
export function twin(item: Item, random: Random): Item {
  const places = Object.entries(item.code_files).flatMap(([filename, source]) =>
    Array.from({ length: countLines(source) }, (_, place) => ({ filename, line_number: place + 1 })),
  );
  const count = item.ground_truth_issues.length === 1 ? Math.min(2, item.max_steps) : 1;
  const ground_truth_issues = random
    .sample(places, count)
    .map((place) => ({ ...place, issue_type: random.pick(ISSUE_TYPES), severity: random.pick(SEVERITIES) }));
  return { ...item, ground_truth_issues };
}
