import { VARIABLES, VERBS } from "../../../data/code-review/synonyms.ts";
import type { Random } from "../../core/random.ts";
import type { Template } from "./template.ts";

const LEADING_VERB = /^([a-z]+)([_A-Z].*)$/;
const PROSE = /^\s*("""|#|\/\/|\/\*)/;

export type Rename = (line: string) => string;

function functionSynonyms(name: string): string[] {
  const [, verb = "", rest = ""] = LEADING_VERB.exec(name) ?? [];
  return (VERBS.get(verb) ?? []).map((other) => other + rest);
}

/** Draws new names for a module's functions and variables. It knows nothing of the faults. */
export function drawNames({ files, words }: Template, random: Random): Rename {
  const functions = files.flatMap(({ outline }) => outline.marks).filter(({ kind }) => kind === "function");
  const choices = new Map([
    ...[...VARIABLES].filter(([name]) => words.has(name)),
    ...functions.map(({ name }) => [name, functionSynonyms(name)] as const),
  ]);
  const names = new Map<string, string>();
  const taken = new Set<string>();
  for (const [name, synonyms] of choices) {
    const drawn = random.pick([name, ...synonyms.filter((other) => !words.has(other) && !taken.has(other))]);
    names.set(name, drawn);
    taken.add(drawn);
  }
  return (line) => (PROSE.test(line) ? line : line.replace(/\w+/g, (word) => names.get(word) ?? word));
}
