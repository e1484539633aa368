import { placeOfLetter } from "../../../../environments/calibration/choices.ts";
import { plainNumber } from "../../cells.ts";
import { wordKey } from "../../rows.ts";
import { ANSWER_FORMS, type AnswerForm } from "../recipe.ts";
import { type Choices, splitLabel } from "./choices.ts";

/** If the commonest form reads a smaller share of the rows, the rest are not typos: the file mixes forms. */
const MIN_SHARE = 0.9;
const NAMED_CHOICE = /^(?:option|choice|answer)[ _]?([a-z])$/i;

export const FORM_NAMES: Record<AnswerForm, string> = {
  text: "the right choice's text",
  letter: "the right choice's letter",
  index0: "the right choice's place, from 0",
  index1: "the right choice's place, from 1",
};

export interface Question extends Choices {
  answer: string;
}

function indexByText({ answer, texts }: Question): number {
  if (texts.includes(answer)) return texts.indexOf(answer);
  const index = texts.findIndex((text) => text.toLowerCase() === answer.toLowerCase());
  if (index >= 0) return index;
  // "B) oak" names its choice twice, and the two must agree.
  const { label = "", text } = splitLabel(answer) ?? {};
  const lettered = placeOfLetter(label) ?? -1;
  if (text !== undefined && texts[lettered] === text) return lettered;
  return /^-?\d+\.0+$/.test(answer) ? texts.indexOf(answer.replace(/\.0+$/, "")) : -1;
}

/** A row's own labels decide, whether they are letters or numbers. A choice's column is a label too. */
function indexByLabel({ answer, labels, columns = [] }: Question): number {
  const letter = NAMED_CHOICE.exec(answer)?.[1] ?? answer;
  const key = wordKey(String(plainNumber(letter) ?? letter));
  const own =
    key === "" || answer.startsWith("-") ? -1 : (labels ?? []).findIndex((label) => wordKey(label) === key);
  if (own >= 0) return own;
  const areLettered = labels?.some((label) => placeOfLetter(label) !== undefined);
  return (
    (areLettered ? undefined : placeOfLetter(letter)) ??
    columns.findIndex((column) => key.length > 2 && wordKey(column) === key)
  );
}

/** The text of the choice that the answer names, if it is read in this form. */
export function chosen(question: Question, form: AnswerForm): string | undefined {
  if (form === "text") return question.texts[indexByText(question)] || undefined;
  if (form === "letter") return question.texts[indexByLabel(question)] || undefined;
  // pandas and spreadsheets write 2 as 2.0.
  return question.texts[(plainNumber(question.answer) ?? -1) - (form === "index1" ? 1 : 0)] || undefined;
}

/**
 * One form for a whole file: by itself, a row's 2 may be the second choice, the third, or the choice "2".
 * Of forms that fit as well as each other, only those in `likely` are kept, if there are any.
 */
export function formOf(questions: Iterable<Question>, likely: AnswerForm[]): AnswerForm {
  const readings = Array.from(questions, (question) =>
    ANSWER_FORMS.map((form) => chosen(question, form)),
  ).filter((texts) => texts.some(Boolean));
  const textsBy = (form: AnswerForm): (string | undefined)[] =>
    readings.map((texts) => texts[ANSWER_FORMS.indexOf(form)]);
  const fits = ANSWER_FORMS.map((form) => textsBy(form).filter(Boolean).length);
  const most = Math.max(...fits);
  const fitting = ANSWER_FORMS.filter((_, index) => fits[index] === most);
  const hinted = fitting.filter((form) => likely.includes(form));
  const open = hinted.length > 0 ? hinted : fitting;
  // Choices that are labelled 1, 2 and 3 say where their count begins.
  const [best = "text", ...equals] = open.filter(
    (form) => !(open.includes("letter") && form.startsWith("index")),
  );
  const bestTexts = textsBy(best);
  const conflicting = equals.filter((form) => textsBy(form).some((text, row) => text !== bestTexts[row]));
  if (conflicting.length === 0 && most >= readings.length * MIN_SHARE) return best;
  const possible =
    conflicting.length > 0 ? [best, ...conflicting] : ANSWER_FORMS.filter((_, index) => fits[index]);
  const ways = possible.map((form) => `--answer-as ${form} (${FORM_NAMES[form]})`);
  throw new Error(`Its answers can be read in several ways; add ${ways.join(" or ")}`);
}

/** What the columns' names say of the form: an `answer_index` is no text, and `choice0` counts from 0. */
export function formsByName(answerColumns: string[], choiceColumns: string[]): AnswerForm[] {
  const name = wordKey(answerColumns.join());
  const namesPosition = /(key|index|idx|letter|label|answernum)$|^cop$/.test(name);
  const countsFromZero = /\D0$/.test(choiceColumns[0] ?? "");
  const unlikely = [
    namesPosition && "text",
    /index$|idx$/.test(name) && "letter",
    countsFromZero && "index1",
  ];
  return ANSWER_FORMS.filter((form) => !unlikely.includes(form));
}
