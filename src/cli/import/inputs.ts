import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { isDataFile } from "./formats/read.ts";

/** Hidden files, Spark's markers, Excel's locks, and what the Hub's `datasets` writes beside its data. */
const NOT_DATA = /(^|[\\/])([._]|~\$|(dataset_(infos?|dict)|state)\.json$)/;
const SHARD = /^(.*)-\d{5}-of-(\d{5})/;

export interface Input {
  name: string;
  read(): Promise<Buffer>;
}

/** A download that broke off leaves some of `train-00000-of-00003.parquet` and its like. */
function checkShards(paths: string[]): void {
  const sets = paths.map((path) => SHARD.exec(path)?.slice(1).join("-*-of-")).filter(Boolean) as string[];
  for (const set of new Set(sets)) {
    const [found, all] = [sets.filter((other) => other === set).length, Number(set.slice(-5))];
    if (found < all)
      throw new Error(`It has ${found} of the ${all} shards ${set}; to import only those, name the files`);
  }
}

/** Of the paths within a folder, those that hold data, in order. */
export function dataFilesAmong(paths: string[]): string[] {
  const files = paths.filter((path) => isDataFile(path) && !NOT_DATA.test(path));
  if (files.length === 0) throw new Error("It holds no Parquet, xlsx, CSV, JSON or JSON Lines file");
  checkShards(files);
  return files.sort((one, other) => one.localeCompare(other, "en", { numeric: true }));
}

/** The files that an argument stands for: itself, a folder's, or some on the Hugging Face Hub. */
export async function inputsOf(argument: string): Promise<Input[]> {
  if (argument.startsWith("hf://")) return (await import("./hub.ts")).hubInputs(argument, dataFilesAmong);
  const local = (name: string): Input => ({ name, read: () => readFile(name) });
  if (!(await stat(argument)).isDirectory()) return [local(argument)];
  // Spark writes a folder called data.parquet.
  const inner = await readdir(argument, { recursive: true });
  const areFiles = await Promise.all(
    inner.map(async (path) => isDataFile(path) && (await stat(join(argument, path))).isFile()),
  );
  return dataFilesAmong(inner.filter((_, index) => areFiles[index])).map((path) =>
    local(join(argument, path)),
  );
}
