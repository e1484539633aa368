import type { Command } from "commander";
import { addServerFlags, type ServerFlags, withServer } from "../connection.ts";
import { markdownOf } from "../results/markdown.ts";
import { pageOf } from "../results/page.ts";
import { gatherReport } from "../results/report.ts";
import { save } from "../save.ts";
import { note, print, printJson } from "../terminal.ts";

interface ReportFlags extends ServerFlags {
  out: string;
  markdown?: string;
  title?: string;
}

async function writeReport(ids: string[], flags: ReportFlags): Promise<void> {
  const { out, title } = flags;
  if (/\.md$/i.test(out)) throw new Error("--out names the HTML page; for the table, use --markdown");
  const report = await withServer(flags, (client) => gatherReport(client, ids, title), {
    storesNothing: true,
  });
  if (report.runs.length === 0) throw new Error("There is nothing to report: its runs have been deleted");
  const markdown = markdownOf(report);
  await save([await pageOf(report)], out);
  if (flags.markdown !== undefined) await save([markdown], flags.markdown);
  if (flags.json) printJson({ file: out, markdown, runs: report.runs, notes: report.notes });
  else print(markdown.trimEnd());
  note(`Wrote ${[out, flags.markdown].filter(Boolean).join(" and ")}`);
}

export function registerReport(program: Command): void {
  const command = program
    .command("report")
    .description("write one self-contained HTML page, and print a Markdown table")
    .argument("<ids...>", "runs or evaluations; later runs are compared with the first on the same items")
    .option("-o, --out <file>", "the page", "report.html")
    .option("--markdown <file>", "write the table to a file too")
    .option("--title <text>", "the page's title");
  addServerFlags(command).action(writeReport);
}
