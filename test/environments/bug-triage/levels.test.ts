import { describe, expect, it } from "vitest";
import { WORDING } from "../../../data/bug-triage/threads.ts";
import { SPLITS } from "../../../src/core/environment.ts";
import { times } from "../../../src/core/generating.ts";
import { mean, sum } from "../../../src/core/numbers.ts";
import { bugTriage } from "../../../src/environments/bug-triage/index.ts";
import { LABELS } from "../../../src/environments/bug-triage/schema.ts";
import { seeded } from "./episodes.ts";
import { promptOf, solve } from "./solver.ts";

const TASKS = ["queue", "task_3"];
const LEVELS = times(10, (index) => index + 1);
const passRate = (verdicts) => mean(verdicts.map(({ passed }) => Number(passed)));

describe.each(TASKS)("%s", (task_id) => {
  it.each(LEVELS)("at level %i is passed from its prompts alone", (level) => {
    const episodes = SPLITS.flatMap((split) => seeded({ task_id, level, split }, level > 6 ? 1 : 3));
    const guessed = episodes.map((episode) => episode.fork().play("heuristic").verdict());
    expect(passRate(episodes.map((episode) => solve(episode)))).toBe(1);
    if (level >= 6) expect(passRate(guessed)).toBeLessThan(0.3);
  });

  it("at level 10 keeps the whole conversation and the item small", () => {
    for (const episode of seeded({ task_id, level: 10, split: "test" }, 3)) {
      const prompts = episode.play("oracle").frames.map((frame) => promptOf({ ...episode, frame }));
      expect(prompts[0].length).toBeLessThan(50_000);
      expect(prompts.join("").length).toBeLessThan(120_000);
      expect(JSON.stringify([episode.plan.item, episode.frame.state]).length).toBeLessThan(200_000);
    }
  });

  it("makes 1,000 different test items at level 3", { tags: "scale" }, () => {
    const items = seeded({ task_id, level: 3, split: "test" }, 1000).map(({ plan }) => plan.item);
    expect(new Set(items.map(bugTriage.source)).size).toBe(1000);
  });
});

it.each([
  ["one wrong assignment", { assignment: 100 }],
  ["one customer miscounted", { count: 5 }],
  ["withdrawals overlooked", { withdrawals: true }],
])("a level-8 queue is seldom passed after %s", (_name, slip) => {
  expect(passRate(seeded({ level: 8 }, 12).map((episode) => solve(episode, { slip })))).toBeLessThan(0.2);
});

it("no sentence, symptom or name is in two splits", () => {
  const phrases = Object.values(WORDING).flatMap(({ sentences, symptoms, ...names }) =>
    [sentences, symptoms, names].flatMap((lists) => Object.values(lists).flat()),
  );
  expect(new Set(phrases).size).toBe(phrases.length);
});

describe("a learner trained on 2,000 reports of level 5", { tags: "scale" }, () => {
  function tally(map, key) {
    map.set(key, (map.get(key) ?? 0) + 1);
  }

  /** Naive Bayes, with one added to every count. */
  function learn(examples) {
    const classes = new Map();
    for (const { features, label } of examples) {
      if (!classes.has(label)) classes.set(label, { label, size: 0, total: 0, counts: new Map() });
      const each = classes.get(label);
      each.size++;
      each.total += features.length;
      for (const feature of features) tally(each.counts, feature);
    }
    const known = new Set(examples.flatMap(({ features }) => features));
    return (features) => {
      const seen = features.filter((feature) => known.has(feature));
      const fits = [...classes.values()].map(({ label, size, total, counts }) => {
        const terms = seen.map((feature) =>
          Math.log(((counts.get(feature) ?? 0) + 1) / (total + known.size)),
        );
        return { label, fit: Math.log(size) + sum(terms) };
      });
      return fits.reduce((best, each) => (each.fit > best.fit ? each : best)).label;
    };
  }

  const words = (text) => text.toLowerCase().match(/[a-z]+/g);
  const FEATURES = {
    words,
    "pairs of words": (text) => words(text).map((word, index, list) => `${list[index - 1]} ${word}`),
    sentences: (text) => text.split(/\n|\. /),
  };
  const CHANCE = { bug_type: 1 / 6, priority: 1 / 4, assigned_developer: 1 / 6, suggested_action: 1 / 5 };
  let items: { title: string; description: string; ground_truth: object }[];

  it.each(Object.keys(FEATURES))("gets under a quarter of the way to any label from its %s", (name) => {
    items ??= seeded({ task_id: "task_3", level: 5 }, 2400).map(({ plan }) => plan.item);
    const features = items.map(({ title, description }) => FEATURES[name](`${title}\n${description}`));
    for (const field of LABELS) {
      const examples = items.map((item, index) => ({
        features: features[index],
        label: item.ground_truth[field],
      }));
      const guess = learn(examples.slice(0, 2000));
      const accuracy = mean(examples.slice(2000).map((each) => Number(guess(each.features) === each.label)));
      expect((accuracy - CHANCE[field]) / (1 - CHANCE[field]), field).toBeLessThan(0.25);
    }
  });
});
