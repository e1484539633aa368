import type { Fields } from "../../mapping.ts";

/** What is asked, for any environment of questions. */
export const QUESTION_FIELDS: Fields = {
  id: { names: ["question id", "qid", "key"] },
  question: {
    required: true,
    names: [
      ...["question.stem", "question text", "qText", "problem", "prompt", "query"],
      ...["question stem", "stem", "problem text", "problem statement", "sQuestion"],
    ],
    pairedNames: [
      ["input", "target"],
      ["input", "ideal"],
      ["input", "target scores"],
      ["input", "answer"],
      ["inputs", "targets"],
      ["ctx", "endings"],
      ["startphrase", "ending1"],
      ["goal", "sol1"],
      ["sentence", "option1"],
      ["instruction", "output"],
      ["instruction", "response"],
      ["instruction", "answer"],
    ],
  },
  context: {
    names: [
      ...["contexts", "passage", "article", "body", "story", "paragraph", "narrative", "premise"],
      ...["scenario", "stimulus", "flores passage", "question.context", "question.passage"],
    ],
  },
  image: { names: ["picture", "image 1"] },
};

/** What a reply is matched with. */
export const ANSWER_FIELDS: Fields = {
  answer: {
    required: true,
    names: [
      ...["correct answer", "best answer", "final answer", "final decision", "answer key", "answer index"],
      ...["answers", "correct", "correct option", "target scores", "target", "ground truth", "gold"],
      ...["expected answer", "gold answer", "answer number", "final ans", "label", "labels", "answer idx"],
      ...["answer letter", "answer text", "correct index", "correct choice", "correct answer num", "cop"],
      ...["mc1 targets", "targets", "ideal", "reward_model.ground_truth", "answers_spans.spans"],
      ...["possible answers", "lSolutions", "solution"],
    ],
    pairedNames: [
      ["response", "query"],
      ["response", "instruction"],
      ["output", "instruction"],
    ],
  },
  answer_aliases: { names: ["aliases", "answer.aliases"] },
  choices: {
    names: [
      ...["options", "endings", "question.choices", "answer choices", "answer options", "alternatives"],
      "multiple choice targets",
    ],
    series: /^((choice|option|ending)(\d{1,2}|[a-z])|(answer|op)?[a-j]|(sol|answer|mcanswer)\d)$/,
  },
  wrong_answers: {
    names: ["best incorrect answer", "incorrect answers", "distractors"],
    series: /^(distractor|incorrectanswer|wronganswer)\d$/,
  },
  unit: { names: ["units", "answer unit"] },
};
