import { describe, expect, test } from "vitest";
import { Random } from "../../../src/core/random.ts";
import { osint } from "../../../src/environments/osint/index.ts";
import * as selfplay from "../../../src/environments/osint-proposer/selfplay.ts";
import vectors from "../../fixtures/osint.json";
import { casesOf, play } from "../osint/playing.ts";
import { batch, begin, propose } from "./proposing.ts";

const world = {
  seed: "checklist",
  n_users: 16,
  alias_density: 0.35,
  noise_level: 0.15,
  red_herring_rate: 0.1,
};
const { graph } = selfplay.worldOf({ world });
const bench = { graph, seen: [], options: selfplay.OptionsSchema.parse({}) };
const paths = selfplay.validCandidates(bench, "strict", 12, new Random(1));
const path = paths.find(({ length }) => length === 2);
const payloadOf = (edges) => JSON.parse(selfplay.scriptedCompletion(graph, edges, 1));
const full = payloadOf(path);
const { question, answer, supporting_edges, orchestrator } = full;
const claiming = (figures) => ({ ...full, orchestrator: { ...orchestrator, ...figures } });
const parse = (payload) => selfplay.parseProposal(JSON.stringify(payload));
const garbage = claiming({
  spawn_count: "many",
  finished_subtasks: "all",
  critical_steps: true,
  breadth: "3 wide",
  depth: null,
});

test("1. JSON in an assistant's text part decodes unchanged", () => {
  const text = JSON.stringify({ question: "Who?", answer: "user_1", supporting_edges: [] });
  expect(selfplay.decodeCompletion([{ role: "assistant", content: [{ type: "text", text }] }])).toBe(text);
  expect(selfplay.parseProposal(text)).toMatchObject({ is_valid: true, question: "Who?", answer: "user_1" });
  expect(selfplay.extractAnswer(text)).toBe("user_1");
});

test("2. the task's blob wins over others before and after", () => {
  expect(selfplay.parseProposal(`{"note":1} ${JSON.stringify(full)} {"answer":"x"}`)).toMatchObject({
    question,
    answer,
  });
});

test("3. one candidate is one, and eight have different questions", () => {
  expect(selfplay.pathCandidates(graph, 1, new Random(2))).toHaveLength(1);
  const eight = selfplay.pathCandidates(graph, 8, new Random(2));
  expect(new Set(eight.map((edges) => payloadOf(edges).question)).size).toBeGreaterThanOrEqual(2);
});

test("13. wordy figures take their defaults", () => {
  expect(parse(garbage).orchestrator).toEqual({
    spawn_count: 0,
    finished_subtasks: 0,
    critical_steps: 1,
    breadth: 3,
    depth: 0,
  });
});

describe.each(["reference", "strict"])("under %s rules", (rules) => {
  const reset = { item: { world }, rules };
  const report = (payload, item = { world }) => propose({ item, rules }, payload).observation.validation;
  const alone = (payloads) => payloads.map((payload) => propose(reset, payload).reward);
  const leaking = { ...full, question: `${question} ${answer}` };

  test("4. only the task's own question in the history is a duplicate", () => {
    const other = payloadOf(paths.find(([{ src }]) => src !== path[0].src)).question;
    expect(report(full, { world, seen_questions: [other] }).reasons).toEqual([]);
    expect(report(full, { world, seen_questions: [question] }).reasons).toEqual([
      "duplicate_or_near_duplicate",
    ]);
  });

  test("5. a full payload validates, as text or as chat messages", () => {
    expect(report(full).is_valid).toBe(true);
    const text = [{ role: "assistant", content: [{ type: "text", text: JSON.stringify(full) }] }];
    expect(begin(reset).step({ text, judge_answer: "nobody" }).reward).toBe(alone([full])[0]);
  });

  test("6. the answer in the question is leakage", () => {
    expect(report(leaking).reasons).toContain("answer_leakage");
  });

  test("7. an empty or omitted trace is replayed from the support", () => {
    expect(report({ ...full, tool_trace: [] })).toMatchObject({ is_valid: true, replayed_edges: path });
    expect(report({ ...full, tool_trace: undefined }).is_valid).toBe(true);
  });

  test("8. a destination that does not exist is unseen", () => {
    const ghost = [supporting_edges[0], { ...supporting_edges[1], dst: "user_ghost" }];
    expect(report({ ...full, supporting_edges: ghost }).reasons).toContain("unseen_nodes_or_edges");
  });

  test("9. a diamond is not unique", () => {
    const { completion } = casesOf("generator").find(({ name }) => name === "two routes, one end");
    expect(report(completion, { graph: vectors.graph }).reasons).toEqual(["non_unique_derivation_path"]);
  });

  test("10. a full payload beats idle, identical and serial workers, in a batch and alone", () => {
    const payloads = [
      full,
      claiming({ spawn_count: 6, finished_subtasks: 0 }),
      { ...full, subagent_outputs: Array(4).fill(full.subagent_outputs[0]) },
      claiming({ spawn_count: 1, finished_subtasks: 1, critical_steps: 7 }),
    ];
    for (const [best, ...others] of [batch(reset, payloads).batch_rewards, alone(payloads)]) {
      expect(best).toBeGreaterThan(Math.max(...others));
    }
  });

  test("11. leaking, doubled and unsupported variants score below 0", () => {
    const doubled = { ...full, supporting_edges: [...supporting_edges, ...supporting_edges] };
    expect(Math.max(...alone([leaking, doubled, { ...full, answer: "user_ghost" }]))).toBeLessThan(0);
  });

  test("12. a mixed batch is graded, and so is each of its completions alone", () => {
    const payloads = ["no JSON", { question: "Who?", answer }, { question, answer, supporting_edges }, full];
    const stats = batch(reset, payloads);
    for (const rewards of [stats.batch_rewards, alone(payloads)]) {
      expect(new Set(rewards).size).toBeGreaterThanOrEqual(3);
      expect(rewards[2]).toBeGreaterThan(Math.max(rewards[0], rewards[1]));
      expect(rewards[3]).not.toBe(rewards[0]);
    }
    expect(stats.batch_reward_std).toBeGreaterThan(0);
    // Only under reference rules does the fourth repeat the third.
    expect(stats.valid_output_ratio).toBe(rules === "reference" ? 0.25 : 0.5);
  });

  test("14. tool and result stand for tool_name and output", () => {
    const aliased = {
      ...full,
      tool_trace: full.tool_trace.map((row) => ({ tool: row.tool_name, args: row.args, result: row.output })),
    };
    expect(parse(aliased).tool_trace.map(({ output }) => Object.keys(output).length)).toEqual([
      1, 1, 1, 1, 1,
    ]);
    expect(report(aliased).is_valid).toBe(true);
  });

  test("15. empty text, broken JSON and garbage figures score within range", () => {
    const rewards = batch(reset, ["", '{"question": [', garbage]).batch_rewards;
    expect(rewards.map((reward) => reward >= -1.8 && reward <= 1.2)).toEqual([true, true, true]);
  });

  test("an accepted task is an item of both environments", () => {
    const scored = selfplay.scoreProposal(JSON.stringify(full), bench, rules);
    const item = osint.schemas.item.parse(selfplay.acceptedItem({ world }, "task_0", scored));
    expect(play({ item, rules }).play("heuristic").verdict().score).toBe(1);
    expect(begin({ item, rules }).play("heuristic").verdict().score).toBe(1);
    expect(selfplay.answererPrompt(item, rules, bench.options)).toContain(question);
    const prompt = selfplay.proposerPrompt(
      selfplay.proposerItem({ world }, path, []),
      rules,
      bench.options,
      new Random(3),
    );
    expect(prompt).toContain(full.subagent_outputs[1]);
  });
});
