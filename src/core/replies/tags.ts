import type { Span } from "./cues.ts";
import { matchesIn } from "./matches.ts";

/** Small models drop the ">" of a closing tag. */
const TAG = /<\s?(\/?)\s?(?:final[_-]?)?(answer|confidence)(?:_(?:score|level))?(?:\s?>|(?<=\/\s?\w+)\b)/gi;
/** The prompt's own example, copied back. */
const PLACEHOLDER = "...";

type TagName = "answer" | "confidence";

/** What a part of a reply says, and where it stands with its markup. */
export interface Excerpt extends Span {
  text: string;
}

/** Each match of a pattern; its text is the first group, if there is one. */
export function excerptsOf(text: string, pattern: RegExp): Excerpt[] {
  return matchesIn(text, pattern).map((found) => ({
    text: found[1] ?? found[0],
    start: found.index,
    end: found.index + found[0].length,
  }));
}

/** The elements of that name. One that is not closed runs to the next tag or the end of its line. */
export function elementsIn(text: string, name: TagName): Excerpt[] {
  const tags = matchesIn(text, TAG);
  const closed: Excerpt[] = [];
  let unclosed: Excerpt | undefined;
  for (const [index, tag] of tags.entries()) {
    if (tag[1] || tag[2]?.toLowerCase() !== name) continue;
    const next = tags[index + 1];
    const from = tag.index + tag[0].length;
    const content = text.slice(from, next?.index);
    if (content === PLACEHOLDER) continue;
    if (next?.[1]) {
      closed.push({ text: content, start: tag.index, end: next.index + next[0].length });
    } else {
      const [line = ""] = /^\s*[^\n]*/.exec(content) ?? [];
      // An empty one may be a closing tag that lacks its slash.
      if (line.trim() || !unclosed) unclosed = { text: line, start: tag.index, end: from + line.length };
    }
  }
  // Beside closed elements, an open tag is more likely talk about the format.
  return closed.length > 0 || !unclosed ? closed : [unclosed];
}
