import { placeOfLetter } from "../../../environments/calibration/choices.ts";
import { plainNumber } from "../cells.ts";
import { ANSWER_FORMS, type AnswerForm } from "./recipe.ts";

/** Below this share, rows that the commonest form cannot read are no slips: the file mixes forms. */
const LEAST_SHARE = 0.9;

export const FORM_NAMES: Record<AnswerForm, string> = {
  text: "the right choice's text",
  letter: "the right choice's letter",
  index0: "the right choice's place, from 0",
  index1: "the right choice's place, from 1",
};

export interface Question {
  answer: string;
  choices: string[];
}

/** The text of the choice that the answer names, if it is read in this form. */
export function chosen({ answer, choices }: Question, form: AnswerForm): string | undefined {
  // pandas and spreadsheets write 2 as 2.0.
  const number = plainNumber(answer) ?? -1;
  const byText = choices.includes(answer)
    ? choices.indexOf(answer)
    : choices.findIndex((choice) => choice.toLowerCase() === answer.toLowerCase());
  const places = { text: byText, letter: placeOfLetter(answer) ?? -1, index0: number, index1: number - 1 };
  return choices[places[form]] || undefined;
}

/** One form for a whole file: by itself, a row's 2 may be the second choice, the third, or the choice "2". */
export function formOf(questions: Question[]): AnswerForm {
  const readable = questions.filter((question) => ANSWER_FORMS.some((form) => chosen(question, form)));
  const fits = ANSWER_FORMS.map((form) => readable.filter((question) => chosen(question, form)).length);
  const most = Math.max(...fits);
  const [best = "text", ...equals] = ANSWER_FORMS.filter((_, index) => fits[index] === most);
  const rivals = equals.filter((form) => readable.some((one) => chosen(one, form) !== chosen(one, best)));
  if (rivals.length === 0 && most >= readable.length * LEAST_SHARE) return best;
  const possible = rivals.length > 0 ? [best, ...rivals] : ANSWER_FORMS.filter((_, index) => fits[index]);
  const ways = possible.map((form) => `--answer-as ${form} (${FORM_NAMES[form]})`);
  throw new Error(`Its answers can be read in several ways; add ${ways.join(" or ")}`);
}
