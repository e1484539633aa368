import { describe, expect, test } from "vitest";
import { fullObservation } from "../../../src/core/episode.ts";
import { jsonSchemaOf } from "../../../src/core/json-schema.ts";
import { bugTriage } from "../../../src/environments/bug-triage/index.ts";
import { answer, itemWith, start, TRUTH } from "./episodes.ts";

const TEAM = [
  { name: "Noor", specialities: ["crash"] },
  { name: "Émile", specialities: ["Crash", "Data loss"] },
  { name: "__proto__" },
];

describe("inline items", () => {
  test("one label is enough for its task, and the other tasks are refused by name", () => {
    const item = itemWith({ priority: "high", bug_type: "", assigned_developer: null });
    expect(start({ task_id: "task_2", item }).play("oracle").verdict().score).toBe(1);
    expect(() => start({ task_id: "task_1", item })).toThrow("task_1 needs ground_truth.bug_type");
    expect(() => start({ task_id: "task_3", item })).toThrow(
      "task_3 needs ground_truth.bug_type, ground_truth.assigned_developer, ground_truth.suggested_action",
    );
  });

  test("a missing label never matches a missing answer", () => {
    const { breakdown } = answer(
      { priority: "low" },
      { truth: { priority: "low" }, task_id: "task_2", rules: "reference" },
    );
    expect(breakdown).toEqual({ bug_type_match: 0, priority_match: 1 });
  });

  test.each([
    ["Blocker", "critical"],
    ["CRITICAL", "critical"],
    ["Highest", "critical"],
    [" Major ", "high"],
    ["Minor", "medium"],
    ["Trivial", "low"],
    ["Lowest", "low"],
  ])("the tracker's priority %j is %s", (saved, priority) => {
    expect(answer({ priority }, { truth: { priority: saved }, task_id: "task_2" }).score).toBe(1);
  });

  test.each([
    [
      itemWith({ priority: "P1" }),
      "item.ground_truth.priority: Expected one of low, medium, high, critical, blocker",
    ],
    [itemWith({ priority: "constructor" }), "item.ground_truth.priority"],
    [itemWith({ severity: "high" }), "severity"],
    [itemWith({}), "Give at least one of"],
    [itemWith(TRUTH, { title: " " }), "item.title"],
    [itemWith(TRUTH, { metadata: [] }), "item.metadata: Expected an object"],
    [itemWith(TRUTH, { team: [] }), "item.team"],
    [itemWith(TRUTH, { team: [{ name: "Alice" }, { name: "alice" }] }), "the same name"],
    [itemWith(TRUTH, { team: TEAM }), '"Alice", who is not in the item\'s team'],
  ])("bad item %# is refused with its cause", (item, cause) => {
    expect(() => start({ task_id: "task_3", item })).toThrow(cause);
  });

  test("an item's own team is shown and graded", () => {
    const item = itemWith({ ...TRUTH, assigned_developer: "Noor" }, { team: TEAM });
    expect(start({ item }).frame.observation.available_developers).toEqual(["Noor", "Émile", "__proto__"]);
    const scores = ["Noor", "Émile", "__proto__", "Alice"].map(
      (assigned_developer) => answer({ ...TRUTH, assigned_developer }, { item }).score,
    );
    expect(scores).toEqual([1, 0.9, 0.8, 0.8]);
  });

  test("metadata keys stay plain keys", () => {
    const { frame } = start({ item: itemWith(TRUTH, { metadata: JSON.parse('{"__proto__": "kept"}') }) });
    expect(bugTriage.render(frame.observation, { step: 0 })).toContain("__proto__: kept");
  });

  test("the published item schema lists the labels", () => {
    expect(JSON.stringify(jsonSchemaOf(bugTriage.schemas.item).properties.ground_truth)).toContain(
      '"data_loss"',
    );
  });

  test.each(["oracle", "heuristic", "random"])("%s plays a huge item, within the schemas", (policy) => {
    const text = "1,".repeat(100_000);
    const item = itemWith(TRUTH, {
      title: text,
      description: text,
      logs: text,
      triage_policy: text,
      open_bugs: [{ title: text }],
    });
    const { frame } = start({ task_id: "task_3", item }).play(policy);
    expect(bugTriage.schemas.observation.safeParse(frame.observation).success).toBe(true);
    expect(bugTriage.schemas.observation.safeParse(fullObservation(frame)).success).toBe(true);
    expect(JSON.stringify(frame.state).length).toBeLessThan(200);
  });

  test.each([
    ["Typo in the install guide", "low"],
    ["Clearer log message when a lease expires", "medium"],
    ["Uploads fail after a token refresh", "high"],
    ["Deadlock between the reader and the compactor", "critical"],
  ])("without a policy, the heuristic rates %j %s", (title, priority) => {
    const item = itemWith({ priority: "Major" }, { title });
    expect(start({ task_id: "task_2", item }).suggest("heuristic").priority).toBe(priority);
  });
});

describe("the text form", () => {
  test("a reply is forgiven its prose, fences and letter case", () => {
    const json =
      '{"Bug Type": "CRASH", "priority": "High", "assigned_developer": "alice", "suggested_action": "fix immediately", "confidence": "100%"}';
    expect(answer({ text: `It exits, so:\n\`\`\`json\n${json}\n\`\`\`` }).return).toBe(1.1);
  });

  test("an object's developer must be spelled as the team spells it", () => {
    expect(answer({ ...TRUTH, assigned_developer: "alice" }).score).toBe(0.8);
  });

  test("the prompt asks only for what is graded, and echoing it earns the least", () => {
    const episode = start({ task_id: "task_2" });
    const prompt = bugTriage.render(episode.frame.observation, { step: 0 });
    expect(prompt.match(/^- "\w+"/gm)).toEqual(['- "priority"', '- "confidence"']);
    const { reward, observation } = episode.step({ text: prompt });
    expect(reward).toBe(-0.65);
    expect(bugTriage.render(observation, { step: 1 })).toContain("No action was found");
  });
});
