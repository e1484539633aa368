// An RPC message may hold 32 MiB, and one character beyond Latin-1 doubles a string's size in it. So long
// text travels as UTF-8, and the longest as a stream, which that limit does not count and which is not copied whole.
import { isObject } from "../core/json.ts";
import { LONG_TEXT_CHARS, UTF8_OPTIONS } from "../core/text-pieces.ts";
import { LongText } from "./long-text.ts";

/** The longest list of strings in a reply, 1,024 of this length, fits at two bytes a character. */
export const LONG_REPLY_CHARS = 12_000;
/** Longer than any text in a body of the usual limit, so a single step is never copied. */
export const LONG_ARGUMENT_CHARS = 2 ** 20;

interface StreamedText {
  textStream: ReadableStream<Uint8Array>;
  byteLength: number;
  /** It was a `LongText`, and not a string. */
  staysLong?: boolean;
}

function isStreamed(value: unknown): value is StreamedText {
  return isObject(value) && value.textStream instanceof ReadableStream;
}

function isPacked(value: unknown): value is Uint8Array | StreamedText {
  return value instanceof Uint8Array || isStreamed(value);
}

function contains(value: unknown, matches: (part: unknown) => boolean): boolean {
  if (matches(value)) return true;
  if (typeof value !== "object" || value === null) return false;
  return (Array.isArray(value) ? value : Object.values(value)).some((part) => contains(part, matches));
}

/** Copies only the arrays and objects that lead to a match. */
function replace<Match>(
  value: unknown,
  matches: (part: unknown) => part is Match,
  change: (match: Match) => unknown,
): unknown {
  if (matches(value)) return change(value);
  if (!contains(value, matches)) return value;
  if (Array.isArray(value)) return value.map((part) => replace(part, matches, change));
  const entries = Object.entries(value as object);
  return Object.fromEntries(entries.map(([key, part]) => [key, replace(part, matches, change)]));
}

export function packText(value: unknown, longChars: number): unknown {
  // UTF-8 cannot hold a lone surrogate.
  const isLong = (part: unknown): part is string | LongText =>
    typeof part === "string"
      ? part.length > longChars && !/\p{Surrogate}/u.test(part)
      : part instanceof LongText;
  return replace(value, isLong, (text): Uint8Array | StreamedText => {
    const isString = typeof text === "string";
    if (isString && text.length <= LONG_TEXT_CHARS) return new TextEncoder().encode(text);
    const long = isString ? LongText.of([text]) : text;
    return { textStream: long.stream(), byteLength: long.byteLength, staysLong: !isString };
  });
}

function unstreamed({ textStream, byteLength, staysLong }: StreamedText): LongText | Promise<string> {
  const text = new LongText(textStream, byteLength);
  return staysLong ? text : text.text();
}

/** Undoes `packText`. */
export async function unpackText(value: unknown): Promise<unknown> {
  const streams: StreamedText[] = [];
  const unpacked = replace(value, isPacked, (packed) => {
    if (!isStreamed(packed)) return new TextDecoder("utf-8", UTF8_OPTIONS).decode(packed);
    streams.push(packed);
    return packed;
  });
  if (streams.length === 0) return unpacked;
  const texts = await Promise.all(streams.map(unstreamed));
  return replace(unpacked, isStreamed, (stream) => texts[streams.indexOf(stream)]);
}
