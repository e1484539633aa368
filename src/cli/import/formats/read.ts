import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { LIMITS } from "../../../core/limits.ts";
import type { ColumnScore, Table } from "../rows.ts";
import { readDelimited } from "./delimited.ts";
import { readJsonRows } from "./json-rows.ts";
import { unpacked } from "./unpacked.ts";

const GZIP_FILE = /\.gz$/i;
const PARQUET_FILE = /\.(parquet|pq)$/i;
const WORKBOOK_FILE = /\.xls[xm]$/i;
const DELIMITED_FILE = /\.[ct]sv$/i;
const JSON_FILE = /\.(jsonl?|ndjson)$/i;
const UNREAD_FILE = /\.(xls|ods|arrow|feather|zip|tar|tgz|zst|bz2|xz)$/i;
const LFS_POINTER = "version https://git-lfs";

export interface ReadOptions {
  delimiter?: string;
  header: boolean;
  rows?: string;
  sheet?: string;
}

/** Formats that are not read count too, so that a folder's shard is refused and not skipped. */
export function isDataFile(name: string): boolean {
  const inner = name.replace(GZIP_FILE, "");
  return [PARQUET_FILE, WORKBOOK_FILE, DELIMITED_FILE, JSON_FILE, UNREAD_FILE].some((end) => end.test(inner));
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("It is not UTF-8 text; save it as UTF-8");
  }
}

function readText(name: string, bytes: Buffer, options: ReadOptions, score: ColumnScore): Table {
  const text = decode(bytes);
  if (text.includes("\0")) throw new Error("It holds NUL characters; save it as plain UTF-8 text");
  if (text.trim() === "") throw new Error("It is empty");
  const isJson = JSON_FILE.test(name) || (!DELIMITED_FILE.test(name) && /^\s*[[{]/.test(text));
  return isJson ? readJsonRows(text, options.rows, score) : readDelimited(text, options, score);
}

export async function readTable(
  name: string,
  bytes: Buffer,
  options: ReadOptions,
  score: ColumnScore,
): Promise<Table> {
  const begins = (mark: string): boolean => bytes.toString("latin1", 0, mark.length) === mark;
  if (begins(LFS_POINTER)) throw new Error("It is a Git LFS pointer; fetch its data with git lfs pull");
  if (UNREAD_FILE.test(name))
    throw new Error("Save or unpack it as Parquet, xlsx, CSV, JSON or JSON Lines first");
  // pandas users name a Parquet file with gzipped pages .parquet.gz.
  if (PARQUET_FILE.test(name) || begins("PAR1\x15"))
    return (await import("./parquet.ts")).readParquet(bytes, options.rows, score);
  if (WORKBOOK_FILE.test(name) || begins("PK\x03\x04"))
    return (await import("./workbook.ts")).readWorkbook(bytes, options, score);
  if (!GZIP_FILE.test(name)) return readText(name, bytes, options, score);
  const inner = await unpacked("gzip", () => promisify(gunzip)(bytes, { maxOutputLength: LIMITS.bankBytes }));
  const table = await readTable(name.replace(GZIP_FILE, ""), inner, options, score);
  return { ...table, layout: `gzip, ${table.layout}` };
}
