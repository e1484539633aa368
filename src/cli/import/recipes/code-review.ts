import type { JsonObject } from "../../../core/json.ts";
import { languageOf } from "../../../environments/code-review/source.ts";
import { numberIn } from "../cells.ts";
import { type Entry, vocabulary } from "../entry.ts";
import { RowProblem, wordKey } from "../rows.ts";
import { changedLines } from "./changed-lines.ts";
import { type Preview, type Recipe, textFields } from "./recipe.ts";

const FILENAMES = new Map([
  ["python", "code.py"],
  ["javascript", "code.js"],
]);

const knownLanguage = vocabulary({ python: ["py", "python3"], javascript: ["js", "node"] });

const issueType = vocabulary({
  bug: [],
  logic: ["logic error", "logical error"],
  security: ["vulnerability"],
  performance: ["perf"],
  // These say how a fault was planted. A reviewer could rightly call any of them a bug or a fault of logic.
  "": [
    "missing logic",
    "excess logic",
    "value misuse",
    "operator misuse",
    "variable misuse",
    "function misuse",
  ],
});

const severity = vocabulary({ low: ["trivial"], medium: ["minor"], high: ["major"], critical: ["blocker"] });

function languageIn(entry: Entry): string | undefined {
  const named = entry.text("language").toLowerCase();
  if (named) return knownLanguage(wordKey(named)) ?? named;
  const [idPrefix = ""] = entry.text("id").split("/");
  const language = languageOf(entry.text("filename")) ?? knownLanguage(wordKey(idPrefix)) ?? undefined;
  entry.notes.add(
    language
      ? `language: ${language}, by the filename or id`
      : "language: not known; say --set language=NAME",
  );
  return language;
}

function wholeCode(entry: Entry, field: string): string {
  const code = entry.paragraphs(field, "\n");
  if (code.trim() === "") throw new RowProblem(`it has no ${field}`);
  const prefix = entry.paragraphs("prefix", "\n");
  return prefix === "" || prefix.endsWith("\n") ? prefix + code : `${prefix}\n${code}`;
}

function faultyLines(entry: Entry, code: string, language: string | undefined): number[] {
  const stated = entry.list("line_number", ["\n", "|", ";", ","]).filter(Boolean);
  if (stated.length > 0) return stated.map(numberIn);
  const lines = changedLines(code, wholeCode(entry, "fixed_code"), language);
  entry.notes.add(
    lines.length > 1 ? "lines: the fix changes several places, each a fault" : "lines: found from the fix",
  );
  return lines;
}

function preview(item: JsonObject): Preview {
  const [filename, code = ""] = Object.entries(item.code_files as Record<string, string>)[0] ?? [];
  const faults = (item.ground_truth_issues as { line_number: number }[]).map(
    ({ line_number }) => `line ${line_number}: ${code.split("\n")[line_number - 1]?.trim()}`,
  );
  return { shown: `${filename}\n${code}`, truth: faults.join("; ") };
}

export const codePairs: Recipe = {
  preview,
  ownColumn: "code_files",
  fields: {
    id: { names: ["task_id", "bug id", "key"] },
    faulty_code: {
      required: true,
      names: ["buggy_code", "buggy_solution", "buggy", "faulty", "code_before", "func_before", "before"],
      pairedNames: [
        ["code", "line_number"],
        ["code", "line"],
        ["code", "fixed_code"],
      ],
    },
    fixed_code: {
      names: [
        "canonical_solution",
        "fixed_solution",
        "correct_code",
        "fixed",
        "code_after",
        "func_after",
        "after",
      ],
    },
    line_number: { names: ["line", "bug_line", "faulty_line"] },
    prefix: { pairedNames: [["prompt", "buggy_solution"]] },
    filename: { names: ["file", "path", "file_path"] },
    language: { names: ["lang"] },
    issue_type: { names: ["bug_type"] },
    severity: {},
    task_description: {},
    source: {},
  },

  prepare({ sources }) {
    if (!sources.has("fixed_code") && !sources.has("line_number"))
      throw new Error(
        "Nothing says where the faults are; add --map fixed_code=COLUMN or --map line_number=COLUMN",
      );
    return (entry) => {
      const language = languageIn(entry);
      const code = wholeCode(entry, "faulty_code");
      const filename = entry.text("filename") || (FILENAMES.get(language ?? "") ?? "code.txt");
      const kind = {
        issue_type: entry.label("issue_type", issueType),
        severity: entry.label("severity", severity),
      };
      return {
        code_files: { [filename]: code },
        ground_truth_issues: faultyLines(entry, code, language).map((line_number) => ({
          line_number,
          ...kind,
        })),
        language,
        ...textFields(entry, ["task_description", "source"]),
      };
    };
  },
};
