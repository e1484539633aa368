import type { VNode } from "preact";

/** What a fitting view is told of an episode, up to the step on show. */
export interface Scene<Observation, Action = unknown> {
  first: Observation;
  current: Observation;
  steps: { step: number; action: Action; observation: Observation }[];
  /** Absent unless the step on show is the one to move from. */
  act?(action: unknown): void;
}

export interface View<Observation, Action = unknown> {
  Show(scene: Scene<Observation, Action>): VNode;
  /** A few lines of an item, for the gallery. */
  teaser(observation: Observation): string;
}
