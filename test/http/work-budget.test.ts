import { describe, expect, test } from "vitest";
import { filled, graphItem, searches, times } from "../../bench/worst-cases/caller.ts";
import { planLocally } from "../../src/core/reset.ts";
import { WorkBudget } from "../../src/core/work.ts";
import { builtInEnvironments } from "../../src/environments/index.ts";
import { useServer } from "../server.ts";

const OVER_BUDGET = { code: "too_large", detail: expect.stringContaining("more work than the limit") };

describe("an environment that states its costs", () => {
  const server = useServer({ entry: "test/support/worker-costly.ts" });
  const reset = { item: { target: 7 } };

  test("rollouts are refused alike, whether their first action ends them or not", async () => {
    const send = (add, count) =>
      server.request("POST", "/envs/costly/rollouts", {
        rollouts: times(count, () => ({ reset, actions: times(4, () => ({ add })) })),
      });
    const [right, wrong] = [await send(7, 3), await send(1, 3)];
    expect([right.status, right.body]).toEqual([413, OVER_BUDGET]);
    expect(right.body.detail).toContain("the first 2 rollouts fit");
    expect(wrong.body).toEqual(right.body);
    expect((await send(1, 2)).status).toBe(200);
  });

  test("each tool call of a message counts as a step", async () => {
    const call = (id) => ({ id: `${id}`, type: "function", function: { name: "act", arguments: "{}" } });
    const actions = [{ message: { role: "assistant", tool_calls: times(10, call) } }];
    const reply = await server.request("POST", "/envs/costly/rollouts", { rollouts: [{ reset, actions }] });
    expect(reply.body).toEqual(OVER_BUDGET);
  });

  test("a baseline says how many of its episodes fit", async () => {
    const send = (episodes) => server.request("POST", "/envs/costly/baseline", { task_id: "near", episodes });
    expect((await send(11)).body.detail).toContain("only 10 of its 11 episodes fit");
    expect((await send(10)).status).toBe(200);
  });

  test("a group's members past the budget spend no step, and can be sent again", async () => {
    const { group_id } = await server.post("/envs/costly/groups", { size: 12, reset });
    const step = async (actions) => (await server.post(`/groups/${group_id}/step`, { actions })).results;
    const actions = times(12, (member) => ({ add: member % 2 === 0 ? 7 : 1 }));
    expect((await step(actions)).slice(9)).toMatchObject([{ step: 1 }, OVER_BUDGET, OVER_BUDGET]);
    expect((await step(actions.fill(null, 0, 10))).slice(10)).toMatchObject([{ step: 1 }, { step: 1 }]);
  });

  test("large states limit a fork, and a group that outgrows its memory goes on from storage", async () => {
    const { group_id, results } = await server.post("/envs/hoarding/groups", { size: 8 });
    const step = (actions) => server.post(`/groups/${group_id}/step`, { actions });
    await step(times(8, (add) => ({ add })));
    const second = await step(times(8, (add) => ({ add })));
    expect(second.results.map(({ observation }) => observation.total)).toEqual(times(8, (add) => 2 * add));
    for (let taken = 2; taken < 26; taken++) await step(times(8, (member) => (member === 7 ? {} : null)));
    const fork = (at_step) => server.request("POST", `/episodes/${results[7].episode_id}/fork`, { at_step });
    expect((await fork(26)).body.detail).toContain("The history up to step 26");
    expect((await fork(2)).body.results[0].observation.total).toBe(14);
  });
});

describe("the built-in environments", () => {
  const server = useServer();

  test("a hundred searches of a large graph are refused before any is made", async () => {
    const rollouts = [{ reset: { item: graphItem(50_000), max_steps: 100 }, actions: searches(50, 50) }];
    expect((await server.request("POST", "/envs/osint/rollouts", { rollouts })).body).toEqual(OVER_BUDGET);
  });

  test("inline code is charged by its tokens, so ordinary files fit where dense ones do not", () => {
    const env = builtInEnvironments.find(({ id }) => id === "code-review");
    const chargeBatch = (line) => () => {
      const work = new WorkBudget(env, () => "");
      const item = { code_files: { "a.py": filled(line, 3000) }, ground_truth_issues: [] };
      const plan = planLocally(env, { item });
      for (let rollout = 0; rollout < 512; rollout++) work.chargeItem(plan);
    };
    expect(chargeBatch("    total_price = unit_price * max(quantity, minimum)\n")).not.toThrow();
    expect(chargeBatch("f([{(")).toThrow("more work than the limit");
  });

  test("a large inline graph costs more for each node, and an oracle's choices cost more than a heuristic's", () => {
    const [osint, proposer] = ["osint", "osint-proposer"].map((name) =>
      builtInEnvironments.find(({ id }) => id === name),
    );
    const work = new WorkBudget(osint, () => "");
    const large = planLocally(osint, { item: graphItem(20_000) });
    for (let item = 0; item < 11; item++) work.chargeItem(large);
    expect(() => work.chargeItem(large)).toThrow("more work than the limit");
    const plan = planLocally(proposer, {});
    const choose = (policy) => () => {
      const budget = new WorkBudget(proposer, () => "");
      for (let episode = 0; episode < 1024; episode++) budget.chargePolicy(plan, policy);
    };
    expect(choose("heuristic")).not.toThrow();
    expect(choose("oracle")).toThrow("more work than the limit");
  });

  test("a large world's searches give the same when they are shown again", async () => {
    const rollouts = [
      {
        reset: { item: graphItem(1200) },
        actions: searches(3, 0).map((call, index) => ({
          ...call,
          args: { ...call.args, time_range: [2100 + index, 1e9] },
        })),
      },
    ];
    const { steps } = (await server.post("/envs/osint/rollouts", { rollouts })).rollouts[0];
    const counts = steps.map(({ observation }) => observation.tool_outputs.map(({ output }) => output.count));
    expect(counts).toEqual([[100], [100, 99], [100, 99, 98]]);
  });

  test.each(builtInEnvironments)(
    "$id takes a trainer's full batch: 128 items, 8 replies of 8 KB each",
    (env) => {
      const work = new WorkBudget(env, () => "");
      const text = "x".repeat(8000);
      const chargeBatch = () => {
        for (let seed = 0; seed < 128; seed++) {
          const plan = planLocally(env, { seed });
          work.chargeItem(plan);
          for (let reply = 0; reply < 8; reply++) {
            work.chargeEpisode(plan);
            work.chargeAction(plan, { text }, 0);
          }
        }
      };
      expect(chargeBatch).not.toThrow();
    },
  );
});
