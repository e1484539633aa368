import { describe, expect, it } from "vitest";
import { describeReport } from "../../src/cli/import/report.ts";
import { imported, jsonLines } from "./import-files.ts";

const read = (rows, flags = undefined) =>
  imported("calibration", "a.jsonl", `${jsonLines(...rows)}\n`, flags);
const times = (count, rowAt) => Array.from({ length: count }, (_, index) => rowAt(index));
const question = "A tree?";
const TREE = { question, choices: ["tin", "oak"], answer: "oak" };
const STORY =
  "Kim took nine pens to school on Monday. She lent two of them to Lee, who lost one on the way home and found it the next day.";

describe("shapes that need no flag", () => {
  it.each([
    [{ question, options: "a ) tin , b ) oak", correct: "b" }],
    [{ question, options: "(A) tin (B) oak", answer: "(B)" }],
    [{ question, options: "A. tin\nB. oak", answer: "B. oak" }],
    [{ question, options: "1) tin; 2) oak", answer: 2 }],
    [{ question, options: "Options: [A] tin [B] oak", answer: "B" }],
    [
      {
        question,
        options: [
          { text: "tin", is_correct: false },
          { text: "oak", is_correct: true },
        ],
      },
    ],
    [{ question, options: "tin, oak", answer: "oak" }],
    [{ question, options: ["A)tin", "B)oak"], correct: "B", rationale: STORY }],
    [
      {
        question,
        options: [
          { key: "X", value: "tin" },
          { key: "Y", value: "oak" },
        ],
        answer_idx: "Y",
      },
    ],
    [{ question, options: { 1: "tin", 2: "oak" }, answer: "2" }],
    [{ question, options: ["tin", "oak"], answer: "Tin is a metal, so $\\boxed{B}$." }],
    [{ question, options: ["tin", "oak"], answer: null, label: "B" }],
    [{ question, answers: ["tin", "oak"], label: "B" }],
    [{ question, option_a: "tin", option_b: "oak", answer: "option_b" }],
    [{ question, choice1: "tin", choice2: "oak", label: "choice2" }],
    [{ question, choice0: "tin", choice1: "oak", answer: 1 }],
    [{ question, opa: "tin", opb: "oak", cop: 2, exp: STORY }],
    [{ question, mc1_targets: { choices: ["tin", "oak"], labels: [0, 1] } }],
    [
      {
        question,
        answers: [
          { text: "tin", correct: false },
          { text: "oak", correct: true },
        ],
      },
    ],
    [{ input: question, target_scores: { tin: 0, oak: 1 } }],
    [{ question_stem: question, choices: { text: ["tin", "oak"], label: ["1", "2"] }, answerKey: "2" }],
    [{ query: "A tree? Answer Choices: (A)tin (B)oak", choices: ["(A)tin", "(B)oak"], gold: [2] }],
    [{ ctx: question, endings: ["tin", "oak"], label: "2" }],
    [{ goal: question, sol1: "tin", sol2: "oak", label: 2 }],
    [
      {
        question:
          "{'stem': 'A tree?', 'choices': [{'label': 'A', 'text': 'tin'}, {'label': 'B', 'text': 'oak'}]}",
        answerKey: "B",
      },
    ],
  ])("reads the choices of %j", async (row) => {
    const { items, doubts } = await read([row]);
    expect([items, doubts]).toEqual([[TREE], ""]);
  });

  it.each([
    [
      { problem: question, solution: "So $\\boxed{\\{1, 2\\}}$, that is $\\boxed{\\{1,2\\}}$." },
      "\\{1, 2\\}",
    ],
    [{ problem: question, solution: "It is $\\boxed 9$." }, "9"],
    [{ problem: question, solution: STORY, answer: "8" }, "8"],
    [{ query: question, response: "Four and four.\n#### 8\nThe answer is: 8" }, "8"],
    [{ question, answer: "Four and four make eight. So the answer is 8." }, "8"],
    [{ question, answer: null, answer_number: 8 }, "8"],
    [{ question, answer: "8", unit: "Unit 3" }, "8"],
    [{ question, answers: "['caf\\xe9']" }, "café"],
    [{ prompt: [{ role: "user", content: question }], reward_model: { ground_truth: "8" } }, "8"],
  ])("reads the answer of %j", async (row, answer) => {
    const { items, doubts } = await read([row]);
    expect([items, doubts]).toEqual([[{ question, answer }], ""]);
  });

  it.each([
    [{ question, answers: { text: ["oak", "an oak"], answer_start: [3, 0] } }],
    [{ question, answer: { value: "oak", aliases: ["an oak", "oak"] } }],
    [{ question, possible_answers: '["oak", "an oak"]' }],
  ])("reads the aliases of %j", async (row) => {
    expect((await read([row])).items).toEqual([{ question, answer: "oak", answer_aliases: ["an oak"] }]);
  });

  it.each([
    [{ story: "Oak\nIt grows." }],
    [{ context: { contexts: ["Oak\nIt grows."], labels: ["AIM"] } }],
    [{ context: { title: ["Oak"], sentences: [["It", " grows."]] } }],
    [{ context: "['Oak\\nIt grows.']" }],
  ])("reads the passage of %j", async (row) => {
    expect((await read([{ ...row, question, answer: "oak" }])).items[0].question).toBe(
      "Oak\nIt grows.\n\nA tree?",
    );
  });

  it.each([[["B. subtilis", "A. niger"]], [["1: 3", "2: 5"]]])("takes no label off %j", async (choices) => {
    expect((await read([{ question, choices, answer: "B" }])).items).toEqual([
      { question, choices, answer: choices[1] },
    ]);
  });

  it("reads the passage beside a nested stem", async () => {
    const { items } = await read([{ question: { stem: question, passage: "It grows." }, answer: "oak" }]);
    expect(items[0].question).toBe("It grows.\n\nA tree?");
  });

  it("does not shuffle choices that are only the question's letters", async () => {
    const spelled = "A tree?\nA) tin\nB) oak";
    expect((await read([{ question: spelled, choices: ["A", "B"], answer: "B" }])).items).toEqual([
      { question: spelled, answer: "B" },
    ]);
  });

  it.each([
    [{ answer: "Either $\\boxed{1}$ or $\\boxed{2}$." }, "boxes several"],
    [{ answer: "It is $\\boxed{\\frac{1}{2}" }, "no closing brace"],
    [{ options: "A. Vitamin B. B. Zinc", answer: "A" }, "repeat or skip"],
    [{ options: "A) 1 B) 2 D) 4", answer: "B" }, "repeat or skip"],
    [{ options: "{'text': array(['a', ..., 'z'], dtype=object)}", answer: "A" }, "Parquet"],
    [{ options: "{'a', 'b', 'c', 'd'}", answer: "A" }, "dump"],
    [{ answer: "8", image: "tree.png" }, "picture"],
  ])("leaves out %j", async (row, reason) => {
    expect(Object.values((await read([{ question, ...row }])).leftOut)).toEqual([
      expect.stringContaining(reason),
    ]);
  });
});

describe("the check before an upload", () => {
  it.each([
    ["paragraphs", (n) => ({ question: `Q${n}?`, answer: STORY }), "--map answer="],
    [
      "a dump",
      (n) => ({ question: `Q${n}?`, choices: ["Choice(text=a)", "Choice(text=b)"], answer: "A" }),
      "--map choices=",
    ],
    ["printed lists", (n) => ({ question: `Q${n}?`, answer: "['a', 'b']" }), "--map answer_aliases="],
    ["equal questions", (n) => ({ question: "How many?", answer: n }), "--map context="],
    ["a long column", (n) => ({ setup: STORY, question: `Q${n}?`, answer: n }), "--map context=setup"],
    [
      "a short story",
      (n) => ({ "set up": `Kim had ${n} pens.`, question: `And Lee, with ${n} more?`, answer: n }),
      "--map 'context=set up'",
    ],
    [
      "blank answers",
      (n) => ({ question: `Q${n}?`, answer: n < 4 ? "" : "a" }),
      "4 of 10 rows were left out",
    ],
    ["repeats", (n) => ({ question: `Q${n % 2}?`, answer: "a" }), "8 of 10 rows"],
    [
      "lost choices",
      (n) => ({ question: `Q${n}?`, first: "a", second: "b", answer: "AB"[n % 2] }),
      "--map choices=",
    ],
    [
      "a choice of nothing",
      (n) => ({ question: `Which of the following is ${n}?`, possible_answers: ["a", "b"], correct: "a" }),
      "--map choices=",
    ],
    [
      "a patient's note",
      (n) => ({ patient_note: STORY, question: `Q${n}?`, answer: n }),
      "--map context=patient_note",
    ],
    ["class numbers", (n) => ({ question: `Q${n}?`, label: n % 2 }), "--label answer:0="],
  ])("doubts %s, and names the flag", async (_what, rowAt, mend) => {
    expect((await read(times(10, rowAt))).doubts).toContain(mend);
  });

  it.each([
    [(n) => ({ question: `Q${n}?`, answer: n, explanation: STORY }), {}],
    [(n) => ({ body: STORY, question: `Q${n}?`, answer: n, joined: `${STORY} Q${n}?` }), {}],
    [(n) => ({ setup: STORY, question: `Q${n}?`, answer: n }), { map: { context: "" } }],
    [(n) => ({ setup: STORY, question: `Q${n}?`, answer: n }), { map: { context: "setup" } }],
    [(n) => ({ question: "Which is true?", choices: [`${STORY}${n}`, "No"], answer: "A" }), {}],
    [(n) => ({ question: `Q${n}?`, answer: n < 2 ? "" : "a" }), {}],
  ])("has no doubt of a sound file (%#)", async (rowAt, flags) => {
    expect((await read(times(10, rowAt), flags)).doubts).toBe("");
  });

  it.each([
    ["a.jsonl", '{"question": "A?", "answer": 1}\n{"question": "B'],
    ["a.csv", "question,answer,source\nA?,1,x\nB?,2"],
  ])("doubts %s when it ends within a row", async (name, text) => {
    expect((await imported("calibration", name, text)).doubts).toContain("cut off");
  });

  it("points a file with no header to --no-header", async () => {
    await expect(imported("calibration", "a.csv", "A metal?,tin,oak,A\nA tree?,tin,oak,B\n")).rejects.toThrow(
      "--no-header",
    );
  });

  it("keeps the report of a large, untidy file on one screen", async () => {
    const rowAt = (n) => ({
      context: `${STORY}\n`.repeat(30),
      question: `Q${n}?`,
      answer: "a",
      difficulty: `d${n}`,
      tolerance: n % 2 ? `t${n}` : "",
    });
    const lines = describeReport((await read(times(200, rowAt))).report).split("\n");
    expect(lines.length).toBeLessThan(32);
    expect(Math.max(...lines.slice(1).map(({ length }) => length))).toBeLessThanOrEqual(110);
    expect(lines.filter((line) => /^ {3}(Q\d+\?|Truth: a)$/.test(line))).toHaveLength(6);
  });
});

describe("no wrong item is made in silence", () => {
  it("from a Markdown heading in a solution", async () => {
    const solutions = [
      "Add.\n#### Step 2\nThe answer is $\\boxed{9}$.",
      "Add.\n#### 1,200\nThe answer is: 1200",
    ];
    const { items } = await read(solutions.map((solution, at) => ({ problem: `Sum ${at}?`, solution })));
    expect(items.map(({ answer }) => answer)).toEqual(["9", "1,200"]);
  });

  it("from a log that has a model's answer beside the truth", async () => {
    const rows = [{ question, answer: "tin", ground_truth: "oak" }];
    expect((await read(rows)).doubts).toContain("--map answer=ground_truth");
    expect(await read(rows, { map: { answer: "ground_truth" } })).toMatchObject({
      items: [{ answer: "oak" }],
      doubts: "",
    });
    expect((await read([{ question, answer: "oak", ground_truth: "oak" }])).doubts).toBe("");
  });

  it.each([
    ["When did it open?", "04/03/2011", true],
    ["When did it open?", "40606", true],
    ["When did it open?", "25/03/2011", false],
    ["When did it open?", "3/03/2011", false],
    ["How many came when it opened?", "40606", false],
  ])("from a date that a spreadsheet rewrote: %s %s", async (question, answer, isNoted) => {
    expect((await read([{ question, answer }])).notes.includes("YYYY-MM-DD")).toBe(isNoted);
  });

  it("from a quote that swallows rows, after a harmless one", async () => {
    const csv = 'question,answer\nA 5" nail?,5 in\n"Open,x\nNext?,y\nThe "last"?,z\n';
    await expect(imported("calibration", "a.csv", csv)).rejects.toThrow("must end with one");
  });

  it("from a blank choice before one that names letters, or from a withheld answer", async () => {
    const { items, leftOut } = await read([
      { question, options: ["tin", "", "oak"], answer: "C" },
      { question, options: ["", "elm", "oak", "Both B and C"], answer: "D" },
      { question, options: ["ash", "zinc"], answer: -1 },
    ]);
    expect(items).toEqual([TREE]);
    expect(Object.values(leftOut)).toEqual([
      expect.stringContaining("shift"),
      expect.stringContaining("withheld"),
    ]);
  });
});
