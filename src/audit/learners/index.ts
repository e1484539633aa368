// Learners that remember and count, and cannot reason. A level must not be passed by any of them.
import type { LocalEpisode } from "../../core/play.ts";
import type { Lab } from "../lab.ts";
import { leavesOf, spellPath, withValue } from "../leaves.ts";
import { verbOf } from "../repertoire.ts";
import { best } from "../yardstick.ts";
import { aimedAt, type Learner, linesIn, type Pointer, pointersIn, pointsAt } from "./lessons.ts";
import { NaiveBayes, wordsOf } from "./naive-bayes.ts";

/** A sentence in more lessons than this is the environment's own wording. */
const MAX_LESSONS_PER_SENTENCE = 200;
/** Of a long lesson, only some steps are learned, the last among them. */
const STEPS_LEARNED_PER_LESSON = 3;

function sentencesOf(observation: unknown): Set<string> {
  return new Set(leavesOf(observation).flatMap(({ value }) => String(value).split(/\n|(?<=[.?!]) /)));
}

function itemLookup(): Learner {
  const remembered: unknown[][] = [];
  const lessonsWith = new Map<string, number[]>();
  return {
    does: "repeats the actions of the lesson that shares the most rare sentences",
    learn({ frames, actions }) {
      for (const sentence of sentencesOf(frames[0]?.observation)) {
        const lessons = lessonsWith.get(sentence) ?? [];
        if (lessons.length <= MAX_LESSONS_PER_SENTENCE)
          lessonsWith.set(sentence, [...lessons, remembered.length]);
      }
      remembered.push(actions);
    },
    play(lab, problem) {
      const likeness = remembered.map(() => 0);
      for (const sentence of sentencesOf(problem.start.frame.observation)) {
        const lessons = lessonsWith.get(sentence) ?? [];
        const rarity = lessons.length > MAX_LESSONS_PER_SENTENCE ? 0 : sentence.length / lessons.length;
        for (const lesson of lessons) likeness[lesson] = (likeness[lesson] ?? 0) + rarity;
      }
      const nearest = best([...likeness.keys()], (lesson) => likeness[lesson] ?? 0) ?? 0;
      return lab.play(problem, remembered[nearest] ?? []);
    },
  };
}

/** Points at each line that `featuresOf` makes look like those pointed at in the lessons, then ends as they did. */
function lineLearner(does: string, featuresOf: (line: string) => string[]): Learner {
  const model = new NaiveBayes();
  const pointerAt = new Map<string, Pointer>();
  let last: { pointer: Pointer; ending: unknown } | undefined;
  return {
    does,
    learn(lesson) {
      const pointers = pointersIn(lesson);
      if (pointers[0]) last = { pointer: pointers[0], ending: lesson.actions.at(-1) };
      for (const line of last ? linesIn(lesson.frames[0]?.observation) : []) {
        const pointer = pointers.find((one) => pointsAt(one, line));
        if (pointer) pointerAt.set(line.text, pointer);
        model.learn(featuresOf(line.text), pointer ? "pointed" : "passed over");
      }
    },
    play(lab, problem) {
      if (!last) return lab.play(problem, []);
      const { pointer, ending } = last;
      const lines = linesIn(problem.start.frame.observation).filter(
        ({ text }) => model.predict(featuresOf(text)) === "pointed",
      );
      return lab.play(problem, [
        ...lines.map((line) => aimedAt(pointerAt.get(line.text) ?? pointer, line)),
        ending,
      ]);
    },
  };
}

/** One classifier picks the kind of action from the observation's words, and one more picks each of its fields. */
function wordLearner(lab: Lab): Learner {
  const verbs = new NaiveBayes();
  const fields = new Map<string, NaiveBayes>();
  const examples = new Map<string, unknown>();
  let longest = 1;
  let lessons = 0;
  const featuresAt = ({ frames }: LocalEpisode, step: number): string[] =>
    wordsOf(
      leavesOf(frames[step]?.observation)
        .map(({ value }) => value)
        .join(" "),
    );
  // In a task of one step the first closed choice is an answer, and not a kind of action.
  const kindOf = (action: unknown): string => (longest > 1 ? verbOf(lab, action) : "");
  return {
    does: "picks each field of an action by the observation's words",
    learn(lesson) {
      const { actions } = lesson;
      longest = Math.max(longest, actions.length);
      const steps = lab
        .random("lesson", lessons++)
        .sample([...actions.keys()].slice(0, -1), STEPS_LEARNED_PER_LESSON - 1);
      for (const step of [...steps, actions.length - 1]) {
        const [words, kind] = [featuresAt(lesson, step), kindOf(actions[step])];
        verbs.learn(words, kind);
        examples.set(kind, actions[step]);
        for (const { path, value } of leavesOf(actions[step])) {
          const key = `${kind} ${spellPath(path)}`;
          const model = fields.get(key) ?? new NaiveBayes();
          fields.set(key, model);
          model.learn(words, JSON.stringify(value));
        }
      }
    },
    play(_lab, problem) {
      const episode = problem.start.fork();
      for (let step = 0; step < longest; step++) {
        const words = featuresAt(episode, step);
        const kind = verbs.predict(words) ?? "";
        const action = leavesOf(examples.get(kind)).reduce((filled, { path }) => {
          const value = fields.get(`${kind} ${spellPath(path)}`)?.predict(words);
          return value === undefined ? filled : withValue(filled, path, JSON.parse(value));
        }, examples.get(kind));
        if (!lab.step(problem, episode, action)) break;
      }
      return lab.judge(problem, episode);
    },
  };
}

export function untrainedLearners(lab: Lab): Record<string, Learner> {
  return {
    lookup: itemLookup(),
    words: wordLearner(lab),
    "line lookup": lineLearner("points at the lines that it remembers being pointed at", (line) => [line]),
    "line words": lineLearner("points at lines by their words", wordsOf),
  };
}
