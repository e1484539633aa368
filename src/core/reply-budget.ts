import { tooLarge } from "./errors.ts";
import { utf8Length } from "./json.ts";
import { LIMITS } from "./limits.ts";

/** Shorter text stays one string, which is quicker. */
export const LONG_TEXT_CHARS = 2 ** 20;
/** Text is held until it is measured. */
const UNMEASURED_BYTES = 6 * 2 ** 20;
export const UTF8_OPTIONS = { fatal: false, ignoreBOM: true };
const BEYOND_LATIN_1 = /[\u0100-\uffff]/;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", UTF8_OPTIONS);

/** Text, or its UTF-8. */
export type Piece = string | Uint8Array;

/** The form in which to keep a piece that follows `before` characters. As a string, wide text takes twice the memory. */
export function compact(piece: Piece, before: number): Piece {
  const isWide = before > LONG_TEXT_CHARS && typeof piece === "string" && BEYOND_LATIN_1.test(piece);
  return isWide ? encoder.encode(piece) : piece;
}

export function joinPieces(pieces: readonly Piece[]): string {
  return pieces.map((piece) => (typeof piece === "string" ? piece : decoder.decode(piece))).join("");
}

/** Counts a reply as it is written, to refuse a huge one before it fills the memory. */
export class ReplyBudget {
  /** All that has been counted. */
  chars = 0;
  readonly #unmeasured: string[] = [];
  #bytes = 0;
  #unmeasuredChars = 0;

  get isExceeded(): boolean {
    return this.#bytes > LIMITS.replyBytes;
  }

  count(text: string): void {
    this.chars += text.length;
    this.#unmeasured.push(text);
    this.#unmeasuredChars += text.length;
    // A UTF-16 unit takes at most three bytes, so most replies never need encoding.
    if (this.#unmeasuredChars * 3 <= Math.min(LIMITS.replyBytes - this.#bytes, UNMEASURED_BYTES)) return;
    for (const part of this.#unmeasured.splice(0)) this.#bytes += utf8Length(part);
    this.#unmeasuredChars = 0;
  }

  /** Counts the text, and throws if it does not fit. */
  spend(text: string): string {
    this.count(text);
    if (this.isExceeded) throw tooLarge("The reply", LIMITS.replyBytes);
    return text;
  }
}
