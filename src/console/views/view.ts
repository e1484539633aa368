import type { VNode } from "preact";
import type { Result } from "../../client/index.ts";
import type { Mover } from "../episode/use-mover.ts";

export interface Play extends Pick<Mover, "act" | "pending"> {
  /** The values that the action schema allows in a field of this name. */
  choices(field: string): string[];
}

/** What an environment's view is told of an episode, up to the step on show. */
export interface Scene<Observation> {
  first: Observation;
  current: Observation;
  /** Of the step on show. */
  metadata: Result["metadata"];
  steps: { step: number; action: unknown; observation: Observation }[];
  /** Absent unless the step on show is the one to move from. */
  play?: Play;
}

export type PlayedScene<Observation> = Scene<Observation> & { play: Play };

/** One thing that the player got right or wrong. */
export interface Mark {
  tone: "good" | "bad" | "warn";
  /** A word or two, such as "Hit". */
  verdict: string;
  subject: string;
  detail?: string;
}

export interface View<Observation> {
  Show(scene: Scene<Observation>): VNode;
  /** Controls that stand beside what `Show` draws, where that is too long to scroll past for each move. */
  Controls?(scene: PlayedScene<Observation>): VNode;
  /** The hits and misses of an episode that has ended. */
  marks?(last: Observation, metadata: Result["metadata"]): Mark[];
  /** How the score is made, where the marks and the rubric do not show that. */
  scoring?(metadata: Result["metadata"]): string;
  /** A few lines of an item, for the gallery. */
  teaser(observation: Observation): string;
}
