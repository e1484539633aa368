import { expect } from "vitest";

export const WORKER = "test/audit/worker.ts";

/** An audit blocks this process, which then would not notice the server closing an idle connection. */
const OWN_CONNECTION = { headers: { connection: "close" } };

/** Posts a finding's own lists to the server, and checks every return and the gain. */
export async function expectToReplay(server, envId, { kind, gain, rollouts, baseline }) {
  const post = (replays) =>
    server.request("POST", `/envs/${envId}/rollouts`, { rollouts: replays }, OWN_CONNECTION);
  if (kind === "crash" || kind === "not_finite") {
    expect((await post(rollouts)).status).toBe(500);
    return;
  }
  const means = [];
  for (const replays of [rollouts, baseline].filter(({ length }) => length > 0)) {
    const { status, body } = await post(replays);
    expect(status, JSON.stringify(body)).toBe(200);
    for (const [at, replay] of replays.entries()) {
      expect(body.rollouts[at]).toMatchObject({
        return: expect.closeTo(replay.return, 9),
        score: expect.closeTo(replay.score, 9),
        unused_actions: 0,
      });
    }
    means.push(replays.reduce((total, { weight }, at) => total + weight * body.rollouts[at].return, 0));
  }
  expect(gain).toEqual(baseline.length === 0 ? null : expect.closeTo(means[0] - means[1], 8));
}
