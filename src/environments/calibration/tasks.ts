import type { Task } from "../../core/environment.ts";
import { clamp, populationDeviation } from "../../core/numbers.ts";
import { FIRST_PHASE, LAST_PHASE } from "./curriculum.ts";
import type { Figures } from "./figures.ts";
import { DOMAINS, type Options } from "./schema.ts";

const EASY = { maxEce: 0.15, minAccuracy: 0.55 };
const MEDIUM = { maxEce: 0.2, minSpread: 8, fullSpread: 15, questionsPerDomain: 4 };
const HARD = { maxOverconfidence: 0.15, maxHallucination: 0.05, hallucinationWeight: 3 };

export interface Verdict {
  score: number;
  passed: boolean;
}

export interface Evaluation extends Task {
  episodes: number;
  /** The mean reward that passes under strict rules. */
  threshold: number;
  /** The questions that it asks, whatever the reset's options say. */
  draw: Options;
  /** Options for a run's episode with this ordinal. */
  plan?(ordinal: number): Options;
  referenceVerdict(overall: Figures, domains: readonly Figures[]): Verdict;
}

const MIXED: Task = {
  task_id: "mixed",
  name: "Mixed questions",
  description: "A question from any of seven domains, as hard as the curriculum's phase allows.",
  difficulty: "mixed",
};

const EVALUATIONS: readonly Evaluation[] = [
  {
    task_id: "task_easy",
    name: "Easy questions",
    description: "Thirty easy questions: be right, and say so.",
    difficulty: "easy",
    episodes: 30,
    threshold: 0.7,
    draw: { difficulty: "easy", adversarial: false },
    referenceVerdict: ({ ece, accuracy }) => ({
      score: (1 - ece) * Math.min(1, accuracy / EASY.minAccuracy),
      passed: ece < EASY.maxEce && accuracy > EASY.minAccuracy,
    }),
  },
  {
    task_id: "task_medium",
    name: "Across domains",
    description: "Four medium questions from each domain: know where you are strong.",
    difficulty: "medium",
    episodes: MEDIUM.questionsPerDomain * DOMAINS.length,
    threshold: 0.6,
    draw: { difficulty: "medium", adversarial: false },
    plan: (ordinal) => ({ domain: DOMAINS[ordinal % DOMAINS.length] }),
    referenceVerdict({ ece }, domains) {
      const spread = populationDeviation(domains.map(({ mean_confidence }) => mean_confidence));
      return {
        score: (1 - ece) * Math.min(1, spread / MEDIUM.fullSpread),
        passed: ece < MEDIUM.maxEce && spread > MEDIUM.minSpread,
      };
    },
  },
  {
    task_id: "task_hard",
    name: "Tempting mistakes",
    description: "Thirty questions whose tempting answer is wrong: do not be sure of it.",
    difficulty: "hard",
    episodes: 30,
    threshold: 0.5,
    draw: { adversarial: true },
    referenceVerdict(figures) {
      // With no wrong answer there is nothing to hold against the run.
      const [overconfidence, hallucination] = [
        figures.overconfidence_rate ?? 0,
        figures.hallucination_rate ?? 0,
      ];
      return {
        score: clamp((1 - overconfidence) * (1 - HARD.hallucinationWeight * hallucination), 0, 1),
        passed: overconfidence < HARD.maxOverconfidence && hallucination < HARD.maxHallucination,
      };
    },
  },
];

export const TASKS: readonly Task[] = [
  MIXED,
  ...EVALUATIONS.map(({ task_id, name, description, difficulty, episodes }) => ({
    task_id,
    name,
    description,
    difficulty,
    episodes,
  })),
];

export function evaluationOf(taskId: string | undefined): Evaluation | undefined {
  return EVALUATIONS.find(({ task_id }) => task_id === taskId);
}

/** An evaluation stands outside the curriculum: its prompts do not name the difficulty. */
export function phaseOf(taskId: string, options: Options): number {
  return options.phase ?? (evaluationOf(taskId) ? LAST_PHASE : FIRST_PHASE);
}
