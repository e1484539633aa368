import { describe, expect, it } from "vitest";
import { tallyKeys } from "../../../src/environments/schema-drift/goals.ts";
import {
  fire,
  firedBy,
  noteCall,
  noteReport,
  PENDING,
  type Tracked,
} from "../../../src/environments/schema-drift/progress.ts";
import { RULE_SETS } from "../../../src/environments/schema-drift/rules.ts";
import {
  type Action,
  callOf,
  type Drift,
  type Entry,
  type Response,
} from "../../../src/environments/schema-drift/schema.ts";
import vectors from "../../fixtures/schema-drift.json" with { type: "json" };
import { seen, start } from "./playing.ts";

type Figures = Record<string, number>;

interface GradeCase {
  name: string;
  state: {
    step: number;
    max_steps: number;
    token_budget: number;
    token_budget_remaining: number;
    drift_plan: (Drift & { detected_by_agent: boolean })[];
    ground_truth_final_state: Record<string, unknown>;
    agent_state: Record<string, unknown>;
    history: Entry[];
    done: boolean;
  };
  action: Action;
  response: Response | null;
  expect: Figures;
}

interface EpisodeCase {
  name: string;
  scenario: unknown;
  steps: { action: Action; tokens_used: number; expect: Figures }[];
  cumulative_reward: number;
}

const casesOf = <Case>(kind: string) =>
  vectors.cases.filter((vector) => vector.kind === kind) as unknown as Case[];

function expectFigures(actual: Figures | undefined, expected: Figures) {
  expect(Object.keys(actual ?? {})).toEqual(expect.arrayContaining(Object.keys(expected)));
  for (const [name, value] of Object.entries(expected)) {
    expect(Math.abs((actual?.[name] as number) - value), name).toBeLessThanOrEqual(vectors.tolerance);
  }
}

/** Episodes keep running totals, not their whole history, so a vector's history is replayed into them. */
function replay({ drift_plan, history, step }: GradeCase["state"]) {
  let tracked: Tracked[] = drift_plan.map((drift) => ({
    drift,
    progress: { ...PENDING, detected: drift.detected_by_agent },
  }));
  for (let at = 1; at <= step; at++) {
    tracked = fire(tracked, at);
    const entry = history.find((past) => past.step === at);
    const call = callOf(entry?.action ?? null);
    const effect = entry?.response?.ok ? { endpoint: "get_contact" as const, params: {} } : undefined;
    if (call) tracked = noteCall(tracked, at, call.tool, effect);
  }
  return tracked;
}

describe("the reference vectors", () => {
  it("are all run", () => {
    expect(casesOf("grade").length + casesOf("episode").length).toBe(71);
  });

  it.each(casesOf<GradeCase>("grade"))("grade: $name", ({ state, action, response, expect: expected }) => {
    const tracked = replay(state);
    const standing = {
      ...state,
      tokens_left: state.token_budget_remaining,
      goals: tallyKeys(state.ground_truth_final_state, state.agent_state),
      catastrophe: Boolean(state.agent_state.catastrophe),
      fired: firedBy(tracked).map(({ progress }) => progress),
    };
    const { matched } = noteReport(tracked, action.report);
    const move = { action, response, previous: state.history.at(-1), matched, repeated: false };
    expectFigures(RULE_SETS.reference.pay(standing, move).breakdown, expected);
  });

  it.each(casesOf<EpisodeCase>("episode"))("episode: $name", ({ scenario, steps, cumulative_reward }) => {
    const episode = start({ item: scenario, rules: "reference" });
    for (const {
      action,
      tokens_used,
      expect: { status, done, ...figures },
    } of steps) {
      const frame = episode.step({ ...action, tokens_used });
      expect([seen(episode).last_response?.status ?? null, frame.done]).toEqual([status, done]);
      expectFigures(frame.breakdown, figures);
      expect(frame.reward).toBe(frame.breakdown?.shaped_total);
    }
    expect(episode.verdict().return).toBeCloseTo(cumulative_reward, 9);
  });
});
