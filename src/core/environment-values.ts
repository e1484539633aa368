// What an environment's functions are given and what they return. `environment.ts` has the functions themselves.
import type * as z from "zod";
import type { JsonObject } from "./json.ts";
import type { Random } from "./random.ts";

export const RULES = ["strict", "reference"] as const;
export const SPLITS = ["train", "validation", "test"] as const;

export type Rules = (typeof RULES)[number];
export type Split = (typeof SPLITS)[number];

export interface Task {
  task_id: string;
  name: string;
  description: string;
  difficulty: string;
  /** The size of a run of this task, when the task is a fixed evaluation. */
  episodes?: number;
  /** For a task that exists only at levels: the level of a reset that names none. */
  default_level?: number;
}

/** What an item is generated from. */
export interface Draw<Options = unknown> {
  task_id: string;
  split: Split;
  /** From 1 to 10, if the reset has one. */
  level?: number;
  options: Options;
  random: Random;
}

/** What is fixed for a whole episode. It is stored once, so state need not repeat it. */
export interface Setting<Item = unknown, Options = unknown> {
  item: Item;
  task_id: string;
  rules: Rules;
  /** The level that the item was generated at, if any. */
  level?: number;
  options: Options;
}

export interface Turn<Item = unknown, Options = unknown, Trainer = unknown> extends Setting<Item, Options> {
  /** 1 for the first action. */
  step: number;
  /** The model's part of the action as it arrived: `{text}`, thinking included, or the object that was sent or called for. */
  sent: JsonObject;
  /**
   * If the action was text, the text without its thinking. Pay and charge for this, never for `sent.text`.
   * For a tool call with words beside it, those words and then the action's JSON.
   */
  reply?: string;
  trainer: Partial<Trainer>;
  random: Random;
}

/** What was read from a reply in text, or why nothing was. */
export interface Read {
  action: unknown;
  reason?: string;
}

export interface Start<State, Observation> {
  state: State;
  observation: Observation;
}

export interface Transition<State, Observation> extends Start<State, Observation> {
  reward: number;
  done: boolean;
  /** The episode ended because a budget ran out. */
  truncated?: boolean;
  breakdown?: Record<string, number>;
  /** Fields that give the truth away, laid over `observation` except for agents in a sealed run. */
  revealed?: Partial<Observation>;
  /** Further fields of the result's `metadata`, withheld like `revealed`. */
  info?: JsonObject;
  /** For an environment that reads the text itself. By default, what `parse` gave. */
  read?: Read;
}

export interface Grade<Facts = unknown> {
  /** From 0 to 1. */
  score: number;
  /** By default, a score of at least 0.5. */
  passed?: boolean;
  /** Shown in sealed runs too, so it holds figures and never the truth. */
  breakdown?: JsonObject;
  /** A small record of the episode, for `statistics`, `history` and `batch`. Never shown to agents. */
  facts?: Facts;
}

export interface Outcome<Facts = unknown> {
  task_id: string;
  rules: Rules;
  score: number;
  return: number;
  facts: Facts;
}

/** All that an agent has seen. A policy keeps no memory of its own, so it can take over at any step. */
export interface View<Action = unknown, Observation = unknown> {
  task_id: string;
  /** The latest observation. */
  observation: Observation;
  /** The observation at reset. */
  first: Observation;
  /** `action` is null where the text could not be read. */
  steps: readonly { action: Action | null; observation: Observation }[];
  random: Random;
}

export type Policy<Action = unknown, Observation = unknown> = {
  choose(view: View<Action, Observation>): Action;
}["choose"];

/** A named tool. A call of it is the action `{...fixed, ...arguments}`. */
export interface ToolDefinition {
  name: string;
  description: string;
  /** An object schema of the arguments. By default there are none. */
  parameters?: z.ZodType;
  /** The fields of the action that the tool stands for, such as its type. */
  fixed?: JsonObject;
  /** Puts the arguments into this field of the action. Under `text` they are a reply, in JSON. */
  under?: string;
}

/** Where in an episode a prompt is shown. */
export interface Occasion {
  task_id: string;
  rules: Rules;
  level?: number;
  step: number;
  /** The model acts by calling tools, so the prompt must ask for no other form of reply. */
  tools?: boolean;
}

/** The environment's own figures over a run. A tally is JSON and does not grow with the run. */
export interface Statistics<Facts = unknown, Tally = unknown, Options = unknown> {
  empty(): Tally;
  /** May change the tally in place. */
  add(tally: Tally, outcome: Outcome<Facts>): Tally;
  report(tally: Tally): JsonObject;
  /** Reset options that the run chooses for its next episode. The caller's own options override them. */
  plan?(tally: Tally, next: { ordinal: number; task_id: string | undefined }): Partial<Options>;
}

/** What the environment's code costs, in microseconds of CPU. The host adds its own charges for sizes. */
export interface Work<Action = unknown> {
  /** Making or checking the item, once for all the episodes on it. By default 300, times the level. */
  item?: number;
  /** One step. By default 30. */
  step?: number;
  /** What this action costs beyond `step`. It must not depend on whether the action is right. */
  action?(action: Action, step: number): number;
  /** One choice of the slowest policy. By default 0. */
  policy?: number;
  /** One choice of the oracle. By default, as `policy`. */
  oracle?: number;
}
