import type { JsonObject } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";

const OPENING = /\{[ \t\n\r]*["}]/g;
const SPACE = /[ \t\n\r]*/y;
const STRING = /"[ !#-[\]-\uffff]*(?:\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})[ !#-[\]-\uffff]*)*"/y;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const FAILED = -1;

/** A span of the text that is a JSON object. */
interface Span {
  start: number;
  end: number;
  depth: number;
  keys: string[];
}

/**
 * Finds the JSON object at every `{`, nested ones and ones inside strings included. Trying `JSON.parse` on
 * each span is quadratic. So spans are checked from the last to the first, and an outer one jumps over the
 * inner ones: a character is read at most twice, once as part of a string and once not.
 */
class Scanner {
  readonly #text: string;
  readonly #spans = new Map<number, Span>();
  #depth = 0;

  constructor(text: string) {
    this.#text = text;
  }

  scan(): Span[] {
    const starts = Array.from(this.#text.matchAll(OPENING), ({ index }) => index);
    for (const start of starts.reverse()) this.#object(start);
    return [...this.#spans.values()].reverse();
  }

  /** The position after a token and the space that follows it. */
  #past(token: RegExp, at: number): number {
    token.lastIndex = at;
    return token.test(this.#text) ? this.#skipSpace(token.lastIndex) : FAILED;
  }

  #skipSpace(at: number): number {
    if (this.#text.charCodeAt(at) > 32) return at;
    SPACE.lastIndex = at;
    SPACE.test(this.#text);
    return SPACE.lastIndex;
  }

  /** The position after the closing mark of a list of members that opens at `start`. */
  #list(start: number, closing: string, member: (at: number) => number): number {
    let at = this.#skipSpace(start + 1);
    if (this.#text[at] === closing) return at + 1;
    for (at = member(at); at !== FAILED && this.#text[at] === ","; ) at = member(this.#skipSpace(at + 1));
    return at !== FAILED && this.#text[at] === closing ? at + 1 : FAILED;
  }

  #value(at: number, level: number): number {
    const mark = this.#text[at];
    if (mark === '"') return this.#past(STRING, at);
    if (mark !== "{" && mark !== "[") return this.#past(SCALAR, at);
    const inner = this.#spans.get(at);
    this.#depth = Math.max(this.#depth, level + (inner?.depth ?? 1));
    if (this.#depth > LIMITS.jsonDepth) return FAILED;
    const end =
      mark === "[" ? this.#list(at, "]", (next) => this.#value(next, level + 1)) : (inner?.end ?? FAILED);
    return end === FAILED ? FAILED : this.#skipSpace(end);
  }

  #object(start: number): void {
    const keys: string[] = [];
    this.#depth = 1;
    const end = this.#list(start, "}", (at) => {
      const colon = this.#past(STRING, at);
      if (colon === FAILED || this.#text[colon] !== ":") return FAILED;
      keys.push(JSON.parse(this.#text.slice(at, colon)));
      return this.#value(this.#skipSpace(colon + 1), 1);
    });
    if (end !== FAILED) this.#spans.set(start, { start, end, depth: this.#depth, keys });
  }
}

/** The JSON objects of a text. Only one that is asked for is parsed. */
export class Blobs {
  readonly #text: string;
  readonly #spans: Span[];

  constructor(text: string) {
    this.#text = text;
    this.#spans = new Scanner(text).scan();
  }

  first(): JsonObject | undefined {
    return this.#parse(this.#spans[0]);
  }

  firstWith(key: string): JsonObject | undefined {
    return this.#parse(this.#spans.find(({ keys }) => keys.includes(key)));
  }

  /** The one with the most of these keys; the earliest wins a tie. */
  richest(wanted: readonly string[]): JsonObject | undefined {
    let best: Span | undefined;
    let most = -1;
    for (const span of this.#spans) {
      const count = wanted.filter((key) => span.keys.includes(key)).length;
      if (count > most) [best, most] = [span, count];
    }
    return this.#parse(best);
  }

  #parse(span: Span | undefined): JsonObject | undefined {
    return span && JSON.parse(this.#text.slice(span.start, span.end));
  }
}
