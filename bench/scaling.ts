import type { Environment } from "../src/core/environment.ts";
import { LIMITS } from "../src/core/limits.ts";
import { builtInEnvironments } from "../src/environments/index.ts";
import { figure, median, printTable } from "./figures.ts";
import { startServe } from "./servers.ts";

const ROUNDS = 15;
const FACTOR = 10;
const PROSE = "The cause may be {either} of two things, so let me think. ";

interface Input {
  name: string;
  method?: string;
  path: string;
  usual: number;
  body(size: number): string;
}

function rollouts(count: number, text: string): string {
  const all = Array.from({ length: count }, (_, seed) => ({ reset: { seed }, actions: [{ text }] }));
  return JSON.stringify({ rollouts: all });
}

function prose(chars: number): string {
  return "".padEnd(chars, PROSE);
}

function longReply({ id }: Environment): Input {
  return {
    name: `${id}: characters in each of 20 replies`,
    path: `/envs/${id}/rollouts`,
    usual: 25_000,
    body: (chars) => rollouts(20, prose(chars)),
  };
}

const INPUTS: Input[] = [
  // `open-answer` would need a judge.
  ...builtInEnvironments.filter(({ id }) => id !== "open-answer").map(longReply),
  { name: "Rollouts", path: "/envs/bug-triage/rollouts", usual: 100, body: (count) => rollouts(count, "{}") },
  {
    name: "Members of a group",
    path: "/envs/bug-triage/groups",
    usual: 25,
    body: (size) => JSON.stringify({ size }),
  },
  {
    name: "Characters of an inline report",
    path: "/envs/bug-triage/reset",
    usual: 90_000,
    body: (chars) =>
      JSON.stringify({
        item: { title: "Long", description: prose(chars), ground_truth: { bug_type: "ui" } },
      }),
  },
  {
    name: "Items of a bank",
    method: "PUT",
    path: "/envs/calibration/banks/sums",
    usual: 2000,
    body: (count) =>
      Array.from({ length: count }, (_, n) =>
        JSON.stringify({ question: `${n} + 1?`, answer: `${n + 1}` }),
      ).join("\n"),
  },
];

const PAST_A_LIMIT = {
  "A text past 256 KB": rollouts(1, prose(LIMITS.actionTextBytes + 1)),
  "1,025 rollouts": rollouts(LIMITS.batchEpisodes + 1, "{}"),
  "JSON 100,000 deep": "[".repeat(100_000) + "]".repeat(100_000),
};

async function timeOf(url: string, method: string, body: string, accepted: boolean): Promise<number> {
  const start = performance.now();
  const reply = await fetch(url, { method, body });
  const text = await reply.text();
  if (reply.ok !== accepted) throw new Error(`${url} answered ${reply.status}: ${text.slice(0, 200)}`);
  return performance.now() - start;
}

export async function measureScaling(): Promise<void> {
  const { url } = await startServe();
  const rows: string[][] = [];
  for (const { name, method = "POST", path, usual, body } of INPUTS) {
    const sizes = [usual, usual * FACTOR].map((size) => ({ sent: body(size), times: [] as number[] }));
    for (let round = 0; round < ROUNDS; round++)
      for (const { sent, times } of sizes) times.push(await timeOf(url + path, method, sent, true));
    const [small = 0, large = 0] = sizes.map(({ times }) => median(times));
    rows.push([name, ...[usual, small, large / small].map(figure)]);
  }
  printTable(["Input", "Size", "ms", "× at ten times the size"], rows);

  const refusals: string[][] = [];
  for (const [name, body] of Object.entries(PAST_A_LIMIT)) {
    const times: number[] = [];
    while (times.length < ROUNDS)
      times.push(await timeOf(`${url}/envs/bug-triage/rollouts`, "POST", body, false));
    refusals.push([name, figure(median(times))]);
  }
  printTable(["Refused", "ms"], refusals);
}
