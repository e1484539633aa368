import type { JsonObject } from "../../../core/json.ts";
import { LETTERS } from "../../../environments/calibration/choices.ts";
import { numberIn } from "../cells.ts";
import { type Entry, labelFlag, readEach, vocabulary } from "../entry.ts";
import { quoted, RowProblem } from "../rows.ts";
import { chosen, FORM_NAMES, formOf, type Question } from "./answer-forms.ts";
import { decimalMarkOf, withPoint } from "./decimal-marks.ts";
import { type AnswerForm, type DecimalMark, type Recipe, textFields } from "./recipe.ts";

const FINAL_ANSWER = /(?:^|\s)####\s*([^\n#]+)$/;
const LETTERED = /^\(?([a-z])[).:]\s*(?=\S)/i;
const SPREADSHEET_ERROR = /^#(N\/A|(DIV\/0|VALUE|REF|NUM|NULL|SPILL|CALC|ERROR)!|NAME\?|#+)$/;
/** These may be a program's value or a true answer, so they are kept. */
const LOOKS_MISSING = /^(n\/a|nan|null)$/i;

const difficulty = vocabulary({ easy: [], medium: ["moderate", "intermediate"], hard: ["difficult"] });

/** Each episode shuffles the choices and letters them afresh. */
function choicesOf(entry: Entry): string[] {
  const choices = entry.list("choices");
  if (!choices.some(Boolean)) return [];
  const areLettered = choices.every(
    (choice, place) => choice === "" || LETTERED.exec(choice)?.[1]?.toUpperCase() === LETTERS[place],
  );
  if (!areLettered) return choices;
  entry.notes.add("choices: their letters were taken off");
  return choices.map((choice) => choice.replace(LETTERED, ""));
}

/** A list of answers may hold other names of one answer, or its parts. Only the user can say which. */
function answerOf(entry: Entry, aliases: string[]): string {
  const [answer, ...others] = new Set(entry.texts("answer").filter(Boolean));
  if (answer === undefined) throw new RowProblem("it has no answer");
  if (!others.every((other) => aliases.includes(other)))
    throw new RowProblem(
      "it has several answers (if any one is right, add --map answer_aliases=COLUMN; if the column is wrong, --map answer=COLUMN)",
    );
  if (SPREADSHEET_ERROR.test(answer)) throw new RowProblem("its answer is a spreadsheet's error");
  if (LOOKS_MISSING.test(answer))
    entry.notes.add(
      `answer: ${quoted(answer)} was kept; if it means none, say --label ${labelFlag("answer", answer, "")}`,
    );
  const final = FINAL_ANSWER.exec(answer)?.[1];
  if (final !== undefined) entry.notes.add("answer: the part after #### was taken");
  return final?.trim() ?? answer;
}

function openAnswer(
  entry: Entry,
  typed: string,
  aliases: string[],
  mark: DecimalMark | undefined,
): JsonObject {
  const answer = withPoint(typed, mark);
  const cell = entry.value("answer");
  const others = new Set(aliases.map((alias) => withPoint(alias, mark)));
  if (typeof cell === "boolean") others.add(cell ? "yes" : "no");
  if (answer !== typed) entry.notes.add("answer: read as a number with a decimal comma");
  others.delete(answer);
  return { answer, answer_aliases: others.size > 0 ? [...others] : undefined };
}

function truthOf(entry: Entry, form: AnswerForm, mark: DecimalMark | undefined): JsonObject {
  const aliases = entry.list("answer_aliases").filter(Boolean);
  const answer = answerOf(entry, aliases);
  const choices = choicesOf(entry);
  if (choices.length > 0) {
    const right = chosen({ answer, choices }, form);
    if (right === undefined) throw new RowProblem(`its answer is not ${FORM_NAMES[form]}`);
    entry.notes.add(`answer: read as ${FORM_NAMES[form]}`);
    return { choices: choices.filter(Boolean), answer: right };
  }
  const wrong = entry.list("wrong_answers", []).filter(Boolean);
  if (wrong.includes(answer)) throw new RowProblem("its answer is among the wrong answers");
  // Sorted, so that the right one does not stand first where choices cannot be shuffled.
  if (wrong.length > 0) return { choices: [answer, ...wrong].sort(), answer };
  return openAnswer(entry, answer, aliases, mark);
}

function multipleChoice(entry: Entry): Question {
  return { answer: entry.text("answer"), choices: choicesOf(entry) };
}

export const questions: Recipe = {
  fields: {
    id: { names: ["question id", "qid", "key"] },
    question: {
      required: true,
      names: ["question.stem", "question text", "qText", "problem", "prompt", "query"],
      pairedNames: [["input", "target"]],
    },
    context: { names: ["contexts", "passage", "article"] },
    answer: {
      required: true,
      names: [
        ...[
          "correct answer",
          "best answer",
          "final answer",
          "final decision",
          "answer key",
          "answer index",
          "answers",
        ],
        ...["correct", "correct option", "target", "ground truth", "gold", "label", "labels"],
      ],
    },
    answer_aliases: { names: ["aliases", "answer.aliases"] },
    choices: {
      names: ["options", "endings", "question.choices"],
      series: /^((choice|option|ending)(\d{1,2}|[a-z])|(answer)?[a-j])$/,
    },
    wrong_answers: {
      names: ["best incorrect answer", "incorrect answers", "distractors"],
      series: /^(distractor|incorrectanswer|wronganswer)\d$/,
    },
    domain: { names: ["subject"] },
    difficulty: {},
    tolerance: {},
    source: {},
  },

  prepare({ entries, sources, delimiter, answerAs, decimal }) {
    const form = answerAs ?? formOf(readEach(entries, multipleChoice));
    const numbers = readEach(entries, (entry) => [
      answerOf(entry, entry.list("answer_aliases")),
      entry.text("tolerance"),
    ]);
    const mark = decimal ?? decimalMarkOf(numbers.flat(), delimiter);
    return (entry) => {
      const question = entry.paragraphs("question").trim();
      if (!question) throw new RowProblem("it has no question");
      // Without its choices, an answer such as "2" or "B" would pass for an open question's.
      const isPlace = form !== "text" && sources.has("choices");
      if (isPlace && choicesOf(entry).length === 0) throw new RowProblem("it has no choices");
      const tolerance = entry.text("tolerance");
      return {
        question: `${entry.paragraphs("context").trim()}\n\n${question}`.trim(),
        ...truthOf(entry, form, mark),
        domain: entry.text("domain").toLowerCase() || undefined,
        difficulty: entry.label("difficulty", difficulty),
        tolerance: tolerance ? numberIn(tolerance) : undefined,
        ...textFields(entry, ["source"]),
      };
    };
  },
};
