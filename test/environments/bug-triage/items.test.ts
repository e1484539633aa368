import { describe, expect, test } from "vitest";
import { PHRASES } from "../../../data/bug-triage/phrases.ts";
import { PRODUCTS } from "../../../data/bug-triage/products.ts";
import { SPLITS } from "../../../src/core/environment.ts";
import { mean } from "../../../src/core/numbers.ts";
import { bugTriage } from "../../../src/environments/bug-triage/index.ts";
import { BUG_TYPES, LABELS, NEXT_STEPS, PRIORITIES } from "../../../src/environments/bug-triage/schema.ts";
import { NAMES, seeded } from "./episodes.ts";

const SCENARIOS = Object.values(PRODUCTS).flatMap((products) =>
  products.flatMap(({ scenarios }) => scenarios),
);
const FAULTS = SCENARIOS.flatMap(({ faults }) => faults);
const EPISODES = Object.fromEntries(
  SPLITS.map((split) => [split, seeded({ split, task_id: "task_3" }, 1000)]),
);

function patternOf(template) {
  const escaped = template.replace(/[.?()]/g, "\\$&");
  return new RegExp(
    escaped.replace(/\{(users|part|rest|total)\}/g, "(?<$1>[\\d,]+)").replace(/\{\w+\}/g, "[^.]+"),
    "i",
  );
}

const PATTERNS = Object.fromEntries(
  Object.entries(PHRASES).map(([kind, templates]) => [kind, templates.map(patternOf)]),
);

/** A second reading of the policy, from the prompt alone. It knows what each sentence means, and no draw. */
function triage(prompt) {
  const [, policy, team, openBugs, report] = prompt.split("\n\n## ");
  const says = (kind) => PATTERNS[kind].some((pattern) => pattern.test(report));
  const field = (name) => new RegExp(`^${name}: (.*)$`, "m").exec(report)?.[1];
  const fault = FAULTS.find(({ symptom }) => report.includes(symptom));

  const counts = PATTERNS.users.map((pattern) => pattern.exec(report)?.groups).find(Boolean);
  const count = (name) => Number(counts[name]?.replace(",", ""));
  const users = Number(field("affected_users")) || count("users") || count("part") + count("rest");
  let level = [...policy.matchAll(/from (\d+)/g)].filter(([, from]) => users >= Number(from)).length;
  if (["security", "data_loss"].includes(fault.type)) level++;
  if (field("regression") === "true" || says("regression")) level++;
  if (says("workaround")) level--;

  const specialists = team
    .split("\n")
    .filter((line) => line.split(";")[0].includes(` ${fault.type}`) && !line.endsWith("away"));
  const workload = (line) => Number(/workload (\d+)/.exec(line)[1]);
  const developer =
    specialists.find((line) => /owns ([^;]+)/.exec(line)?.[1].split(", ").includes(field("component"))) ??
    specialists.find((line) =>
      specialists.every((other) => other === line || workload(line) < workload(other)),
    );

  const version = /(\d\.\d)\.\d/.exec(report)?.[1];
  const actions = {
    duplicate: openBugs.includes(fault.summary),
    wontfix:
      Number(version) < Number(/older than (\d\.\d)/.exec(policy)[1]) ||
      policy.includes(`component is ${field("component")},`),
    needs_more_info: says("noSteps") || !version,
    fix_immediately: level >= 2,
    schedule_sprint: true,
  };
  return {
    bug_type: fault.type,
    priority: PRIORITIES[Math.max(0, Math.min(3, level))],
    assigned_developer: /\w+/.exec(developer)[0],
    suggested_action: Object.keys(actions).find((name) => actions[name]),
  };
}

function shareOf(truths, label, value) {
  return mean(truths.map((truth) => Number(truth[label] === value)));
}

describe("the base reports", () => {
  test("there are at least 120, and no text is used twice", () => {
    expect(SCENARIOS.length).toBeGreaterThanOrEqual(120);
    const texts = [
      ...SCENARIOS.map(({ id }) => id),
      ...FAULTS.flatMap(({ title, symptom, summary }) => [title, symptom, summary]),
    ];
    expect(new Set(texts).size).toBe(texts.length);
  });

  test("each can be of two types, and each product has every type twice", () => {
    for (const { faults } of SCENARIOS) expect(new Set(faults.map(({ type }) => type)).size).toBe(2);
    for (const { scenarios } of Object.values(PRODUCTS).flat()) {
      const types = scenarios.flatMap(({ faults }) => faults.map(({ type }) => type));
      expect(types.sort()).toEqual([...BUG_TYPES, ...BUG_TYPES].sort());
    }
  });

  test("splits share no base report and no open bug", () => {
    const seen = SPLITS.flatMap((split) => [
      ...new Set(
        EPISODES[split].flatMap(({ plan: { item } }) => [
          bugTriage.source(item),
          ...item.open_bugs.map(({ title }) => title),
        ]),
      ),
    ]);
    expect(new Set(seen).size).toBe(seen.length);
  });
});

describe.each(SPLITS)("generated %s items", (split) => {
  const items = EPISODES[split].map(({ plan }) => plan.item);
  const truths = items.map(({ ground_truth }) => ground_truth);

  test("the labels follow from the prompt", () => {
    for (const { plan, frame } of EPISODES[split]) {
      const prompt = bugTriage.render(frame.observation, { step: 0 });
      expect(prompt).not.toMatch(/\{\w+\}|NaN| undefined/);
      expect(triage(prompt), prompt).toEqual(plan.item.ground_truth);
    }
  });

  test("they are plain JSON, and the same when sent back inline", () => {
    for (const item of items.slice(0, 100)) {
      expect(bugTriage.schemas.item.parse(JSON.parse(JSON.stringify(item)))).toStrictEqual(item);
    }
  });

  test("every value of every label is common", () => {
    const values = [BUG_TYPES, PRIORITIES, NAMES, NEXT_STEPS];
    for (const [place, label] of LABELS.entries()) {
      for (const value of values[place]) {
        expect(shareOf(truths, label, value) * values[place].length, value).toBeGreaterThan(0.65);
      }
    }
  });

  test("the type does not decide the developer", () => {
    for (const type of BUG_TYPES) {
      const ofType = truths.filter(({ bug_type }) => bug_type === type);
      expect(Math.max(...NAMES.map((name) => shareOf(ofType, "assigned_developer", name)))).toBeLessThan(
        0.65,
      );
    }
  });

  test("a report's last labels are little help the next time that it comes up", () => {
    const memory = new Map();
    const repeats = items.flatMap(({ title, ground_truth }) => {
      const last = memory.get(title);
      memory.set(title, ground_truth);
      return last ? [[last, ground_truth]] : [];
    });
    const agreement = (label) => mean(repeats.map(([last, next]) => Number(last[label] === next[label])));
    expect(agreement("priority")).toBeLessThan(0.32);
    expect(agreement("suggested_action")).toBeLessThan(0.26);
    expect(agreement("assigned_developer")).toBeLessThan(0.56);
  });
});
