import { cuesBetween, type Span } from "./cues.ts";
import { jsonObjectsIn } from "./json-objects.ts";
import { correctionAfter, labelledIn } from "./labels.ts";
import { firstAndLast, matchesIn } from "./matches.ts";
import { type Excerpt, elementsIn } from "./tags.ts";

/** How plainly a form states an answer. Without a cue, a weaker one does not replace a stronger. */
const STRENGTH = { explicit: 3, prose: 2, remark: 1 } as const;
const MAX_BOX_CHARS = 1000;

/** Spaces, and the marks that open and close mathematics or text within it. */
const FILLER = String.raw`(?:[\s{}$~]|\\(?:[()[\],; ]|q?quad|text))*`;
const LIST_SEPARATOR = new RegExp(`^${FILLER}(?:[,;/|]${FILLER})?(?:(?:or|and)${FILLER})?$`, "i");
const ALTERNATIVE_AFTER_BOX = new RegExp(
  String.raw`^${FILLER}(?:[,(]\s?)?or\b${FILLER}(?:maybe |perhaps |possibly )?([^\s$)]*[^\s$).])`,
  "i",
);
const BOX_OPENING = /\\(?:boxed|fbox) ?(?:\{|(?<= )([\w.]{1,20})(?=\$))/g;
const UNIT_AFTER_BOX = /^(?:\$|\\\))?(?: |~|\\[, ])?(%|[\p{L}°]{1,12}(?:[/^][\p{L}\d²³^]{1,8})?)\.?(?:\n|$)/u;
/** JSON reads the start of LaTeX's `\frac`, `\boxed`, `\text` and `\right` as a control character. */
const SWALLOWED_COMMAND = /[\f\t\r\b](?=[a-z])/g;

export interface StatedAnswer extends Excerpt {
  form: "tag" | "json" | "box" | "label";
}

interface Statement extends StatedAnswer {
  strength: number;
}

/** Joins answers that stand side by side into one, "11 or 12", so that a list's last guess is not taken alone. */
function joinLists(text: string, excerpts: Excerpt[]): Excerpt[] {
  const lists: Excerpt[][] = [];
  for (const excerpt of excerpts) {
    const list = lists.at(-1);
    if (list && LIST_SEPARATOR.test(text.slice(list.at(-1)?.end, excerpt.start))) list.push(excerpt);
    else lists.push([excerpt]);
  }
  return lists.map((list) => ({
    text: [...new Set(list.map((excerpt) => excerpt.text.trim()))].join(" or "),
    start: list[0]?.start ?? 0,
    end: list.at(-1)?.end ?? 0,
  }));
}

function closingBrace(text: string, from: number): number | undefined {
  let depth = 1;
  for (let at = from; at < Math.min(text.length, from + MAX_BOX_CHARS); at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === "{") depth++;
    else if (text[at] === "}" && --depth === 0) return at;
  }
  return undefined;
}

/** What follows a box may belong to it: `\boxed{990} MJ` is not 990 kJ, and `\boxed{12} or 13` is a hedge. */
function withWhatFollows(content: string, after: string): string {
  const alternative = ALTERNATIVE_AFTER_BOX.exec(after)?.[1];
  if (alternative && /^[-\d.]|^\\[dt]?frac|^[A-Z]/.test(alternative)) return `${content} or ${alternative}`;
  const unit = /^[-\d.,]+$/.test(content) ? UNIT_AFTER_BOX.exec(after)?.[1] : undefined;
  return unit ? `${content} ${unit}` : content;
}

function boxesIn(text: string): Excerpt[] {
  const boxes: Excerpt[] = [];
  for (const { 0: opening, 1: unbraced, index: start } of firstAndLast(matchesIn(text, BOX_OPENING))) {
    const from = start + opening.length;
    const closing = unbraced ? from - 1 : closingBrace(text, from);
    if (closing === undefined || start < (boxes.at(-1)?.end ?? 0)) continue;
    const content = unbraced ?? text.slice(from, closing);
    const end = closing + 1;
    if (content.trim()) boxes.push({ text: withWhatFollows(content, text.slice(end, end + 60)), start, end });
  }
  return joinLists(text, boxes);
}

function tagged(text: string): Statement[] {
  const elements = firstAndLast(joinLists(text, elementsIn(text, "answer")));
  return elements.map((element) => ({ ...element, form: "tag", strength: STRENGTH.explicit }));
}

function inJson(text: string): Statement[] {
  return jsonObjectsIn(text).flatMap(({ value = {}, start, end }) => {
    const answer = Object.entries(value).find(([key]) => /^(?:final[_ ]?)?answer$/i.test(key))?.[1];
    if (answer === undefined) return [];
    const written = typeof answer === "string" ? answer : JSON.stringify(answer);
    const restored = written.replace(SWALLOWED_COMMAND, (control) => JSON.stringify(control).slice(1, -1));
    return [{ text: restored, start, end, form: "json", strength: STRENGTH.explicit }];
  });
}

function labelled(text: string): Statement[] {
  return labelledIn(text).map(({ manner, ...rest }) => ({
    ...rest,
    form: "label",
    strength: STRENGTH[manner],
  }));
}

/** Whether the later statement is the reply's new answer. `asideAt` is where the aside begins: see `statedAnswer`. */
function replaces(text: string, earlier: Statement, later: Statement, asideAt: number): boolean {
  // A tag or an object inside a label's sentence is what the label announces.
  if (later.start < earlier.end) return earlier.form === "label" && later.form !== "label";
  const { quoted, corrects, concludes, opensSentence } = cuesBetween(text, earlier, later);
  if (quoted) return false;
  if (corrects) return later.strength > STRENGTH.remark || later.text.startsWith("not ");
  if (later.strength === STRENGTH.explicit)
    return earlier.form !== "tag" || later.form === "tag" || concludes || opensSentence;
  if (earlier.start < asideAt && later.start > asideAt) return concludes && later.strength === STRENGTH.prose;
  if (later.strength >= earlier.strength) return true;
  return earlier.form !== "tag" && later.strength === STRENGTH.prose && (concludes || opensSentence);
}

/**
 * The last answer that a final reply states: in `<answer>` tags, in JSON, in `\boxed{}` or after a label.
 * `aside` is a part that follows the answer and holds none, such as a confidence. Prose after it only explains.
 */
export function statedAnswer(reply: string, aside?: Span): StatedAnswer | undefined {
  const text = aside
    ? reply.slice(0, aside.start) + "\n".repeat(aside.end - aside.start) + reply.slice(aside.end)
    : reply;
  const boxed = boxesIn(text).map((box): Statement => ({ ...box, form: "box", strength: STRENGTH.prose }));
  const statements = [...tagged(reply), ...inJson(reply), ...boxed, ...labelled(text)].sort(
    (a, b) => a.start - b.start,
  );
  const stated = statements.reduce<Statement | undefined>(
    (earlier, later) =>
      !earlier || replaces(text, earlier, later, aside?.start ?? Infinity) ? later : earlier,
    undefined,
  );
  if (!stated) return undefined;
  const correction = correctionAfter(text, stated.end);
  const last: StatedAnswer = correction ? { ...correction, form: "label" } : stated;
  const { form, start, end } = last;
  return { text: (boxesIn(last.text).at(-1)?.text ?? last.text).trim(), form, start, end };
}
