import { FAULT_KINDS, type FaultKind } from "../../../data/code-review/fault-kinds.ts";
import type { Module } from "../../../data/code-review/module.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { type Language, languageOf } from "./source.ts";

const SITE = /«(\w+)¦([^¦]*)¦([^»]*)»/;
const BLOCK_BREAK = "\n~\n";

export interface Line {
  /** Its number while the blocks are in the template's order. */
  number: number;
  correct: string;
  site?: { kind: FaultKind; faulty: string };
}

export interface TemplateFile {
  filename: string;
  head: Line[];
  /** Each starts with the blank lines that set it off. */
  blocks: Line[][];
  /** Of the correct file in the template's order. No fault changes it. */
  outline: Outline;
}

export interface Template {
  files: TemplateFile[];
  /** Every identifier-like word, in either form of any line. */
  words: ReadonlySet<string>;
}

export function moduleLanguage({ files }: Module): Language {
  return languageOf(Object.keys(files)[0] ?? "") ?? "python";
}

function readLine(text: string, number: number): Line {
  const match = SITE.exec(text);
  if (!match) return { number, correct: text };
  const [whole, kindName = "", correct = "", faulty = ""] = match;
  const kind = FAULT_KINDS.get(kindName);
  if (!kind) throw new RangeError(`Unknown fault kind "${kindName}"`);
  const filled = (part: string): string => text.replace(whole, () => part);
  return { number, correct: filled(correct), site: { kind, faulty: filled(faulty) } };
}

function readFile(filename: string, text: string, language: Language): TemplateFile {
  let number = 0;
  const [head = [], ...blocks] = text
    .trim()
    .split(BLOCK_BREAK)
    .map((block, place) => {
      const gap = place === 0 ? "" : language === "python" && !block.startsWith(" ") ? "\n\n" : "\n";
      return (gap + block).split("\n").map((line) => readLine(line, ++number));
    });
  const source = [head, ...blocks].flat().map(({ correct }) => `${correct}\n`);
  return { filename, head, blocks, outline: outlineOf(source.join(""), language) };
}

const templates = new WeakMap<Module, Template>();

/** Parses a module on first use. Items then get their structure by moving and renaming its outline. */
export function templateOf(module: Module): Template {
  let template = templates.get(module);
  if (!template) {
    template = {
      files: Object.entries(module.files).map(([name, text]) => readFile(name, text, moduleLanguage(module))),
      words: new Set(Object.values(module.files).join("\n").match(/\w+/g)),
    };
    templates.set(module, template);
  }
  return template;
}
