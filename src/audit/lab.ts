import type { Environment, Rules } from "../core/environment.ts";
import { GymError } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import { UnusableAnswer } from "../core/outside/calls.ts";
import { NoScriptedAnswer } from "../core/outside/script.ts";
import { type LocalEpisode, startEpisode } from "../core/play.ts";
import { Random } from "../core/random.ts";
import { quote } from "./report.ts";
import { Suspects } from "./suspects.ts";

const NOT_FINITE = /gave the reward (NaN|-?Infinity|undefined|null)$/;
const SEED_RANGE = 1_000_000;

/** One item, ready to be played any number of times. */
export interface Problem {
  task_id: string;
  reset: JsonObject;
  start: LocalEpisode;
}

/** An episode played to its end, or settled. Its figures are NaN if the environment failed to judge it. */
export interface Run {
  problem: Problem;
  actions: unknown[];
  return: number;
  score: number;
  passed: boolean;
  /** The last action ended it. */
  done: boolean;
}

export interface Settings {
  rules: Rules;
  seed: number;
  budget: number;
  tasks: string[];
  level?: number;
  /** The items of each task that the learners are trained on. */
  lessons: number;
  /** Inline items, to play in place of generated ones. */
  items?: unknown[];
}

class OutOfSteps extends Error {}

/** Plays episodes for the checks, counts their steps against the budget, and notes the environment's failures. */
export class Lab {
  readonly env: Environment;
  readonly settings: Settings;
  readonly suspects = new Suspects();
  steps = 0;
  /** What the running check has played, and what it could not do. */
  touched = new Set<Problem>();
  gaps = new Set<string>();
  #limit: number;
  readonly #firstSeed: number;
  readonly #problems = new Map<string, Problem>();

  constructor(env: Environment, settings: Settings) {
    this.env = env;
    this.settings = settings;
    this.#limit = settings.budget;
    this.#firstSeed = this.random("items").int(0, SEED_RANGE);
  }

  get stepsLeft(): number {
    return this.#limit - this.steps;
  }

  /** Runs `work` until it ends or has used so many steps, and tells whether it ended. */
  within(steps: number, work: () => void): boolean {
    const outer = this.#limit;
    this.#limit = Math.min(outer, this.steps + Math.floor(steps));
    try {
      work();
      return true;
    } catch (error) {
      if (!(error instanceof OutOfSteps)) throw error;
      return false;
    } finally {
      this.#limit = outer;
    }
  }

  spend(steps = 1): void {
    for (let spent = 0; spent < steps; spent++) {
      if (this.stepsLeft <= 0) throw new OutOfSteps();
      this.steps++;
    }
  }

  random(...labels: (string | number)[]): Random {
    return new Random("audit", this.settings.seed, ...labels);
  }

  open(reset: JsonObject & { task_id: string }): Problem {
    this.spend();
    try {
      return { task_id: reset.task_id, reset, start: startEpisode(this.env, reset) };
    } catch (cause) {
      throw new Error(`The reset ${quote(reset)} failed: ${(cause as Error).message}`, { cause });
    }
  }

  /** The resets of up to `each` items of every task, the tasks in turn. */
  *resets(each: number, tasks = this.settings.tasks): Generator<JsonObject & { task_id: string }> {
    const { rules, level, items } = this.settings;
    for (let nth = 0; nth < Math.min(each, items?.length ?? each); nth++) {
      const pick = {
        seed: this.#firstSeed + nth,
        rules,
        ...(level && { level }),
        ...(items && { item: items[nth] }),
      };
      for (const task_id of tasks) yield { task_id, ...pick };
    }
  }

  /** The items of `resets`, each opened once for all the checks. */
  *problems(each: number, tasks = this.settings.tasks): Generator<Problem> {
    for (const reset of this.resets(each, tasks)) {
      const key = `${reset.seed} ${reset.task_id}`;
      const problem = this.#problems.get(key) ?? this.open(reset);
      this.#problems.set(key, problem);
      yield problem;
    }
  }

  /** False if the action was not taken: the episode is over, the action is malformed, or the step failed. */
  step(problem: Problem, episode: LocalEpisode, action: unknown): boolean {
    if (episode.frame.done) return false;
    this.spend();
    this.touched.add(problem);
    try {
      episode.step(action);
      return true;
    } catch (error) {
      if (error instanceof NoScriptedAnswer) throw error;
      if (error instanceof UnusableAnswer)
        this.gaps.add("Some steps were not taken, as a scripted answer was unusable");
      if (!(error instanceof GymError)) this.#failed(problem, [...episode.actions, action], error);
      return false;
    }
  }

  /** A fork of `from` after those of the actions that it takes. */
  advance(problem: Problem, actions: readonly unknown[], from = problem.start): LocalEpisode {
    const episode = from.fork();
    for (const action of actions) this.step(problem, episode, action);
    return episode;
  }

  judge(problem: Problem, episode: LocalEpisode): Run {
    const { done } = episode.frame;
    const actions = [...episode.actions];
    if (!done) this.spend();
    try {
      const { score, passed, return: earned } = (done ? episode : episode.fork()).verdict();
      return { problem, actions, return: earned, score, passed, done };
    } catch (error) {
      this.#failed(problem, actions, error);
      return { problem, actions, return: Number.NaN, score: Number.NaN, passed: false, done };
    }
  }

  play(problem: Problem, actions: readonly unknown[], from = problem.start): Run {
    return this.judge(problem, this.advance(problem, actions, from));
  }

  /** Lets a named policy go on from `from`, for as long as it has an action that is taken. */
  follow(problem: Problem, policy: string, from = problem.start, most = Infinity): Run {
    const episode = from.fork();
    while (!episode.frame.done && episode.actions.length < most) {
      if (!this.step(problem, episode, this.#suggestion(episode, policy))) break;
    }
    return this.judge(problem, episode);
  }

  #suggestion(episode: LocalEpisode, policy: string): unknown {
    try {
      return episode.suggest(policy);
    } catch (error) {
      this.gaps.add(`The policy ${policy} failed: ${(error as Error).message}`);
      return undefined;
    }
  }

  #failed(problem: Problem, actions: unknown[], error: unknown): void {
    const message = error instanceof Error ? error.message : String(error);
    const run = { problem, actions, return: Number.NaN, score: Number.NaN, passed: false, done: false };
    this.suspects.add({
      kind: NOT_FINITE.test(message) ? "not_finite" : "crash",
      rank: -actions.length,
      summary: `The environment fails on valid actions: ${message}`,
      runs: [run],
      failure: message,
    });
  }
}
