import { defineEnvironment } from "../../src/core/define.ts";
import { counterDefinition } from "./counter.ts";
import { essay } from "./essay.ts";
import { riggedGym } from "./rig.ts";

// A later release. Its counter passes a total of 1, and what an action echoes can make it go otherwise.
const counter = defineEnvironment({
  ...counterDefinition,
  revision: 2,
  step(state, action, turn) {
    if (action.echo === "throws") throw new Error("planted fault");
    const stop = { longer: false, shorter: true }[action.echo] ?? action.stop;
    return counterDefinition.step(state, { ...action, stop, echo: action.echo?.replace("old", "new") }, turn);
  },
  grade: ({ total }) => ({ score: Number(total === 1), facts: { total } }),
});
const gym = riggedGym([counter, essay]);

export const { EpisodeHost, Run, Bank, Catalogue, Evaluation } = gym;
export default gym.handler;
