import { answerKey, matchAnswer } from "../../../core/answers/match.ts";
import { readingsOf } from "../../../core/answers/sentences.ts";
import type { MatchOptions } from "../../../core/answers/verdict.ts";
import type { Asked } from "../asked.ts";
import { LETTERS, optionsIn, placeOfLetter } from "../choices.ts";
import { MAX_ANSWER_CHARS } from "../schema.ts";

const MAX_GIVEN_CHARS = MAX_ANSWER_CHARS + 200;
const LETTER_THEN_TEXT = /^[([]?([a-z])(?:[)\]][.:]?\s*|[.:]\s+|\s+[-–—]\s+|\s+(?=\())(.+)$/is;
/** With no more than this between them, the text must be that letter's option. */
const LETTER_BESIDE_TEXT = /^([A-Z]),? (.+)$/s;
const FURTHER_CANDIDATE = /\bor\b|^(?:and\b|[,/&])|\b[B-H]\b|\bA\b(?! [a-z])|(?:^|[ (])[a-h](?:[).,]|$)/;
const ASKS_FOR_OUTPUT = /\b(?:print|output|return|value|result|evaluate|display|log)|[(=`]/i;

/** In `coding` all is output, but for words that answer a question in prose, such as "Which structure is LIFO?". */
function isOutput({ domain, question, answer }: Asked): boolean {
  if (domain !== "coding") return false;
  const isProse = /^(?:\S+\s+){3}/.test(question) && !ASKS_FOR_OUTPUT.test(question);
  return !(isProse && /^[\p{L} -]+$/u.test(answer));
}

function optionsOf(asked: Asked): MatchOptions {
  const { domain, question, tolerance, unit } = asked;
  return {
    kind: isOutput(asked) ? "output" : domain === "math" ? "math" : undefined,
    question,
    tolerance,
    unit,
  };
}

function sameAs(text: string, asked: Asked): (truth: string) => boolean {
  const options = optionsOf(asked);
  return (truth) => matchAnswer(text, truth, options).correct;
}

/** The place of the option that has this text. Text that fits two different options names neither. */
function placeOfText(text: string, options: readonly string[], asked: Asked): number | undefined {
  if (options.includes(text)) return options.indexOf(text);
  const [only, ...others] = new Set(options.filter(sameAs(text, asked)));
  return only === undefined || others.length > 0 ? undefined : options.indexOf(only);
}

function placeAgreed(stated: string, options: readonly string[], asked: Asked): number | undefined {
  const [, letter, text = ""] = LETTER_BESIDE_TEXT.exec(stated) ?? [];
  const place = letter === undefined ? undefined : placeOfText(text, options, asked);
  return place === placeOfLetter(letter ?? "") ? place : undefined;
}

function withoutDecoration(reading: string): string {
  return reading
    .replace(/\\(?:text|textbf|mathrm|mathbf) ?\{([^{}]*)\}/g, "$1")
    .replaceAll("\\ ", " ")
    .trim()
    .replace(/^(?:option|choice|letter):? /i, "")
    .replace(/^["'](.)["']$/, "$1")
    .replace(/(?<=^\(?[A-Z]\)?) is (?:correct|right|the (?:correct|right|best) (?:option|choice))$/, "");
}

/** The place of the one option that an answer names: by letter, by text, or by both if they agree. */
function placeNamed(answer: string, options: readonly string[], asked: Asked): number | undefined {
  const [stated = "", ...parts] = readingsOf(answer).map(withoutDecoration);
  const placeOfLone = (text: string): number | undefined => {
    const place = placeOfLetter(text);
    return place !== undefined && place < (options.length || LETTERS.length) ? place : undefined;
  };
  const lone = placeOfLone(stated);
  if (lone !== undefined) return lone;
  const byText = placeOfText(options.includes(answer) ? answer : stated, options, asked);
  const [, letter, text = ""] = LETTER_THEN_TEXT.exec(stated) ?? [];
  if (byText !== undefined) return byText;
  if (letter === undefined)
    return parts.map(placeOfLone).find((place) => place !== undefined) ?? placeAgreed(stated, options, asked);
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
  // A program that prints "A" did not print "a".
  if (isOutput(asked) && !/\bB[).:]/.test(asked.question)) return false;
  // Some sets letter their options inside the question, and give the letter as the answer.
  const place = /[A-Z]/.test(asked.answer) ? placeOfLetter(asked.answer) : undefined;
  return place !== undefined && placeNamed(answer, optionsIn(asked.question), asked) === place;
}

/** Equal for two spellings of one answer, so that they vote together. */
export function voteKey(given: string, asked: Asked): string {
  const answer = given.slice(0, MAX_GIVEN_CHARS);
  if (asked.choices.length > 0) {
    const place = placeNamed(answer, asked.choices, asked);
    if (place !== undefined) return `option ${place}`;
  }
  return answerKey(answer, optionsOf(asked));
}
