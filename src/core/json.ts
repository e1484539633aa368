import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { GymError } from "./errors.ts";
import { LIMITS } from "./limits.ts";

const NON_ASCII = /[^ -~]/;

const CHARS_IN_A_VALUE = 50;
const PIECE_CHARS = 2 ** 16;
const LONG_TEXT_MARKER = "<a long text>";

const encoder = new TextEncoder();
const utf8Buffer = new Uint8Array(PIECE_CHARS);

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Stops at `depth`, so it is safe on input that would overflow the stack. */
export function nestsDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (depth === 0) return true;
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    if (nestsDeeperThan(child, depth - 1)) return true;
  }
  return false;
}

/** The number of keys and values, with a text counting once more for every 50 characters. */
export function sizeOf(value: unknown): number {
  if (typeof value === "string") return 1 + value.length / CHARS_IN_A_VALUE;
  if (typeof value !== "object" || value === null) return 1;
  let size = 1;
  if (Array.isArray(value)) for (const child of value) size += sizeOf(child);
  else for (const key in value) size += sizeOf(key) + sizeOf(value[key as keyof object]);
  return size;
}

/** The characters of all the strings in a value, which its JSON has at least. */
export function textLengthOf(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 0;
  return Object.values(value).reduce((sum: number, child) => sum + textLengthOf(child), 0);
}

function isEscaped(text: string, at: number): boolean {
  let start = at;
  while (text[start - 1] === "\\") start--;
  return (at - start) % 2 === 1;
}

/** Counts keys and values by the marks before them, since parsing `{}` takes twenty times its length in memory. */
export function countJsonValues(text: string): number {
  let count = 1;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === "," || char === ":" || char === "[" || char === "{") count++;
    else if (char === '"') {
      do at = text.indexOf('"', at + 1);
      while (at > 0 && isEscaped(text, at));
      if (at < 0) break;
    }
  }
  return count;
}

/** Reads a caller's JSON. `what` names it in errors. */
export function parseJson(text: string, what: string): unknown {
  if (text.length > LIMITS.jsonValues && countJsonValues(text) > LIMITS.jsonValues) {
    const limit = LIMITS.jsonValues.toLocaleString("en");
    throw new GymError("too_large", `${what} holds more than the limit of ${limit} keys and values`);
  }
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new GymError("unreadable", `${what} is not JSON: ${(error as Error).message}`);
  }
  if (nestsDeeperThan(value, LIMITS.jsonDepth)) {
    throw new GymError("too_large", `${what} nests deeper than the limit of ${LIMITS.jsonDepth} levels`);
  }
  return value;
}

/** An empty body stands for `{}`. */
export function parseBody(text: string): unknown {
  return text.trim() === "" ? {} : parseJson(text, "The body");
}

function withSortedKeys(value: unknown): unknown {
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
}

/** Equal values give equal text, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, child: unknown) => withSortedKeys(child));
}

/** Hands over `canonicalJson` in pieces, so that a long string is never copied whole. */
function writeCanonicalJson(value: unknown, write: (piece: string) => void): void {
  const longTexts: string[] = [];
  const outline = JSON.stringify(value, (_key, child: unknown) => {
    if (typeof child !== "string" || child.length <= PIECE_CHARS) return withSortedKeys(child);
    longTexts.push(child);
    return LONG_TEXT_MARKER;
  });
  const parts = outline.split(LONG_TEXT_MARKER);
  // The value itself holds the marker.
  if (parts.length !== longTexts.length + 1) {
    write(canonicalJson(value));
    return;
  }
  for (const [index, between] of parts.entries()) {
    write(between);
    const text = longTexts[index];
    if (text) for (const piece of splitText(text, PIECE_CHARS)) write(JSON.stringify(piece).slice(1, -1));
  }
}

/** 128 bits of the value's SHA-256, in hex. */
export function digest(value: unknown): string {
  const hash = sha256.create();
  const add = (text: string): void => writeUtf8(text, (bytes) => hash.update(bytes));
  // A list, such as a group's actions, can be large, so its text is never made whole.
  if (Array.isArray(value) && value.length > 0) {
    for (const [index, part] of value.entries()) {
      add(index === 0 ? "[" : ",");
      writeCanonicalJson(part ?? null, add);
    }
    add("]");
  } else writeCanonicalJson(value, add);
  return bytesToHex(hash.digest().subarray(0, 16));
}

/** Cuts text into one or more pieces, never inside a surrogate pair. */
export function splitText(text: string, pieceChars: number): string[] {
  const pieces: string[] = [];
  let start = 0;
  do {
    let end = start + pieceChars;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end -= 1;
    pieces.push(text.slice(start, end));
    start = end;
  } while (start < text.length);
  return pieces;
}

/** Hands over the text's UTF-8 in pieces, which share one buffer. */
function writeUtf8(text: string, write: (bytes: Uint8Array) => void): void {
  for (let at = 0; at < text.length; ) {
    // The buffer fills before the slice ends, so a surrogate pair that the slice cuts is read next time.
    const { read, written } = encoder.encodeInto(text.slice(at, at + PIECE_CHARS + 1), utf8Buffer);
    write(utf8Buffer.subarray(0, written));
    at += read;
  }
}

export function utf8Length(text: string): number {
  if (!NON_ASCII.test(text)) return text.length;
  let length = 0;
  writeUtf8(text, (bytes) => {
    length += bytes.length;
  });
  return length;
}

/** Encodes only when the length alone cannot tell: a UTF-16 unit takes one to three bytes. */
export function exceedsBytes(text: string, bytes: number): boolean {
  return text.length > bytes || (text.length * 3 > bytes && utf8Length(text) > bytes);
}

/** The size of a value's JSON in UTF-8. */
export function jsonBytes(value: unknown): number {
  return utf8Length(JSON.stringify(value));
}

/** Undefined if the text is not JSON. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function jsonObjectIn(text: string): JsonObject | undefined {
  const value = jsonIn(text);
  return isObject(value) ? value : undefined;
}
