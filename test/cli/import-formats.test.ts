import { readFileSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import { inputsOf } from "../../src/cli/import/inputs.ts";
import { LIMITS } from "../../src/core/limits.ts";
import { imported } from "./import-files.ts";

const fixture = (name) => readFileSync(`test/fixtures/imports/${name}`);
const read = (name, content = fixture(name), flags = undefined) =>
  imported("calibration", name, content, flags);
const answers = ({ items }) => items.map(({ answer }) => answer);

describe("files in the shapes of published data sets", () => {
  const PLACES = [
    ["public library", 5],
    ["railway station", 5],
  ];

  it.each([
    ["questions.parquet", PLACES],
    ["questions.jsonl.gz", PLACES],
    ["parquet-saved-as.csv", PLACES],
    ["questions.xlsx", [["4"]]],
    ["worked-solution.csv", [["42"], ["\\frac{1}{2}"]]],
    ["body-and-question.json", [["7"], ["7"]]],
    [
      "options-in-one-line.jsonl",
      [
        ["|x|y| 1,2", 4],
        ["4", 4],
      ],
    ],
    ["unit-with-power.json", [["3"]]],
    [
      "arc-mixed-labels.jsonl",
      [
        ["carbon dioxide", 4],
        ["ice", 4],
        ["Sun", 3],
      ],
    ],
    ["stem.jsonl", [["library", 2]]],
    ["thousands.csv", [["12,500"], ["97,686"], ["17.190.636"]]],
    ["number-lists.jsonl", [["58,500"], ["-2,1"]]],
  ])("%s gives its items with no flag", async (name, expected) => {
    const { items, leftOut, doubts } = await read(name);
    expect(items.map(({ answer, choices }) => (choices ? [answer, choices.length] : [answer]))).toEqual(
      expected,
    );
    expect([leftOut, doubts]).toEqual([{}, ""]);
  });

  it("puts a body above its question, and a unit in its item", async () => {
    expect((await read("body-and-question.json")).items[1].question).toBe(
      "Lee had 8 figs and ate 1.\n\nHow many are left?",
    );
    expect((await read("unit-with-power.json")).items[0].unit).toBe("$10^6$ m");
  });
});

describe("Parquet", () => {
  it("gives 64-bit ids, 32-bit floats, dates and decimals as they were written", async () => {
    const { items, leftOut } = await read("types-zstd.parquet", undefined, {
      set: { source: "{asked} {price}" },
    });
    expect(items).toEqual([
      { id: "1152921504606846977", question: "A tenth?", answer: "0.1", source: "2024-03-04 1.1" },
    ]);
    expect(leftOut).toEqual({ "row 2": expect.stringContaining("it has a picture") });
  });

  it("names classes as the Hub's metadata does", async () => {
    expect(answers(await read("classes-with-checksums.parquet"))).toEqual(["yes", "no"]);
  });

  it("refuses a page that fails its checksum", async () => {
    const bytes = fixture("classes-with-checksums.parquet");
    bytes.write("tan", bytes.indexOf("tin"));
    await expect(read("a.parquet", bytes)).rejects.toThrow(/a\.parquet: .*fails its checksum/);
  });
});

describe("a workbook", () => {
  it("asks which of two like sheets is meant", async () => {
    await expect(read("two-weeks.xlsx")).rejects.toThrow('--sheet: "Week 3", "Week 4"');
  });

  it("gives cells as the sheet shows them", async () => {
    const result = await read("two-weeks.xlsx", undefined, { sheet: "week 3" });
    expect(answers(result)).toEqual(["25%", "0.3", "true", "2024-03-04", "007"]);
    expect(result.notes).toContain("a date was read");
  });
});

describe("a damaged file", () => {
  it.each(["questions.parquet", "questions.xlsx", "questions.jsonl.gz"])(
    "%s is refused wherever it is cut",
    async (name) => {
      const bytes = fixture(name);
      for (const length of [0, 3, bytes.length >> 2, bytes.length >> 1, bytes.length - 1])
        await expect(read(name, bytes.subarray(0, length))).rejects.toThrow(`${name}: It is cut off`);
    },
  );

  it.each([
    ["questions.xlsx", "xl/worksheets/sheet1.xml"],
    ["questions.jsonl.gz", ""],
  ])("%s is refused with a changed bit", async (name, part) => {
    const bytes = fixture(name);
    bytes[bytes.indexOf(part) + 100] ^= 1;
    await expect(read(name, bytes)).rejects.toThrow(`${name}: It is cut off, corrupt`);
  });

  it("is refused if it unpacks past a bank's limit", async () => {
    const megabyte = gzipSync(Buffer.alloc(2 ** 20, " "));
    const workbook = fixture("questions.xlsx");
    workbook.writeUInt32LE(LIMITS.bankBytes + 1, workbook.indexOf("PK\x01\x02") + 24);
    for (const [name, bytes] of [
      ["a.jsonl.gz", Buffer.concat(Array(101).fill(megabyte))],
      ["a.xlsx", workbook],
      ["a.parquet", fixture("one-text-200-mb.parquet")],
    ])
      await expect(read(name, bytes)).rejects.toThrow(`${name}: It unpacks to more than 100 MB`);
  });

  it("is told from Git LFS's pointer to it", async () => {
    await expect(read("a.parquet", "version https://git-lfs.github.com/spec/v1\n")).rejects.toThrow(
      "git lfs pull",
    );
  });
});

describe("a folder", () => {
  async function filesIn(paths) {
    const folder = await mkdtemp(join(tmpdir(), "edge-gym-import-"));
    onTestFinished(() => rm(folder, { recursive: true }));
    for (const path of paths) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), "");
    }
    return (await inputsOf(folder)).map(({ name }) => name.slice(folder.length + 1));
  }

  it("gives its data files in order, and nothing else", async () => {
    const data = ["a/part-2.jsonl.gz", "a/part-10.jsonl.gz", "b.parquet/part-0.parquet"];
    const others = ["README.md", "dataset_infos.json", ".cache/a.json", "a/._part-2.jsonl.gz", "~$a.xlsx"];
    expect(await filesIn([...others, ...data.toReversed()])).toEqual(data);
  });

  it("is refused if a shard is missing, or it has no data", async () => {
    await expect(filesIn(["train-00000-of-00002.parquet"])).rejects.toThrow("1 of the 2 shards");
    await expect(filesIn(["README.md"])).rejects.toThrow("It holds no");
  });
});
