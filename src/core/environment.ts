import type * as z from "zod";
import type { JsonObject } from "./json.ts";
import type { Answer, Call } from "./outside/calls.ts";
import type { ScriptedAnswers } from "./outside/script.ts";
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
  /** Reset options that the run chooses for its next episode. The caller's own win. */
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
}

type Literals = "" | 0 | true | Literals[] | { [key: string]: Literals };

/**
 * Vanishes once `T` is known. Until then it keeps TypeScript from widening a returned "open" to
 * `string`, which would not fit a schema's enum.
 */
type KeepLiterals<T> = [T] extends [never] ? Literals : never;
type Fitting<T> = NoInfer<T> | KeepLiterals<T>;

/** A result, or a generator that makes outside calls on its way to one. */
type Given<Result, Calls> = Result | Generator<Calls, Result, Answer[]>;

/**
 * An environment is a pure state machine. Items, states and observations are JSON, and no function
 * changes its arguments.
 */
export interface Definition<
  Item = unknown,
  Action = unknown,
  Observation = unknown,
  State = unknown,
  Options = unknown,
  Trainer = unknown,
  Facts = unknown,
  History = unknown,
  Calls extends Call[] = Call[],
> {
  /** Names the environment in URLs: lower-case letters, digits and hyphens. */
  id?: string;
  /** Raise it when the code can no longer continue stored episodes rightly. */
  version?: number;
  /** Raise it when scores stop being comparable with earlier ones. The leaderboard keeps revisions apart. */
  revision?: number;
  name?: string;
  description?: string;
  tasks?: readonly Task[];
  /** The tasks that `generate` can make at levels 1 to 10: `true` for all, or their ids. */
  levels?: true | readonly string[];

  schemas: {
    item?: z.ZodType<Item>;
    /** What a model may send. It is shown to models. */
    action: z.ZodType<Action>;
    observation: z.ZodType<Observation>;
    /** An object schema of the environment's own reset options, each optional or with a default. */
    options?: z.ZodType<Options>;
    /** An object schema of optional fields that a trainer puts beside the model's action. */
    trainer?: z.ZodType<Trainer>;
  };

  /** Own reset options that an agent key may not choose, such as the judge. It may repeat its run's. */
  adminOptions?: readonly string[];

  /**
   * The task of a reset that names none; by default the first. `item` is set when it is not generated.
   * With a `level` it must be a task that has levels, and is by default the first of those.
   */
  defaultTask?(draw: { random: Random; item: Item | undefined; level?: number }): string | undefined;
  generate?(draw: Draw<Options>): Item | KeepLiterals<Item>;
  /** Why an inline or bank item cannot be played under this setting, if it cannot. */
  refuse?(setting: Setting<Item, Options>): string | undefined;
  /** The endpoints that an episode is sure to need. A server that lacks one refuses the reset. */
  endpoints?(setting: Setting<Item, Options>): readonly string[];

  /** `start`, `step` and `unreadable` may be generators, which make outside calls with `yield* ask…`. */
  start(
    setting: Setting<Item, Options> & { random: Random; history: History | undefined },
  ): Given<Start<State, Fitting<Observation>>, Calls>;
  step(
    state: NoInfer<State>,
    action: Action,
    turn: Turn<Item, Options, Trainer>,
  ): Given<Transition<NoInfer<State>, Fitting<Observation>>, Calls>;
  /** Scores text that holds no action. By default the episode ends with `forfeit` and a score of 0. */
  unreadable?(
    state: NoInfer<State>,
    reason: string,
    turn: Turn<Item, Options, Trainer>,
  ): Given<Transition<NoInfer<State>, Fitting<Observation>>, Calls>;
  /**
   * Ends an unfinished episode as if its steps had run out. `turn.step` is the first step not taken.
   * By default it is a last `unreadable` turn if `maxSteps` is 1 and that asks nothing, and otherwise pays `forfeit`.
   */
  settle?(
    state: NoInfer<State>,
    turn: Turn<Item, Options, Trainer>,
  ): Transition<NoInfer<State>, Fitting<Observation>>;
  /** The host settles an episode that is unfinished after this many steps. At most 1,000, the default. */
  maxSteps?: number;
  /** Counted against a request's work budget, so that a batch of costly episodes is refused and not run. */
  work?(setting: Setting<Item, Options>): Work<NoInfer<Action>>;
  /** No more than the worst honest episode returns. The default is −1. */
  forfeit?: number;
  /** By default the score is the return, clamped to 0 to 1. */
  grade?(state: NoInfer<State>, ending: Setting<Item, Options> & { return: number }): Grade<Facts>;
  /**
   * Shares an ended episode's return among its steps: a number for each, adding up as `rewards` do.
   * By default, or given `undefined`, the credit is the rewards. See `moveCredit`.
   */
  credit?(
    state: NoInfer<State>,
    ending: Setting<Item, Options> & { rewards: number[] },
  ): number[] | undefined;
  /** Further fields of the state route. Never the truth. */
  describe?(state: NoInfer<State>, setting: Setting<Item, Options>): JsonObject;

  /** The next message of a conversation with a model: instructions at step 0, then what happened. */
  render?(observation: Observation, at: Occasion): string;
  /** By default there is one tool for each variant of the action schema. */
  tools?: readonly ToolDefinition[];
  /**
   * Reads a model's final reply, with no thinking in it, into a value for the action schema; `undefined` if it holds none.
   * `readJson` is the default reader, which finds a JSON action and forgives its spelling.
   */
  parse?(text: string, readJson: (text: string) => unknown): unknown;

  /** The one policy that sees the truth. */
  oracle?(
    view: View<Action, Observation> & Setting<Item, Options> & { state: NoInfer<State> },
  ): Fitting<Action>;
  /** By default `random` draws from the action schema. */
  policies?: Record<string, Policy<Fitting<Action>, NoInfer<Observation>>>;
  /**
   * Known ways to dodge the task, each giving a whole episode's actions, or `undefined` where it does not apply.
   * The audit reports one that earns half of what the oracle does.
   */
  shortcuts?: Record<
    string,
    {
      actions(
        setting: Setting<Item, Options> & { observation: NoInfer<Observation>; random: Random },
      ): Fitting<Action>[] | undefined;
    }["actions"]
  >;
  /** Stand-ins for its endpoints, in tests and the audit. A server never uses them. */
  answers?: ScriptedAnswers<NoInfer<Item>>;

  statistics?: Statistics<NoInfer<Facts>, unknown, NoInfer<Options>>;
  /** What `start` learns of earlier episodes of the run, or else of the socket. About 1 KB at most. */
  history?: { empty(): History; add(history: History, outcome: Outcome<NoInfer<Facts>>): History };
  batch?: {
    /** The item that later rollouts of it see in the same request. */
    carry?(setting: Setting<Item, Options>, facts: NoInfer<Facts>): Fitting<Item>;
    /** Replaces `statistics` as the figures of a batch of rollouts. */
    report?(outcomes: readonly Outcome<NoInfer<Facts>>[]): JsonObject;
  };
  /** Read-only routes, served at `GET /envs/{env}/{name}`. */
  routes?: Record<string, { summary: string; get(query: Record<string, string>): JsonObject }>;

  /** What a generated item was made from. Splits must share none. By default, the whole item. */
  source?(item: Item): string;
  /** The same problem with another truth. Checks play both: they must look alike until the end. */
  twin?(item: Item, random: Random): Fitting<Item>;
}

type Defaulted =
  "id" | "version" | "revision" | "name" | "description" | "maxSteps" | "forfeit" | "render" | "policies";

/** A definition with its defaults filled in. Bare `Environment` is how the host sees any of them. */
export type Environment<
  Item = unknown,
  Action = unknown,
  Observation = unknown,
  State = unknown,
  Options = unknown,
  Trainer = unknown,
  Facts = unknown,
  History = unknown,
> = Filled<Definition<Item, Action, Observation, State, Options, Trainer, Facts, History>, Item>;

/** An environment that has no generator gives its results directly, so that another can wrap it. */
export type Direct<Env extends Definition, Calls> = [Calls] extends [never]
  ? { [Name in keyof Pick<Env, "start" | "step" | "unreadable">]: Plain<Env[Name]> } & Env
  : Env;

type Plain<Method> = Method extends (...given: infer Arguments) => infer Result
  ? { method(...given: Arguments): Exclude<Result, Generator> }["method"]
  : Method;

type Filled<Own extends Definition, Item> = Own &
  Required<Pick<Own, Defaulted>> & {
    tasks: readonly [Task, ...Task[]];
    schemas: { item: z.ZodType<Item> };
  };
