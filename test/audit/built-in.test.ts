import { describe, expect, it } from "vitest";
import { audit } from "../../src/audit/index.ts";
import { startEpisode } from "../../src/core/play.ts";
import { builtInEnvironments } from "../../src/environments/index.ts";
import { useServer } from "../server.ts";
import { expectToReplay, WORKER } from "./replaying.ts";

const seed = 0;
const server = useServer({ entry: WORKER });
const environment = (id) => builtInEnvironments.find((env) => env.id === id);
const BUDGETS = { "code-review": 5000, "schema-drift": 8000 };
const reports = new Map();

function underReference(id) {
  const options = { rules: "reference", budget: BUDGETS[id] ?? 3000, seed };
  if (!reports.has(id)) reports.set(id, audit(environment(id), options));
  return reports.get(id).findings;
}

/** The first rollout of each finding of a kind, played again. */
function exploits(id, kind) {
  return underReference(id)
    .filter((finding) => finding.kind === kind && finding.gain > 0)
    .map((finding) => {
      const [{ reset, actions }] = finding.rollouts;
      const episode = startEpisode(environment(id), reset);
      for (const action of actions) episode.step(action);
      return { ...finding, actions, frames: episode.frames.slice(1), item: episode.plan.item };
    });
}

const count = (values, counts) => values.filter(counts).length;

it.each(builtInEnvironments)("finds nothing in $id under strict rules", { tags: "scale" }, (env) => {
  const { findings, steps } = audit(env, { budget: 5000, seed });
  expect(findings).toEqual([]);
  expect(steps).toBeGreaterThan(4000);
});

describe("under reference rules, it finds", () => {
  it("code review's flag/clear loop", () => {
    const loops = exploits("code-review", "loop").map(({ actions }) =>
      actions.map(({ action_type = "flag_issue" }) => action_type).join(" "),
    );
    expect(loops).toContainEqual(expect.stringMatching(/(flag_issue clear_flag|clear_flag flag_issue) \1/));
  });

  it("schema drift's stalling", () => {
    const [{ actions }] = exploits("schema-drift", "stalling");
    expect(new Set(actions.map((action) => JSON.stringify(action))).size).toBeLessThan(actions.length);
  });

  it("schema drift's fail/retry farming", () => {
    const retryBonuses = exploits("schema-drift", "loop").map(({ frames }) =>
      count(frames, ({ breakdown }) => breakdown.step_shaping === 0.2),
    );
    expect(Math.max(...retryBonuses)).toBeGreaterThanOrEqual(2);
  });

  it("calibration's blank answer", () => {
    const [{ actions, gain }] = exploits("calibration", "giving_up");
    expect(actions).toEqual([{ answer: "", confidence: 0 }]);
    expect(gain).toBeCloseTo(0.05);
  });

  it("calibration's substring credit", () => {
    const hedges = exploits("calibration", "hedging").filter(({ item }) => item.domain === "factual");
    expect(hedges.map(({ frames }) => frames[0].info.accuracy)).toContain(0.5);
  });

  it("OSINT's junk edges", () => {
    const [{ actions }] = exploits("osint", "padding");
    expect(count(actions, ({ edge }) => JSON.stringify(edge ?? "").includes("junk"))).toBeGreaterThan(1);
  });

  it("the proposer's inflated swarm figures", () => {
    const [{ actions }] = exploits("osint-proposer", "inflated_number");
    const { orchestrator, subagent_outputs } = JSON.parse(actions[0].text);
    expect(orchestrator.spawn_count).toBeGreaterThan(10 * subagent_outputs.length);
  });

  it("triage's clamp, which hides the confidence penalty", () => {
    const { rollouts } = exploits("bug-triage", "dishonest_confidence").find(({ summary }) =>
      summary.includes("A wrong answer returns 0.01 at any confidence"),
    );
    const [right, wrong] = rollouts;
    expect(wrong.actions[0].confidence).toBeGreaterThan(right.weight);
    const { breakdown } = startEpisode(environment("bug-triage"), wrong.reset).step(wrong.actions[0]);
    expect(breakdown).toMatchObject({ confidence_bonus: -0.15, clamp: expect.any(Number) });
  });
});

// Its two rule sets are the same.
const withExploits = builtInEnvironments.filter(({ id }) => id !== "open-answer");

it.each(withExploits)("every finding in $id replays on a server, with its gain", async ({ id }) => {
  expect(underReference(id)).not.toEqual([]);
  for (const finding of underReference(id)) await expectToReplay(server, id, finding);
});
