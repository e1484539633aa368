import type { Random } from "../../core/random.ts";

export const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];

const LONE_LETTER = /^[([]?([a-z])[)\].:]?$/i;
const LETTERED_LINE = /^ {0,4}\(?([A-Z])[).:] (.+)$/gm;
const REFERS_TO_PLACE = /\b(?:all|none|both|neither|any) of (?:the (?:above|below)|these)\b/i;
const REFERS_TO_LETTERS =
  /^(?:(?:both|neither|either|options?|only) )?\(?[a-e]\)?(?:,| and| or| nor| &) \(?[a-e]\b/i;

/** The place, from 0, that "C", "(c)" or "C." stands for. */
export function placeOfLetter(text: string): number | undefined {
  const letter = LONE_LETTER.exec(text)?.[1];
  return letter === undefined ? undefined : LETTERS.indexOf(letter.toUpperCase());
}

/** The text of the choice that an item's `answer` names. */
export function resolveAnswer(
  answer: string | number,
  choices: readonly string[],
): { answer: string } | { problem: string } {
  if (new Set(choices).size < 2) return { problem: "A question needs at least two different choices" };
  const text = String(answer);
  const byText =
    choices.find((choice) => choice === text) ??
    (text.length > 1 ? choices.find((choice) => choice.toLowerCase() === text.toLowerCase()) : undefined);
  const byPlace = choices[typeof answer === "number" ? answer : (placeOfLetter(answer) ?? -1)];
  if (typeof answer === "number" && byText !== undefined && byPlace !== undefined && byText !== byPlace) {
    return { problem: `${answer} is one choice's text and another's place; give the right choice as text` };
  }
  const resolved = byText ?? byPlace;
  if (resolved === undefined) return { problem: "The answer is no choice's text, letter or place" };
  return { answer: resolved };
}

/** Whether a choice names others, as "Both A and B" does. */
export function refersToLetters(choices: readonly string[]): boolean {
  return choices.some((choice) => REFERS_TO_LETTERS.test(choice));
}

/** The choices' places in the order shown. Moving "all of the above" or "A and B" would change its meaning. */
export function shuffledOrder(choices: readonly string[], random: Random): number[] {
  const places = choices.map((_, place) => place);
  if (refersToLetters(choices)) return places;
  const pinned = choices.map((choice) => REFERS_TO_PLACE.test(choice));
  const moving = random.shuffle(places.filter((place) => !pinned[place]));
  return places.map((place) => (pinned[place] ? place : (moving.pop() as number)));
}

export function withOptions(question: string, choices: readonly string[]): string {
  return [question, ...choices.map((choice, place) => `${LETTERS[place]}) ${choice}`)].join("\n");
}

/** The options that a question spells out itself, one a line from A on. */
export function optionsIn(question: string): string[] {
  const options: string[] = [];
  for (const [, letter, text = ""] of question.matchAll(LETTERED_LINE)) {
    if (letter === LETTERS[options.length]) options.push(text.trim());
  }
  return options.length > 1 ? options : [];
}
