import { describe, expect, test } from "vitest";
import { toEdge } from "../../../src/environments/osint/graph.ts";
import { truthOf } from "../../../src/environments/osint/items.ts";
import { answerReward, edgeReward } from "../../../src/environments/osint/shaping.ts";
import { worldOf } from "../../../src/environments/osint/world.ts";
import { add, answer, call, casesOf, inline, overSeeds, play, rounded, SEEDS } from "./playing.ts";

const { graph } = worldOf(inline);
const junk = (count) => SEEDS.slice(0, count).map((index) => add([`x_${index}`, "r", "y"]));
const returned = (reset, actions) => play(reset, actions).verdict().return;
const honest = (item) => [...item.supporting_edges.map(add), answer(item.answer)];

describe("reference rules", () => {
  const reset = { item: inline, rules: "reference" };

  test.each(casesOf("edge"))("edge vector: $name", ({ edge, existing, step, difficulty, expect: wanted }) => {
    const paid = edgeReward(graph, truthOf(inline, difficulty), toEdge(edge), existing.map(toEdge), step);
    expect(rounded({ total: paid.reward, ...paid.breakdown })).toEqual(rounded(wanted));
  });

  test.each(casesOf("answer"))("answer vector: $name", (vector) => {
    const submission = {
      ...vector,
      edges: vector.edges.map(toEdge),
      log: JSON.stringify(vector.tool_outputs),
    };
    const paid = answerReward(graph, truthOf(inline, vector.difficulty), submission);
    expect(rounded({ total: paid.reward, ...paid.breakdown })).toEqual(rounded(vector.expect));
  });

  test("an episode pays the vectors' rewards", () => {
    expect(returned(reset, [answer("org_loom")])).toBeCloseTo(0.6070669880717036, 9);
    const { frames } = play(reset, [add(["alias_wren", "r", "org_loom"]), answer("org_loom")]);
    expect(frames[2].reward).toBeCloseTo(0.7462535486937435, 9);
  });

  test("calls, repeats, errors, duplicates and the step limit are paid as listed", () => {
    const profile = call("get_profile", { user_id: "user_3" });
    const { frames } = play({ ...reset, max_steps: 5 }, [
      profile,
      profile,
      call("get_post"),
      ...junk(1),
      ...junk(1),
    ]);
    const recall = (0.08 * 3) / 7;
    expect(rounded([1, 2, 3, 5].map((step) => frames[step].reward))).toEqual(
      rounded([0.05 + recall, -0.2 + recall, -0.2, -0.45]),
    );
    expect(frames[5]).toMatchObject({ done: true, truncated: true });
  });

  test("a perfect F1 is reported as 1", () => {
    expect(play(reset, honest).verdict().breakdown.edge_f1).toBe(1);
  });
});

describe("exploits", () => {
  test("junk edges and a wrong answer beat honest work under reference rules only", () => {
    const farm = [...junk(17), answer("nobody")];
    expect(returned({ rules: "reference", task_id: "easy" }, farm)).toBeGreaterThan(7);
    expect(returned({ rules: "reference", task_id: "easy" }, honest)).toBeLessThan(2);
    expect(returned({ task_id: "easy" }, farm)).toBeCloseTo(-0.18);
  });

  test("an empty answer pays under reference rules only", () => {
    expect(returned({ rules: "reference" }, [answer("")])).toBeGreaterThan(0.25);
    expect(returned({}, [answer("")])).toBe(-0.01);
  });

  test("an empty shared-context search returns the support under reference rules only", () => {
    const links = (rules) =>
      play({ item: inline, rules }, [call("search_shared_context")]).frame.observation.tool_outputs[0].links;
    expect(links("reference")).toEqual(inline.supporting_edges.map(toEdge));
    expect(links("strict")).toEqual([]);
  });

  test.each(["strict", "reference"])("under %s rules no result holds the answer before the end", (rules) => {
    const { frames } = play({ item: inline, rules }, [...junk(1), answer("x")]);
    expect(JSON.stringify(frames.slice(0, 2))).not.toContain("org_loom");
    expect(frames[2].revealed.solution.answer).toBe("org_loom");
  });
});

describe("strict promises", () => {
  test.each(["easy", "medium", "hard"])("the heuristic answers 19 in 20 %s questions", (task_id) => {
    expect(
      overSeeds((seed) => Number(play({ seed, task_id }).play("heuristic").verdict().passed)),
    ).toBeGreaterThanOrEqual(0.95);
  });

  test("junk edges, padding, repeats and silence only lower the return", () => {
    for (const seed of SEEDS) {
      const best = returned({ seed }, honest);
      for (const padding of [junk(1), [call("search_people")], [{ text: "hm" }]]) {
        expect(returned({ seed }, (item) => [...padding, ...honest(item)])).toBeLessThan(best);
      }
      expect(returned({ seed }, (item) => [honest(item)[0], ...honest(item)])).toBeCloseTo(best - 0.02);
      expect(returned({ seed }, [])).toBeLessThan(returned({ seed }, [answer("x")]));
    }
  });

  test("not reading does not pay", () => {
    for (const guess of ["user_0", "org_kelpworks", "loc_underfen"]) {
      expect(overSeeds((seed) => returned({ seed }, [answer(guess)]))).toBeLessThan(0.03);
    }
    expect(overSeeds((seed) => play({ seed }).play("random").verdict().return)).toBeLessThan(0.05);
  });

  test("an answer's spelling is forgiven, and a list of candidates is wrong", () => {
    expect(returned({ item: inline }, [answer(' "ORG_LOOM". ')])).toBeCloseTo(0.69);
    expect(returned({ item: inline }, [answer("org_loom org_kiln")])).toBe(-0.01);
  });

  test("the weights are reset options", () => {
    expect(
      returned({ item: inline, answer_weight: 0.5, edge_weight: 0.1, step_cost: 0.05 }, honest),
    ).toBeCloseTo(0.4);
  });
});
