import { realpath, writeFile } from "node:fs/promises";
import { setFlagsFromString } from "node:v8";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { BankInfo } from "../../core/wire.ts";
import { addServerFlags, type ServerFlags, withServer } from "../connection.ts";
import { withEscapes } from "../import/cells.ts";
import type { ImportOptions } from "../import/convert.ts";
import { type Labels, labelKey } from "../import/entry.ts";
import { ANSWER_FORMS, DECIMAL_MARKS } from "../import/recipes/recipe.ts";
import { counted, describeDoubts, describeReport, type Report } from "../import/report.ts";
import { note, print, printJson } from "../terminal.ts";

interface ImportFlags extends ServerFlags, Omit<ImportOptions, "map" | "set" | "label"> {
  name?: string;
  out?: string;
  dryRun?: boolean;
  strict?: boolean;
  task?: string;
  map?: ImportOptions["map"];
  set?: ImportOptions["set"];
  label?: Labels;
}

function addAssignment(text: string, earlier = new Map<string, string>()): Map<string, string> {
  const [, field, value = ""] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!field) throw new InvalidArgumentError("It must be a field, then =, then where its value comes from.");
  if (earlier.has(field)) throw new InvalidArgumentError(`${field} is given twice.`);
  return earlier.set(field, value);
}

function addLabel(text: string, earlier: Labels = new Map()): Labels {
  const [, field, word = "", label = ""] = /^([^:]+):(.+)=(.*)$/s.exec(text) ?? [];
  if (!field) throw new InvalidArgumentError("It must be FIELD:WORD=LABEL, such as priority:P1=critical.");
  return earlier.set(field, (earlier.get(field) ?? new Map()).set(labelKey(word), label));
}

function readDelimiter(text: string): string {
  if (text === "") throw new InvalidArgumentError("It must be a character, or \\t for a tab.");
  return withEscapes(text);
}

async function checkNotOverwritten(out: string, { files }: Report): Promise<void> {
  const [written, ...read] = await Promise.all(
    [out, ...files.map(({ file }) => file)].map((file) => realpath(file).catch(() => "")),
  );
  if (written && read.includes(written))
    throw new Error(`--out would overwrite ${out}, which is being imported`);
}

function refusalOf(report: Report, { strict, force }: ImportFlags): string | undefined {
  const leftOut = report.files.reduce((total, { left_out }) => total + left_out.length, 0);
  const doubts = describeDoubts(report);
  if (report.count === 0)
    return "No row gave an item, so nothing was imported. The report says why; --map and --label may mend it";
  if (strict && leftOut > 0) return `--strict imports nothing, with ${counted(leftOut, "row")} left out`;
  if (doubts.length === 0) return undefined;
  if (!force)
    return ["The items look wrong, so nothing was imported (--force goes on):", ...doubts].join("\n");
  note(["warning: going on, though the items look wrong:", ...doubts].join("\n"));
  return undefined;
}

/** Joined a block at a time, so that writing a large bank takes no second copy of it. */
function* inBlocks(lines: string[], size = 1000): Generator<string> {
  for (let start = 0; start < lines.length; start += size)
    yield `${lines.slice(start, start + size).join("\n")}\n`;
}

async function importBank(env: string, files: string[], flags: ImportFlags): Promise<void> {
  const { name, out, dryRun, map = new Map(), set = new Map(), label = new Map() } = flags;
  if (name === undefined && out === undefined && !dryRun)
    throw new Error("Give --name to upload a bank, --out to write its lines to a file, or --dry-run");
  // A whole file's rows stay alive, and V8 would let its heap grow to four times their size between collections.
  setFlagsFromString("--heap-growing-percent=40");
  // Loads every environment, which no other command should wait for.
  const { findTarget } = await import("../import/target.ts");
  const { convertFiles } = await import("../import/convert.ts");
  const target = await findTarget(env, flags.task, () =>
    withServer(flags, async (client) => (await client.schemas(env)).item, { storesNothing: true }),
  );
  const { lines, report } = await convertFiles(target, files, { ...flags, map, set, label });
  if (out !== undefined) await checkNotOverwritten(out, report);
  const say = flags.json ? (): void => {} : print;
  say(describeReport(report));
  const refusal = refusalOf(report, flags);
  const items = counted(report.count, "item");
  const stored: { out?: string; bank?: BankInfo } = {};
  try {
    if (refusal) throw new Error(refusal);
    if (dryRun) return say(`Would import ${items}`);
    if (out !== undefined) {
      await writeFile(out, inBlocks(lines));
      stored.out = out;
      say(`Wrote ${items} to ${out}`);
    }
    if (name !== undefined) {
      stored.bank = await withServer(flags, (client) =>
        client.uploadBank(env, name, [...inBlocks(lines)].join("")),
      );
      say(`Uploaded ${items} to ${env} as the bank ${name}@${stored.bank.version}`);
    }
  } finally {
    if (flags.json) printJson({ env, ...report, ...stored });
  }
}

export function registerBank(program: Command): void {
  const command = program
    .command("bank")
    .description("work with banks of items")
    .command("import")
    .description("make a bank from Parquet, xlsx, CSV, JSON or JSON Lines, gzipped or not")
    .argument("<env>", "the environment")
    .argument("<files...>", "files, folders or hf://OWNER/NAME/PATH, which become one bank")
    .option("--name <name>", "upload the items as this bank")
    .option("-o, --out <file>", "write the items as JSON Lines")
    .option("--dry-run", "only report what would be imported")
    .option("--strict", "import nothing if any row would be left out")
    .option("--force", "go on even if the items look wrong")
    .option("--task <id>", "keep only the items that this task can play")
    .optionsGroup("Columns and words:")
    .option("--map <field=column>", "a field's column, or columns (a,b); FIELD= unmaps it", addAssignment)
    .option("--set <field=text>", "a field's text, in which {column} stands for a cell", addAssignment)
    .option("--label <field:word=label>", "what a word in the file stands for", addLabel)
    .addOption(new Option("--answer-as <form>", "how an answer names its choice").choices(ANSWER_FORMS))
    .addOption(
      new Option("--decimal <mark>", "the decimal mark of answers such as 1,125").choices(DECIMAL_MARKS),
    )
    .optionsGroup("Reading the files:")
    .option("--delimiter <char>", "a CSV's separator (default: found from its header)", readDelimiter)
    .option("--no-header", "a CSV or sheet has no header; its columns are 1, 2, 3 and so on")
    .option("--sheet <name>", "the sheet of a workbook that holds the rows")
    .option(
      "--rows <path>",
      "the list in a JSON or Parquet file that holds the rows, such as data.questions",
    );
  addServerFlags(command).action(importBank);
}
