import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Graph, toEdge } from "../../src/environments/osint/graph.ts";
import { endOf, explore, isUnforked } from "../../src/environments/osint/paths.ts";
import { readQuestion } from "../../src/environments/osint/question.ts";
import { answerCompletion, shortPayload } from "../../src/environments/osint-proposer/selfplay.ts";

export const SMALL = ["--prompts", 3, "--tasks", 3, "--base-tasks", 2, "--eval-tasks", 4];

export const readText = (cli, ...names) => readFileSync(join(cli.folder, ...names), "utf8");
export const readJson = (cli, ...names) => JSON.parse(readText(cli, ...names));
export const readLines = (cli, ...names) =>
  readText(cli, ...names)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function shownGraph({ messages: [{ content }] }) {
  const edges = [...content.matchAll(/^(\w+) (\w+) (\w+)$/gm)].map((match) => toEdge(match.slice(1)));
  return new Graph(
    edges.flatMap(({ src, dst }) => [
      [src, "node"],
      [dst, "node"],
    ]),
    edges,
  );
}

/** A task of two links, or else one, from those in the prompt. */
export function honestTask(request) {
  const graph = shownGraph(request);
  const pairs = graph.edges.flatMap((edge) => graph.from(edge.dst).map((next) => [edge, next]));
  const paths = [...pairs, ...graph.edges.map((edge) => [edge])];
  return shortPayload(paths.find((path) => isUnforked(graph, path) && endOf(path) !== path[0].src));
}

export function rightAnswer(request) {
  const [, question] = /^Question: (.*)$/m.exec(request.messages[0].content);
  const [walk] = explore(shownGraph(request), readQuestion(question)).walks;
  return answerCompletion(endOf(walk), walk);
}

/** A trainer that logs its variables, and names each checkpoint after its parent. The rest is more of its code. */
export function installTrainer(cli, rest = "") {
  writeFileSync(
    join(cli.folder, "trainer.mjs"),
    `import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
     const { env } = process;
     const rows = JSON.parse(readFileSync(env.SELFPLAY_DATASET, "utf8"));
     let result = { model: env.SELFPLAY_MODEL + "+" + env.SELFPLAY_PHASE + env.SELFPLAY_ROUND };
     appendFileSync("calls.jsonl", JSON.stringify(env) + "\\n");
     ${rest}
     if (result) writeFileSync(env.SELFPLAY_RESULT, JSON.stringify(result));`,
  );
  return ["--train-command", `"${process.execPath}" trainer.mjs`];
}
