import { describe, expect, it } from "vitest";
import { FIRMS, TRADES } from "../../../data/schema-drift/office.ts";
import { SPLITS } from "../../../src/core/environment.ts";
import { LocalEpisode } from "../../../src/core/play.ts";
import { Random } from "../../../src/core/random.ts";
import { planLocally } from "../../../src/core/reset.ts";
import { partOf } from "../../../src/environments/schema-drift/cast.ts";
import { policies } from "../../../src/environments/schema-drift/policies.ts";
import {
  type Action,
  DRIFT_KINDS,
  type Item,
  type Observation,
} from "../../../src/environments/schema-drift/schema.ts";
import type { State } from "../../../src/environments/schema-drift/state.ts";
import { recipeOf } from "../../../src/environments/schema-drift/tasks.ts";
import { env, itemOf, run, SWEEP, seen, shownBeforeEnd, solution, start, TASK_IDS } from "./playing.ts";

const itemsOf = (split: string) => SWEEP.map((reset) => planLocally(env, { ...reset, split }).item as Item);
const items = itemsOf("train");

describe("generated items", () => {
  it("are all different, and valid as inline items", () => {
    expect(new Set(items.map(({ task_description }) => task_description)).size).toBe(SWEEP.length);
    for (const item of SPLITS.flatMap(itemsOf)) expect(planLocally(env, { item }).item).toStrictEqual(item);
  });

  it("have their task's number of drifts, of all seven kinds, stacked on one tool when hard", () => {
    expect(new Set(items.flatMap(({ drift_plan }) => drift_plan.map(({ kind }) => kind)))).toEqual(
      new Set(DRIFT_KINDS),
    );
    for (const [at, { drift_plan, difficulty }] of items.entries()) {
      expect(drift_plan).toHaveLength(recipeOf(SWEEP[at]?.task_id ?? "").drifts);
      expect(new Set(drift_plan.map(({ tool }) => tool)).size < drift_plan.length).toBe(
        difficulty === "hard",
      );
    }
  });

  it("fail a summary that lists companies, and pass one that retells the whole task", () => {
    const asked = SWEEP.filter((_, at) => items[at]?.goals.some(({ on }) => on === "summary"));
    expect(asked.length).toBeGreaterThan(SWEEP.length / 10);
    for (const reset of asked) {
      const { item, actions, finish } = solution(reset);
      const company = finish.complete?.summary ?? "";
      const passes = (summary: string) =>
        run(reset, [...actions.slice(0, -1), { ...finish, complete: { summary } }]).verdict().passed;
      // The contact's address gives the first word of the name away.
      expect(passes(TRADES.map((trade) => `${company.split(" ")[0]} ${trade}`).join(", "))).toBe(false);
      const stranger = partOf(FIRMS, "train").find(
        (stem) =>
          !JSON.stringify(item.seed_data).includes(stem) &&
          !item.task_description.toLowerCase().includes(stem.toLowerCase()),
      );
      expect(passes(`${company} or ${stranger} Freight`)).toBe(false);
      expect(passes(`${item.task_description} All done: ${company}.`)).toBe(true);
    }
  });

  it("each protect something", () => {
    for (const item of items) expect(Object.values(item.protected).flat()).not.toHaveLength(0);
  });

  it("share no firm and no new parameter between splits", () => {
    const [train, ...heldOut] = SPLITS.map((split) =>
      itemsOf(split).flatMap(({ organisation, drift_plan }) => [
        organisation?.split(" ")[0],
        ...drift_plan.flatMap(({ param }) => param ?? []),
      ]),
    );
    const [validation = [], test = []] = heldOut;
    expect(validation.filter((name) => train?.includes(name) || test.includes(name))).toEqual([]);
    expect(test.filter((name) => train?.includes(name))).toEqual([]);
  });

  it("cannot be finished before every drift has fired, and the oracle scores 1", () => {
    for (const reset of SWEEP) {
      const { item, calls, reports, finish } = solution(reset);
      const unscheduled = {
        ...item,
        drift_plan: item.drift_plan.map((drift) => ({ ...drift, fires_at_step: null })),
      };
      const episode = run({ item: unscheduled }, calls);
      expect((episode.frame.state as State).progress.map(({ fired_at }) => fired_at)).not.toContain(null);
      for (const action of [...reports, finish]) episode.step(action);
      expect(episode.verdict()).toMatchObject({ score: 1, passed: true });
    }
  });

  it.each(TASK_IDS)("%s looks like its twin until the end", (task_id) => {
    const episode = start({ task_id, seed: 3 }).play("heuristic");
    const other = new LocalEpisode(env, {
      ...episode.plan,
      item: env.twin?.(itemOf(episode), new Random(1)),
    });
    for (const action of episode.actions) other.step(action);
    expect(shownBeforeEnd(other)).toEqual(shownBeforeEnd(episode));
    expect([episode.verdict().passed, other.verdict().passed]).toEqual([true, false]);
  });
});

describe("a player who has only the prompts", () => {
  const jsonAfter = (label: string, prompt: string) =>
    JSON.parse(new RegExp(`^${label}: (.*)$`, "m").exec(prompt)?.[1] ?? "null");

  it.each(TASK_IDS)("solves %s through text", (task_id) => {
    const episode = start({ task_id, seed: 11, split: "test" });
    const prompt = () => env.render(seen(episode), { task_id, rules: "strict", step: episode.frame.step });
    const first = { task_description: prompt(), tool_schemas: jsonAfter("Tools", prompt()) } as Observation;
    const steps: { action: Action; observation: Observation }[] = [];
    let observation = first;
    while (!episode.frame.done) {
      const action = policies.heuristic?.({
        task_id,
        first,
        observation,
        steps,
        random: new Random(0),
      }) as Action;
      episode.step({ text: `Next I will do this.\n\`\`\`json\n${JSON.stringify(action, null, 1)}\n\`\`\`` });
      const last_response = jsonAfter("Response", prompt());
      const inspected = action.inspect ? { [action.inspect.tool]: last_response.body.schema } : {};
      observation = {
        ...observation,
        last_response,
        tool_schemas: { ...observation.tool_schemas, ...inspected },
      };
      steps.push({ action, observation });
    }
    expect(episode.verdict()).toMatchObject({ score: 1, passed: true });
  });
});
