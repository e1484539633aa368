import { readFile } from "node:fs/promises";
import { readDelimited } from "./delimited.ts";
import { readJsonRows } from "./json-rows.ts";
import type { ColumnScore, Table } from "./rows.ts";

const DELIMITED_FILE = /\.[ct]sv$/i;
const JSON_FILE = /\.(jsonl?|ndjson)$/i;
const BINARY_FILE = /\.(xlsx?|ods|parquet|arrow|gz|zip)$/i;

export interface ReadOptions {
  encoding: string;
  delimiter?: string;
  header: boolean;
  rows?: string;
}

function decode(bytes: Uint8Array, encoding: string): string {
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    const text = decoder.decode(bytes);
    if (!text.includes("\0")) return text;
  } catch {
    // Told below, with the way out.
  }
  throw new Error(`It is not ${encoding} text; give its --encoding, such as windows-1252 or utf-16le`);
}

export async function readTable(file: string, options: ReadOptions, score: ColumnScore): Promise<Table> {
  if (BINARY_FILE.test(file)) throw new Error("Save or unpack it as CSV, JSON or JSON Lines first");
  const text = decode(await readFile(file), options.encoding);
  if (text.trim() === "") throw new Error("It is empty");
  const isJson = JSON_FILE.test(file) || (!DELIMITED_FILE.test(file) && /^\s*[[{]/.test(text));
  return isJson ? readJsonRows(text, options.rows, score) : readDelimited(text, options, score);
}
