import type { JsonObject } from "../../../core/json.ts";
import { startEpisode } from "../../../core/play.ts";
import { optionsIn, placeOfLetter, refersToLetters } from "../../../environments/calibration/choices.ts";
import { calibration } from "../../../environments/calibration/index.ts";
import type { Observation, Reply } from "../../../environments/calibration/schema.ts";
import { numberIn } from "../cells.ts";
import { type Entry, readEach, vocabulary } from "../entry.ts";
import { RowProblem } from "../rows.ts";
import { chosen, FORM_NAMES, formOf, formsByName, type Question } from "./questions/answer-forms.ts";
import { openAnswer, shortAnswer, typedAnswer } from "./questions/answers.ts";
import { choicesOf, markedChoices, withoutChoices } from "./questions/choices.ts";
import { decimalMarkOf } from "./questions/decimal-marks.ts";
import { doubtsOnQuestions } from "./questions/doubts.ts";
import { ANSWER_FIELDS, QUESTION_FIELDS } from "./questions/fields.ts";
import { questionOf } from "./questions/question-text.ts";
import { shapeOfQuestions } from "./questions/shapes.ts";
import { finalAnswer, isParagraph } from "./questions/solutions.ts";
import {
  type AnswerForm,
  type DecimalMark,
  type FileToConvert,
  type Preview,
  type Recipe,
  textFields,
} from "./recipe.ts";

const MAX_DOMAIN_CHARS = 64;

const difficulty = vocabulary({ easy: [], medium: ["moderate", "intermediate"], hard: ["difficult"] });

/** What holds for all the answers of a file. */
interface Reading {
  form: AnswerForm;
  mark: DecimalMark | undefined;
  amongSolutions: boolean;
}

function multipleChoice(entry: Entry, amongSolutions: boolean): Question {
  const [choices, typed] = [choicesOf(entry), typedAnswer(entry)];
  return {
    ...choices,
    answer: choices.texts.includes(typed) ? typed : shortAnswer(entry, typed, amongSolutions),
  };
}

function readingOf({ entries, sources, delimiter, answerAs, decimal, settled }: FileToConvert): Reading {
  const finals = [...readEach(entries, (entry) => finalAnswer(typedAnswer(entry))?.answer)];
  const amongSolutions = finals.filter(Boolean).length >= finals.length / 2;
  const columnsOf = (field: string): string[] => sources.get(field)?.columns ?? [];
  const likely = settled.form ? [settled.form] : formsByName(columnsOf("answer"), columnsOf("choices"));
  const questions = readEach(sources.has("choices") ? entries : [], (entry) =>
    multipleChoice(entry, amongSolutions),
  );
  const form = answerAs ?? formOf(questions, likely);
  settled.form = form;
  const numbers = readEach(entries, (entry) => [
    shortAnswer(entry, typedAnswer(entry), false),
    entry.text("tolerance"),
  ]);
  return { form, mark: decimal ?? decimalMarkOf([...numbers].flat(), delimiter), amongSolutions };
}

function withChoices(entry: Entry, question: string, given: Question, form: AnswerForm): JsonObject {
  const answer = chosen(given, form);
  if (answer === undefined && given.answer === "-1")
    throw new RowProblem("its answer is -1, as in a test split whose answers are withheld");
  if (answer === undefined) throw new RowProblem(`its answer is not ${FORM_NAMES[form]}`);
  entry.notes.add(`answer: read as ${FORM_NAMES[form]}`);
  const choices = given.texts.filter(Boolean);
  const closesGap = choices.some((choice, index) => choice !== given.texts[index]);
  if (closesGap && refersToLetters(choices))
    throw new RowProblem("a choice is blank, so the letters that another names would shift");
  // Choices that are only the letters of options in the question must not be shuffled and lettered again.
  const areLetters = choices.every((choice, index) => placeOfLetter(choice) === index);
  if (areLetters && optionsIn(question).length === choices.length) return { question, answer };
  const bare = withoutChoices(question, choices);
  if (bare !== question) entry.notes.add("question: its own list of the choices was taken off");
  return { question: bare, choices, answer };
}

function questionAndTruth(entry: Entry, { form, mark, amongSolutions }: Reading): JsonObject {
  const question = questionOf(entry);
  const marked = markedChoices(entry.value("answer"));
  if (marked) {
    if (marked.right.length !== 1) throw new RowProblem("not exactly one of its choices is marked right");
    return { question, choices: marked.texts, answer: marked.right[0] };
  }
  const given = multipleChoice(entry, amongSolutions);
  if (given.texts.length > 0) return withChoices(entry, question, given, form);
  // Without its choices, an answer such as "2" or "B" would pass for an open question's.
  if (form !== "text" && entry.columns("choices").length > 0) throw new RowProblem("it has no choices");
  const { answer } = given;
  const wrong = entry.list("wrong_answers", []).filter(Boolean);
  if (wrong.includes(answer)) throw new RowProblem("its answer is among the wrong answers");
  // Sorted, so that the right one does not stand first where choices cannot be shuffled.
  if (wrong.length > 0) return { question, choices: [answer, ...wrong].sort(), answer };
  if (isParagraph(answer)) entry.notes.add("answer: as long as a paragraph, so few replies will match it");
  return { question, ...openAnswer(entry, answer, mark) };
}

/** A domain only groups results, so a row with several, or a long one, is still an item. */
function domainOf(entry: Entry): string | undefined {
  return entry.texts("domain")[0]?.toLowerCase().slice(0, MAX_DOMAIN_CHARS) || undefined;
}

function preview(item: JsonObject): Preview {
  const episode = startEpisode(calibration, { item });
  const { question, choices } = episode.frame.observation as Observation;
  const { answer } = episode.suggest("oracle") as Reply;
  const lines = question.split("\n");
  const options = lines.splice(lines.length - choices.length);
  const truth =
    choices.length > 0 ? `${answer}) ${item.answer}` : [item.answer, item.unit ?? []].flat().join(" ");
  return { shown: lines.join("\n"), options, truth };
}

export const questions: Recipe = {
  fields: {
    ...QUESTION_FIELDS,
    ...ANSWER_FIELDS,
    domain: { names: ["subject"] },
    difficulty: {},
    tolerance: {},
    source: {},
  },
  longText: "context",
  shape: shapeOfQuestions,
  doubts: (items, sources) => doubtsOnQuestions(items, sources),
  preview,

  prepare(file) {
    const reading = readingOf(file);
    return (entry) => {
      const tolerance = entry.text("tolerance");
      return {
        ...questionAndTruth(entry, reading),
        domain: domainOf(entry),
        difficulty: entry.label("difficulty", difficulty),
        tolerance: tolerance ? numberIn(tolerance) : undefined,
        ...textFields(entry, ["source"]),
      };
    };
  },
};
