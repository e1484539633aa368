// Long text is kept and read in pieces. Whole, it is copied at every turn, and one character beyond
// Latin-1 doubles the size of each copy.

/** Shorter text stays one string, which is quicker. */
export const LONG_TEXT_CHARS = 2 ** 20;
export const UTF8_OPTIONS = { fatal: false, ignoreBOM: true };
const BEYOND_LATIN_1 = /[\u0100-\uffff]/;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", UTF8_OPTIONS);

/** Text, or its UTF-8. */
export type Piece = string | Uint8Array;

export function encodeIfWide(piece: Piece): Piece {
  return typeof piece === "string" && BEYOND_LATIN_1.test(piece) ? encoder.encode(piece) : piece;
}

export function joinPieces(pieces: readonly Piece[], separator = ""): string {
  return pieces.map((piece) => (typeof piece === "string" ? piece : decoder.decode(piece))).join(separator);
}

/** A stream's text as it arrives. Past `limitBytes` it throws `refusal`. */
export async function* decodeWithin(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  limitBytes: number,
  refusal: (limitBytes: number) => Error,
): AsyncGenerator<string> {
  const streamDecoder = new TextDecoder();
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.byteLength;
    if (bytes > limitBytes) throw refusal(limitBytes);
    yield streamDecoder.decode(chunk, { stream: true });
  }
  yield streamDecoder.decode();
}
