import { reported } from "./estimates.ts";
import { mean, populationDeviation, round } from "./numbers.ts";
import type { RunSummary } from "./wire.ts";

const WINDOW_SIZE = 100;
const EPSILON = 1e-8;

export interface Recent {
  number: number;
  return: number;
  length: number;
}

/** Keeps the episodes that began last, so the order in which they arrive does not matter. */
export function slideWindow(window: readonly Recent[], episode: Recent): Recent[] {
  return [...window, episode].sort((a, b) => a.number - b.number).slice(-WINDOW_SIZE);
}

function scaleOf(window: readonly Recent[]): {
  centre: number;
  std: number;
  lengthFactor(length: number): number;
} {
  const returns = window.map((episode) => episode.return);
  const meanLength = mean(window.map(({ length }) => Math.max(1, length))) || 1;
  const lengthFactor = (length: number): number => Math.sqrt(Math.max(1, length) / meanLength);
  const meanFactor = mean(window.map(({ length }) => lengthFactor(length)));
  return {
    centre: mean(returns),
    std: Math.max(EPSILON, populationDeviation(returns) * meanFactor),
    lengthFactor,
  };
}

export function describeWindow(window: readonly Recent[]): RunSummary["normalizer"] {
  const { centre, std } = scaleOf(window);
  return { mean: reported(centre), std: reported(std), n_episodes: window.length, window_size: WINDOW_SIZE };
}

/** A return on the window's scale; longer episodes are expected to vary more. */
export function normalizeReturn(window: readonly Recent[], episode: Omit<Recent, "number">): number {
  if (window.length < 2) return episode.return;
  const { centre, std, lengthFactor } = scaleOf(window);
  return round((episode.return - centre) / (std * lengthFactor(episode.length) + EPSILON), 4);
}
