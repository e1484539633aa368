import { readFile } from "node:fs/promises";
import { readDelimited } from "./delimited.ts";
import { readJsonRows } from "./json-rows.ts";
import type { ColumnScore, Table } from "./rows.ts";

const DELIMITED_FILE = /\.[ct]sv$/i;
const JSON_FILE = /\.(jsonl?|ndjson)$/i;
const BINARY_FILE = /\.(xlsx?|ods|parquet|arrow|gz|zip)$/i;

export interface ReadOptions {
  delimiter?: string;
  header: boolean;
  rows?: string;
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("It is not UTF-8 text; save it as UTF-8");
  }
}

export async function readTable(file: string, options: ReadOptions, score: ColumnScore): Promise<Table> {
  if (BINARY_FILE.test(file)) throw new Error("Save or unpack it as CSV, JSON or JSON Lines first");
  const text = decode(await readFile(file));
  if (text.includes("\0")) throw new Error("It holds NUL characters; save it as plain UTF-8 text");
  if (text.trim() === "") throw new Error("It is empty");
  const isJson = JSON_FILE.test(file) || (!DELIMITED_FILE.test(file) && /^\s*[[{]/.test(text));
  return isJson ? readJsonRows(text, options.rows, score) : readDelimited(text, options, score);
}
