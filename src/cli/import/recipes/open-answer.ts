import type { JsonObject } from "../../../core/json.ts";
import type { Criterion } from "../../../core/judge/judge.ts";
import { Item, questionWithUnit, referencesOf } from "../../../environments/open-answer/schema.ts";
import { type Entry, readEach } from "../entry.ts";
import type { Source } from "../mapping.ts";
import { quoted, RowProblem, shellWord, wordKey } from "../rows.ts";
import { openAnswer, shortAnswer, typedAnswer } from "./questions/answers.ts";
import { criteriaOf } from "./questions/criteria.ts";
import { decimalMarkOf } from "./questions/decimal-marks.ts";
import { doubtsOnQuestions } from "./questions/doubts.ts";
import { ANSWER_FIELDS, QUESTION_FIELDS } from "./questions/fields.ts";
import { questionOf } from "./questions/question-text.ts";
import { shapeOfQuestions } from "./questions/shapes.ts";
import type { DecimalMark, FileToConvert, Preview, Recipe } from "./recipe.ts";

const CRITERION_COLUMN = /^(criterion|rubricitem)$/;
const LOOKS_LIKE_A_RUBRIC = /rubric|criteri|checklist|markscheme|markingscheme/;

function checkColumns(sources: Map<string, Source>): void {
  if (sources.has("choices"))
    throw new Error("It has choices; import it into calibration, or add --map choices= to ask without them");
  if (!sources.has("answer") && !sources.has("rubric"))
    throw new Error(
      "No column was recognised as answer or rubric; add --map answer=COLUMN or --map rubric=COLUMN",
    );
}

function referenceOf(entry: Entry, mark: DecimalMark | undefined, hasRubric: boolean): JsonObject {
  // Beside a rubric the answer only informs the judge, so a worked solution stays whole.
  if (hasRubric) return { answer: entry.paragraphs("answer").trim() || undefined };
  if (entry.columns("rubric").length > 0 && !entry.texts("answer").some(Boolean))
    throw new RowProblem("it has neither an answer nor a rubric");
  return openAnswer(entry, shortAnswer(entry, typedAnswer(entry), false), mark);
}

/** Whether a question's criteria stand in rows of their own. */
function hasOnePerRow({ entries, sources }: FileToConvert): boolean {
  const [column = "", ...others] = sources.get("rubric")?.columns ?? [];
  if (others.length > 0) return false;
  if (CRITERION_COLUMN.test(wordKey(column))) return true;
  const isSingle = (entry: Entry): boolean =>
    typeof entry.value("rubric") === "string" &&
    !/^\s*[[{]/.test(entry.paragraphs("rubric")) &&
    entry.list("points").length === 1;
  return sources.has("points") && [...readEach(entries, isSingle)].every(Boolean);
}

/** Joins the rows of each question. One bad row spoils its question, since part of a rubric would grade wrongly. */
function joinedRubrics({ entries, broken }: FileToConvert): (entry: Entry) => Criterion[] {
  const groups = new Map<string, { first: string; criteria: Criterion[]; problem?: RowProblem }>();
  const groupOfRow = new Map<string, ReturnType<typeof groups.get>>();
  let question = "";
  for (const entry of entries) {
    // A sheet often names the question only in its first row.
    const [own] = readEach([entry], (one) => questionOf(one, true));
    if (entry.paragraphs("question").trim()) question = own ?? "";
    const group = groups.get(question) ?? { first: entry.row.place, criteria: [] };
    groups.set(question, group);
    if (question) groupOfRow.set(entry.row.place, group);
    try {
      const isNew = ({ criterion }: Criterion): boolean =>
        group.criteria.every((other) => other.criterion !== criterion);
      group.criteria.push(...criteriaOf(entry, true).filter(isNew));
    } catch (error) {
      if (!(error instanceof RowProblem)) throw error;
      group.problem ??= error;
    }
  }
  for (const entry of broken) {
    const [own = ""] = readEach([entry], (one) => questionOf(one, true));
    const group = groups.get(own);
    if (group) group.problem ??= new RowProblem("another row of its question cannot be read");
  }
  return ({ row }) => {
    const group = groupOfRow.get(row.place);
    if (!group) return [];
    if (group.problem) throw group.problem;
    if (group.first !== row.place)
      throw new RowProblem("its criterion went into its question's first row", 1);
    return group.criteria;
  };
}

function preview(given: JsonObject): Preview {
  const item = Item.parse(given);
  const criteria = (item.rubric ?? []).map(
    ({ criterion, points }) => `${points > 0 ? "+" : ""}${points} ${criterion}`,
  );
  const truth =
    criteria.length > 0
      ? `${criteria.length} in its rubric: ${criteria.join("; ")}`
      : referencesOf(item).join(" | ");
  return { shown: questionWithUnit(item), truth };
}

export const openQuestions: Recipe = {
  fields: {
    ...QUESTION_FIELDS,
    id: { names: ["prompt id", "task id", "sample id", ...(QUESTION_FIELDS.id?.names ?? [])] },
    question: {
      ...QUESTION_FIELDS.question,
      names: [
        ...(QUESTION_FIELDS.question?.names ?? []),
        "messages",
        "conversation",
        "conversation input",
        "input",
        "instruction",
      ],
    },
    answer: {
      ...ANSWER_FIELDS.answer,
      required: false,
      names: [
        "reference answer",
        "ideal answer",
        "model answer",
        ...(ANSWER_FIELDS.answer?.names ?? []),
        "reference",
      ],
    },
    answer_aliases: { names: [...(ANSWER_FIELDS.answer_aliases?.names ?? []), "correct answers"] },
    unit: ANSWER_FIELDS.unit ?? {},
    choices: ANSWER_FIELDS.choices ?? {},
    rubric: {
      names: [
        "rubrics",
        "rubric json",
        "rubric items",
        "criteria",
        "criterion",
        "rubric item",
        "grading criteria",
        "checklist",
        "mark scheme",
      ],
      series: /^(criteri(on|a)|rubric)\d{1,2}$/,
    },
    points: { names: ["weight", "weights", "marks"], series: /^(points|weight)\d{1,2}$/ },
  },
  longText: "context",
  shape: shapeOfQuestions,
  preview,

  doubts(items, sources, unused) {
    const asQuestions = items.map((item) => ({ ...item, answer: preview(item).truth }));
    const missed = sources.has("rubric")
      ? []
      : unused.filter((column) => LOOKS_LIKE_A_RUBRIC.test(wordKey(column)));
    return [
      ...doubtsOnQuestions(asQuestions, sources, true),
      ...missed.map(
        (column) =>
          `${quoted(column)} looks like a rubric; add --map ${shellWord(`rubric=${column}`)}, or --force`,
      ),
    ];
  },

  prepare(file) {
    const { entries, sources, decimal, delimiter } = file;
    checkColumns(sources);
    const mark = decimal ?? decimalMarkOf([...readEach(entries, typedAnswer)], delimiter);
    const rubricOf = hasOnePerRow(file)
      ? joinedRubrics(file)
      : (entry: Entry): Criterion[] => criteriaOf(entry, false);
    return (entry) => {
      const rubric = sources.has("rubric") ? rubricOf(entry) : [];
      const hasRubric = rubric.length > 0;
      return {
        question: questionOf(entry, true),
        ...referenceOf(entry, mark, hasRubric),
        rubric: hasRubric ? rubric : undefined,
      };
    };
  },
};
