import type { Random } from "../../../core/random.ts";
import type { Difficulty, Domain, Item } from "../schema.ts";

export interface Draft extends Pick<Item, "question" | "answer" | "choices" | "tolerance"> {
  answer_aliases?: string[];
  /** Set by a template that belongs to no domain's tiers. */
  domain?: Domain;
  /** What makes this problem differ from the template's others, if not the whole question. */
  key?: string;
}

/** Gives undefined when its draw has no single answer; it is then drawn again. */
export type Template = (random: Random) => Draft | undefined;
export type Templates = Record<string, Template>;
export type Tiers = Record<Difficulty, Templates>;

export const NAMES = ["Ada", "Ben", "Cleo", "Dev", "Elsa", "Farid", "Gus", "Hana", "Ivo", "Jun"];

/** A number as it would be written, without the noise of binary arithmetic. */
export function tidy(value: number): number {
  return Number(value.toPrecision(12));
}

/** A problem that its numbers decide: with other names or goods it is still the same one. */
export function computed(question: string, value: number, unit = ""): Draft {
  return { question, answer: `${tidy(value)} ${unit}`.trim(), key: question.match(/\d+/g)?.join(" ") };
}

/** A problem whose answer does not come out even. A more exact answer is right too. */
export function approximate(question: string, value: number, unit = ""): Draft | undefined {
  // Halfway between two tenths, people round either way.
  if (Math.abs(((value * 10) % 1) - 0.5) < 0.02) return undefined;
  const draft = computed(`${question} Round to one decimal place.`, Math.round(tidy(value * 10)) / 10, unit);
  return { ...draft, tolerance: 0.05 };
}

export function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** A probability. Its decimal is right too, to three places. */
export function fraction(question: string, top: number, bottom: number): Draft {
  const common = greatestCommonDivisor(top, bottom);
  const draft = computed(`${question} Give a fraction.`, 0);
  return { ...draft, answer: `${top / common}/${bottom / common}`, tolerance: 0.0005 };
}

/** Splits "Rome|Roma" into an answer and its aliases. */
export function withAliases(question: string, answers: string): Draft {
  const [answer = "", ...answer_aliases] = answers.split("|");
  return { question, answer, answer_aliases };
}
