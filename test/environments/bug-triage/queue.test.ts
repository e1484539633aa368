import { describe, expect, it } from "vitest";
import { settle } from "../../../src/core/episode.ts";
import { sum } from "../../../src/core/numbers.ts";
import { Random } from "../../../src/core/random.ts";
import { NEXT_STEPS, PRIORITIES } from "../../../src/environments/bug-triage/schema.ts";
import { itemWith, seeded, start, TRUTH } from "./episodes.ts";
import { promptOf, solve } from "./solver.ts";

describe("a reset", () => {
  it("picks the queue for a level, and level 5 for the queue", () => {
    expect(start({ level: 2 }).plan.task_id).toBe("queue");
    expect(start({ task_id: "queue" }).plan.level).toBe(5);
    expect(start({}).plan.task_id).toBe("task_1");
  });

  it.each([
    [{ task_id: "queue", item: itemWith(TRUTH) }, "queue plays generated items only"],
    [{ task_id: "queue", rules: "reference" }, "strict rules"],
    [{ task_id: "task_1", level: 3 }, "these have: task_3, queue"],
  ])("refuses %j", (reset, message) => {
    expect(() => start(reset)).toThrow(message);
  });

  it("ignores an inline item's own field named queue", () => {
    const episode = start({ task_id: "task_3", item: itemWith(TRUTH, { queue: "support" }) });
    expect(episode.step(TRUTH).done).toBe(true);
  });

  it("makes a single levelled report that plays the same inline", () => {
    const generated = start({ task_id: "task_3", level: 7 });
    expect(promptOf(start({ task_id: "task_3", item: generated.plan.item }))).toBe(promptOf(generated));
  });
});

describe("a decision", () => {
  const workloads = ({ observation }) => observation.team.map(({ workload }) => workload);

  it("adds the priority's points to the developer named and opens a bug, or does neither", () => {
    const episode = start({ level: 1 });
    const { available_developers, open_bugs, triage_policy, bug_report } = episode.frame.observation;
    const points = Number(/workload: .*high (\d+)/.exec(triage_policy)[1]);
    const labels = { priority: "high", assigned_developer: available_developers[0] };
    const opened = episode.fork().step({ ...labels, suggested_action: "schedule_sprint" });
    const rejected = episode.fork().step({ ...labels, suggested_action: "wontfix" });
    const [first, ...others] = workloads(episode.frame);
    expect(workloads(opened)).toEqual([first + points, ...others]);
    expect(opened.observation.open_bugs.at(-1).bug_id).toBe(bug_report.metadata.id);
    expect(workloads(rejected)).toEqual([first, ...others]);
    expect(rejected.observation.open_bugs).toEqual(open_bugs);
  });

  it("that was wrong costs only its own report, if the agent goes on from it", () => {
    for (const episode of seeded({ level: 7 }, 8)) {
      const random = new Random("override", episode.plan.seed);
      const override = (answer, step) =>
        step >= 4
          ? answer
          : {
              bug_type: "ui",
              priority: random.pick(PRIORITIES),
              assigned_developer: random.pick(episode.frame.observation.available_developers),
              suggested_action: random.pick(NEXT_STEPS),
            };
      expect(solve(episode, { override }).passed).toBe(false);
      const faulted = episode.frame.revealed.feedback.match(/(?<=Report )\d+/g).map(Number);
      expect(Math.max(...faulted)).toBeLessThanOrEqual(4);
    }
  });

  it("may leave labels out or name a stranger", () => {
    const episode = start({ level: 10 });
    const { available_developers } = episode.frame.observation;
    while (!episode.frame.done) {
      const assigned_developer = [...available_developers, "__proto__"][episode.frame.step % 11];
      episode.step({ suggested_action: "fix_immediately", assigned_developer });
    }
    expect(episode.verdict().score).toBeLessThan(0.3);
  });
});

describe("the end", () => {
  it("pays the mean of the reports' rewards, and nothing is paid before it", () => {
    const { frames } = start({ level: 3 }).play("oracle");
    expect(frames.slice(1).map(({ reward }) => reward)).toEqual([0, 0, 0, 1.1]);
    expect(sum(Object.values(frames[4].breakdown))).toBeCloseTo(1.1);
  });

  it.each([
    ["queue", 1 - 0.3 / 4],
    ["task_3", 0.7],
  ])("of %s gives partial credit for one wrong label, but no pass", (task_id, score) => {
    const episode = start({ task_id, level: 3 });
    const last = (episode.frame.observation.queue?.length ?? 1) - 1;
    const override = (answer, step) => (step === last ? { ...answer, bug_type: null } : answer);
    expect(solve(episode, { override })).toMatchObject({ score, passed: false });
  });

  it("charges unreadable text to its own report", () => {
    const episode = start({ level: 3 });
    expect(episode.step({ text: "no idea" })).toMatchObject({ done: false, reward: 0 });
    const verdict = episode.play("oracle").verdict();
    expect(verdict).toMatchObject({ score: 0.75, passed: false });
    expect(verdict.return).toBeCloseTo((3 * 1.1 - 0.65) / 4);
  });

  it("charges silence to every report that is left", () => {
    const episode = start({ level: 3 });
    expect(episode.verdict()).toMatchObject({ score: 0, passed: false, return: -0.65 });
    episode.step(episode.suggest("oracle"));
    expect(episode.verdict().return).toBeCloseTo((1.1 - 3 * 0.65) / 4);
    expect(settle(episode.env, episode.plan, episode.frame).revealed.feedback).toContain(
      "Report 2: no answer",
    );
  });

  it("keeps the expected labels out of what a sealed run shows", () => {
    const { frame } = start({ level: 3 }).play("random");
    expect(frame.revealed.feedback).toContain("expected");
    expect(frame.observation.feedback).not.toContain("expected");
  });
});
