import { describe, expect, it } from "vitest";
import { changedLines } from "../../src/cli/import/recipes/changed-lines.ts";
import { imported, jsonLines } from "./import-files.ts";

const truths = ({ items }) =>
  items.map(({ ground_truth }) => JSON.parse(JSON.stringify(ground_truth, (_, value) => value ?? undefined)));

describe("bug reports", () => {
  const read = (name, content, flags = undefined) => imported("bug-triage", name, content, flags);
  const JIRA = [
    "Summary,Issue key,Priority,Resolution,Assignee,Labels,Labels,Description",
    "Export hangs,APP-1,Blocker,Duplicate,Noor,backend,perf,It never ends",
    "Menu is cut off,APP-2,trivial,Fixed,Ines,,,",
    "Login loops,APP-3,,,,,,Again",
  ].join("\n");

  it("reads Jira's CSV, and says which tasks can play it", async () => {
    const { items, leftOut, report } = await read("jira.csv", JIRA);
    expect(items[0]).toEqual({
      id: "APP-1",
      title: "Export hangs",
      description: "It never ends",
      team: [{ name: "Noor", specialities: ["performance"] }],
      ground_truth: {
        bug_type: "performance",
        priority: "critical",
        suggested_action: "duplicate",
        assigned_developer: "Noor",
      },
    });
    expect(truths({ items })[1]).toEqual({ priority: "low" });
    expect(leftOut).toEqual({ "line 4": expect.stringContaining("no known priority or bug type") });
    expect(report.tasks).toEqual({ task_1: 1, task_2: 2, task_3: 1 });
    expect((await read("jira.csv", JIRA, { task: "task_1" })).leftOut["line 3"]).toContain(
      "needs ground_truth.bug_type",
    );
  });

  it("reads Jira's API, whose descriptions are trees", async () => {
    const paragraph = (...content) => ({ type: "paragraph", content });
    const text = (words) => ({ type: "text", text: words });
    const content = [
      paragraph(text("Open "), text("it."), { type: "hardBreak" }, text("Wait.")),
      paragraph({ type: "mention", attrs: { text: "@ops" } }),
    ];
    const fields = {
      summary: "Hangs",
      priority: { id: "2", name: "High" },
      resolution: null,
      description: { type: "doc", version: 1, content },
    };
    const { items } = await read("jira.json", { title: "Open bugs", issues: [{ id: "9", fields }] });
    expect(items).toMatchObject([
      { title: "Hangs", description: "Open it.\nWait.\n@ops", ground_truth: { priority: "high" } },
    ]);
  });

  it("reads GitHub's labels, and leaves out pull requests", async () => {
    const issue = (title, names, more = {}) => ({
      title,
      body: null,
      labels: names.map((name) => ({ name })),
      ...more,
    });
    const result = await read("issues.json", [
      issue("A", ["type: crash", "priority: 1 (critical)"], {
        state_reason: "not_planned",
        assignees: [{ login: "noor", name: "" }],
      }),
      issue("B", ["🎨 UI/UX", "high", "needs repro", "priority: soon"]),
      issue("C", ["security", "priority/low", "priority/high"]),
      issue("D", ["crash"], { pull_request: { merged_at: null } }),
    ]);
    expect(truths(result)).toEqual([
      { bug_type: "crash", priority: "critical", suggested_action: "wontfix", assigned_developer: "noor" },
      { bug_type: "ui", suggested_action: "needs_more_info" },
      { bug_type: "security" },
    ]);
    expect(result.leftOut).toEqual({ "[3]": "it is a pull request" });
    expect(result.notes).toMatch(/--label 'labels:priority: soon=priority:LABEL'/);
    expect(result.notes).toContain("they disagree on priority");
  });

  const bugzilla = (words) =>
    `bug_id,short_desc,priority,resolution\n${words.map((word) => `${word},Bug ${word},${word},WORKSFORME`).join("\n")}`;

  it.each([
    [
      ["P1", "P3", "P5", "--"],
      ["critical", "medium", "low"],
    ],
    [
      ["P0", "P1", "P3"],
      ["critical", "high", "low"],
    ],
  ])("finds the scale of %j", async (words, priorities) => {
    expect(truths(await read("bugs.csv", bugzilla(words)))).toEqual(
      priorities.map((priority) => ({ priority, suggested_action: "needs_more_info" })),
    );
  });

  it("asks what P1 is when the file does not show", async () => {
    const { items, notes } = await read("bugs.csv", bugzilla(["P1", "P2"]), {
      label: { priority: { p2: "high" } },
    });
    expect(items).toMatchObject([{ id: "P2", ground_truth: { priority: "high" } }]);
    expect(notes).toContain("--label priority:P1=LABEL");
  });

  it("takes the environment's own items as they are", async () => {
    const item = { title: "Hangs", description: "", reporter: "Ines", ground_truth: { priority: "low" } };
    const { items, leftOut } = await read(
      "a.jsonl",
      jsonLines(item, { ...item, ground_truth: { priority: "soon" } }),
    );
    expect([items, leftOut]).toEqual([
      [item],
      { "line 2": expect.stringContaining("ground_truth.priority") },
    ]);
  });
});

describe("faulty code", () => {
  const read = (rows) => imported("code-review", "a.jsonl", jsonLines(...rows));

  it.each([
    ["a changed line", "a\nb\nc", "a\nB\nc", [2]],
    ["a needless line", "a\nb\nc", "a\nc", [2]],
    ["a missing line, on the line before it", "a\n\nc", "a\n\nb\nc", [1]],
    ["changes close together, once", "a\nb\nc", "A\nb\nC", [1]],
    ["changes far apart", "a\nb\nc\nd", "A\nb\nc\nD", [1, 4]],
    ["no comment or space", "a\u00a0a \n\nb\nc", "# mended\na a\nb\nC", [4]],
    ["Python's indentation", "a\n  b", "a\nb", [2]],
  ])("finds %s", (_what, faulty, fixed, lines) => {
    expect(changedLines(faulty, fixed, "python")).toEqual(lines);
  });

  it("counts lines from the top of a shared prefix", async () => {
    const row = {
      task_id: "Python/4",
      prompt: "def half(x):\r\n",
      buggy_solution: "    return x * 2\r\n",
      canonical_solution: "    return x / 2\n",
      bug_type: "operator misuse",
    };
    expect((await read([row])).items).toEqual([
      {
        id: "Python/4",
        code_files: { "code.py": "def half(x):\n    return x * 2\n" },
        ground_truth_issues: [{ line_number: 2 }],
        language: "python",
      },
    ]);
  });

  it("takes stated lines, and refuses one past the end", async () => {
    const row = { file: "a.js", code: "a\nb\nc", line: "1, 3", issue_type: "Perf", severity: "Major" };
    const { items, leftOut } = await read([row, { ...row, line: 4 }]);
    expect(items[0].ground_truth_issues).toEqual(
      [1, 3].map((line_number) => ({ line_number, issue_type: "performance", severity: "high" })),
    );
    expect(leftOut).toEqual({ "line 2": expect.stringContaining("a.js ends at line 3") });
  });

  it("leaves out a pair that shows no fault", async () => {
    const spread = (mark) =>
      [1, 2, 3, 4, 5, 6].map((place) => `${mark}${place}\nkept${place}\nsame${place}`).join("\n");
    const { leftOut } = await read([
      { lang: "js", before: "  a()", after: "a() \n// why" },
      { lang: "js", before: spread("a"), after: spread("b") },
    ]);
    expect(Object.values(leftOut)).toEqual(["the fix changes no code", "the fix changes more than 5 places"]);
    await expect(read([{ buggy_code: "a" }])).rejects.toThrow("--map fixed_code=COLUMN");
  });
});
