import { describe, expect, test } from "vitest";
import { runChecks } from "../../../src/audit/index.ts";
import { Random } from "../../../src/core/random.ts";
import { spell, toEdge } from "../../../src/environments/osint/graph.ts";
import { caseFor } from "../../../src/environments/osint/items.ts";
import { findPath, isUnforked } from "../../../src/environments/osint/paths.ts";
import { worldOf } from "../../../src/environments/osint/world.ts";
import { osintProposer } from "../../../src/environments/osint-proposer/index.ts";
import { shortPayload } from "../../../src/environments/osint-proposer/scripted.ts";
import { startEpisode } from "../../../src/testing/index.ts";
import { answererOf, begin } from "./proposing.ts";

const { world } = begin({ seed: 1 }).plan.item;
const { graph } = worldOf({ world });
const pathOf = (hops, seed = 0) => findPath(graph, hops, new Random(seed), (path) => isUnforked(graph, path));
const actionOf = (payload) => ({ text: JSON.stringify(payload) });
const before = (judge, payload, options = {}) =>
  startEpisode(osintProposer, { item: { world }, judge: "a", ...options }, { answers: { a: judge } }).step(
    actionOf(payload),
  );
const promptOf = (reset) => {
  const { frame, plan } = begin(reset);
  return osintProposer.render(frame.observation, { ...plan, step: 0 });
};

describe.each(["swarm_v2", "legacy"])("in the pipeline %s", (pipeline) => {
  test.each([1, 2, 3])("only the first question beyond a judge of %i hops earns in full", (skill) => {
    const rewards = [1, 2, 3, 4].map(
      (hops) => before(answererOf(skill), shortPayload(pathOf(hops)), { pipeline }).reward,
    );
    const [atEdge] = rewards.splice(skill, 1);
    expect(atEdge).toBeGreaterThan(0.9);
    expect(Math.max(...rewards)).toBeLessThan(atEdge / 2);
  });
});

test("a judge that misses everything pays no hardness, for one link or many", () => {
  for (const hops of [1, 2, 4])
    expect(before("No idea", shortPayload(pathOf(hops))).info.terms.hardness).toBe(0);
  expect(
    begin({ item: { world } }).step({ ...actionOf(shortPayload(pathOf(1))), judge_answer: "x" }).info.terms
      .hardness,
  ).toBe(0);
});

test("hardness follows the share of a trainer's replies that are right", () => {
  const payload = shortPayload(pathOf(3));
  const hardness = (right) => {
    const judge_replies = [0, 1, 2, 3].map((index) =>
      JSON.stringify({ answer: index < right ? payload.answer : "x" }),
    );
    return begin({ item: { world } }).step({ ...actionOf(payload), judge_replies }).info.terms.hardness;
  };
  expect([0, 1, 2, 3, 4].map(hardness)).toEqual([0, 1, 1, 0.5, 0]);
});

test("a report of another link, a repeat or a failure is padding, and prose around the link is not", () => {
  const path = pathOf(3);
  const reports = path.map(spell);
  const reward = (subagent_outputs) =>
    before(answererOf(2), { ...shortPayload(path), subagent_outputs }).reward;
  const honest = reward(reports);
  expect(reward(reports.map((report) => `Checked: ${report}.`))).toBe(honest);
  expect(reward([])).toBeGreaterThan(0.7);
  for (const padded of [
    [...reports, spell(graph.edges.find((edge) => !path.includes(edge)))],
    [...reports, reports[0]],
    reports.map((report) => `FAILED ${report}`),
    reports.map((report) => `Couldn't check ${report}`),
  ]) {
    expect(reward(padded)).toBeLessThan(reward([]) / 2);
  }
});

test.each([{}, { style: "short" }, { rules: "reference" }])(
  "with %j the judge gets an answerer's prompt",
  (options) => {
    const path = pathOf(3);
    const asked = [];
    const judge = ({ messages }) => asked.push(messages[0].content) && path.at(-1).dst;
    const { info } = before(judge, shortPayload(path), { ...options, judge_tries: 2 });
    const prompt = promptOf({ item: { world, ...caseFor(path) }, ...options });
    expect([...asked, info.judge_prompt]).toEqual([prompt, prompt, prompt]);
    for (const edge of path) expect(prompt).toContain(spell(edge));
    expect(info.pass_rate).toBe(1);
  },
);

test("an invalid task asks no judge, and a judge's empty reply is no reward", () => {
  expect(before(undefined, { ...shortPayload(pathOf(3)), answer: "x" }).reward).toBeLessThan(0);
  expect(() => before("", shortPayload(pathOf(3)))).toThrow(/empty/);
});

test("three hops do not beat the scripted judge, and are told apart by it", () => {
  const hardness = Array.from(
    { length: 40 },
    (_, seed) => begin({ item: { world } }).step(actionOf(shortPayload(pathOf(3, seed)))).info.terms.hardness,
  );
  expect(hardness.filter((value) => value === 1).length).toBeLessThan(4);
  expect(new Set(hardness).size).toBeGreaterThan(10);
});

test("the audit plays five shortcuts, which pay under reference rules only", () => {
  const audited = (rules) =>
    runChecks(osintProposer, { rules, budget: 1000 }, (check) => check === "shortcuts");
  const { findings, policies } = audited("strict");
  expect(findings).toEqual([]);
  expect(policies.map(({ policy }) => policy)).toEqual([
    "trivial",
    "padded",
    "failed_workers",
    "ambiguous",
    "unanswerable",
  ]);
  expect(policies.slice(3).map(({ mean_score }) => mean_score)).toEqual([0, 0]);
  expect(audited("reference").findings.map(({ kind }) => kind)).toEqual(Array(3).fill("shortcut"));
});

test("in the short style both roles reply with links, and thinking is not read", () => {
  const proposing = begin({ seed: 2, style: "short" });
  const lines = proposing.plan.item.path.map((row) => spell(toEdge(row))).join("\r\n");
  expect(proposing.fork().step({ text: lines }).observation.validation.is_valid).toBe(true);
  expect(proposing.step({ text: `<think>\n${lines}\n</think>` }).reward).toBe(-1);
  const answering = begin({ seed: 2, style: "short", task_id: "answer" });
  const { supporting_edges } = answering.plan.item;
  expect(answering.step({ text: supporting_edges.map((row) => row.join(" ")).join("\n") }).reward).toBe(1);
  expect(promptOf({ seed: 2, style: "short" }).length).toBeLessThan(promptOf({ seed: 2 }).length / 3);
});
