import { expect, test } from "vitest";
import { keyOf, toEdge } from "../../../src/environments/osint/graph.ts";
import { platformOf } from "../../../src/environments/osint/platform.ts";
import { consult } from "../../../src/environments/osint/tools.ts";
import { buildWorld, worldOf } from "../../../src/environments/osint/world.ts";
import { answer, call, inline, play, SEEDS } from "./playing.ts";

const itemOf = (reset) => play(reset).plan.item;
const shown = (...calls) => play({ item: inline }, calls).frame.observation.tool_outputs.at(-1);
const output = (tool, args) => shown(call(tool, args)).output;

test("every generated question has exactly one walk, of one to four hops", () => {
  const lengths = new Set();
  for (const seed of SEEDS) {
    const item = itemOf({ seed, n_users: seed % 2 ? 40 : 8 });
    const { edges } = worldOf(item).graph;
    let ends = [item.supporting_edges[0][0]];
    for (const [, rel] of item.supporting_edges) {
      ends = ends.flatMap((node) =>
        edges.filter((edge) => edge.src === node && edge.rel === rel).map(({ dst }) => dst),
      );
    }
    expect(ends).toEqual([item.answer]);
    lengths.add(item.supporting_edges.length);
  }
  expect([...lengths].sort()).toEqual([1, 2, 3, 4]);
});

test("a world has every node type, noise and decoys, and is rebuilt from its seed", () => {
  const item = itemOf({ n_users: 100 });
  const world = worldOf(item);
  const { posts, profiles } = platformOf(world);
  expect(new Set(world.graph.nodes.values()).size).toBe(7);
  expect(profiles.size).toBe(110);
  expect([...posts.values()].some(({ text }) => text.startsWith("Rumour"))).toBe(true);
  expect(JSON.stringify(item).length).toBeLessThan(600);
  for (const seed of SEEDS.slice(0, 4)) itemOf({ seed, n_users: 1000 });
  expect(worldOf(item)).not.toBe(world);
  expect(worldOf(item).graph.edges).toEqual(world.graph.edges);
  expect(platformOf(buildWorld(item.world))).toEqual(platformOf(world));
});

test("world_seed holds the world still within a split", () => {
  expect(itemOf({ seed: 1, world_seed: 7 }).world).toEqual(itemOf({ seed: 2, world_seed: 7 }).world);
  expect(itemOf({ world_seed: 7 }).world).not.toEqual(itemOf({ world_seed: 7, split: "test" }).world);
});

test("the tools uncover every edge, and no false one", () => {
  for (const world of [worldOf(inline), worldOf(itemOf({}))]) {
    const tools = ["get_profile", "get_connections", "get_user_activity", "get_post", "get_thread"];
    const links = [...world.graph.nodes.keys()].flatMap((id) =>
      tools.flatMap((tool) => consult(tool, { user_id: id, post_id: id, thread_id: id }, world).links),
    );
    expect(new Set(links.map(keyOf))).toEqual(new Set(world.graph.edges.map(keyOf)));
  }
});

test("look-ups resolve aliases, and searches ignore letter case", () => {
  expect(output("get_profile", { user_id: "alias_wren" }).result).toMatchObject({
    user_id: "user_2",
    org_id: "org_kiln",
  });
  expect(shown(call("get_connections", { user_id: "alias_wren" })).links).toEqual([
    toEdge(["user_2", "connected_to", "user_3"]),
  ]);
  expect(shown(call("get_mentions", { user_id: "alias_moth" })).links).toEqual([
    toEdge(["user_3", "mentions", "user_4"]),
  ]);
  expect(output("get_user_posts", { user_id: "alias_wren" })).toEqual(
    output("get_user_posts", { user_id: "user_2" }),
  );
  expect(output("search_people", { org: "KILN" }).count).toBe(3);
  expect(output("search_posts", { query: "BUSY", time_range: [1001, 1002] }).count).toBe(2);
  expect(output("search_threads", { topic: "THR_FEED_3" }).count).toBe(1);
  expect(output("search_shared_context", { query: "org_", k: 1 })).toMatchObject({
    results: [{ id: "org_kiln" }],
    count: 2,
  });
  expect(output("get_post", { post_id: "constructor" })).toEqual({ result: null, found: false });
  expect(output("get_thread", {})).toEqual({ error: "get_thread needs thread_id" });
});

test("memory finds the closest earlier call", () => {
  const profiles = ["user_2", "user_3"].map((user_id) => call("get_profile", { user_id }));
  expect(shown(...profiles, call("search_memory", { query: "org_loom" })).output).toMatchObject({
    results: [{ step: 2 }],
    count: 1,
  });
});

test("an observation keeps five outputs and ten actions, and padded arguments do not hide a repeat", () => {
  const calls = SEEDS.slice(0, 12).map((k) => call("get_profile", { user_id: "user_2", k: k + 1 }));
  const { observation, reward } = play({ item: inline }, calls).frame;
  expect([observation.tool_outputs.length, observation.action_history.length, reward]).toEqual([
    5, 10, -0.02,
  ]);
});

test("a model's reply is read through prose and letter case", () => {
  const text =
    'I will look.\n```json\n{"type":"call_tool","tool_name":"Get_Profile","args":{"user_id":"user_3"}}\n```';
  expect(shown({ text }).output.found).toBe(true);
  expect(play({ item: inline }, [{ text: JSON.stringify(answer("org_loom")) }]).verdict().passed).toBe(true);
});

test("a faulty inline item is refused with its cause", () => {
  expect(() => play({ item: { ...inline, supporting_edges: [["user_1", "knows", "user_2"]] } })).toThrow(
    /user_1 knows user_2/,
  );
  expect(() => play({ item: { ...inline, graph: { nodes: {}, edges: [["a", "b", "c"]] } } })).toThrow(
    /not among the nodes/,
  );
  expect(() => play({ item: { ...inline, graph: undefined } })).toThrow(/either a graph or a world/);
});
