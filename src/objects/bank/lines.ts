import * as z from "zod";
import type { Environment } from "../../core/environment.ts";
import { GymError, invalid, tooLarge, validate } from "../../core/errors.ts";
import { isObject, parseJson } from "../../core/json.ts";
import { fieldsOf } from "../../core/json-schema.ts";
import { LIMITS } from "../../core/limits.ts";
import { chunksOf } from "../streams.ts";

/** The lines of this many bytes are stored in one commit. */
const BATCH_BYTES = 2 ** 20;

const ItemId = z
  .union([
    z.string().regex(/^[^#].{0,254}$/su, 'An id has 1 to 255 characters and does not start with "#"'),
    z.int(),
  ])
  .nullish();

const takesId = new WeakMap<Environment, boolean>();

/** A line's `id` names the item in its bank, and is part of the item only if the schema has such a field. */
export function readBankLine(env: Environment, line: string): { item: unknown; id: string | undefined } {
  const value = parseJson(line, "The line");
  if (!isObject(value)) throw invalid([], "Each line holds one item, as a JSON object", "invalid_type");
  if (!takesId.has(env)) takesId.set(env, fieldsOf(env.schemas.item).includes("id"));
  const { id, ...rest } = value;
  return {
    id: validate(ItemId, id, ["id"])?.toString(),
    item: validate(env.schemas.item, takesId.get(env) ? value : rest),
  };
}

/** The lines of an upload, some at a time. `onBytes` sees every byte. */
export async function* linesOf(
  body: ReadableStream<Uint8Array>,
  onBytes: (bytes: Uint8Array) => Promise<void>,
): AsyncGenerator<string[]> {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false });
  const decode = (bytes?: Uint8Array): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw new GymError("unreadable", "The bank is not UTF-8 text; save it as UTF-8");
    }
  };
  let [unfinished, size, lineCount] = ["", 0, 0];
  for await (const bytes of chunksOf(body, BATCH_BYTES)) {
    size += bytes.length;
    if (size > LIMITS.bankBytes) throw tooLarge("The bank", LIMITS.bankBytes);
    await onBytes(bytes);
    const lines = decode(bytes).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    lineCount += lines.length;
    if (unfinished.length > LIMITS.bodyBytes) throw tooLarge(`Line ${lineCount + 1}`, LIMITS.bodyBytes);
    yield lines;
  }
  yield [unfinished + decode()];
}
