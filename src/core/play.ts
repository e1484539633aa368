import { readMove } from "./action.ts";
import { creditOf } from "./credit.ts";
import type { Environment, View } from "./environment.ts";
import {
  advancing,
  begin,
  type Frame,
  fullObservation,
  judge,
  type Plan,
  settle,
  type Verdict,
} from "./episode.ts";
import { invalid } from "./errors.ts";
import type { JsonObject } from "./json.ts";
import { isDirect } from "./outside/answering.ts";
import type { Asking } from "./outside/calls.ts";
import { scripted } from "./outside/script.ts";
import { Random } from "./random.ts";
import { planLocally } from "./reset.ts";
import { partsOf } from "./tools/message.ts";

export const ORACLE = "oracle";

export function policyNames(env: Environment): string[] {
  return [...(env.oracle ? [ORACLE] : []), ...Object.keys(env.policies)];
}

export function checkPolicy(env: Environment, name: string): void {
  const names = policyNames(env);
  if (!names.includes(name)) {
    throw invalid(["policy"], `Unknown policy "${name}"; ${env.id} has ${names.join(", ")}`);
  }
}

/** An episode played in memory, with no host: for baselines, rollouts, audits and tests. */
export class LocalEpisode {
  readonly env: Environment;
  readonly plan: Plan;
  /** The reset's frame, then one for each action. */
  readonly frames: Frame[];
  readonly actions: unknown[];
  readonly #seen: View["steps"][number][] = [];

  constructor(env: Environment, plan: Plan, frames: Frame[] = [begin(env, plan)], actions: unknown[] = []) {
    this.env = env;
    this.plan = plan;
    this.frames = frames;
    this.actions = actions;
  }

  get frame(): Frame {
    return this.frames.at(-1) as Frame;
  }

  /** A message with several tool calls adds a frame for each, up to the episode's end. */
  *stepping(action: unknown): Asking<Frame> {
    for (const part of partsOf(this.env, action)) {
      const next = advancing(this.env, this.plan, this.frame, part.action);
      this.frames.push(isDirect(next) ? next : yield* next);
      this.actions.push(part.action);
      if (this.frame.done) break;
    }
    return this.frame;
  }

  /** As `stepping`, with scripted answers. */
  step(action: unknown): Frame {
    return scripted(this.env, this.stepping(action));
  }

  /** The action that a named policy would take now. */
  suggest(policy: string): unknown {
    const { env, plan, frame } = this;
    checkPolicy(env, policy);
    for (let taken = this.#seen.length; taken < this.actions.length; taken++) {
      const { reading } = readMove(env, this.actions[taken], plan.task_id, "score");
      const observation = fullObservation(this.frames[taken + 1] as Frame);
      this.#seen.push({ action: reading.readable ? reading.action : null, observation });
    }
    const view: View = {
      task_id: plan.task_id,
      observation: fullObservation(frame),
      first: this.frames[0]?.observation,
      steps: this.#seen,
      random: new Random(env.id, "policy", policy, plan.split, plan.task_id, plan.seed, frame.step),
    };
    if (policy !== ORACLE) return env.policies[policy]?.(view);
    return env.oracle?.({
      ...view,
      item: plan.item,
      rules: plan.rules,
      level: plan.level,
      options: plan.options,
      state: frame.state,
    });
  }

  /** Plays a named policy to the end. */
  play(policy: string): this {
    while (!this.frame.done) this.step(this.suggest(policy));
    return this;
  }

  fork(): LocalEpisode {
    const frames = [...this.frames.slice(0, -1), { ...this.frame, state: structuredClone(this.frame.state) }];
    return new LocalEpisode(this.env, this.plan, frames, [...this.actions]);
  }

  /** Each step's share of the return, with an unfinished episode settled first. */
  credit(): number[] {
    const ending = settle(this.env, this.plan, this.frame);
    const earlier = this.frames.slice(1).filter((frame) => frame !== ending);
    return creditOf(
      this.env,
      this.plan,
      ending,
      earlier.map(({ reward }) => reward ?? 0),
    );
  }

  /** The verdict, with an unfinished episode settled first. */
  verdict(): Verdict {
    return judge(this.env, this.plan, settle(this.env, this.plan, this.frame));
  }
}

export function startEpisode(env: Environment, reset: JsonObject = {}): LocalEpisode {
  return new LocalEpisode(env, planLocally(env, reset));
}
