import type { Environment } from "../core/environment.ts";
import type { Frame, Verdict } from "../core/episode.ts";
import type { JsonObject } from "../core/json.ts";
import { type ScriptedAnswers, withAnswers } from "../core/outside/script.ts";
import { startEpisode as startUntyped } from "../core/play.ts";

/** What a caller is told at one step. `revealed` holds the fields that a sealed run withholds. */
export interface EpisodeFrame<Observation = unknown>
  extends Pick<
    Frame,
    "step" | "reward" | "return" | "done" | "truncated" | "breakdown" | "info" | "outside_calls"
  > {
  observation: Observation;
  revealed?: Partial<Observation>;
}

/** An episode played in memory, by the same code as on a server. */
export interface Episode<Item = unknown, Action = unknown, Observation = unknown> {
  readonly plan: { readonly item: Item; readonly task_id: string };
  /** The latest frame. */
  readonly frame: EpisodeFrame<Observation>;
  /** The reset's frame, then one for each action. */
  readonly frames: readonly EpisodeFrame<Observation>[];
  readonly actions: readonly unknown[];
  /** Takes an action or `{text}`. Throws where a server would refuse. */
  step(action: Action | JsonObject): EpisodeFrame<Observation>;
  /** The action that a named policy would take now. */
  suggest(policy: string): Action;
  /** Plays a named policy to the end. */
  play(policy: string): this;
  fork(): Episode<Item, Action, Observation>;
  /** The grade, with an unfinished episode settled first. */
  verdict(): Verdict;
  /** Each step's share of the return, likewise. */
  credit(): number[];
}

/**
 * `reset` takes the options of a server's reset, except banks and runs. The seed is 0 unless given.
 * `answers` stand in for endpoints, over those of the definition.
 */
export function startEpisode<Item, Action, Observation>(
  env: Environment<Item, Action, Observation>,
  reset: JsonObject = {},
  { answers }: { answers?: ScriptedAnswers<NoInfer<Item>> } = {},
): Episode<Item, Action, Observation> {
  return startUntyped(withAnswers<Environment>(env, answers), reset) as Episode as Episode<
    Item,
    Action,
    Observation
  >;
}
