import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Random } from "../../src/core/random.ts";
import { builtInEnvironments } from "../../src/environments/index.ts";
import { imported, jsonLines } from "./import-files.ts";

const read = (name, content, flags = undefined) => imported("calibration", name, content, flags);
const ITEMS = [
  { question: "Which metal, at 20 °C, is liquid?", answer: "mercury" },
  { question: 'Finish the word:\n"caf…"', answer: "café" },
];
const [FIRST, SECOND] = ['"Which metal, at 20 °C, is liquid?",mercury', '"Finish the word:\n""caf…""",café'];
const CSV = `question,answer\n${FIRST}\n${SECOND}\n`;
const separatedBy = (mark) => CSV.replace(/,(?! )/g, mark);

describe("a file as people save it", () => {
  it.each([
    ["plain", "a.csv", CSV],
    ["from Excel", "a.csv", `\uFEFF${CSV.replaceAll("\n", "\r\n")}`],
    ["with semicolons", "a.csv", `sep=;\n${separatedBy(";")}`],
    ["with tabs", "a.txt", separatedBy("\t")],
    ["padded", "a.csv", separatedBy(", ")],
    ["under a title", "a.csv", `Quiz, week 3\n\n${CSV}`],
    ["with empty rows", "a.csv", `Question ,ANSWER,,\n,,,\n${FIRST},,\n\n${SECOND}`],
    ["as JSON Lines", "a.json", `${jsonLines(ITEMS[0])}\r\n\r\n\uFEFF${jsonLines(ITEMS[1])}`],
    [
      "with a comment and Python's NaN",
      "a.jsonl",
      `# Quiz\n${jsonLines(...ITEMS).replace("}", ', "source": NaN}')}`,
    ],
    ["as a list", "export", ITEMS],
    ["in a wrapper", "a.json", { authors: [{ name: "A" }], data: { items: ITEMS } }],
    [
      "from pandas",
      "a.json",
      { question: { ...ITEMS.map(({ question }) => question) }, answer: { 0: "mercury", 1: "café" } },
    ],
  ])("gives the same items %s", async (_how, name, content) => {
    const { items, leftOut } = await read(name, content);
    expect([items, leftOut]).toEqual([ITEMS, {}]);
  });

  it("keeps any text through quoting, under every separator", async () => {
    const text = fc.string({ unit: fc.constantFrom(..."aé,;|\t\"' \n=") }).map((inner) => `<${inner}>`);
    const property = fc.asyncProperty(
      text,
      text,
      fc.constantFrom(",", ";", "\t", "|"),
      async (question, answer, mark) => {
        const cells = [question, answer].map((cell) => `"${cell.replaceAll('"', '""')}"`);
        const { items } = await read("a.csv", `question${mark}answer\n${cells.join(mark)}`);
        expect(items).toEqual([{ question, answer }]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it("numbers the columns of a file with no header, even if its first cell has two lines", async () => {
    const flags = { header: false, map: { question: "1", answer: "2" } };
    expect((await read("a.csv", `${SECOND}\n${FIRST}`, flags)).items).toEqual(ITEMS.toReversed());
  });

  it("gives nested rows their parent's columns", async () => {
    const samples = [{ context: "Ada is tall.", pairs: [{ question: "Is Ada tall?", answer: "yes" }] }];
    const { items, file } = await read("a.json", { samples });
    expect(items).toEqual([{ question: "Ada is tall.\n\nIs Ada tall?", answer: "yes" }]);
    expect(file.layout).toBe("JSON, rows from samples.pairs");
  });

  it("asks which of two lists is meant", async () => {
    const splits = { train: [ITEMS[0]], test: [ITEMS[1]] };
    await expect(read("a.json", splits)).rejects.toThrow("--rows train or --rows test");
    expect((await read("a.json", splits, { rows: "test" })).items).toEqual([ITEMS[1]]);
  });

  it.each([
    ["a.csv", Buffer.from("question,answer\nWhere?,café", "latin1"), "not UTF-8"],
    ["a.csv", Buffer.from(`\uFEFF${CSV}`, "utf16le"), "not UTF-8"],
    ["a.csv", Buffer.from("question,answer\nWhy?,no", "utf16le"), "save it as plain UTF-8"],
    ["a.xls", "old", "as Parquet, xlsx, CSV, JSON or JSON Lines first"],
    ["a.csv", " \n", "It is empty"],
    ["a.csv", "question,answer\n", "It has no rows"],
    ["a.csv", 'question,answer\n"Why?,no\nHow?,so', "Quote Not Closed"],
    ["a.json", `[\n${jsonLines(...ITEMS)}`, "It is not JSON"],
    ["a.csv", "riddle,key2\nWhy?,no", /--map question=COLUMN --map answer=COLUMN.*"riddle", "key2"/],
    ["a.csv", "question,Answer,ANSWER\nWhy?,a,b", "could each be answer; add --map answer=COLUMN"],
  ])("refuses %s, and says why (%#)", async (name, content, cause) => {
    await expect(read(name, content)).rejects.toThrow(cause);
  });
});

describe("the account of rows", () => {
  it("names each row that is left out by its line", async () => {
    const rest = ["One, two or three?,two", "question,answer", FIRST, "Why?,", "How?,#DIV/0!", "Total,7"];
    const { items, leftOut, file } = await read("a.csv", CSV + rest.join("\n"));
    expect([items, file.rows]).toEqual([ITEMS, 8]);
    expect(leftOut).toEqual({
      "line 5": expect.stringContaining("more cells than the header"),
      "line 6": "it repeats the header",
      "line 7": "it repeats an earlier row",
      "line 8": "it has no answer",
      "line 9": "its answer is a spreadsheet's error",
      "line 10": "it is a row of totals",
    });
    expect(file.left_out[2].same_as).toBe("line 2");
  });

  it("does not take a kind of question for a row of totals", async () => {
    expect((await read("a.csv", "kind,question,answer\nsum,1+1?,2\nsum,1+2?,3")).items).toHaveLength(2);
  });

  it("goes on past a broken line of JSON Lines", async () => {
    const long = '{"question": "2^60?", "answer": 1152921504606846976}';
    const { items, leftOut } = await read("a.jsonl", `${jsonLines(...ITEMS)}\n7\n${long}\n{"question": "Wh`);
    expect(items).toEqual(ITEMS);
    expect(Object.values(leftOut)).toEqual([
      "it is not a JSON object",
      expect.stringContaining("too long"),
      "it is not JSON",
    ]);
  });

  it("says what it assumed", async () => {
    const { items, notes } = await read(
      "a.csv",
      "id,question,answer,difficulty\n1,Why?,N/A,brutal\n1,How?,so",
    );
    expect(items).toEqual([
      { question: "Why?", answer: "N/A" },
      { question: "How?", answer: "so" },
    ]);
    for (const note of ["'answer:N/A='", "difficulty:brutal=LABEL", "id: not used", "cells: fewer"])
      expect(notes).toContain(note);
  });
});

describe("--map and --set", () => {
  const FILE = [{ code: "x = {1}", out: { repr: "{1}" }, spare: 0 }];

  it("reach nested columns, and join columns into text", async () => {
    const flags = {
      map: { answer: "out.repr" },
      set: { question: "{code}\\nWhat is {{x}}?", domain: "coding" },
    };
    const { items, file } = await read("a.json", FILE, flags);
    expect(items).toEqual([{ question: "x = {1}\nWhat is {x}?", answer: "{1}", domain: "coding" }]);
    expect(file.unused_columns).toEqual(["spare"]);
  });

  it("unmap a column that was recognised", async () => {
    const { items } = await read("a.csv", "question,answer,context\nWhy?,no,It is no", {
      map: { context: "" },
    });
    expect(items).toEqual([{ question: "Why?", answer: "no" }]);
  });

  it("refuse an unknown field or column", async () => {
    await expect(read("a.json", FILE, { map: { anser: "out" } })).rejects.toThrow('no field "anser"');
    await expect(read("a.json", FILE, { map: { answer: "ouf" } })).rejects.toThrow('no one column "ouf"');
  });
});

describe("an environment's own items", () => {
  const generating = builtInEnvironments.filter(({ generate }) => generate);

  it.each(generating.map((env) => [env.id, env]))(
    "come through for %s, as JSON Lines and as CSV",
    async (id, env) => {
      const { schemas, tasks } = env;
      const draw = { task_id: tasks[0].task_id, split: "train", options: schemas.options?.parse({}) ?? {} };
      const item = JSON.parse(JSON.stringify(env.generate({ ...draw, random: new Random("import", 1) })));
      const cellOf = (value) =>
        (typeof value === "string" ? value : JSON.stringify(value)).replaceAll('"', '""');
      const cells = Object.values(item).map((value) => (value === null ? "" : `"${cellOf(value)}"`));
      const withoutNulls = (value) =>
        Object.entries(schemas.item.parse(value)).filter(([, field]) => field != null);
      for (const [name, content] of [
        ["a.jsonl", jsonLines(item)],
        ["a.csv", `${Object.keys(item)}\n${cells}`],
      ]) {
        const { items, leftOut } = await imported(id, name, content);
        expect([leftOut, items.map(withoutNulls)]).toEqual([{}, [withoutNulls(item)]]);
      }
    },
  );
});
