import * as z from "zod";
import { defineEnvironment } from "../../src/core/define.ts";

/** Add up to a hidden target. It uses every hook that the host calls, and can be made to fail. */
export const counterDefinition = {
  id: "counter",
  description: "Add numbers until the total is the target.",
  tasks: [
    { task_id: "near", name: "Near", description: "A small target", difficulty: "easy" },
    { task_id: "far", name: "Far", description: "A large target", difficulty: "hard" },
  ],
  schemas: {
    item: z.strictObject({ target: z.int(), note: z.string().optional() }),
    action: z.strictObject({
      add: z.int().optional(),
      stop: z.boolean().optional(),
      echo: z.string().optional(),
      fail: z.enum(["throw", "nan"]).optional(),
    }),
    observation: z.object({ total: z.int() }),
    options: z.object({ start: z.int().default(0) }),
    trainer: z.object({ tokens_used: z.int().min(0).optional() }),
  },
  generate: ({ task_id, random }) => ({ target: random.int(1e6, task_id === "far" ? 1e9 : 1e8) }),
  start: ({ item, options, history }) => ({
    state: { total: options.start },
    observation: { total: options.start, note: item.note, played: history?.played ?? 0 },
  }),
  step(state, { add = 0, stop = false, echo, fail }, { item, trainer }) {
    // A careless environment changes its state before it fails; the host must not keep that.
    if (fail) state.total = -1;
    if (fail === "throw") throw new Error("planted fault");
    const total = state.total + add;
    const cost = 0.125 + (trainer.tokens_used ?? 0) / 1024;
    return {
      state: { total },
      observation: { total, echo },
      reward: fail ? Number.NaN : Number(stop && total === item.target) - cost,
      done: stop,
      revealed: stop ? { target: item.target } : undefined,
      info: stop ? { missed_by: item.target - total } : undefined,
    };
  },
  unreadable: (state, reason) => ({ state, observation: { ...state, reason }, reward: -0.5, done: false }),
  settle: (state) => ({ state, observation: state, reward: -2, done: true }),
  grade: ({ total }, { item }) => ({
    score: total === item.target ? 1 : total > 0 ? 0.25 : 0,
    facts: { total },
  }),
  oracle: ({ item, state }) => ({ add: item.target - state.total, stop: true }),
  policies: {
    heuristic: () => ({ add: 1, stop: true }),
    random: ({ random }) => ({ add: random.int(0, 1), stop: true }),
  },
  statistics: {
    empty: () => ({ seen: 0 }),
    add: ({ seen }) => ({ seen: seen + 1 }),
    report: ({ seen }) => ({ seen }),
  },
  history: { empty: () => ({ played: 0 }), add: ({ played }) => ({ played: played + 1 }) },
  routes: { hello: { summary: "Greets", get: ({ name }) => ({ hello: name }) } },
};

export const counter = defineEnvironment(counterDefinition);
