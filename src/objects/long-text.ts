// Text of many megabytes, handled in pieces. Whole, it is copied at every turn, and one character beyond
// Latin-1 doubles the size of each copy.
import { tooLarge } from "../core/errors.ts";
import { splitText, utf8Length } from "../core/json.ts";
import { sum } from "../core/numbers.ts";
import { compact, joinPieces, LONG_TEXT_CHARS, type Piece, UTF8_OPTIONS } from "../core/reply-budget.ts";
import { unavailable } from "./failures.ts";

/** By default a stream is read 4 KB at a time, and most of the CPU goes on passing those on. */
export const CHUNK_BYTES = 64 * 1024;

const encoder = new TextEncoder();

/** Fills one buffer again and again, so each chunk must be used before the next is asked for. */
function* utf8Chunks(pieces: readonly Piece[]): Generator<Uint8Array> {
  // A UTF-16 unit takes at most three bytes.
  const buffer = new Uint8Array(4 * CHUNK_BYTES + 3);
  let filled = 0;
  for (const piece of pieces.flatMap((whole): Piece[] =>
    typeof whole === "string" ? splitText(whole, CHUNK_BYTES) : [whole],
  )) {
    const isLarge = typeof piece !== "string" && piece.length > CHUNK_BYTES;
    if (filled >= CHUNK_BYTES || (isLarge && filled > 0)) {
      yield buffer.subarray(0, filled);
      filled = 0;
    }
    if (typeof piece === "string") filled += encoder.encodeInto(piece, buffer.subarray(filled)).written;
    else if (isLarge) yield piece;
    else {
      buffer.set(piece, filled);
      filled += piece.length;
    }
  }
  if (filled > 0) yield buffer.subarray(0, filled);
}

function streamOf(pieces: readonly Piece[], byteLength: number): ReadableStream<Uint8Array> {
  const { readable, writable } = new FixedLengthStream(byteLength);
  const writer = writable.getWriter();
  const write = async (): Promise<void> => {
    for (const chunk of utf8Chunks(pieces)) await writer.write(chunk);
    await writer.close();
  };
  // Writing fails only when the reader has gone.
  write().catch(() => {});
  return readable;
}

/** Text that is never joined on its way out. It holds no lone surrogate, which UTF-8 cannot. */
export class LongText {
  readonly byteLength: number;
  readonly #source: readonly Piece[] | ReadableStream<Uint8Array>;

  /** Text that comes from another object as a stream can be read only once. */
  constructor(source: readonly Piece[] | ReadableStream<Uint8Array>, byteLength: number) {
    this.#source = source;
    this.byteLength = byteLength;
  }

  static of(pieces: readonly Piece[]): LongText {
    const lengths = pieces.map((piece) => (typeof piece === "string" ? utf8Length(piece) : piece.length));
    return new LongText(pieces, sum(lengths));
  }

  /** Its length is stated, so a client can tell if it is cut off. */
  stream(): ReadableStream<Uint8Array> {
    const source = this.#source;
    return source instanceof ReadableStream
      ? source.pipeThrough(new FixedLengthStream(this.byteLength))
      : streamOf(source, this.byteLength);
  }

  async text(): Promise<string> {
    const source = this.#source;
    if (!(source instanceof ReadableStream)) return joinPieces(source);
    const decoder = new TextDecoder("utf-8", UTF8_OPTIONS);
    const parts: string[] = [];
    let bytes = 0;
    try {
      for await (const chunk of chunksOf(source)) {
        bytes += chunk.length;
        parts.push(decoder.decode(chunk, { stream: true }));
      }
      // A stream whose sender fails can end as if it were complete.
      if (bytes < this.byteLength) throw new Error("A long text was cut off between two objects");
    } catch (error) {
      throw unavailable(error);
    }
    return parts.splice(0).join("");
  }
}

/** JSON text. */
export type ReplyText = string | LongText;

export function replyTextOf(pieces: readonly Piece[]): ReplyText {
  const isLong = sum(pieces.map(({ length }) => length)) > LONG_TEXT_CHARS;
  return isLong ? LongText.of(pieces) : joinPieces(pieces);
}

export function textOf(reply: ReplyText): string | Promise<string> {
  return typeof reply === "string" ? reply : reply.text();
}

/** A JSON list between `opening` and `closing`. Each entry's JSON is made when its turn comes. */
export function listText<Entry>(
  opening: string,
  entries: readonly Entry[],
  jsonOf: (entry: Entry, index: number) => Piece,
  closing: string,
): ReplyText {
  let length = 0;
  const pieces = entries.map((entry, index) => {
    const piece = compact(jsonOf(entry, index), length);
    length += piece.length;
    return piece;
  });
  if (length <= LONG_TEXT_CHARS && pieces.every((piece) => typeof piece === "string"))
    return `${opening}[${pieces.join(",")}]${closing}`;
  return LongText.of([`${opening}[`, ...pieces.flatMap((piece) => [",", piece]).slice(1), `]${closing}`]);
}

/** A stream's bytes. They share one buffer, so each chunk must be used before the next is asked for. */
export async function* chunksOf(
  stream: ReadableStream<Uint8Array>,
  chunkBytes = CHUNK_BYTES,
): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader({ mode: "byob" });
  try {
    for (let buffer = new ArrayBuffer(chunkBytes); ; ) {
      const { done, value } = await reader.readAtLeast(chunkBytes, new Uint8Array(buffer));
      if (value?.length) yield value;
      if (done) return;
      buffer = value.buffer as ArrayBuffer;
    }
  } finally {
    reader.releaseLock();
  }
}

/** A body's text, a chunk at a time. After a refusal the rest of the stream can still be read. */
export async function* textChunksOf(
  body: ReadableStream<Uint8Array>,
  limitBytes: number,
): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let bytes = 0;
  for await (const chunk of chunksOf(body)) {
    bytes += chunk.length;
    if (bytes > limitBytes) throw tooLarge("The body", limitBytes);
    yield decoder.decode(chunk, { stream: true });
  }
  yield decoder.decode();
}
