import type { Table } from "../../client/figures.ts";
import { comparisonsTable, type Report } from "./report.ts";
import { overviewTable } from "./tables.ts";

/** All that could begin markup, a link or a formula. An underscore inside a word cannot. */
const MARKUP = /[\\`*[\]|~$@]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)|(?<=www)\./giu;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const INTERVAL = /^\[-?[\d.]+, -?[\d.]+\]$/;

export function escapeMarkdown(text: string): string {
  if (INTERVAL.test(text)) return text;
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(MARKUP, "\\$&")
    .replace(/[&<>]/g, (character) => ENTITIES[character] as string);
}

function markdownTable({ header, rows }: Table, textColumns: number): string {
  const lineOf = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const alignments = header.map((_, column) => (column < textColumns ? "---" : "---:"));
  return [lineOf(header), lineOf(alignments), ...rows.map((row) => lineOf(row.map(escapeMarkdown)))].join(
    "\n",
  );
}

export function markdownOf({ runs, comparisons, notes }: Report): string {
  const parts = [
    markdownTable(overviewTable(runs), 2),
    comparisons.length > 0 && markdownTable(comparisonsTable(comparisons), 1),
    notes.map((note) => `- ${escapeMarkdown(note)}`).join("\n"),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
