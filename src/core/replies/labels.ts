// Answers that words announce: "Answer: 12", "the answer is 12", "No, it's 13".
import { groupBy } from "../group-by.ts";
import { firstAndLast, matchesIn } from "./matches.ts";
import { type Excerpt, excerptsOf } from "./tags.ts";

const MAX_EXPLICIT_WORDS = 5;
const MAX_ANSWER_CHARS = 1000;
const RESULT_MARK = "#### ";
const IS_WORD = / is\b/;

const LABEL = new RegExp(
  [
    /\b(?<!(?:check|verify|confirm|test)(?:ing)? \w{2,4} )(?:answer|(?:correct|right|best) (?:option|choice))[*_"]{0,3}(?: (?:is|should be)\b[*_]{0,2}:?| ?[:=：])(?:\*\*(?=\s))?\s{0,8}/,
    /^#### (?!answer|confidence|final)/,
    // A heading, a line with a dash, or a table's row.
    /^[#* ]{0,8}(?:final )?answer\*{0,2}(?:\r?\n\s{0,8}| [-–—] )/,
    /^\| ?\*{0,2}(?:final )?answer\*{0,2} {0,20}\| {0,20}(?=[^|\n]*\|\r?$(?!\n\| ?:?-))/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gim",
);
/** Display mathematics and code may open on a line of their own, and an alternative ("or 13") may follow on the next. */
const STATEMENT = /^(?:\$\$[^$]*\$\$|\\\[[\s\S]*?\\\]|```[\s\S]*?```|[^\n]*(?:\nor [^\n]*)?)/;
/** A string, a collection or code, in which no sentence ends. */
const LITERAL = /^\*{0,2}(?:```[\s\S]*```|`[^`]+`|'[^']*'|"[^"]*"|[[({]+['"].*['"][\])}]+)/;
/** What follows "the answer is" when a sentence talks about the answer and does not give it. */
const REMARK =
  /^(?:(?:in)?correct|right|wrong|unique|consistent|reasonable|plausible|valid|not|also|because|found|given|due|in line|\w{3,}(?:ed|ing) (?:by|on|from|in|to|with|as|above))\b/;
/** A full stop after "St" or an initial ends no sentence; after an option's letter it does, if a sentence follows. */
const SENTENCE_END =
  /(?<=[\p{L}]{4}|[\d)*}$%`])[.!] (?![Oo]r\b)|(?<=^[A-J])\. (?=\p{Lu}\p{Ll}* \p{Ll}+ \p{Ll})/gu;
const TAKING_BACK = String.raw`\b(?:[Ww]ait|[Aa]ctually|No|[Oo]ops|[Ss]orry|[Cc]orrection|(?:is|['’]s|was) (?:wrong|incorrect))(?:,? no)?[,.:;!—–* -]{1,5}`;
const RESTATING = "(?:[Ii]t(?:['’]s| is| should be)|I (?:get|mean)|[Mm]ake that)(?: actually)?";
/** Only a number or a name, so that "Actually, it is well known." corrects nothing. */
const SHORT_ANSWER = String.raw`[-−$]{0,2}\d[\d.,/]{0,30}?%?|\p{Lu}\p{L}{0,30}(?: \p{Lu}\p{L}{1,30}){0,2}`;
const CORRECTION = new RegExp(
  String.raw`${TAKING_BACK}${RESTATING} \*{0,2}(${SHORT_ANSWER})\*{0,2}(?=[.!]?(?:\r?\n|$)|[.!] )`,
  "gu",
);

interface Labelled extends Excerpt {
  manner: "explicit" | "prose" | "remark";
}

/** Drops what joined an answer to the rest of its line, as in "Paris (" or "12, and". */
export function withoutTrailingConnector(line: string): string {
  return line.trim().replace(/(?:[,;(|–—]| -| \*\*| and| with| but|\s){1,8}$/, "");
}

function firstSentence(line: string): string {
  const literalEnd = LITERAL.exec(line)?.[0].length ?? 0;
  return line.slice(0, matchesIn(line, SENTENCE_END).find(({ index }) => index >= literalEnd)?.index);
}

/** "####" marks a result, as in GSM8K, but also a Markdown heading: that has words, and a text below it. */
function isHeading(label: Excerpt, line: string, below: string): boolean {
  return label.text === RESULT_MARK && /\p{L}{2}/u.test(line) && /[\p{L}\d]/u.test(below);
}

/** Each kind is thinned apart, so that a loop of "The answer is correct." cannot crowd out an answer. */
function labelsIn(text: string): Excerpt[] {
  const kindOf = ({ text: words, end }: Excerpt): Labelled["manner"] => {
    if (!IS_WORD.test(words)) return "explicit";
    return REMARK.test(text.slice(end, end + MAX_ANSWER_CHARS)) ? "remark" : "prose";
  };
  const kinds = [...groupBy(excerptsOf(text, LABEL), kindOf).values()];
  return kinds.flatMap(firstAndLast).sort((a, b) => a.start - b.start);
}

export function labelledIn(text: string): Labelled[] {
  return labelsIn(text).flatMap((label) => {
    const rest = text.slice(label.end, label.end + MAX_ANSWER_CHARS);
    const [line = ""] = STATEMENT.exec(rest) ?? [];
    const sentence = firstSentence(line);
    const answer = withoutTrailingConnector(sentence);
    if (!answer || isHeading(label, line, rest.slice(line.length))) return [];
    const isProse = IS_WORD.test(label.text) || answer.split(/\s+/).length > MAX_EXPLICIT_WORDS;
    const manner = isProse ? (REMARK.test(answer) ? "remark" : "prose") : "explicit";
    return [{ text: answer, start: label.start, end: label.end + sentence.length, manner }];
  });
}

/** The 13 of "Wait, no, it's 13.", which takes back the answer that ends at `from`. */
export function correctionAfter(text: string, from: number): Excerpt | undefined {
  const found = excerptsOf(text.slice(from), CORRECTION).at(-1);
  return found && { text: found.text, start: from + found.start, end: from + found.end };
}
