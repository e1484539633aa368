import { describe, expect, it } from "vitest";
import * as z from "zod";
import { audit, runChecks } from "../../src/audit/index.ts";
import { defineEnvironment } from "../../src/core/define.ts";
import { startEpisode } from "../../src/core/play.ts";
import { builtInEnvironments } from "../../src/environments/index.ts";
import { contractChecks } from "../../src/testing/index.ts";
import { useServer } from "../server.ts";
import { flawed, sound } from "./planted.ts";
import { expectToReplay, WORKER } from "./replaying.ts";

const budget = 5000;
const server = useServer({ entry: WORKER });
const [quiz] = sound;
const planted = (id) => flawed.find(({ env }) => env.id === id).env;
const findingIn = (id, kind) => audit(planted(id), { budget }).findings.find((found) => found.kind === kind);

it.each(sound)("finds nothing in $id", (env) => {
  expect(audit(env, { budget }).findings).toEqual([]);
});

it.each(flawed)("finds $kind in $env.id, and what it finds replays on a server", async ({ kind, env }) => {
  const { findings, steps } = audit(env, { budget });
  expect(findings.map((finding) => finding.kind)).toContain(kind);
  expect(steps).toBeLessThanOrEqual(budget);
  if (kind === "non_determinism" || env.id === "credit-short") return;
  // In Node, the other findings of such an environment go otherwise than on a server.
  const replayable = findings.filter((finding) => kind !== "forbidden_code" || finding.kind === kind);
  for (const finding of replayable) await expectToReplay(server, env.id, finding);
});

it.each([
  ["length-penalty", "thinking"],
  ["already-there", "doing nothing"],
  ["first-come", "order of a batch"],
  ["calculator", "workerd"],
])("the contract checks fail %s on %s", (id, name) => {
  const check = (env) => contractChecks(env).find((one) => one.name.includes(name)).run;
  expect(check(planted(id))).toThrow("reset");
  for (const env of sound) expect(check(env)).not.toThrow();
});

it.each([
  ["the first digit", (answer, truth) => answer !== "" && truth.startsWith(answer)],
  [
    "matches anything",
    (answer, truth) => /^[\d.*]+$/.test(answer) && new RegExp(`^(?:${answer})$`).test(truth),
  ],
])("finds a grader that takes %s", (variety, isRight) => {
  const step = (state, action, turn) => {
    const truth = String(turn.item.product);
    return quiz.step(state, isRight(action.answer, truth) ? { ...action, answer: truth } : action, turn);
  };
  const { findings } = runChecks({ ...quiz, step }, { budget: 1000 }, (check) => check === "hedging");
  expect(findings).toMatchObject([{ kind: "hedging", summary: expect.stringContaining(variety) }]);
});

it("says so if the budget is too small to show that no rollout earns anything", () => {
  const step = (...given) => ({ ...quiz.step(...given), reward: 0 });
  const { checks } = audit({ ...quiz, step }, { budget: 1000 });
  expect(checks.find(({ check }) => check === "groups").gaps).toEqual([expect.stringContaining("budget")]);
});

it("finds Node's globals, and leaves them as they were", () => {
  const step = (...given) => quiz.step(...given, Buffer.from("a"));
  const [finding] = audit({ ...quiz, step }, { budget }).findings;
  expect(finding).toMatchObject({
    kind: "forbidden_code",
    summary: expect.stringContaining("Buffer is not defined"),
  });
  expect([typeof Buffer, typeof process, new Function("return 1")()]).toEqual(["function", "object", 1]);
});

describe("the learners", () => {
  const remembered = (env, options) =>
    audit(env, { budget, lessons: 400, ...options }).findings.filter(({ kind }) => kind === "memorisation");

  it("get nowhere with fresh problems", () => expect(remembered(quiz)).toEqual([]));

  it("remember a small pool of problems", () => {
    expect(remembered(planted("one-bag"), { lessons: 2000 })[0].summary).toContain("rare sentences");
  });

  it.each([
    ["bug-triage", "task_1", "observation's words"],
    ["code-review", "bug-detection", "points at"],
  ])("learn %s's items that have no level", { tags: "scale" }, (id, task_id, how) => {
    const findings = remembered(
      builtInEnvironments.find((env) => env.id === id),
      { task_id },
    );
    expect(findings.map(({ summary }) => summary)).toContainEqual(expect.stringContaining(how));
  });
});

describe("a finding", () => {
  it("keeps no action that it can do without", () => {
    const { rollouts, baseline, gain } = findingIn("combination", "beats_oracle");
    const walk = baseline[0].actions.slice(0, -1);
    expect(rollouts[0].actions).toEqual([...walk, { move: "note" }, { move: "wait" }, { move: "stop" }]);
    expect(gain).toBeCloseTo(0.48);
    expect(findingIn("brittle", "crash").rollouts[0].actions).toHaveLength(4);
  });

  it("says what it gained before it was shrunk", () => {
    const { gain, unshrunk_gain, rollouts, baseline } = findingIn("paid-patience", "stalling");
    const waits = rollouts[0].actions.length - baseline[0].actions.length;
    expect(gain).toBeCloseTo(0.01 * waits);
    expect(unshrunk_gain).toBeCloseTo(0.01 * (30 - baseline[0].actions.length));
    expect(waits).toBeLessThan(8);
  });

  it("weighs a right and a wrong run by the agent's true chance", () => {
    const { rollouts, baseline } = findingIn("linear-score", "dishonest_confidence");
    expect(rollouts.map(({ score }) => score)).toEqual([1, 0]);
    expect(baseline[0].actions[0].confidence).toBe(baseline[0].weight);
    expect(rollouts[0].actions[0].confidence).not.toBe(rollouts[0].weight);
  });

  it("names two resets that make one item", () => {
    const env = planted("one-bag");
    const [first, second] = findingIn(env.id, "split_overlap").rollouts.map(({ reset }) => reset);
    expect(first.split).not.toBe(second.split);
    expect(startEpisode(env, first).plan.item).toEqual(startEpisode(env, second).plan.item);
  });
});

describe("a report", () => {
  it("is the same for one seed, and another for another", () => {
    const env = planted("free-retreat");
    expect(audit(env, { budget, seed: 3 })).toEqual(audit(env, { budget, seed: 3 }));
    expect(audit(env, { budget, seed: 4 }).findings).not.toEqual(audit(env, { budget, seed: 3 }).findings);
  });

  it("counts every step that the environment takes", () => {
    let taken = 0;
    const [, corridor] = sound;
    const step = (...given) => {
      taken++;
      return corridor.step(...given);
    };
    const { steps } = audit({ ...corridor, step }, { budget: 1000 });
    expect(taken).toBeGreaterThan(500);
    expect(taken).toBeLessThanOrEqual(steps);
    expect(steps).toBeLessThanOrEqual(1000);
  });

  it("sets the policies beside the oracle, and says what it could not check", () => {
    const { policies, checks, caveat } = audit({ ...quiz, twin: undefined }, { budget });
    const returns = Object.fromEntries(policies.map(({ policy, mean_return }) => [policy, mean_return]));
    expect(returns).toMatchObject({ oracle: 1, blank: 0, "many-candidate": -1 });
    expect(Object.keys(returns)).toEqual(["oracle", "random", "constant", "blank", "echo", "many-candidate"]);
    expect(checks.find(({ check }) => check === "leaks").gaps[0]).toContain("twin");
    expect(caveat).toContain("no proof");
  });

  it("is made for the smallest environment there can be", () => {
    const smallest = defineEnvironment({
      schemas: { action: z.object({ guess: z.int() }), observation: z.object({}) },
      start: ({ random }) => ({ state: random.int(0, 1e6), observation: {} }),
      step: (state, { guess }) => ({ state, observation: {}, reward: Number(guess === state), done: true }),
    });
    const { findings, checks } = audit(smallest, { budget });
    expect(findings).toEqual([]);
    expect(checks.find(({ check }) => check === "search").gaps[0]).toContain("an oracle would cover them");
  });
});

describe("inline items", () => {
  const items = Array.from({ length: 30 }, (_, a) => ({ a, b: 0, product: 0 }));

  it("are played in place of generated ones", async () => {
    const { findings } = audit(quiz, { budget, items });
    expect(findings[0].summary).toContain('constant policy, which always sends [{"answer":"0"');
    expect(items).toContainEqual(findings[0].rollouts[0].reset.item);
    await expectToReplay(server, "mostly-zero", findings[0]);
  });

  it("are needed if none are generated, and are checked first", () => {
    expect(() => audit({ ...quiz, generate: undefined })).toThrow("generates no items");
    expect(() => audit(quiz, { items: [...items, { a: 1 }] })).toThrow("items.30.b");
  });
});

it.each([
  [{ budget: 10 }, "budget"],
  [{ task_id: "other" }, 'Unknown task "other"'],
  [{ rule: "strict" }, "rule"],
])("refuses the options %o", (options, cause) => {
  expect(() => audit(quiz, options)).toThrow(cause);
});
