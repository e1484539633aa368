import { splitText, utf8Length } from "../core/json.ts";
import { sum } from "../core/numbers.ts";
import { encodeIfWide, joinPieces, LONG_TEXT_CHARS, type Piece, UTF8_OPTIONS } from "../core/text-pieces.ts";
import { unavailable } from "./failures.ts";
import { CHUNK_BYTES, chunksOf } from "./streams.ts";

const encoder = new TextEncoder();

/** Short pieces are sent together, since each chunk costs a turn of the runtime and a write. */
function* utf8Chunks(pieces: readonly Piece[]): Generator<Uint8Array> {
  let chunk = new Uint8Array();
  let filled = 0;
  for (const piece of pieces.flatMap((whole): Piece[] =>
    typeof whole === "string" ? splitText(whole, CHUNK_BYTES) : [whole],
  )) {
    // A UTF-16 unit takes at most three bytes.
    const room = typeof piece === "string" ? 3 * piece.length : piece.length;
    if (filled + room > chunk.length) {
      if (filled > 0) yield chunk.subarray(0, filled);
      [chunk, filled] = [new Uint8Array(Math.max(room, 4 * CHUNK_BYTES)), 0];
    }
    if (typeof piece === "string") filled += encoder.encodeInto(piece, chunk.subarray(filled)).written;
    else {
      chunk.set(piece, filled);
      filled += piece.length;
    }
  }
  if (filled > 0) yield chunk.subarray(0, filled);
}

function streamOf(pieces: readonly Piece[], expectedLength: number): ReadableStream<Uint8Array> {
  const chunks = utf8Chunks(pieces);
  return new ReadableStream({
    expectedLength,
    pull(controller): void {
      const { done, value } = chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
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

export function replyTextOf(pieces: readonly Piece[], longChars: number): ReplyText {
  const isLong = sum(pieces.map(({ length }) => length)) > longChars;
  return isLong ? LongText.of(pieces) : joinPieces(pieces);
}

export function joinedText(reply: ReplyText): string | Promise<string> {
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
    const json = jsonOf(entry, index);
    const piece = length > LONG_TEXT_CHARS ? encodeIfWide(json) : json;
    length += piece.length;
    return piece;
  });
  if (length <= LONG_TEXT_CHARS) return `${opening}[${joinPieces(pieces, ",")}]${closing}`;
  return LongText.of([`${opening}[`, ...pieces.flatMap((piece) => [",", piece]).slice(1), `]${closing}`]);
}
