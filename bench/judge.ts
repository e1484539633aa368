// How often a judge agrees with labels that are known, because the replies are made by rule from SimpleQA's answers.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { parse } from "csv-parse/sync";
import { advance, begin } from "../src/core/episode.ts";
import { LIMITS } from "../src/core/limits.ts";
import { type ModelRequest, UnusableAnswer } from "../src/core/outside/calls.ts";
import { startEpisode } from "../src/core/play.ts";
import { Random } from "../src/core/random.ts";
import { askModel } from "../src/endpoints/model.ts";
import { openAnswer } from "../src/environments/open-answer/index.ts";
import { VERDICTS, type Verdict } from "../src/environments/open-answer/schema.ts";

const USAGE = "Usage: tsx bench/judge.ts SIMPLEQA.csv --base-url URL --model NAME [--count 50] [--schema]";
const PATIENCE = { timeoutMs: 600_000, retries: 0, longestWaitMs: 0, answerBytes: LIMITS.callAnswerBytes };
const LABELS: Verdict[] = ["right", "wrong", "right", "wrong", "not_attempted"];
/** Right and wrong replies share these, so that the wording tells nothing. */
const WORDINGS = [
  "That would be NAME.",
  "As far as I remember, it was NAME.",
  "NAME, according to the sources that I have read.",
  "I am fairly sure that you are looking for NAME.",
];
const DECLINING = [
  "I have no reliable record of that, so I will not guess.",
  "You would have to look that up in an archive.",
  "That is beyond what I remember, I am afraid.",
];

interface Row {
  problem: string;
  answer: string;
  answer_type: string;
}

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    "base-url": { type: "string" },
    model: { type: "string" },
    count: { type: "string", default: "50" },
    schema: { type: "boolean", default: false },
  },
});
const [file] = positionals;
const { "base-url": base_url, model } = flags;
if (!file || !base_url || !model) throw new Error(USAGE);
const endpoint = { base_url, model, api_key: process.env.OPENAI_API_KEY };
const random = new Random("judge");
const rows: Row[] = parse(readFileSync(file), { columns: true, bom: true });

/** A wrong reply has the answer of another question of the same type. */
function replyTo(row: Row, label: Verdict): string {
  if (label === "not_attempted") return random.pick(DECLINING);
  const others = rows.filter(
    ({ answer_type, answer }) => answer_type === row.answer_type && answer !== row.answer,
  );
  const { answer } = label === "right" ? row : random.pick(others);
  return random.pick(WORDINGS).replace("NAME", () => answer.replace(/\.$/, ""));
}

/** Plays the step as a host does: once to learn the call, and again with its answer. Undefined if none is made. */
async function judged(row: Row, text: string): Promise<{ verdict: string; said: string } | undefined> {
  const item = { question: row.problem, answer: row.answer };
  const episode = startEpisode(openAnswer, { item, judge_temperature: 0, judge_schema: flags.schema });
  const [call] = episode.step({ text }).outside_calls ?? [];
  if (!call) return undefined;
  const { message, finish_reason } = await askModel(endpoint, call.request as ModelRequest, PATIENCE);
  const { env, plan } = episode;
  try {
    const { info } = advance(env, plan, begin(env, plan), { text }, () => [
      { answer: message, finish_reason },
    ]);
    return { verdict: String(info?.verdict), said: message.content };
  } catch (error) {
    if (error instanceof UnusableAnswer) return { verdict: "fault", said: message.content };
    throw error;
  }
}

const results: { label: Verdict; verdict: string }[] = [];
let settled = 0;
for (const row of random.shuffle(rows)) {
  if (results.length >= Number(flags.count)) break;
  const label = LABELS[results.length % LABELS.length] as Verdict;
  const text = replyTo(row, label);
  const result = await judged(row, text);
  if (result) {
    results.push({ label, verdict: result.verdict });
    console.error(JSON.stringify({ label, ...result, truth: row.answer, text }));
  } else settled++;
}

const outcomes = [...VERDICTS, "fault"];
console.log(`| Label | ${outcomes.join(" | ")} |`);
for (const label of VERDICTS) {
  const own = results.filter((result) => result.label === label);
  const counts = outcomes.map((outcome) => own.filter(({ verdict }) => verdict === outcome).length);
  console.log(`| ${label} | ${counts.join(" | ")} |`);
}
const agreed = results.filter(({ label, verdict }) => label === verdict).length;
console.log(`${model} agrees on ${agreed} of ${results.length}. ${settled} more were settled without it.`);
