import * as z from "zod";
import { defineEnvironment } from "../../src/core/define.ts";

const task = (task_id) => ({ task_id, name: task_id, description: task_id, difficulty: "medium" });

/** An environment with levels, and a policy that passes half the time at level 6.5. */
export const ladder = defineEnvironment({
  id: "ladder",
  tasks: [task("floor"), task("climb"), { ...task("tower"), default_level: 4 }],
  levels: ["climb", "tower"],
  schemas: {
    item: z.object({ height: z.int(), mark: z.number() }),
    action: z.object({ reach: z.number() }),
    observation: z.object({ height: z.int() }),
  },
  maxSteps: 1,
  generate: ({ level = 0, random }) => ({ height: level, mark: random.float() }),
  start: ({ item }) => ({ state: {}, observation: { height: item.height } }),
  step: (state, { reach }, { item: { height } }) => ({
    state,
    observation: { height },
    reward: Number(reach > height),
    done: true,
  }),
  policies: {
    heuristic({ random }) {
      const share = random.float();
      return { reach: 6.5 + Math.log(share / (1 - share)) / 2 };
    },
  },
});
