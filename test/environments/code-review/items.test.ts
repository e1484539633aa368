import { parser as javascript } from "@lezer/javascript";
import { parser as python } from "@lezer/python";
import { describe, expect, it } from "vitest";
import { MODULES } from "../../../data/code-review/index.ts";
import { SPLITS } from "../../../src/core/environment.ts";
import { standardTasks } from "../../../src/core/levels.ts";
import { planLocally } from "../../../src/core/reset.ts";
import { codeReview } from "../../../src/environments/code-review/index.ts";
import { outlineOf } from "../../../src/environments/code-review/outline.ts";
import { parseStructure } from "../../../src/environments/code-review/structure.ts";
import { moduleLanguage, templateOf } from "../../../src/environments/code-review/template.ts";

const TASKS = standardTasks(codeReview.tasks).map(({ task_id }) => task_id);
const PARSERS = {
  python: python.configure({ strict: true }),
  javascript: javascript.configure({ strict: true }),
};

const itemsOf = (task_id, count, split = "train") =>
  Array.from({ length: count }, (_, seed) => planLocally(codeReview, { task_id, split, seed }).item);
const linesOf = ({ head, blocks }) => [head, ...blocks].flat();
const inline = (item) => planLocally(codeReview, { item }).item;

describe("the modules", () => {
  it("are at least 30, and some have several files", () => {
    expect(MODULES.length).toBeGreaterThanOrEqual(30);
    expect(MODULES.some(({ files }) => Object.keys(files).length > 1)).toBe(true);
    const filenames = MODULES.flatMap(({ files }) => Object.keys(files));
    expect(new Set(filenames).size).toBe(filenames.length);
  });

  it.each(MODULES)(
    "$name is long enough, pairs its sites, and parses alike with none and all of its faults",
    (module) => {
      const { files } = templateOf(module);
      const lines = files.flatMap(linesOf);
      const kinds = lines.flatMap(({ site }) => (site ? [site.kind] : []));
      expect(lines.length).toBeGreaterThanOrEqual(60);
      expect(kinds.length).toBeGreaterThanOrEqual(10);
      expect(kinds.filter((kind) => kinds.indexOf(kind) === kinds.lastIndexOf(kind))).toEqual([]);
      for (const file of files) {
        for (const pick of [(line) => line.correct, (line) => line.site?.faulty ?? line.correct]) {
          const source = `${linesOf(file).map(pick).join("\n")}\n`;
          expect(source).not.toMatch(/[«¦»]|\b(bug|fixme|vulnerable|insecure)\b/i);
          expect(() => PARSERS[moduleLanguage(module)].parse(source)).not.toThrow();
          expect(outlineOf(source, moduleLanguage(module))).toEqual(file.outline);
        }
      }
    },
  );
});

describe("generated items", () => {
  it.each(TASKS)("of %s parse, and carry the structure that parsing gives", (task) => {
    for (const item of SPLITS.flatMap((split) => itemsOf(task, 6, split))) {
      for (const source of Object.values(item.code_files)) PARSERS[item.language].parse(source);
      expect(item.structure).toEqual(parseStructure(item));
      expect(inline(item)).toEqual(item);
    }
  });

  it.each(TASKS)("of %s have 25 lines a fault, and are sometimes clean", (task) => {
    const items = itemsOf(task, 200);
    const clean = items.filter((item) => item.ground_truth_issues.length === 0).length;
    expect(clean).toBeGreaterThan(0);
    expect(clean).toBeLessThanOrEqual(20);
    for (const { ground_truth_issues, structure, code_files } of items) {
      expect(ground_truth_issues.length * 25).toBeLessThanOrEqual(structure.total_lines);
      for (const { filename, line_number, fix_suggestion } of ground_truth_issues) {
        expect(code_files[filename].split("\n")[line_number - 1].trim()).not.toBe(fix_suggestion);
      }
    }
  });

  it("keep a correct look-alike of every fault", () => {
    for (const { source, ground_truth_issues: faults } of itemsOf("comprehensive-review", 200)) {
      const modules = MODULES.filter(({ name }) => source.split("+").includes(name));
      const lines = modules.flatMap((module) => templateOf(module).files.flatMap(linesOf));
      for (const { description } of faults) {
        const sites = lines.filter(({ site }) => site?.kind.label === description);
        expect(sites.length).toBeGreaterThan(
          faults.filter((fault) => fault.description === description).length,
        );
      }
    }
  });

  it("are more than 5,000 different programs", { tags: "scale" }, () => {
    const programs = TASKS.flatMap((task) => itemsOf(task, 750)).map((item) =>
      JSON.stringify(item.code_files),
    );
    expect(new Set(programs).size).toBeGreaterThan(5000);
  });

  it("share no module between splits", () => {
    const used = SPLITS.flatMap((split) => [
      ...new Set(
        TASKS.flatMap((task) => itemsOf(task, 30, split)).flatMap(({ source }) => source.split("+")),
      ),
    ]);
    expect(used.toSorted()).toEqual(MODULES.map(({ name }) => name).sort());
  });

  it("get a task by seed when the reset names none", () => {
    const drawn = Array.from({ length: 60 }, (_, seed) => planLocally(codeReview, { seed }).task_id);
    expect(new Set(drawn)).toEqual(new Set(TASKS));
  });
});

describe("inline items", () => {
  const code_files = { "a.py": "def f(x):\r\n    return x\r\n" };

  it("need only files and lines", () => {
    const item = {
      code_files,
      hints: null,
      ground_truth_issues: [{ line_number: 2, issue_type: "", severity: "High" }],
    };
    expect(inline(item)).toEqual({
      code_files: { "a.py": "def f(x):\n    return x\n" },
      ground_truth_issues: [{ filename: "a.py", line_number: 2, severity: "high" }],
      max_steps: 15,
      hints: [],
      language: "python",
      difficulty: "medium",
    });
  });

  it.each([
    ["a.py ends at line 2", { ground_truth_issues: [{ line_number: 3 }] }],
    ["Name one of the files", { ground_truth_issues: [{ filename: "constructor", line_number: 1 }] }],
    ["has two faults", { ground_truth_issues: [{ line_number: 1 }, { line_number: 1 }] }],
    ["as many steps", { max_steps: 1, ground_truth_issues: [{ line_number: 1 }, { line_number: 2 }] }],
    ["1 to 100 files", { code_files: {} }],
    ["named __proto__", { code_files: JSON.parse('{"__proto__": "x", "a.py": "y"}') }],
  ])("are refused: %s", (message, change) => {
    expect(() => inline({ code_files, ground_truth_issues: [], ...change })).toThrow(message);
  });

  it("are parsed only up to a limit, though all their lines count", () => {
    const files = { "a.py": `def early(): pass\n#${"x".repeat(70_000)}\n`, "b.py": "def late(): pass\n" };
    const structure = parseStructure(inline({ code_files: files, ground_truth_issues: [] }));
    expect(structure).toMatchObject({ total_lines: 3, function_names: ["early"] });
  });

  it("have their JavaScript parsed", () => {
    const source =
      'import fs from "node:fs/promises";\nconst p = require("@s/p/q");\nclass A {\n  m() {\n    [].map((x) => x);\n  }\n}\nexports.z = function () {};\n';
    expect(parseStructure(inline({ code_files: { "a.js": source }, ground_truth_issues: [] }))).toMatchObject(
      {
        imports: ["fs", "@s/p"],
        class_names: ["A"],
        function_ranges: [
          { name: "m", start: 4, end: 6 },
          { name: "z", start: 8, end: 8 },
        ],
      },
    );
  });
});
