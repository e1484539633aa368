import { tooLarge } from "./errors.ts";
import { utf8Length } from "./json.ts";
import { LIMITS } from "./limits.ts";
import { encodeIfWide, LONG_TEXT_CHARS, type Piece } from "./text-pieces.ts";

/** A usual batch of rollouts, with its observations, is shorter than this, and is sent as one string. */
export const LONG_BATCH_CHARS = 3 * LONG_TEXT_CHARS;

/** Counts a reply as it is written, to refuse a huge one before it fills the memory. */
export class ReplyBudget {
  readonly #longChars: number;
  readonly #unmeasured: string[] = [];
  #bytes = 0;
  #chars = 0;

  /** Up to `longChars` the reply is left as it is: it fits even at three bytes a character. */
  constructor(longChars = LONG_TEXT_CHARS) {
    this.#longChars = longChars;
  }

  get isExceeded(): boolean {
    return this.#bytes > LIMITS.replyBytes;
  }

  count(text: string): void {
    this.#chars += text.length;
    this.#unmeasured.push(text);
    if (this.#chars <= this.#longChars) return;
    for (const part of this.#unmeasured.splice(0)) this.#bytes += utf8Length(part);
  }

  /** The form in which to keep text that has been counted. */
  pieceOf(text: string): Piece {
    return this.#chars > this.#longChars ? encodeIfWide(text) : text;
  }

  /** Counts the text, and throws if it does not fit. */
  spend(text: string): string {
    this.count(text);
    if (this.isExceeded) throw tooLarge("The reply", LIMITS.replyBytes);
    return text;
  }
}
