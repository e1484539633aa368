import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "../../src/core/environment.ts";
import { RULES } from "../../src/core/environment.ts";
import type { JsonObject } from "../../src/core/json.ts";
import { tasksAt } from "../../src/core/levels.ts";
import { policyNames, startEpisode } from "../../src/core/play.ts";
import { Random } from "../../src/core/random.ts";
import { messageFor } from "../../src/core/tools/calls.ts";
import type { GroupReply, Result, Trajectory } from "../../src/core/wire.ts";
import { call, persistently, Socket } from "./wire.ts";

const CHANCES = {
  inRun: 0.3,
  level: 0.25,
  toolCalls: 0.25,
  junk: 0.03,
  duplicate: 0.04,
  duplicateReset: 0.3,
  delayedDuplicate: 0.03,
  cut: 0.03,
};
const LONGEST_DELAY_MS = 1500;
const GROUP_SIZE = 8;
const SEEDS = 12;
const HIGHEST_LEVEL = 3;

/** What a client sent for one episode, and every reply that it got. */
export interface EpisodeLog {
  env: Environment;
  episode_id: string;
  /** The client's options, and those that a run chose. */
  reset: JsonObject;
  steps: { action: unknown; replies: Result[] }[];
}

export interface Soak {
  url: string;
  runs: Map<string, string>;
  logs: EpisodeLog[];
  /** Requests still to be sent again, late. */
  stragglers: Promise<unknown>[];
  refusals: string[];
  counts: { steps: number; duplicates: number; delayed: number; cuts: number };
}

const scripts = new Map<string, unknown[]>();

/** A policy's actions, with some junk among them. Kept, because working them out costs more than serving them. */
function scriptFor(env: Environment, reset: JsonObject, policy: string): unknown[] {
  const key = JSON.stringify([env.id, policy, { ...reset, request_id: null, run_id: null }]);
  const kept = scripts.get(key);
  if (kept) return kept;
  const episode = startEpisode(env, reset);
  const random = new Random(key);
  while (!episode.frame.done)
    episode.step(random.chance(CHANCES.junk) ? { text: "No idea" } : episode.suggest(policy));
  scripts.set(key, episode.actions);
  return episode.actions;
}

/** One episode or group, from its reset to its end. */
class Play {
  readonly #soak: Soak;
  readonly #env: Environment;
  readonly #random: Random;
  readonly #base: string;
  readonly #asked: JsonObject;

  constructor(soak: Soak, env: Environment, random: Random) {
    this.#soak = soak;
    this.#env = env;
    this.#random = random;
    this.#base = `${soak.url}/envs/${env.id}`;
    // Exact totals need keyed resets; the rest go unkeyed, and so into the shared hosts.
    const run = random.chance(CHANCES.inRun) && {
      run_id: soak.runs.get(env.id),
      request_id: crypto.randomUUID(),
    };
    const level = env.levels && random.chance(CHANCES.level) ? random.int(1, HIGHEST_LEVEL) : undefined;
    this.#asked = {
      seed: random.int(1, SEEDS),
      ...(level ? { level } : { rules: random.pick(RULES) }),
      task_id: random.pick(tasksAt(env, level)).task_id,
      ...run,
    };
  }

  async #begin(results: Result[]): Promise<{ log: EpisodeLog; actions: unknown[] }[]> {
    const env = this.#env;
    const random = this.#random;
    const plans = this.#asked.run_id && env.statistics?.plan;
    const chosen = plans
      ? (await call<Trajectory>(`${this.#soak.url}/episodes/${results[0]?.episode_id}`)).reset
      : {};
    const reset = { ...chosen, ...this.#asked };
    return results.map(({ episode_id }) => {
      const script = scriptFor(env, reset, random.pick(policyNames(env)));
      const actions = random.chance(CHANCES.toolCalls)
        ? script.map((action, step) => messageFor(env, action, `call_${step}`))
        : script;
      const log: EpisodeLog = { env, episode_id: episode_id as string, reset, steps: [] };
      this.#soak.logs.push(log);
      return { log, actions };
    });
  }

  /** Sends a keyed request, at times twice at once, and at times again much later by `resend`. */
  async #send<T>(
    send: () => Promise<T>,
    resend: () => Promise<T>,
    record: (reply: T) => void,
  ): Promise<void> {
    const { counts, stragglers, refusals } = this.#soak;
    const sends = this.#random.chance(CHANCES.duplicate) ? [send, resend] : [send];
    counts.duplicates += sends.length - 1;
    await Promise.all(sends.map((one) => one().then(record)));
    if (!this.#random.chance(CHANCES.delayedDuplicate)) return;
    counts.delayed += 1;
    const late = sleep(this.#random.int(0, LONGEST_DELAY_MS)).then(resend);
    stragglers.push(late.then(record, (error: Error) => refusals.push(error.message)));
  }

  async #stepAll(
    first: Result,
    over?: (action: unknown, request_id: string) => Promise<Result>,
  ): Promise<void> {
    for (const { log, actions } of await this.#begin([first])) {
      for (const action of actions) {
        const request_id = crypto.randomUUID();
        const replies: Result[] = [];
        log.steps.push({ action, replies });
        const post = (): Promise<Result> =>
          call(`${this.#base}/step`, { episode_id: log.episode_id, action, request_id });
        await this.#send(over ? () => over(action, request_id) : post, post, (reply) => replies.push(reply));
        this.#soak.counts.steps += 1;
      }
    }
  }

  async overHttp(): Promise<void> {
    const post = (): Promise<Result> => call(`${this.#base}/reset`, this.#asked);
    const isTwice = this.#asked.request_id !== undefined && this.#random.chance(CHANCES.duplicateReset);
    // If the second made an episode too, the run's totals will show it.
    const [first] = await Promise.all([post(), isTwice && post()]);
    await this.#stepAll(first);
  }

  async overSocket(): Promise<void> {
    let socket: Socket | undefined;
    let episode_id: string | null = null;
    const ask = (type: string, data: unknown, request_id?: string): Promise<Result> =>
      persistently(async () => {
        try {
          if (!socket) {
            socket = await Socket.open(`${this.#base}/ws`);
            if (episode_id) await socket.ask({ type: "reset", data: { episode_id, resume: true } });
          }
          const reply = socket.ask<Result>({ type, data, request_id });
          if (this.#random.chance(CHANCES.cut)) {
            this.#soak.counts.cuts += 1;
            socket.cut();
          }
          return await reply;
        } catch (error) {
          socket?.cut();
          socket = undefined;
          throw error;
        }
      });
    try {
      const first = await ask("reset", this.#asked);
      episode_id = first.episode_id;
      await this.#stepAll(first, (action, request_id) => ask("step", action, request_id));
    } finally {
      socket?.cut();
    }
  }

  async inGroup(): Promise<void> {
    const { group_id, results } = await call<GroupReply>(`${this.#base}/groups`, {
      size: GROUP_SIZE,
      reset: this.#asked,
    });
    const members = await this.#begin(results);
    for (let turn = 0; members.some(({ actions }) => turn < actions.length); turn++) {
      const body = {
        actions: members.map(({ actions }) => actions[turn] ?? null),
        request_id: crypto.randomUUID(),
      };
      for (const [member, action] of body.actions.entries())
        if (action) members[member]?.log.steps.push({ action, replies: [] });
      const post = (): Promise<GroupReply> => call(`${this.#soak.url}/groups/${group_id}/step`, body);
      await this.#send(post, post, (reply) => {
        for (const [member, result] of reply.results.entries())
          if (result) members[member]?.log.steps[turn]?.replies.push(result);
      });
      this.#soak.counts.steps += body.actions.filter(Boolean).length;
    }
  }
}

export async function runClient(
  soak: Soak,
  envs: readonly Environment[],
  random: Random,
  isOver: () => boolean,
): Promise<void> {
  while (!isOver()) {
    const play = new Play(soak, random.pick(envs), random);
    await play[random.pick(["overHttp", "overSocket", "overSocket", "inGroup"] as const)]().catch(
      (error: Error) => soak.refusals.push(error.message),
    );
  }
}
