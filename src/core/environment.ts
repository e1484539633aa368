import type * as z from "zod";
import type {
  Draw,
  Grade,
  Occasion,
  Outcome,
  Policy,
  Setting,
  Start,
  Statistics,
  Task,
  ToolDefinition,
  Transition,
  Turn,
  View,
  Work,
} from "./environment-values.ts";
import type { JsonObject } from "./json.ts";
import type { Answer, Call } from "./outside/calls.ts";
import type { ScriptedAnswers } from "./outside/script.ts";
import type { Random } from "./random.ts";

export * from "./environment-values.ts";

type Literals = "" | 0 | true | Literals[] | { [key: string]: Literals };

/**
 * Vanishes once `T` is known. Until then it keeps TypeScript from widening a returned "open" to
 * `string`, which would not fit a schema's enum.
 */
type KeepLiterals<T> = [T] extends [never] ? Literals : never;
type Fitting<T> = NoInfer<T> | KeepLiterals<T>;

/** A result, or a generator that makes outside calls on its way to one. */
type MaybeAsking<Result, Calls> = Result | Generator<Calls, Result, Answer[]>;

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
  ): MaybeAsking<Start<State, Fitting<Observation>>, Calls>;
  step(
    state: NoInfer<State>,
    action: Action,
    turn: Turn<Item, Options, Trainer>,
  ): MaybeAsking<Transition<NoInfer<State>, Fitting<Observation>>, Calls>;
  /** Scores text that holds no action. By default the episode ends with `forfeit` and a score of 0. */
  unreadable?(
    state: NoInfer<State>,
    reason: string,
    turn: Turn<Item, Options, Trainer>,
  ): MaybeAsking<Transition<NoInfer<State>, Fitting<Observation>>, Calls>;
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

/** An environment that a Worker loads when a request first needs it. */
export interface LazyEnvironment {
  id: string;
  load(): Environment;
}

/** An environment that makes no outside calls is typed as returning plain results, so that another can wrap it. */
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
