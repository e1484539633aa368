import { downloadFile, HubApiError, listFiles } from "@huggingface/hub";
import { tooLarge } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { messageOf } from "../terminal.ts";
import { isDataFile } from "./formats/read.ts";
import type { Input } from "./inputs.ts";

/** pandas and DuckDB put `datasets/` first. The Hub's own Parquet copies are at `@refs/convert/parquet`. */
const ADDRESS = /^hf:\/\/(?:datasets\/)?([\w.-]+\/[\w.-]+)(?:@(refs\/\w+\/\w+|[^/]+))?(?:\/(.*?))?\/?$/;

interface Repository {
  repo: { type: "dataset"; name: string };
  revision?: string;
  hubUrl?: string;
  accessToken?: string;
}

function explain(error: unknown): never {
  if (error instanceof HubApiError) {
    const needsToken = [401, 403].includes(error.statusCode);
    const advice = needsToken ? ". Check the name; a private or gated data set needs HF_TOKEN" : "";
    throw new Error(`The Hub answered ${error.statusCode}: ${error.message}${advice}`, { cause: error });
  }
  if (!(error instanceof TypeError && error.cause)) throw error;
  throw new Error(`The download from the Hub failed (${messageOf(error.cause)}); try again`, {
    cause: error,
  });
}

async function download(repository: Repository, path: string): Promise<Buffer> {
  const blob = await downloadFile({ ...repository, path, xet: false });
  if (!blob) throw new Error("The Hub has no such file");
  if (blob.size > LIMITS.bankBytes) throw tooLarge("It", LIMITS.bankBytes);
  const bytes = Buffer.from(await blob.arrayBuffer());
  if (bytes.length !== blob.size) throw new Error(`It was cut off at ${bytes.length} of ${blob.size} bytes`);
  return bytes;
}

function matcherOf(pattern: string): RegExp {
  const literal = pattern.replace(/[.+?^${}()|[\]\\]/g, "\\$&");
  return new RegExp(
    `^${literal.replace(/\*\*\/|\*/g, (stars) => (stars === "*" ? "[^/]*" : "(.*/)?"))}(/|$)`,
  );
}

/** The files in a folder, or those that a path with `*` matches. */
async function listPaths(repository: Repository, path: string): Promise<string[]> {
  const folder = path.replace(/\/?[^/]*\*.*$/, "");
  const matcher = matcherOf(path || "*");
  const paths: string[] = [];
  for await (const entry of listFiles({ ...repository, path: folder, recursive: true })) {
    if (entry.type === "file" && matcher.test(entry.path)) paths.push(entry.path);
  }
  return paths;
}

export async function hubInputs(address: string, dataFiles: (paths: string[]) => string[]): Promise<Input[]> {
  const [, name, revision, path = ""] = ADDRESS.exec(address) ?? [];
  if (!name) throw new Error("It must be hf://OWNER/NAME/PATH, or hf://OWNER/NAME@REVISION/PATH");
  const repository: Repository = {
    repo: { type: "dataset", name },
    revision: revision && decodeURIComponent(revision),
    hubUrl: process.env.HF_ENDPOINT?.replace(/\/+$/, "") || undefined,
    accessToken: process.env.HF_TOKEN?.trim() || undefined,
  };
  const isOneFile = isDataFile(path) && !path.includes("*");
  const paths = isOneFile ? [path] : dataFiles(await listPaths(repository, path).catch(explain));
  return paths.map((file) => ({
    name: `hf://${name}/${file}`,
    read: () => download(repository, file).catch(explain),
  }));
}
