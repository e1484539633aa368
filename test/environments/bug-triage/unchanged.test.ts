import { expect, it } from "vitest";
import { SPLITS } from "../../../src/core/environment.ts";
import { settle } from "../../../src/core/episode.ts";
import { digest } from "../../../src/core/json.ts";
import { seeded } from "./episodes.ts";

const FRAME_FIELDS = "step observation reward done truncated breakdown revealed info return state forfeited";

/** Core may add fields to a frame, and 0.1.0 had no rubric in `info`. */
function releasedPart({ info: { rubric: _rubric, ...info } = {}, ...others }) {
  const frame = { ...others, info: Object.keys(info).length > 0 ? info : undefined };
  return Object.fromEntries(FRAME_FIELDS.split(" ").map((field) => [field, frame[field]]));
}

/** The item, and every frame, prompt and verdict of silence, two policies and unreadable text. */
function record(episode) {
  const { env, plan, frame } = episode;
  const junk = episode.fork();
  junk.step({ text: "no idea" });
  const played = [episode.fork().play("heuristic"), episode.fork().play("oracle"), junk];
  const frames = [frame, settle(env, plan, frame), ...played.map((each) => each.frame)];
  const prompts = frames.map(({ observation, step }) => env.render(observation, { ...plan, step }));
  return [plan.item, frames.map(releasedPart), prompts, [episode, ...played].map((each) => each.verdict())];
}

// The digests were taken from release 0.1.0.
it.each([
  ["strict", "task_1", "b0a8d51d4af4b33465243855c69e87f6"],
  ["strict", "task_2", "3405805a7199e0c0a973fddd8447f683"],
  ["strict", "task_3", "c2b416fae9980a6f0d7249187c52722a"],
  ["reference", "task_1", "65749c600084e17ccaca2c1457e3dd70"],
  ["reference", "task_2", "92d5f0671e7d748808f9d16c2cfc2031"],
  ["reference", "task_3", "931eceb2aaa63f129f14eb25a51bc3bb"],
])("without a level, %s %s plays as released", (rules, task_id, released) => {
  const episodes = SPLITS.flatMap((split) => seeded({ rules, task_id, split }, 10));
  expect(digest(episodes.map(record))).toBe(released);
});
