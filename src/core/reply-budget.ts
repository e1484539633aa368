import { tooLarge } from "./errors.ts";
import { utf8Length } from "./json.ts";
import { LIMITS } from "./limits.ts";

/** Text is held until it is measured, and what is held for long is slow to be collected. */
const UNMEASURED_BYTES = 2 ** 20;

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
