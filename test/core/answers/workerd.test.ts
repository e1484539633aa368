import { expect, test } from "vitest";
import { useServer } from "../../server.ts";

const server = useServer();

test("workerd gives the same verdicts, on the paths that use big numbers and series", async () => {
  const cases = [
    ["2\\sin x\\cos x", "sin(2x)", true],
    ["2^{2024}", "4^{1012}", true],
    ["2^{2024}", "2^{2024}+1", false],
    ["990 kJ", "0.99 MJ", true],
    ["March 4, 2011", "2011-03-04", true],
    ["5", "9^9^9^9", false],
    ["5", `${"(".repeat(1000)}6${")".repeat(1000)}`, false],
    ["x+1", `${"x+".repeat(1200)}x`, false],
  ];
  const { rollouts } = await server.post("/envs/calibration/rollouts", {
    rollouts: cases.map(([truth, answer]) => ({
      reset: { item: { question: "Find it.", answer: truth, domain: "math" } },
      actions: [{ answer, confidence: 100 }],
    })),
  });
  expect(rollouts.map((rollout) => rollout.return)).toEqual(cases.map(([, , right]) => (right ? 1 : -1)));
});
