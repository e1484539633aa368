import { GymError } from "../core/errors.ts";
import { parseBody, parseJson } from "../core/json.ts";
import { randomHex } from "./random.ts";

const LONG_STRING_CHARS = 256;
const MARKER_BYTES = 12;
/** A string's content, up to its closing quote, the end of the chunk, or an escape that the chunk cuts. */
const CONTENT = /[^"\\]*(?:\\(?!u[\da-fA-F]{0,3}$)[\s\S][^"\\]*)*/y;
const POSITION = / at position \d+.*/;

function contentEnd(text: string, start: number): number {
  CONTENT.lastIndex = start;
  CONTENT.test(text);
  return CONTENT.lastIndex;
}

/**
 * Parses a body as it arrives. `JSON.parse` needs the whole text beside what it makes of it, so long strings
 * are parsed apart, and a marker and a number stand for each in the outline that is left.
 */
class LongJson {
  readonly #strings: string[] = [];
  readonly #marker = randomHex(MARKER_BYTES);
  readonly #outline: string[] = [];
  /** What has been parsed of a long string that has not ended. */
  #pieces: string[] | undefined;
  /** The end of the last chunk, where that cut a short string or an escape. */
  #rest = "";

  get hasLongStrings(): boolean {
    return this.#strings.length > 0 || this.#pieces !== undefined;
  }

  add(chunk: string): void {
    const text = this.#rest + chunk;
    const kept: string[] = [];
    let at = 0;
    for (;;) {
      if (!this.#pieces) {
        const { quote, isLong } = nextLongOrCutString(text, at);
        kept.push(text.slice(at, quote));
        at = quote;
        if (!isLong) break;
        this.#pieces = [];
        at += 1;
      }
      const end = contentEnd(text, at);
      this.#pieces.push(parseJson(`"${text.slice(at, end)}"`, "The body") as string);
      at = end;
      if (text[end] !== '"') break;
      kept.push(`"${this.#marker}${this.#strings.length}"`);
      this.#strings.push(this.#pieces.join(""));
      this.#pieces = undefined;
      at += 1;
    }
    this.#rest = text.slice(at);
    this.#outline.push(kept.join(""));
  }

  end(): unknown {
    this.#outline.push(this.#pieces ? '"' : this.#rest);
    const outline = parseBody(this.#outline.splice(0).join(""));
    return this.hasLongStrings ? this.#restore(outline) : outline;
  }

  #restore(value: unknown): unknown {
    if (typeof value === "string")
      return value.startsWith(this.#marker) ? this.#strings[Number(value.slice(this.#marker.length))] : value;
    if (typeof value !== "object" || value === null) return value;
    const fields = value as Record<string, unknown>;
    const keys = Array.isArray(value) ? undefined : Object.keys(value);
    for (const key of keys ?? (value as unknown[]).keys()) fields[key] = this.#restore(fields[key]);
    if (!keys?.some((key) => key.startsWith(this.#marker))) return value;
    return Object.fromEntries(keys.map((key) => [this.#restore(key), fields[key]]));
  }
}

/** With no such string, `quote` is the end of the text. */
function nextLongOrCutString(text: string, from: number): { quote: number; isLong: boolean } {
  for (let quote = text.indexOf('"', from); quote >= 0; ) {
    const end = contentEnd(text, quote + 1);
    const isLong = end - quote > LONG_STRING_CHARS;
    if (isLong || text[end] !== '"') return { quote, isLong };
    quote = text.indexOf('"', end + 1);
  }
  return { quote: text.length, isLong: false };
}

/** As `parseBody` of the joined chunks, in a third of the memory. */
export async function parseLongBody(chunks: AsyncIterable<string> | Iterable<string>): Promise<unknown> {
  const json = new LongJson();
  try {
    for await (const chunk of chunks) json.add(chunk);
    return json.end();
  } catch (error) {
    if (!(error instanceof GymError) || !json.hasLongStrings) throw error;
    // A position in the outline or in a piece is not one in the body.
    throw new GymError(error.code, error.message.replace(POSITION, ""));
  }
}
