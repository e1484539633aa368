import { setTimeout as sleep } from "node:timers/promises";

const GROUP = 250;

/** A run's summary, once its episodes have been delivered to it. */
export async function delivered(client, runId) {
  for (;;) {
    const run = await client.run(runId);
    if (run.pending === 0) return run;
    await sleep(50);
  }
}

/** A run of the `counter` environment, in which every other episode scores 0.25 and the rest 0. */
export async function counterRun(client, episodes, request = {}) {
  const { run_id } = await client.createRun({ env: "counter", episodes, ...request });
  for (let begun = 0; begun < episodes; begun += GROUP) {
    const size = Math.min(GROUP, episodes - begun);
    const { group_id } = await client.createGroup("counter", { size, reset: { run_id } });
    await client.stepGroup(
      group_id,
      Array.from({ length: size }, (_, member) => ({ add: member % 2, stop: true })),
    );
  }
  return delivered(client, run_id);
}

/** A finished `counter` episode whose total is the number of its step. */
export async function counterEpisode(client, steps, reset = {}) {
  const { episode_id } = await client.reset("counter", reset);
  for (let step = 1; step <= steps; step++)
    await client.step("counter", episode_id, { add: 1, stop: step === steps });
  return episode_id;
}

export async function playPolicy(client, env, policy, reset = {}) {
  let result = await client.reset(env, reset);
  const { episode_id } = result;
  while (!result.done) result = await client.step(env, episode_id, await client.suggest(episode_id, policy));
  return episode_id;
}

/** A closed run of `ladder`, with an episode for each seed from 0. `passes(seed)` is null for one that is abandoned. */
export async function scoredRun(client, episodes, passes, request = {}) {
  const { run_id } = await client.createRun({ env: "ladder", episodes, reset: { seed: 0 }, ...request });
  const begun = [];
  for (let seed = 0; seed < episodes; seed++) begun.push(await client.reset("ladder", { run_id }));
  const play = ({ episode_id }, seed) =>
    passes(seed) !== null && client.step("ladder", episode_id, { reach: passes(seed) ? 11 : -1 });
  await Promise.all(begun.map(play));
  await client.closeRun(run_id);
  return delivered(client, run_id);
}
