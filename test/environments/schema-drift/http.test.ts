import { expect, it } from "vitest";
import vectors from "../../fixtures/schema-drift.json" with { type: "json" };
import { useServer } from "../../server.ts";

const server = useServer({ entry: "test/support/worker-built-in.ts" });

it.each(vectors.cases.filter(({ kind }) => kind === "episode"))(
  "the inline item of $name plays over HTTP",
  async ({ scenario, steps = [] }) => {
    const { episode_id } = await server.post("/envs/schema-drift/reset", {
      item: scenario,
      rules: "reference",
    });
    for (const { action, tokens_used, expect: expected } of steps) {
      const result = await server.post("/envs/schema-drift/step", {
        episode_id,
        action: { ...action, tokens_used },
      });
      expect(result).toMatchObject({ reward: expect.closeTo(expected.shaped_total, 9), done: expected.done });
    }
  },
);
