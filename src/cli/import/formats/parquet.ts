import { isUtf8 } from "node:buffer";
import zlib from "node:zlib";
import {
  type FileMetaData,
  parquetMetadata,
  parquetReadObjects,
  parquetSchema,
  type SchemaTree,
} from "hyparquet";
import { deserializeTCompactProtocol } from "hyparquet/src/thrift.js";
import { compressors } from "hyparquet-compressors";
import type { JsonObject } from "../../../core/json.ts";
import { jsonIn } from "../../../core/json.ts";
import type { ColumnScore, Table } from "../rows.ts";
import { rowOf, tableOfRows } from "./nested-rows.ts";
import { dateText, shortestFloat32 } from "./typed-values.ts";
import { checkUnpackedSize, unpacked } from "./unpacked.ts";

/** About what the smallest row takes in a bank. Runs of equal rows pack to almost nothing. */
const MIN_ROW_BYTES = 32;

/** The reader does not look at the checksums that Spark and others put on each page. */
function checkPages(file: ArrayBuffer, { row_groups }: FileMetaData): void {
  let unpackedBytes = 0;
  for (const chunk of row_groups.flatMap(({ columns }) =>
    columns.flatMap(({ meta_data }) => meta_data ?? []),
  )) {
    const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    const reader = { view: new DataView(file), offset: start };
    while (reader.offset < start + Number(chunk.total_compressed_size)) {
      const { field_2: size, field_3: packedSize, field_4: checksum } = deserializeTCompactProtocol(reader);
      if (!(size >= 0 && packedSize >= 0)) throw new Error("a page has no size");
      const page = new Uint8Array(file, reader.offset, packedSize);
      // Node has crc32 from 20.15.
      if (checksum !== undefined && zlib.crc32 && zlib.crc32(page) !== checksum >>> 0)
        throw new Error(`a page of ${chunk.path_in_schema.join(".")} fails its checksum`);
      reader.offset += packedSize;
      unpackedBytes += size;
    }
  }
  checkUnpackedSize(unpackedBytes);
}

/** The Hub's `datasets` stores a class as its number, and the classes' names in the file's metadata. */
function classNames({ key_value_metadata = [] }: FileMetaData, column: string): string[] | undefined {
  const described = jsonIn(key_value_metadata.find(({ key }) => key === "huggingface")?.value ?? "");
  const { info } = (described ?? {}) as { info?: { features?: Record<string, { names?: string[] }> } };
  const names = info?.features?.[column]?.names;
  return Array.isArray(names) ? names : undefined;
}

function hasFloat32({ element, children }: SchemaTree): boolean {
  return element.type === "FLOAT" || children.some(hasFloat32);
}

/** Makes a column's values what JSON would have held. `count` is told the size of each text. */
function plainValue(value: unknown, isFloat32: boolean, count: (bytes: number) => void): unknown {
  if (typeof value === "string") count(value.length);
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number")
    return Number.isNaN(value) ? null : isFloat32 ? shortestFloat32(value) : value;
  if (typeof value !== "object" || value === null) return value ?? null;
  if (value instanceof Date) return dateText(value);
  if (value instanceof Uint8Array) {
    count(value.length);
    return isUtf8(value) ? Buffer.from(value).toString() : { binary: value.length };
  }
  // In place, since a copy would double the memory that a large file takes.
  const parts = value as JsonObject;
  for (const key of Object.keys(parts)) parts[key] = plainValue(parts[key], isFloat32, count);
  return parts;
}

async function recordsIn(file: ArrayBuffer): Promise<JsonObject[]> {
  const metadata = parquetMetadata(file);
  checkUnpackedSize(Number(metadata.num_rows) * MIN_ROW_BYTES);
  checkPages(file, metadata);
  const utf8 = new TextDecoder("utf-8", { fatal: true });
  const parsers = { stringFromBytes: (bytes: Uint8Array): string => bytes && utf8.decode(bytes) };
  const records = await parquetReadObjects({ file, metadata, compressors, parsers, utf8: false });
  if (records.length !== Number(metadata.num_rows)) throw new Error("rows are missing");
  // A dictionary stores a repeated text once, so the pages' sizes do not bound the rows'.
  let size = 0;
  const count = (bytes: number): void => {
    size += bytes;
    checkUnpackedSize(size);
  };
  for (const column of parquetSchema(metadata).children) {
    const { name } = column.element;
    const [classes, isFloat32] = [classNames(metadata, name), hasFloat32(column)];
    for (const record of records) {
      const value = plainValue(record[name], isFloat32, count);
      record[name] = classes && typeof value === "number" ? (classes[value] ?? null) : value;
    }
  }
  return records;
}

export async function readParquet(
  bytes: Buffer,
  wanted: string | undefined,
  score: ColumnScore,
): Promise<Table> {
  const records = await unpacked("Parquet", () => recordsIn(new Uint8Array(bytes).buffer));
  const rows = records.map((record, index) => rowOf(`row ${index + 1}`, record));
  return tableOfRows("Parquet", rows, wanted, score);
}
