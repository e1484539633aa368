import { closingBracket } from "../../../../core/answers/brackets.ts";
import { RowProblem, wordKey } from "../../rows.ts";

const AFTER_HASHES = /(?:^|\s)####\s*([^\n#]+)(?:\n\s*The answer is:? (.*))?$/;
const BOX = /\\(?:boxed|fbox)(?:\s*\{|\s+([^\s${}]+))/g;
/** Without a colon, only a number or a formula is surely the answer. */
const STATED =
  /\S\s+(?:the )?(?:final )?answer(?: is)?(?::\s*([^\n]{1,60}?)|(?<= is) (\$[^$\n]+\$|-?[\d,./]*\d))\.?(?: I hope it is correct\.)?$/i;

/** The text from `start` to the brace that closes the one before it. */
function braced(text: string, start: number): string {
  const end = closingBracket(text, start - 1);
  if (end < 0) throw new RowProblem("its boxed answer has no closing brace");
  return text.slice(start, end);
}

function boxedIn(solution: string): string | undefined {
  const boxes = [...solution.matchAll(BOX)].map(
    (box) => box[1]?.replace(/\.$/, "") ?? braced(solution, box.index + box[0].length).trim(),
  );
  if (new Set(boxes.map((box) => box.replace(/\s/g, ""))).size > 1)
    throw new RowProblem("its solution boxes several answers (--map answer=COLUMN may give one)");
  if (boxes[0] === "") throw new RowProblem("its solution's box is empty");
  return boxes[0];
}

/** If a closing sentence gives another answer, "####" began a Markdown heading. */
function afterHashes(solution: string): string | undefined {
  const [, hashed, restated] = AFTER_HASHES.exec(solution) ?? [];
  const isRestated = restated === undefined || wordKey(restated).includes(wordKey(hashed ?? ""));
  return isRestated ? hashed?.trim() : undefined;
}

/** The answer that a worked solution ends in, and a note on where it stood. */
export function finalAnswer(solution: string): { answer: string; note: string } | undefined {
  const hashed = afterHashes(solution);
  const boxed = hashed === undefined || hashed.includes("\\boxed") ? boxedIn(hashed ?? solution) : undefined;
  if (boxed !== undefined) return { answer: boxed, note: "answer: the part in \\boxed{} was taken" };
  if (hashed !== undefined) return { answer: hashed, note: "answer: the part after #### was taken" };
  const [, afterColon, stated = afterColon] = STATED.exec(solution) ?? [];
  return stated === undefined
    ? undefined
    : { answer: stated, note: 'answer: the part after "the answer is" was taken' };
}

/** Too long for a reply to be matched with. */
export function isParagraph(answer: string): boolean {
  const words = answer.match(/(?<!\S)\p{L}{2,}(?=[\s,.;:]|$)/gu)?.length ?? 0;
  const hasSentences = /\p{Ll}{3}[.!?]\s+\p{Lu}|\d\.\s+\p{Lu}|\S\n+\s*\S/u.test(answer);
  const ideographs = answer.match(/[\p{sc=Han}\p{sc=Hiragana}]/gu)?.length ?? 0;
  return words >= (hasSentences ? 8 : 20) || ideographs >= 40;
}
