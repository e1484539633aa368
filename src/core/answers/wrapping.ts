import { closingBracket } from "./brackets.ts";
import { HEDGE } from "./words.ts";

const BOX = /\\(?:boxed|fbox) ?(?=\{)/g;
const MAX_BOXES = 50;
export const CONNECTIVE =
  "(?:(?:so|thus|therefore|hence),? )?(?:(?:I think|I believe|we (?:find|get|have))(?: that)? |that )?";
const LEAD_IN = new RegExp(
  String.raw`^${CONNECTIVE}(?:(?:(?:the|my|our) )?(?:(?:final|correct|right|best) )?(?:answer|result|output|option|choice|solution)s?(?: (?:is|are)\b:?| ?[:=]|(?= ?[$\\]))|it is\b|it['’]s\b)?\s*`,
  "i",
);
const SIGN_OFF =
  /(?:\.? I hope it is correct| is (?:the|our|my) (?:final |correct )?(?:answer|solution))\.?$/i;
const TICK = /^[✅✔✓☑]\uFE0F?\s*|\s?[✅✔✓☑]\uFE0F?$/gu;
const CAPTION = /^[\p{L} ]{3,80}:\s*(?=\$|\\[([])/u;
const WRAPPERS = [
  /^```(?:[a-z]*\n)?(.+)```$/s,
  /^`([^`]+)`$/,
  /^([^*]+)\*\*$/,
  /^\*\*([^*]+)$/,
  /^\*([^*]+)\*$/,
  /^__?([^_]+)__?$/,
];
const NEUTRAL_COMMAND = /\\(?:in|equiv|approx|implies|Rightarrow|therefore|q?quad|displaystyle)$/;
/** Words that make what follows a bound or an operand, and not the answer. */
const OPERATOR_WORD =
  /\b(?:than|least|most|over|under|above|below|minus|negative|plus|times|twice|half|sqrt|sin|cos|tan|log|ln|(?:root|square|cube) of|and|to)$/i;

function withoutMarkdown(text: string): string {
  return WRAPPERS.reduce((inner, wrapper) => wrapper.exec(inner)?.[1]?.trim() ?? inner, text.trim());
}

/** A dollar sign that opens no formula, as in "$5 or $6", is money. */
export function withoutMathDelimiters(text: string): string {
  return text
    .replace(/(?<!\\)\\[()[\]]/g, "")
    .replace(/(?<!\\)(\$\$?)((?:\\.|[^$\\])+)\1(?!\d)/gs, "$2")
    .replace(/^\$(?=\\boxed)/, "")
    .trim();
}

/** Whether the words before a box only introduce it, as "The sum is" does and "not" or a minus sign does not. */
export function introduces(head: string): boolean {
  const sentence =
    head
      .split(/[.!?]\s/)
      .at(-1)
      ?.trim() ?? "";
  if (sentence === "") return true;
  // A command such as \le or \sqrt ends in letters too, but is no word.
  if (/\\[a-z]+$/i.test(sentence) && !NEUTRAL_COMMAND.test(sentence)) return false;
  return (
    /(?:\p{L}{2},?|[:≡]|(?<![<>!])=)$/u.test(sentence) &&
    !HEDGE.test(sentence) &&
    !OPERATOR_WORD.test(sentence)
  );
}

/** The sentence from the first box on, without the boxes. What follows stays: it may be a unit or another answer. */
function fromBoxes(text: string): string {
  if (!text.includes("box")) return text;
  const boxes = [...text.matchAll(BOX)].slice(0, MAX_BOXES).flatMap(({ index, 0: command }) => {
    const end = closingBracket(text, index + command.length);
    return end < 0
      ? []
      : [{ start: index, end: end + 1, content: text.slice(index + command.length + 1, end) }];
  });
  const outer = boxes.filter((box) => !boxes.some(({ start, end }) => start < box.start && box.end < end));
  const last = outer.at(-1);
  if (!last) return text;
  const stated = outer.every(({ content }) => content === last.content) ? [last] : outer;
  const head = text.slice(0, stated[0]?.start);
  const joined = stated.map(({ content, end }, index) => {
    const next = stated[index + 1];
    return content.replace(BOX, "") + (next ? text.slice(end, next.start).replace(/^\s*$/, ", ") : "");
  });
  const tail = text.slice(last.end);
  const [rest = ""] = tail.split(/\.(?:\s|$)/, 1);
  const isRevised = HEDGE.test(tail) || /\d/.test(tail.slice(rest.length));
  return (introduces(head) ? "" : head) + joined.join("") + (isRevised ? tail : rest);
}

function withoutFullStop(text: string): string {
  // After a digit, a bracket or a lone letter, "!" is a factorial.
  return text.replace(/(?<=[^.])\.$|(?<=\p{L}{3})!$/u, "");
}

/** A truth without Markdown, math delimiters, a box or a closing full stop. */
export function unwrapped(text: string): string {
  const plain = withoutMarkdown(text.replace(/(?<![\w)}])\*\*([^*]+)\*\*/g, "$1"));
  return withoutMarkdown(withoutFullStop(fromBoxes(withoutMathDelimiters(plain)).trim()));
}

/** What a reply states, also without "The answer is" and the like. */
export function withoutLeadIn(reply: string): string {
  const stated = reply
    .trim()
    .replace(TICK, "")
    .replace(/^\*\*([^*]+)\*\*/, "$1")
    .replace(LEAD_IN, "")
    .replace(CAPTION, (caption) => (introduces(caption.replace(/:\s*$/, "")) ? "" : caption));
  return unwrapped(unwrapped(stated.replace(SIGN_OFF, "")).replace(LEAD_IN, "").replace(SIGN_OFF, ""));
}

/** The forms that a program's output may have in a reply: each lacks one more layer of wrapping. */
export function layersOf(reply: string): string[] {
  const stated = reply.trim().replace(LEAD_IN, "");
  const fenced = /^```(?:[a-z]*\n)?(.+)```$|^`([^`]+)`\.?$/s.exec(stated);
  // What stands in a code span is literal.
  if (fenced) return [reply, fenced[1] ?? fenced[2] ?? ""];
  const marked =
    /^(?:\*\*(.+)\*\*|(?:\$|\\\()?\\boxed\{(?:\\text(?:tt)?\{(.+)\}|(.+))\}(?:\$|\\\))?)\.?$/s.exec(stated);
  return [reply, stated, marked?.slice(1).find(Boolean) ?? stated.replace(/(?<=[^.])\.$/, "")];
}
