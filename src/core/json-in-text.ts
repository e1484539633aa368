import { type JsonObject, nestsDeeperThan } from "./json.ts";
import { LIMITS } from "./limits.ts";

/** Bounds the failed parses, which are slow, that one reply can cause. */
const MAX_CANDIDATES = 16;
const OBJECT_OPENING = /\{\s*["}]/y;

function opensObject(text: string, at: number): boolean {
  OBJECT_OPENING.lastIndex = at;
  return OBJECT_OPENING.test(text);
}

/** The outermost balanced spans, found in one pass. A stray brace or quote hides nothing after its line. */
function objectSpans(text: string): [number, number][] {
  const spans: [number, number][] = [];
  const open: number[] = [];
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (inString) {
      if (char === "\\") at++;
      else if (char === '"' || char === "\n") inString = false;
    } else if (char === '"') {
      inString = open.length > 0;
    } else if (char === "{") {
      if (opensObject(text, at)) open.push(at);
    } else if (char === "}") {
      const start = open.pop();
      if (start === undefined) continue;
      while ((spans.at(-1)?.[0] ?? -1) > start) spans.pop();
      spans.push([start, at + 1]);
    }
  }
  return spans;
}

/** The JSON objects in a reply, the last first: a model reasons before it answers. */
export function jsonObjectsIn(text: string): JsonObject[] {
  return objectSpans(text)
    .slice(-MAX_CANDIDATES)
    .reverse()
    .flatMap(([start, end]) => {
      try {
        const value: JsonObject = JSON.parse(text.slice(start, end));
        return nestsDeeperThan(value, LIMITS.jsonDepth) ? [] : [value];
      } catch {
        return [];
      }
    });
}
