import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { parse } from "csv-parse/sync";
import { matchAnswer } from "../src/core/answers/match.ts";
import { startEpisode } from "../src/core/play.ts";
import { calibration } from "../src/environments/calibration/index.ts";
import { makePairs, type Pair } from "./answers/pairs.ts";
import { figure, printTable } from "./figures.ts";
import { pythonWith } from "./servers.ts";

const PAIRS = 2000;
const USAGE = "Usage: tsx bench/answers.ts MATH500.jsonl  [--dates SIMPLEQA.csv] [--verbose]";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    dates: { type: "string" },
    verbose: { type: "boolean" },
  },
});

interface Problem {
  problem: string;
  solution: string;
  answer: string;
}

function report<Row>(title: string, rows: readonly Row[], passes: (row: Row) => boolean): void {
  const failed = rows.filter((row) => !passes(row));
  console.log(`${title}: ${rows.length - failed.length} of ${rows.length}`);
  if (flags.verbose) for (const row of failed) console.log(`  ${JSON.stringify(row).slice(-240)}`);
}

function isSolved({ problem, solution, answer }: Problem): boolean {
  const episode = startEpisode(calibration, { item: { question: problem, answer, domain: "math" } });
  episode.step({ text: `${solution}\nConfidence: 90%` });
  return episode.verdict().passed;
}

function timed(pairs: readonly Pair[]): { verdicts: boolean[]; seconds: number } {
  const start = process.cpuUsage();
  const verdicts = pairs.map(
    ({ reply, truth }) => matchAnswer(`$\\boxed{${reply}}$`, truth, { kind: "math" }).correct,
  );
  const { user, system } = process.cpuUsage(start);
  return { verdicts, seconds: (user + system) / 1e6 };
}

function compareWithPeer(pairs: readonly Pair[]): void {
  const first = timed(pairs);
  const again = timed(pairs);
  const script = fileURLToPath(new URL("answers/peer.py", import.meta.url));
  const peer: typeof first & { version: string } = JSON.parse(
    execFileSync(pythonWith("math-verify"), [script], { input: JSON.stringify(pairs), encoding: "utf8" }),
  );
  const judged = pairs.map((pair, index) => ({
    ...pair,
    ours: first.verdicts[index],
    theirs: peer.verdicts[index],
  }));
  report(`Pairs on which math-verify ${peer.version} agrees`, judged, ({ ours, theirs }) => ours === theirs);
  const row = (name: string, { verdicts, seconds }: typeof first): string[] => [
    name,
    ...[true, false].map((isRight) => {
      const kind = verdicts.filter((_, index) => pairs[index]?.isRight === isRight);
      return `${kind.filter(Boolean).length} of ${kind.length}`;
    }),
    figure(pairs.length / seconds),
    figure(peer.seconds / seconds),
  ];
  printTable(
    ["Grader", "Respellings paid", "Corruptions paid", "Pairs a CPU second", "Ratio"],
    [row("matchAnswer, first pass", first), row("matchAnswer, second pass", again), row("math-verify", peer)],
  );
}

/** Three spellings of a date, read and written by the runtime and not by the matcher. */
function spellingsOf(answer: string): string[] {
  const plain = answer.replace(/(?<=\d)(?:st|nd|rd|th)\b|\bof\b|^In\b|[.,]/g, " ").trim();
  if (/^\d{4}$/.test(plain)) return [`In ${plain}`, `AD ${plain}`, `**${plain}**.`];
  const parts = plain.replace(/^(\d\d)-(\d{4})$/, "$2-$1").split(/\s+/);
  const [hasYear, isNamed] = [/\d{4}/.test(plain), /[a-z]/i.test(plain)];
  const hasDay = isNamed && parts.some((part) => /^\d\d?$/.test(part));
  if (
    isNamed
      ? !/^(?:\d+\s+)?(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*[\s\d]*$/i.test(plain)
      : !/^\d\d-\d{4}$/.test(plain)
  )
    return [];
  const date = new Date(isNamed ? `${plain} ${hasYear ? "" : 2000} UTC` : parts.join());
  const spelled = (locale: string, month: "long" | "short"): string =>
    date.toLocaleDateString(locale, {
      timeZone: "UTC",
      month,
      day: hasDay ? "numeric" : undefined,
      year: hasYear ? "numeric" : undefined,
    });
  const third = hasYear ? date.toISOString().slice(0, hasDay ? 10 : 7) : spelled("en-GB", "short");
  return [spelled("en-GB", "long"), spelled("en-US", "short"), third];
}

function checkDates(path: string): void {
  const rows: Record<string, string>[] = parse(readFileSync(path), { columns: true });
  const labelled = rows
    .filter((row) => row.answer_type === "Date")
    .map(({ problem: question, answer = "" }) => ({ question, answer, spellings: spellingsOf(answer) }));
  console.log();
  report(
    "Answers of the type Date that are one day, month or year",
    labelled,
    ({ spellings }) => spellings.length > 0,
  );
  report(
    "Of those, matched in three spellings",
    labelled.filter(({ spellings }) => spellings.length > 0),
    ({ question, answer, spellings }) =>
      spellings.every((reply) => matchAnswer(reply, answer, { question }).correct),
  );
}

const [path] = positionals;
if (!path) throw new Error(USAGE);
const problems: Problem[] = readFileSync(path, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
compareWithPeer(
  makePairs(
    problems.map(({ answer }) => answer),
    PAIRS,
  ),
);
console.log();
report("Worked solutions that match their own answer", problems, isSolved);
if (flags.dates) checkDates(flags.dates);
