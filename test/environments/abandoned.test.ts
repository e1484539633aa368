import { expect, it } from "vitest";
import { fullObservation, settle } from "../../src/core/episode.ts";
import { startEpisode } from "../../src/core/play.ts";
import { builtInEnvironments } from "../../src/environments/index.ts";

it.each(builtInEnvironments)("$id's prompt has no gap when an episode is settled at once", (env) => {
  for (const { task_id } of env.tasks) {
    const { plan, frame } = startEpisode(env, { task_id, seed: 1 });
    const ending = settle(env, plan, frame);
    const prompt = env.render(fullObservation(ending), { ...plan, step: ending.step });
    expect(prompt, task_id).not.toContain("undefined");
  }
});
