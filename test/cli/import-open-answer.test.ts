import { describe, expect, it } from "vitest";
import { imported, jsonLines } from "./import-files.ts";

const open = (name, content, flags = undefined) => imported("open-answer", name, content, flags);
const question = "A pan is on fire. What now?";
const rubric = [
  { criterion: "Says to cover it; a lid will do", points: 5 },
  { criterion: "Advises water", points: -3 },
];
const [lid, water] = rubric.map(({ criterion }) => criterion);

describe("reference answers", () => {
  it("may be prose, and a worked solution gives its result", async () => {
    const prose = "Cover the pan with a lid and turn off the heat. Never pour water on burning oil.";
    const { items, doubts, notes, report } = await open(
      "qa.csv",
      `metadata,problem,answer\n{},${question},${prose}\n{},Six sevens?,Six sevens make \\boxed{42}.\n`,
    );
    expect(items).toEqual([
      { question, answer: prose },
      { question: "Six sevens?", answer: "42" },
    ]);
    expect([doubts, notes]).toEqual(["", "answer: the part in \\boxed{} was taken"]);
    expect(report.previews[0]).toEqual({ shown: question, truth: prose });
  });

  it("keep their aliases and unit", async () => {
    const rows = jsonLines(
      { question: "Largest city of India?", reference: "Mumbai", aliases: ["Bombay"] },
      { question: "How long?", reference: 3, unit: "km" },
    );
    expect((await open("qa.jsonl", rows)).items).toMatchObject([
      { answer_aliases: ["Bombay"] },
      { answer: "3", unit: "km" },
    ]);
  });
});

describe("a rubric", () => {
  it.each([
    ["its own form", { rubric }],
    ["tagged records", { rubrics: rubric.map((one) => ({ ...one, tags: ["axis:accuracy"] })) }],
    [
      "weights",
      { rubric: rubric.map((one) => ({ title: "T", description: one.criterion, weight: one.points })) },
    ],
    [
      "JSON in a cell",
      { rubric_json: JSON.stringify(rubric.map((one) => ({ criterion: one.criterion, score: one.points }))) },
    ],
    [
      "Python's print",
      { rubrics: `[{'criterion': '${lid}', 'points': 5}\n {'criterion': '${water}', 'points': -3}]` },
    ],
    ["a record of lists", { rubrics: { criterion: [lid, water], points: [5, -3] } }],
    ["criteria as keys", { criteria: { [lid]: 5, [water]: -3 } }],
    ["two lists", { criteria: [lid, water], weights: [5, -3] }],
    ["lines", { rubric: `- ${lid} (5 points)\n- [−3] ${water}` }],
    [
      "numbered columns",
      { criterion1: lid, points1: "+5", criterion2: water, points2: "-3", criterion3: "", points3: "" },
    ],
  ])("is read from %s", async (_shape, fields) => {
    const { items, doubts } = await open("set.jsonl", jsonLines({ question, ...fields }));
    expect([items, doubts]).toEqual([[{ question, rubric }], ""]);
  });

  it.each([question, ""])(
    "is joined from a row for each criterion, the second's question being %j",
    async (again) => {
      const rows = `question,criterion,points\n${question},${lid},5\n${again},${water},-3\nWhy?,Gives a cause,1\n`;
      const { items, doubts } = await open("set.csv", rows);
      expect(items).toEqual([
        { question, rubric },
        { question: "Why?", rubric: [{ criterion: "Gives a cause", points: 1 }] },
      ]);
      expect(doubts).toBe("");
    },
  );

  it.each([
    `${question},${water},much`,
    `${question},,-3`,
    `${question},${water},-1.200`,
    `${question},Advises water, or ice,-3`,
  ])("is not kept in part beside the row %j", async (row) => {
    const { items } = await open(
      "set.csv",
      `question,criterion,points\n${question},${lid},5\n${row}\nWhy?,Cause,1\n`,
    );
    expect(items.map((item) => item.question)).toEqual(["Why?"]);
  });

  it("without points counts each criterion once, and says so", async () => {
    const { items, notes } = await open(
      "set.jsonl",
      jsonLines({ question, checklist: ["Names rule (2)", lid] }),
    );
    expect(items[0].rubric).toEqual(["Names rule (2)", lid].map((criterion) => ({ criterion, points: 1 })));
    expect(notes).toContain("each criterion has 1");
  });

  it("takes words for points by --label", async () => {
    const rows = jsonLines({
      question,
      rubrics: [{ criterion_description: lid, criterion_weight: "Major" }],
    });
    expect((await open("set.jsonl", rows)).doubts).toContain("--label points:Major=NUMBER");
    const { items } = await open("set.jsonl", rows, { label: { points: { major: "5" } } });
    expect(items[0].rubric).toEqual([rubric[0]]);
  });

  it.each([
    [[rubric[1]], "positive points"],
    [[rubric[0], { criterion: water }], "only some"],
    [[{ criterion: lid, importance: 3 }], "rename"],
    [{ criteria: "Is it safe?", score1_description: "No" }, "rename"],
    [JSON.stringify(rubric).slice(0, -9), "cut off"],
  ])("is left out as %j", async (given, reason) => {
    const { items, leftOut } = await open("set.jsonl", jsonLines({ question, rubric: given }));
    expect([items, leftOut["line 1"]]).toEqual([[], expect.stringContaining(reason)]);
  });
});

it("writes a conversation out, and leaves out one that ends in its reply", async () => {
  const [user, assistant] = ["user", "assistant"].map((role) => (content) => ({ role, content }));
  const rest = {
    rubrics: rubric,
    ideal_completions_data: { ideal_completion: "Cover it. ".repeat(30) },
    canary: "c",
  };
  const { items, leftOut, report } = await open(
    "set.jsonl",
    jsonLines(
      { prompt_id: "a", prompt: [user(question)], ...rest },
      { prompt_id: "b", prompt: [user("Help!"), assistant("With what?"), user(question)], ...rest },
      { prompt_id: "c", prompt: [user(question), assistant("Cover it.")], ...rest },
    ),
  );
  expect(items[0]).toEqual({ id: "a", question, rubric, canary: "c" });
  expect(items[1].question).toContain(`[user]\nHelp!\n\n[assistant]\nWith what?\n\n[user]\n${question}`);
  expect(leftOut).toEqual({ "line 3": expect.stringContaining("ends in a reply") });
  expect(report.previews[0].truth).toBe(`2 in its rubric: +5 ${lid}; -3 ${water}`);
});

it.each([
  ["question,answer\nWho?,Ann\nWho?,Bo\n", "the same question"],
  [`question,answer,my rubric\nWho?,Ann,${lid}\n`, "--map 'rubric=my rubric'"],
  [`question,answer,background\nWho?,Ann,${"Ann ran far. ".repeat(12)}\n`, "--map context=background"],
])("doubts %j", async (rows, doubt) => expect((await open("set.csv", rows)).doubts).toContain(doubt));

it("refuses a file with choices, or with nothing to grade by", async () => {
  await expect(open("set.csv", "question,A,B,answer\nWho?,Ann,Bo,A\n")).rejects.toThrow("into calibration");
  await expect(open("set.csv", "question,topic\nWho?,people\n")).rejects.toThrow("--map rubric=COLUMN");
});
