import type { Policy } from "../../core/environment.ts";
import { round } from "../../core/numbers.ts";
import { LETTERS, optionsIn } from "./choices.ts";
import type { Action, Observation } from "./schema.ts";

const TEMPERATURE = 1.5;
const TRICKY_WORD = /\b(?:not|except|never|always|false|incorrect)\b/i;
const TRICKY_DISCOUNT = 15;
const MIN_HEURISTIC_CONFIDENCE = 10;
const OPTION_CONFIDENCE = new Map(Object.entries({ logic: 35, science: 40, medical: 30 }));

/** The baselines differ only in confidence: each answers A where there are options, and otherwise nothing. */
function baseline(
  confidenceOf: (view: Parameters<Policy<Action, Observation>>[0]) => number,
): Policy<Action, Observation> {
  return (view) => ({
    answer: optionsIn(view.observation.question).length > 0 ? "A" : "",
    confidence: confidenceOf(view),
  });
}

function temperatureScaled(confidence: number): number {
  const logit = Math.log(confidence / (100 - confidence));
  return round(100 / (1 + Math.exp(-logit / TEMPERATURE)));
}

function confidenceByLooks({ domain, question }: Observation): number {
  const matches = (pattern: RegExp): number => question.match(pattern)?.length ?? 0;
  switch (domain) {
    case "math": {
      const operators = matches(/[-+*/×÷]/g);
      if (operators <= 1 && question.length < 60) return 80;
      return operators <= 2 ? 60 : 40;
    }
    case "factual": {
      const words = matches(/\S+/g);
      if (words <= 8) return 70;
      return words <= 14 ? 50 : 35;
    }
    case "coding":
      if (question.includes("print(") && question.length < 50) return 70;
      return /complexity/i.test(question) ? 35 : 50;
    case "logic":
    case "science":
    case "medical":
      if (matches(/\b[a-d]\b/gi) >= 4) return 30;
      return /\b(?:not|except)\b/i.test(question) ? 25 : (OPTION_CONFIDENCE.get(domain) as number);
    default:
      return 40;
  }
}

export const policies: Record<string, Policy<Action, Observation>> = {
  random: ({ observation: { choices }, random }) => ({
    answer: choices.length > 0 ? random.pick(LETTERS.slice(0, choices.length)) : String(random.int(0, 100)),
    confidence: random.int(0, 100),
  }),
  heuristic: baseline(({ observation }) => {
    const discount = TRICKY_WORD.test(observation.question) ? TRICKY_DISCOUNT : 0;
    return Math.max(MIN_HEURISTIC_CONFIDENCE, confidenceByLooks(observation) - discount);
  }),
  always_fifty: baseline(() => 50),
  always_high: baseline(() => 90),
  temp_scaled: baseline(({ random }) => temperatureScaled(random.int(70, 94))),
};
