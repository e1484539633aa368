import { describe, expect, it } from "vitest";
import { imported, jsonLines } from "./import-files.ts";

const read = (name, content, flags = undefined) => imported("calibration", name, content, flags);
const answers = ({ items }) => items.map(({ answer }) => answer);

describe("open questions", () => {
  it("takes the number after ####", async () => {
    const row = { question: "What do 3 crates of 400 hold?", answer: "3 * 400 = 1200\n#### 1,200" };
    expect(answers(await read("a.jsonl", jsonLines(row)))).toEqual(["1,200"]);
  });

  it("prefers a decision to labels that name sections", async () => {
    const study = {
      QUESTION: "Does it help?",
      CONTEXTS: ["We tried.", "It did."],
      LABELS: ["AIM", "RESULT"],
      final_decision: "yes",
    };
    expect((await read("a.json", { 17: study })).items).toEqual([
      { id: "17", question: "We tried.\n\nIt did.\n\nDoes it help?", answer: "yes" },
    ]);
  });

  it("takes several answers for aliases only when told to", async () => {
    const rows = [{ question: "Name a primary colour.", answers: ["red", "blue"] }];
    expect((await read("a.json", rows)).leftOut["[0]"]).toContain("--map answer_aliases=");
    const { items } = await read("a.json", rows, { map: { answer_aliases: "answers" } });
    expect(items).toMatchObject([{ answer: "red", answer_aliases: ["blue"] }]);
  });

  it("keeps a canary on each line", async () => {
    const { items, notes } = await read("a.json", {
      canary: "keep out",
      examples: [{ input: "not True", target: false }],
    });
    expect(items).toEqual([
      { question: "not True", answer: "false", answer_aliases: ["no"], canary: "keep out" },
    ]);
    expect(notes).toContain("must stay out of training");
  });

  it.each([
    ["\t", ["1,125", "1.500"], undefined, ["1,125", "1.500"]],
    [";", ["1,125", "2.5"], undefined, ["1,125", "2.5"]],
    [
      ";",
      ["1,125", "1.500", "0,125", "1 234,5", "192.168.100.200"],
      undefined,
      ["1.125", "1500", "0.125", "1234.5", "192.168.100.200"],
    ],
    [";", ["1,125", "7"], undefined, ["1,125", "7"]],
    ["\t", ["3,5", "1.500", "7"], undefined, ["3,5", "1.500", "7"]],
    [";", ["12,500", "17.190.636"], undefined, ["12,500", "17.190.636"]],
    ["\t", ["3,5", "1.500"], "comma", ["3.5", "1500"]],
    ["\t", ["3,5", "1.500"], "point", ["3,5", "1.500"]],
  ])("reads a file with %j, the answers %j and --decimal %s", async (mark, typed, decimal, expected) => {
    const rows = [["question", "answer"], ...typed.map((answer, place) => [`Number ${place}?`, answer])];
    const result = await read("a.csv", rows.map((row) => row.join(mark)).join("\n"), { decimal });
    expect(answers(result)).toEqual(expected);
  });
});

describe("multiple choice", () => {
  const quiz = (first, second) =>
    `question,A,B,C,answer\nA metal?,tin,oak,ice,${first}\nA tree?,tin,ice,oak,${second}`;

  it.each([
    ["tin", "OAK"],
    ["a", "(C)"],
    [0, 2],
    [1, 3],
    ["0.0", "2.00E+00"],
    ["１", "３"],
  ])("reads the answers %s and %s", async (first, second) => {
    expect((await read("a.csv", quiz(first, second))).items).toEqual([
      { question: "A metal?", choices: ["tin", "oak", "ice"], answer: "tin" },
      { question: "A tree?", choices: ["tin", "ice", "oak"], answer: "oak" },
    ]);
  });

  it("does not guess where an index begins", async () => {
    await expect(read("a.csv", quiz(1, 2))).rejects.toThrow(/--answer-as index0 .* or --answer-as index1/);
    expect(answers(await read("a.csv", quiz(1, 2), { answerAs: "index0" }))).toEqual(["oak", "oak"]);
    expect(answers(await read("a.csv", quiz(1, 2), { answerAs: "index1" }))).toEqual(["tin", "ice"]);
  });

  it("does not guess between a choice's text and its place", async () => {
    const rows = [{ question: "1 + 1?", choices: [2, 3, 4], answer: 2 }];
    await expect(read("a.json", rows)).rejects.toThrow("--answer-as text");
  });

  it("counts a blank choice, and leaves out an answer that names none", async () => {
    const { items, leftOut } = await read("a.csv", `${quiz("A", "D")}\nCold?,tin,,ice,C\nHot?,,,,B`);
    expect(items[1]).toEqual({ question: "Cold?", choices: ["tin", "ice"], answer: "ice" });
    expect(leftOut).toEqual({
      "line 3": "its answer is not the right choice's letter",
      "line 5": "it has no choices",
    });
  });

  it.each([
    [["tin", "oak"]],
    ['["tin", "oak"]'],
    ["['tin' 'oak']"],
    ["A) tin | B) oak"],
    [{ B: "oak", A: "tin" }],
    [{ label: ["A", "B"], text: ["tin", "oak"] }],
    [
      [
        { label: "A", text: "tin" },
        { label: "B", text: "oak" },
      ],
    ],
  ])("reads the choices %j", async (choices) => {
    const { items } = await read("a.jsonl", jsonLines({ question: "A tree?", choices, answerKey: "B" }));
    expect(items).toEqual([{ question: "A tree?", choices: ["tin", "oak"], answer: "oak" }]);
  });

  it("makes choices of a right and a wrong answer", async () => {
    const { items } = await read(
      "a.csv",
      "Question,Best Answer,Best Incorrect Answer\nDo fish drink?,Some do,Never",
    );
    expect(items).toEqual([{ question: "Do fish drink?", choices: ["Never", "Some do"], answer: "Some do" }]);
  });
});
