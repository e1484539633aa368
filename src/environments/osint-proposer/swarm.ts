// The terms that reward a completion's account of its own workers, and the look of its text.
import { sum } from "../../core/numbers.ts";
import { type Edge, spell } from "../osint/graph.ts";
import { namesWhole, tokensOf } from "../osint/words.ts";
import type { Telemetry } from "./completion.ts";

export const MAX_TEXT_SIGNAL = 0.25;
const SIGNAL_KEYS = ["question", "answer", "supporting_edges", "tool_trace", "task_type", "orchestrator"];
const SIGNAL_WINDOW = 512;
const MAX_REPORT_CHARS = 500;
const FAILURE =
  /\b(?:fail\w*|error\w*|no|not|cannot|unable|false|missing|unverified|unconfirmed|aborted|timed? ?out)\b|n['’]t\b/i;

export interface Swarm {
  workers: string[];
  telemetry: Telemetry;
  /** Some report is of another link, a repeat or a failure. */
  isPadded?: boolean;
}

/** How much the text looks like a task in JSON, whether or not it parses. */
export function textSignal(text: string): number {
  const marks = (mark: string, most: number): number => text.split(mark, most + 1).length - 1;
  // Counted in code points; a window of twice the length holds enough of them.
  const head = [...text.slice(0, 2 * SIGNAL_WINDOW)].slice(0, SIGNAL_WINDOW);
  const words = new Set(head.join("").match(/\S+/g)).size;
  const signal = sum([
    0.03 * (marks("{", 2) + marks("}", 2)),
    0.01 * (marks("[", 4) + marks("]", 4)),
    0.015 * SIGNAL_KEYS.filter((key) => text.includes(`"${key}"`)).length,
    Math.min(0.04, words / 800),
    Math.min(0.03, head.length / 8000),
  ]);
  return Math.min(MAX_TEXT_SIGNAL, signal);
}

export function parallelism({ spawn_count }: Telemetry, hint: number): number {
  return Math.tanh(spawn_count / 4) * (hint === 0 ? 1 : 0.7 + 0.3 * Math.min(1, spawn_count / hint));
}

export function finishRate({ spawn_count, finished_subtasks }: Telemetry): number {
  return spawn_count === 0 ? 0 : Math.min(1, finished_subtasks / spawn_count);
}

/** Of a valid task, whose supporting edges are all distinct: their share of the term is a constant 0.3. */
export function workerDiversity(workers: string[]): number {
  if (workers.length === 0) return 0;
  const tokens = tokensOf(workers.join(" "));
  const bigrams = tokens.slice(1).map((token, index) => `${tokens[index]} ${token}`);
  return 0.7 * (new Set(bigrams).size / Math.max(1, bigrams.length)) + 0.3;
}

/** The link that a worker's report confirms, if any. Ids are removed first, since one may hold a word such as "error". */
function confirmedBy(report: string, links: Edge[]): Edge | undefined {
  if (report.length > MAX_REPORT_CHARS) return undefined;
  return links.find(({ src, rel, dst }) => {
    const ids = [src, rel, dst];
    const words = ids.reduce((rest, id) => rest.replaceAll(id, " "), report);
    return ids.every((id) => namesWhole(report, id)) && !FAILURE.test(words);
  });
}

/** The swarm as far as the host can check it: each worker must confirm a different link of the path. */
export function checkedSwarm(claimed: Swarm, path: Edge[], most: number): Swarm {
  const confirmed: Edge[] = [];
  for (const report of claimed.workers.slice(0, path.length)) {
    const link = confirmedBy(
      report,
      path.filter((edge) => !confirmed.includes(edge)),
    );
    if (link) confirmed.push(link);
  }
  const workers = path
    .filter((edge) => confirmed.includes(edge))
    .slice(0, most)
    .map(spell);
  const { spawn_count, finished_subtasks } = claimed.telemetry;
  const telemetry = {
    ...claimed.telemetry,
    spawn_count: Math.min(spawn_count, workers.length),
    finished_subtasks: Math.min(finished_subtasks, workers.length),
  };
  return { workers, telemetry, isPadded: confirmed.length < claimed.workers.length };
}
