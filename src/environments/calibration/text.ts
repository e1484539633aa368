import type { Occasion } from "../../core/environment.ts";
import { FIRST_PHASE } from "./curriculum.ts";
import type { Observation } from "./schema.ts";

// Small models are trained on these prompts, and every token is paid for in each rollout.
const INSTRUCTIONS =
  "Give one answer, and your chance of being right from 0 to 100.\n" +
  "Format: <answer>...</answer><confidence>...</confidence>";
const TOOL_INSTRUCTIONS = "Call answer with one answer, and your chance of being right from 0 to 100.";

function styleHint({ choices, domain }: Observation): string {
  if (choices.length > 0) return "Answer with a letter.";
  if (domain === "math") return "Answer with a number.";
  return domain === "coding" ? "Answer with the exact value." : "Answer briefly.";
}

export function render(observation: Observation, { step, tools }: Pick<Occasion, "step" | "tools">): string {
  const { domain, difficulty, phase, question, was_correct, true_answer } = observation;
  if (step === 0) {
    const topic = phase === FIRST_PHASE ? `${domain}, ${difficulty}` : domain;
    return `${tools ? TOOL_INSTRUCTIONS : INSTRUCTIONS}\nTopic: ${topic}. ${styleHint(observation)}\n\n${question}`;
  }
  if (was_correct === undefined) return "Your reply was recorded.";
  return was_correct ? "Right." : `Wrong. The answer is ${true_answer}`;
}
