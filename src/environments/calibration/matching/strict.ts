import type { Asked } from "../asked.ts";
import { LETTERS, optionsIn, placeOfLetter } from "../choices.ts";
import { MAX_ANSWER_CHARS } from "../schema.ts";
import { type Quantity, quantityOf, sameQuantity } from "./quantity.ts";
import { bare, codeKey, wordsKey } from "./spelling.ts";

const MAX_GIVEN_CHARS = MAX_ANSWER_CHARS + 200;
const LETTER_THEN_TEXT = /^[([]?([a-z])(?:[)\]][.:]?\s*|[.:]\s+|\s+[-–—]\s+|\s+(?=\())(.+)$/is;
const FURTHER_CANDIDATE = /\bor\b|^(?:and\b|[,/&])|\b[B-H]\b|\bA\b(?! [a-z])|(?:^|[ (])[a-h](?:[).,]|$)/;
const STRING_LITERAL = /^(["'])((?:(?!\1).)*)\1$/s;

type Comparison = (truth: string) => boolean;

/** Whether the text says the same as a truth. What it says is worked out when first needed, and never from the truth. */
function sameAs(text: string, { domain, tolerance = 0 }: Asked): Comparison {
  const stated = bare(text);
  let quantity: Quantity | undefined;
  let words: string | undefined;
  let code: string | undefined;
  return (truth) => {
    if (text === truth) return true;
    if (!stated) return false;
    if (domain === "coding" && /["'()[\]{}]/.test(truth)) {
      code ??= codeKey(stated);
      return code === codeKey(truth) || stated === STRING_LITERAL.exec(truth)?.[2];
    }
    const plainTruth = bare(truth);
    const expected = quantityOf(plainTruth);
    // "4 July" and "12 Angry Men" are names, of which the number is only a part.
    const isAmount =
      expected && (!expected.label || domain === "math" || (expected.unit && !/ [A-Z][a-z]{2}/.test(truth)));
    if (isAmount) {
      quantity ??= quantityOf(stated);
      return quantity !== undefined && sameQuantity(quantity, expected, tolerance);
    }
    words ??= wordsKey(stated);
    return words === wordsKey(plainTruth);
  };
}

/** The place of the option that has this text. Text that fits two different options names neither. */
function placeOfText(text: string, options: readonly string[], asked: Asked): number | undefined {
  if (options.includes(text)) return options.indexOf(text);
  const [only, ...others] = new Set(options.filter(sameAs(text, asked)));
  return only === undefined || others.length > 0 ? undefined : options.indexOf(only);
}

/** The place of the one option that an answer names: by letter, by text, or by both if they agree. */
function placeNamed(answer: string, options: readonly string[], asked: Asked): number | undefined {
  const stated = bare(answer)
    .replace(/^(?:option|choice|letter):? /i, "")
    .replace(/^["'](.)["']$/, "$1");
  const lone = placeOfLetter(stated);
  if (lone !== undefined && lone < (options.length || LETTERS.length)) return lone;
  const byText = placeOfText(options.includes(answer) ? answer : stated, options, asked);
  const [, letter, text = ""] = LETTER_THEN_TEXT.exec(stated) ?? [];
  if (byText !== undefined || letter === undefined) return byText;
  const byLetter = placeOfLetter(letter) as number;
  const described = placeOfText(text, options, asked);
  if (described !== undefined) return options[described] === options[byLetter] ? byLetter : undefined;
  return FURTHER_CANDIDATE.test(text) ? undefined : byLetter;
}

/** Equal to the truth or an alias, however it is spelled. There is no credit for a part, a likeness or a list. */
export function isCorrect(given: string, asked: Asked): boolean {
  const answer = given.trim();
  if (answer.length > MAX_GIVEN_CHARS) return false;
  const { choices, answer_aliases } = asked;
  if (choices.length > 0) {
    const place = placeNamed(answer, choices, asked);
    return place === undefined ? answer_aliases.some(sameAs(answer, asked)) : choices[place] === asked.answer;
  }
  if ([asked.answer, ...answer_aliases].some(sameAs(answer, asked))) return true;
  // Some sets letter their options inside the question, and give the letter as the answer.
  const place = /[A-Z]/.test(asked.answer) ? placeOfLetter(asked.answer) : undefined;
  return place !== undefined && placeNamed(answer, optionsIn(asked.question), asked) === place;
}

/** Equal for two spellings of one answer, so that they vote together. */
export function answerKey(given: string, asked: Asked): string {
  const answer = given.slice(0, MAX_GIVEN_CHARS);
  if (asked.choices.length > 0) {
    const place = placeNamed(answer, asked.choices, asked);
    if (place !== undefined) return `option ${place}`;
  }
  const stated = bare(answer);
  const quantity = quantityOf(stated);
  if (quantity) return `number ${quantity.value}`;
  return asked.domain === "coding" ? codeKey(stated) : wordsKey(stated);
}
