import { describe, expect, it } from "vitest";
import { defineEnvironment } from "../src/core/define.ts";
import { RULES } from "../src/core/environment.ts";
import { fullObservation } from "../src/core/episode.ts";
import { standardTasks } from "../src/core/levels.ts";
import { startEpisode } from "../src/core/play.ts";
import { builtInEnvironments } from "../src/environments/index.ts";
import { contractChecks } from "../src/testing/index.ts";
import { useServer } from "./server.ts";
import { counterDefinition } from "./support/counter.ts";

const server = useServer({ entry: "test/support/worker-built-in.ts" });

/** Each gives `reset`, `step` and `state`; with `crash`, the host is reset before every step. */
const transports = {
  HTTP: async (env, crash) => {
    let episode_id = "";
    return {
      async reset(options) {
        const result = await server.post(`/envs/${env.id}/reset`, options);
        episode_id = result.episode_id;
        return result;
      },
      async step(action) {
        if (crash) await server.post("/rig", { id: episode_id, crash });
        return server.post(`/envs/${env.id}/step`, { episode_id, action });
      },
      state: () => server.get(`/envs/${env.id}/state?episode_id=${episode_id}`),
    };
  },
  socket: async (env, crash) => {
    let socket = await server.socket(`/envs/${env.id}/ws`);
    let episode_id = "";
    return {
      async reset(options) {
        const result = await socket.ok("reset", options);
        episode_id = result.episode_id;
        return result;
      },
      async step(action) {
        if (crash) {
          await server.post("/rig", { id: episode_id, crash });
          socket.ws.terminate();
          socket = await server.socket(`/envs/${env.id}/ws`);
          await socket.ok("reset", { episode_id, resume: true });
        }
        return socket.ok("step", action);
      },
      state: () => socket.ok("state"),
    };
  },
};

const asSent = (value) => JSON.parse(JSON.stringify(value));
const told = ({ step, observation, reward, done }) => ({ step, observation, reward, done });
const toldOf = (frame) => asSent(told({ ...frame, observation: fullObservation(frame) }));

describe.each(builtInEnvironments)("$id", (env) => {
  it("has the three policies, and what the checks need", () => {
    expect(Object.keys(env.policies)).toEqual(expect.arrayContaining(["random", "heuristic"]));
    expect([env.oracle, env.twin, env.source, env.generate]).not.toContain(undefined);
  });

  it.each(contractChecks(env, { seeds: 2 }))("$name", ({ run }) => run());

  describe.each(RULES.flatMap((rules) => Object.keys(transports).map((name) => [rules, name])))(
    "%s, over %s",
    (rules, transport) => {
      const reset = { rules, seed: 11, task_id: standardTasks(env.tasks).at(-1).task_id, prompt: true };

      it.each([
        ["oracle", "left alone", false],
        ["heuristic", "reset before every step", true],
      ])("plays the %s as in memory, with its host %s", async (policy, _how, crash) => {
        const local = startEpisode(env, reset).play(policy);
        const remote = await transports[transport](env, crash);
        const results = [await remote.reset(reset)];
        const { episode_id } = results[0];
        const grade = () => server.request("POST", `/envs/${env.id}/grade`, { episode_id });
        expect((await grade()).status).toBe(rules === "strict" ? 409 : 200);
        // The contract's twins show that these two hold no truth.
        const described = asSent(env.describe?.(local.frames[0].state, local.plan) ?? {});
        const own = {
          episode_id,
          step_count: 0,
          done: false,
          task_id: reset.task_id,
          rules,
          cumulative_reward: 0,
        };
        expect(await remote.state()).toEqual({ ...described, ...own });
        expect(JSON.stringify(results[0].observation)).not.toContain(episode_id);

        for (const action of local.actions) results.push(await remote.step(action));
        expect(results.map(told)).toEqual(local.frames.map(toldOf));
        const { facts: _facts, ...verdict } = local.verdict();
        expect((await grade()).body).toMatchObject(asSent(verdict));
        await expect(remote.step(local.actions[0])).rejects.toThrow("finished");
        const { initial, steps } = await server.get(`/episodes/${episode_id}`);
        expect([initial, ...steps.map(({ action: _action, ...result }) => result)]).toEqual(results);
      });

      it("scores junk text, and refuses a junk object", async () => {
        const remote = await transports[transport](env, false);
        await remote.reset(reset);
        await expect(remote.step({ junk: true })).rejects.toThrow("action");
        const junk = { text: "}{ no idea" };
        expect(told(await remote.step(junk))).toEqual(toldOf(startEpisode(env, reset).step(junk)));
      });
    },
  );
});

describe("the contract's checks", () => {
  let calls = 0;
  const sound = {
    ...counterDefinition,
    source: undefined,
    twin: ({ target }) => ({ target: target + 1 }),
  };
  const { start, step } = sound;
  const failures = (changes) =>
    contractChecks(defineEnvironment({ ...sound, ...changes }), { rules: ["strict"], seeds: 2 }).flatMap(
      ({ name, run }) => {
        try {
          run();
          return [];
        } catch {
          return [name];
        }
      },
    );

  it("pass a sound environment", () => expect(failures({})).toEqual([]));

  it.each([
    ["deterministic", { generate: () => ({ target: ++calls }) }],
    ["changes no argument", { step: (state, ...rest) => step(Object.assign(state, { seen: 1 }), ...rest) }],
    ["schemas", { start: (setting) => ({ ...start(setting), observation: { total: "none" } }) }],
    ["perfect score", { oracle: () => ({ stop: true }) }],
    ["going silent", { settle: (state) => ({ state, observation: state, reward: 5, done: true }) }],
    ["no truth", { describe: (_state, { item }) => ({ parity: item.target % 2 }) }],
    ["junk", { unreadable: (_state, _why, turn) => step({ total: turn.item.target }, { stop: true }, turn) }],
    ["splits", { generate: () => ({ target: 7 }) }],
  ])("catch a planted breach of: %s", (promise, changes) => {
    expect(failures(changes).join()).toContain(promise);
  });
});
