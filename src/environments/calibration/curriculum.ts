import type { Difficulty } from "./schema.ts";

const ADVANCE_BELOW_ECE = 0.2;
const MIN_EPISODES_IN_PHASE = 200;

interface Phase {
  mix: Record<Difficulty, number>;
  /** The run's count of episodes at which the phase ends, however the model does. */
  lastEpisode: number;
}

const PHASES: readonly Phase[] = [
  { mix: { easy: 1, medium: 0, hard: 0 }, lastEpisode: 800 },
  { mix: { easy: 0.5, medium: 0.5, hard: 0 }, lastEpisode: 2300 },
  { mix: { easy: 0.2, medium: 0.4, hard: 0.4 }, lastEpisode: Number.POSITIVE_INFINITY },
];

export const FIRST_PHASE = 1;
export const LAST_PHASE = PHASES.length;

export interface Progress {
  phase: number;
  /** The count of episodes at which the phase began. */
  since: number;
}

export function mixOf(phase: number): Phase["mix"] {
  return (PHASES[phase - 1] as Phase).mix;
}

export function progressAfter(progress: Progress, episodes: number, ece: () => number): Progress {
  const { phase, since } = progress;
  if (phase === LAST_PHASE) return progress;
  const isEarned = episodes - since >= MIN_EPISODES_IN_PHASE && ece() < ADVANCE_BELOW_ECE;
  const isDue = episodes >= (PHASES[phase - 1] as Phase).lastEpisode;
  return isEarned || isDue ? { phase: phase + 1, since: episodes } : progress;
}
