import { toStrictJsonSchema } from "openai/lib/transform";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { defineEnvironment } from "../../src/core/define.ts";
import { fullObservation } from "../../src/core/episode.ts";
import { tasksWithLevels } from "../../src/core/levels.ts";
import { startEpisode } from "../../src/core/play.ts";
import { callFor, readCall } from "../../src/core/tools/calls.ts";
import { functionToolsOf } from "../../src/core/tools/tool.ts";
import { builtInEnvironments } from "../../src/environments/index.ts";
import { ENDPOINT_NAMES } from "../../src/environments/schema-drift/endpoints.ts";
import { contractChecks } from "../../src/testing/index.ts";
import { rewardsByWay } from "../../src/testing/ways-to-act.ts";
import { call, calling } from "../support/calls.ts";

const withAction = (action, more = {}) =>
  defineEnvironment({
    description: "Walk a maze.",
    schemas: { action, observation: z.object({}) },
    start: () => ({ state: {}, observation: {} }),
    step: (state) => ({ state, observation: {}, reward: 1, done: true }),
    ...more,
  });
const builtIn = (id) => builtInEnvironments.find((env) => env.id === id);
const functionsOf = (env) => functionToolsOf(env).map((tool) => tool.function);
const namesOf = (env) => functionsOf(env).map(({ name }) => name);

const Tree = z.object({
  label: z.string(),
  get children() {
    return z.array(Tree);
  },
});
const five = withAction(
  z.discriminatedUnion("type", [
    z
      .object({ type: z.literal("move"), steps: z.int().min(1).max(9).describe("How far") })
      .describe("Walk on"),
    z.object({ type: z.literal("turn").describe("Face another way"), by: z.literal([90, 180]).default(90) }),
    z.object({
      type: z.literal("mark"),
      at: z.tuple([z.int(), z.int()]),
      notes: z.record(z.string(), z.int()),
    }),
    z.object({
      type: z.literal("draw map"),
      tree: Tree,
      owner: z.email().nullable(),
      any: z.unknown().optional(),
    }),
    z.object({ type: z.literal("stop") }),
  ]),
);
const unlabelled = withAction(
  z.union([
    z.object({ say: z.string() }),
    z.object({ go: z.union([z.int(), z.enum(["home"])]) }),
    z.object({}),
  ]),
);
const freeForm = withAction(z.record(z.string(), z.int()));

/**
 * Anthropic's strict mode refuses bounds, `oneOf`, recursion, open objects and `anyOf` beside `type`. Gemini refuses
 * `const`, lists of types, enums of other than strings, and a schema with no type.
 */
function expectPortable(schema) {
  const {
    type,
    description,
    anyOf,
    properties,
    required,
    additionalProperties,
    items,
    enum: words,
    ...rest
  } = schema;
  expect(rest).toEqual({});
  expect(anyOf ? type === undefined : typeof type === "string").toBe(true);
  if (words) expect(words.filter((word) => typeof word !== "string")).toEqual([]);
  if (type === "object") expect([required, additionalProperties]).toEqual([Object.keys(properties), false]);
  if (type === "array") expectPortable(items);
  for (const child of [...(anyOf ?? []), ...Object.values(properties ?? {})]) expectPortable(child);
}

describe("derived tools", () => {
  it("gives a union of five actions five described tools", () => {
    expect(functionsOf(five).map(({ name, description }) => [name, description])).toEqual([
      ["move", "Walk on"],
      ["turn", "Face another way"],
      ["mark", 'Take the action "mark". Walk a maze.'],
      ["draw_map", 'Take the action "draw map". Walk a maze.'],
      ["stop", 'Take the action "stop". Walk a maze.'],
    ]);
    expect(functionsOf(five)[0].parameters.properties).toEqual({
      steps: { type: "integer", description: "How far. At least 1, at most 9" },
    });
    expect(namesOf(unlabelled)).toEqual(["say", "go", "act"]);
  });

  it.each([
    [five, { type: "move", steps: 2 }],
    [five, { type: "turn" }],
    [five, { type: "mark", at: [1, 2], notes: { a: 1 } }],
    [
      five,
      {
        type: "draw map",
        tree: { label: "a", children: [{ label: "b", children: [] }] },
        owner: null,
        any: "7",
      },
    ],
    [unlabelled, { go: "home" }],
    [freeForm, { a: 1 }],
  ])("reads back the call for an action (%#)", (env, action) => {
    expect(readCall(env, { function: callFor(env, action) })).toEqual({ action });
  });

  it("takes a map as itself, forgives spelling, and lets no argument change the tool", () => {
    const mark = { at: [1, 2], notes: { a: 1 } };
    expect(readCall(five, call("a", "mark", mark))).toEqual({ action: { type: "mark", ...mark } });
    expect(readCall(five, call("a", "move", { steps: "3" }))).toEqual({ action: { type: "move", steps: 3 } });
    expect(readCall(five, call("a", "stop", ""))).toEqual({ action: { type: "stop" } });
    expect(readCall(five, call("a", "stop", { type: "turn" })).problem).toContain('no argument "type"');
  });

  it("keeps a null that is a value, where leaving the field out gives a default", () => {
    const env = withAction(z.object({ limit: z.int().nullable().default(5), by: z.int().default(1) }));
    expect(readCall(env, call("a", "act", { limit: null, by: null }))).toEqual({ action: { limit: null } });
    expect(JSON.parse(callFor(env, {}).arguments)).toEqual({ limit: 5, by: null });
  });

  it.each([
    { content: [{ type: "tool_use", id: "a", name: "stop", input: {} }] },
    { content: null, function_call: { name: "stop", arguments: "{}" } },
    { tool_calls: [{ id: "a", name: "stop", args: {} }] },
    { toolCalls: [call("a", "stop")] },
    { index: 0, message: { role: "assistant", tool_calls: [call("a", "stop")] } },
    { choices: [{ message: { role: "assistant", content: "Stop" } }] },
  ])("refuses a right reply in another shape, and does not score it: %j", (message) => {
    const episode = startEpisode(five, {});
    expect(() => episode.step({ message })).toThrow(/tool_calls/);
    const converted = { ...message, function_call: null, tool_calls: [call("a", "stop")] };
    expect(episode.step({ message: converted }).reward).toBe(1);
  });

  it("refuses a definition's malformed tools, and the contract one that loses an action", () => {
    const action = z.object({ n: z.int() });
    expect(() => withAction(action, { tools: [{ name: "a b", description: "A" }] })).toThrow("needs a name");
    const lossy = withAction(action, { tools: [{ name: "a", description: "A" }], oracle: () => ({ n: 1 }) });
    const check = contractChecks(lossy).find(({ name }) => name.includes("tool calls"));
    expect(check.run).toThrow("No tool takes");
  });
});

it.each([...builtInEnvironments, five, unlabelled, freeForm])(
  "$id's tools fit every vendor's rules",
  (env) => {
    for (const { name, description, parameters } of functionsOf(env)) {
      expect(name).toMatch(/^[A-Za-z_][\w-]{0,63}$/);
      expect(description).not.toBe("");
      expect(parameters.type).toBe("object");
      expectPortable(parameters);
      expect(toStrictJsonSchema(structuredClone(parameters))).toEqual(parameters);
    }
  },
);

describe.each(builtInEnvironments)("$id", (env) => {
  it("describes every argument, and stays within Anthropic's 16 unions", () => {
    const fields = functionsOf(env).flatMap(({ parameters }) => Object.values(parameters.properties));
    expect(fields.filter(({ description }) => !description)).toEqual([]);
    expect(JSON.stringify(functionsOf(env)).split('"anyOf"').length - 1).toBeLessThanOrEqual(16);
  });

  it("asks for tool calls alone, in every task and at every level", () => {
    const levelled = tasksWithLevels(env).flatMap(({ task_id }) =>
      Array.from({ length: 10 }, (_, below) => ({ task_id, level: below + 1 })),
    );
    for (const reset of [...env.tasks.map(({ task_id }) => ({ task_id })), ...levelled]) {
      const episode = startEpisode(env, reset);
      episode.step(calling(call("a", "no_such_tool")));
      for (const frame of episode.frames) {
        const prompt = env.render(fullObservation(frame), { ...episode.plan, step: frame.step, tools: true });
        expect(prompt).not.toMatch(/JSON object|<answer>|same form|"(action_)?type": ?"(flag|call_|CALL_)/);
        if (frame.step === 0) expect(prompt).toMatch(/\bcall/i);
      }
    }
  });

  it("is checked as text too", () => {
    expect(Object.keys(rewardsByWay(startEpisode(env)).others)).toContain("text");
  });
});

it("names the tools of code review and OSINT after their actions", () => {
  expect(namesOf(builtIn("code-review"))).toEqual([
    "flag_issue",
    "clear_flag",
    "request_hint",
    "submit_review",
  ]);
  expect(namesOf(builtIn("osint"))).toHaveLength(14);
});

describe("schema drift", () => {
  const env = builtIn("schema-drift");

  it("names no endpoint in its tools", () => {
    const listed = JSON.stringify(functionToolsOf(env));
    expect(ENDPOINT_NAMES.filter((name) => listed.includes(name))).toEqual([]);
  });

  it("charges for words beside a call as it does in text, and not for thinking", () => {
    const left = (action) => startEpisode(env).step(action).state.tokens_left;
    const action = { type: "inspect_schema", inspect: { tool: "mail" } };
    const { message } = calling(call("a", "inspect_schema", { tool: "mail" }));
    const words = "I will look at the schema first.";
    expect(left({ message: { ...message, content: words } })).toBe(
      left({ text: `${words}\n${JSON.stringify(action)}` }),
    );
    expect(left({ message: { ...message, content: `<think>${words}</think>`, reasoning: words } })).toBe(
      left(action),
    );
  });
});
