import { expect, test } from "vitest";
import { GymClient } from "../../src/client/node.ts";
import shared from "../fixtures/client-errors.json" with { type: "json" };

const CALLS = {
  step: (gym) => gym.step("env", "episode", {}),
  delete: (gym) => gym.deleteRun("run"),
  upload: (gym) => gym.uploadBank("env", "bank", []),
};

// python/tests/test_retries.py holds the Python clients to the same cases.
test.concurrent.each(shared.cases)("a $call that gets $replies", async ({ call, replies, error }) => {
  const bodies = [];
  const fetch = async (_url, { body }) => {
    const reply = shared.replies[replies[bodies.push(body) - 1] ?? "fault"];
    if (!reply) throw new TypeError("fetch failed");
    return new Response(reply.body, { status: reply.status });
  };
  const outcome = CALLS[call](new GymClient({ url: "http://127.0.0.1", fetch }));
  await (error ? expect(outcome).rejects.toMatchObject(error) : outcome);
  expect(bodies).toEqual(replies.map(() => bodies[0]));
});
