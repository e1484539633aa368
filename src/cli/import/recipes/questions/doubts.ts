import type { JsonObject } from "../../../../core/json.ts";
import { printedValue } from "../../cells.ts";
import type { Source } from "../../mapping.ts";
import { counted } from "../../report.ts";
import { grouped, quoted, wordKey } from "../../rows.ts";
import { isParagraph } from "./solutions.ts";

const DUMP =
  /dtype=|^\[?\{\s*['"]\w+['"]\s*:|\[object Object\]| object at 0x|^[A-Z]\w+\(\w+=|^(list|c)\(["\w]/;
const SENTENCE = /^(\S+\s+){7,}\S+[.!?]$/;
const ASKS_FOR_A_CHOICE = /\bwhich (one )?of (the following|these)\b[^:,\n?.]*[?.:]?$/i;
const SPELLS_OUT_CHOICES = /(?<!\w)A\s?[).:}].*(?<!\w)B\s?[).:}]/is;

interface QuestionItem {
  question: string;
  answer: string;
  choices?: string[];
  domain?: string;
}

/** A sign that items are wrong, and the share of a sound file's items that may show it. */
interface Sign {
  share: number;
  appliesTo(item: QuestionItem): boolean;
  describe(example: QuestionItem): string;
}

function isOpenText({ choices, domain }: QuestionItem): boolean {
  return !choices && domain !== "coding";
}

/** The items that have the question and choices of another, but not its answer. */
function disputedAmong(items: QuestionItem[]): Set<QuestionItem> {
  const alike = grouped(items, ({ question }) => question)
    .filter(({ length }) => length > 1)
    .flatMap((group) => grouped(group, ({ choices = [] }) => choices.toSorted().join("\0")));
  return new Set(
    alike.filter((group) => new Set(group.map(({ answer }) => answer.toLowerCase())).size > 1).flat(),
  );
}

function signsFor(items: QuestionItem[], answerColumn: string, isJudged: boolean): Sign[] {
  const disputed = disputedAmong(items);
  const readsAsProse =
    items.filter((item) => isOpenText(item) && SENTENCE.test(item.answer)).length > items.length / 2;
  return [
    {
      share: 0.1,
      appliesTo: (item) =>
        !isJudged &&
        isOpenText(item) &&
        (isParagraph(item.answer) || (readsAsProse && SENTENCE.test(item.answer))),
      describe: ({ answer }) =>
        `a paragraph or sentence as the answer, which no reply will match: ${quoted(answer)}; add --map answer=COLUMN for a short one, or import into open-answer`,
    },
    {
      share: 0.2,
      appliesTo: ({ choices, domain }) =>
        domain !== "coding" && choices?.some((choice) => DUMP.test(choice)) === true,
      describe: ({ choices = [] }) =>
        `a program's dump as choices: ${quoted(choices.join(" | "))}; import the Parquet or JSON original, or add --map choices=COLUMN`,
    },
    {
      share: 0.8,
      appliesTo: (item) =>
        isOpenText(item) && /^(\[?\{|\[)\s*['"]/.test(item.answer) && printedValue(item.answer) !== undefined,
      describe: ({ answer }) =>
        `a program's dump as the answer: ${quoted(answer)}; add --map answer_aliases=COLUMN for a list of right answers, or --set domain=coding for a program's value`,
    },
    {
      share: 0.1,
      appliesTo: (item) => disputed.has(item),
      describe: ({ question }) =>
        `the same question as another but a different answer: ${quoted(question)}; add --map context=COLUMN, or --set 'question={A} {B}'`,
    },
    {
      share: 0.15,
      appliesTo: ({ question, choices }) =>
        !choices && !/[:\n]./.test(question) && ASKS_FOR_A_CHOICE.test(question),
      describe: ({ question }) =>
        `no choices, though it asks for one: ${quoted(question)}; add --map choices=COLUMN,COLUMN`,
    },
    {
      share: 0.9,
      appliesTo: ({ question, answer, choices }) =>
        items.length > 1 && !choices && /^\(?[A-E]\)?$/.test(answer) && !SPELLS_OUT_CHOICES.test(question),
      describe: () => "a letter as the answer, but no choices; add --map choices=COLUMN,COLUMN",
    },
    {
      share: 0.9,
      appliesTo: ({ answer, choices }) =>
        !choices && /^labels?$|index$|idx$/.test(answerColumn) && /^(-1|\d)$/.test(answer),
      describe: () =>
        "a class's number as the answer; add --map choices=COLUMN,COLUMN, or --label answer:0=no --label answer:1=yes",
    },
  ];
}

/** `isJudged`: a model will read the answers, so they may be prose. */
export function doubtsOnQuestions(
  made: JsonObject[],
  sources: Map<string, Source>,
  isJudged = false,
): string[] {
  const items = made as unknown as QuestionItem[];
  return signsFor(items, wordKey(sources.get("answer")?.columns.join() ?? ""), isJudged).flatMap(
    ({ share, appliesTo, describe }) => {
      const showing = items.filter(appliesTo);
      const [example] = showing;
      if (!example || showing.length <= items.length * share) return [];
      return [
        `${showing.length} of ${counted(items.length, "item")} ${showing.length === 1 ? "has" : "have"} ${describe(example)}`,
      ];
    },
  );
}
