import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { parquetWriteFile } from "hyparquet-writer";
import { Random } from "../src/core/random.ts";
import { figure, median, printTable } from "./figures.ts";
import { scratchFolder } from "./servers.ts";

/** One row measures the command's start-up, which the others are cleared of. */
const SIZES = [1, 10_000, 100_000];
const ROUNDS = 3;
const LABELS = ["A", "B", "C", "D"];
const WORDS = "river engine copper seven north garden signal winter ladder orbit candle market".split(" ");
const REPORT_USAGE = "process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))";

const TEXT = { type: "BYTE_ARRAY", converted_type: "UTF8", repetition_type: "REQUIRED" } as const;

function listOfTexts(name: string): object[] {
  return [
    { name, repetition_type: "REQUIRED", converted_type: "LIST", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    { name: "element", ...TEXT },
  ];
}

/** Multiple choice with nested labels and texts, as ARC and CommonsenseQA have it. */
function writeQuestions(filename: string, rows: number): void {
  const random = new Random("import", rows);
  const words = (count: number): string => Array.from({ length: count }, () => random.pick(WORDS)).join(" ");
  const column = (name: string, cell: (row: number) => unknown): { name: string; data: unknown[] } => ({
    name,
    data: Array.from({ length: rows }, (_, row) => cell(row)),
  });
  parquetWriteFile({
    filename,
    columnData: [
      column("id", (row) => `q${row}`),
      column("question", () => `${words(30)}?`),
      column("choices", () => ({ label: LABELS, text: LABELS.map((_, place) => `${words(4)} ${place}`) })),
      column("answerKey", () => random.pick(LABELS)),
    ],
    schema: [
      { name: "root", num_children: 4 },
      { name: "id", ...TEXT },
      { name: "question", ...TEXT },
      { name: "choices", repetition_type: "REQUIRED", num_children: 2 },
      ...listOfTexts("label"),
      ...listOfTexts("text"),
      { name: "answerKey", ...TEXT },
    ] as Parameters<typeof parquetWriteFile>[0]["schema"],
  });
}

function importOnce(file: string, rows: number): { seconds: number; megabytes: number } {
  const command = ["dist/cli.js", "bank", "import", "calibration", file, "--out", `${file}.jsonl`, "--json"];
  const { stdout, stderr } = spawnSync(
    process.execPath,
    ["--import", `data:text/javascript,${REPORT_USAGE}`, ...command],
    { encoding: "utf8" },
  );
  if (!stdout || JSON.parse(stdout).count !== rows) throw new Error(`The import failed: ${stderr}`);
  const usage: NodeJS.ResourceUsage = JSON.parse(stderr);
  return { seconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6, megabytes: usage.maxRSS / 1024 };
}

export async function measureImport(): Promise<void> {
  const folder = scratchFolder();
  const measured = SIZES.map((rows) => {
    const file = join(folder, `${rows}.parquet`);
    writeQuestions(file, rows);
    const runs = Array.from({ length: ROUNDS }, () => importOnce(file, rows));
    return {
      rows,
      seconds: median(runs.map((run) => run.seconds)),
      megabytes: Math.max(...runs.map((run) => run.megabytes)),
    };
  });
  const [startUp = 0, small = 0] = measured.map(({ seconds }) => seconds);
  printTable(
    ["Parquet rows", "CPU, s", "Less start-up, against 10,000 rows", "Peak memory, MB"],
    measured.map(({ rows, seconds, megabytes }) => [
      figure(rows),
      figure(seconds),
      figure((seconds - startUp) / (small - startUp)),
      figure(megabytes),
    ]),
  );
}
