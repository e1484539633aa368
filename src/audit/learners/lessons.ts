// What a learner is taught: an oracle's episode, as an agent would have seen it.
import type { LocalEpisode } from "../../core/play.ts";
import type { Lab, Problem, Run } from "../lab.ts";
import { leavesOf, type Path, valueAt, withValue } from "../leaves.ts";

const MIN_DOCUMENT_LINES = 8;

export interface Learner {
  /** Completes "The learner that …". */
  does: string;
  learn(lesson: LocalEpisode): void;
  play(lab: Lab, problem: Problem): Run;
}

/** A text of many lines in an observation, such as a file, under the key that holds it. */
interface Document {
  name: string;
  lines: string[];
}

/** An action that points at a line of a document. */
export interface Pointer {
  action: unknown;
  lineField: Path;
  nameField: Path | undefined;
}

export interface Line {
  text: string;
  document: string;
  number: number;
}

function documentsIn(observation: unknown): Document[] {
  return leavesOf(observation)
    .map(({ path, value }) => ({ name: String(path.at(-1)), lines: String(value).split("\n") }))
    .filter(({ lines }) => lines.length >= MIN_DOCUMENT_LINES);
}

export function linesIn(observation: unknown): Line[] {
  return documentsIn(observation).flatMap(({ name, lines }) =>
    lines.map((text, index) => ({ text: text.trim(), document: name, number: index + 1 })),
  );
}

/** The actions of a lesson that have a field named like "line". */
export function pointersIn({ actions }: LocalEpisode): Pointer[] {
  return actions.flatMap((action) => {
    const leaves = leavesOf(action);
    const lineField = leaves.find(
      ({ path, value }) => Number.isInteger(value) && /line/i.test(String(path.at(-1))),
    )?.path;
    const nameField = leaves.find(({ path }) => /file|path|document/i.test(String(path.at(-1))))?.path;
    return lineField ? [{ action, lineField, nameField }] : [];
  });
}

export function pointsAt({ action, lineField, nameField }: Pointer, line: Line): boolean {
  return (
    valueAt(action, lineField) === line.number && (!nameField || valueAt(action, nameField) === line.document)
  );
}

/** The pointer's action, aimed at another line. */
export function aimedAt({ action, lineField, nameField }: Pointer, line: Line): unknown {
  const aimed = withValue(action, lineField, line.number);
  return nameField ? withValue(aimed, nameField, line.document) : aimed;
}
