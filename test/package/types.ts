// Never run: it compiles only if the installed package's types resolve, are inferred, and do not decay to `any`.
import { ask, createGym, defineEnvironment, gate, Random, rubric, weightedSum, z } from "edge-gym";
import { GymClient } from "edge-gym/client";
import { builtInEnvironments } from "edge-gym/environments";
import { audit, contractChecks, startEpisode } from "edge-gym/testing";

const schemas = {
  action: z.object({ move: z.enum(["push", "pull"]) }),
  observation: z.object({ door: z.enum(["shut", "open"]) }),
};

const smallest = defineEnvironment({
  schemas,
  start: () => ({ state: { tries: 0 }, observation: { door: "shut" } }),
  step(state, action) {
    action.move satisfies "push" | "pull";
    // @ts-expect-error The action's type comes from its schema.
    action.missing;
    // @ts-expect-error The state's comes from `start`.
    state.missing;
    return { state: { tries: state.tries + 1 }, observation: { door: "open" }, reward: 1, done: true };
  },
});

defineEnvironment({
  schemas: { ...schemas, item: z.object({ code: z.int() }), options: z.object({ size: z.int().default(9) }) },
  // @ts-expect-error An item must fit its schema.
  generate: ({ options }) => ({ code: `${options.size}` }),
  // @ts-expect-error So must an observation.
  start: () => ({ state: {}, observation: { door: "ajar" } }),
  // @ts-expect-error A step must say whether the episode is done.
  step: (state, _action, { item }) => ({ state, observation: { door: "open" }, reward: item.code }),
  // @ts-expect-error A policy's action must fit too.
  oracle: () => ({ move: "kick" }),
});

// @ts-expect-error `step` is required.
defineEnvironment({ schemas, start: () => ({ state: {}, observation: { door: "shut" } }) });

const episode = startEpisode(smallest);
episode.frame.observation.door satisfies "shut" | "open";
// @ts-expect-error A local episode has its environment's types.
episode.suggest("random").missing;

defineEnvironment({
  schemas,
  *start() {
    const { content } = yield* ask.model("user", { messages: [{ role: "user", content: "Hello" }] });
    return { state: { said: content }, observation: { door: "shut" } };
  },
  *step(state) {
    const [{ mark }, message] = yield* ask.all([
      ask.service("marker", state, z.object({ mark: z.number() })),
      ask.model("judge", { messages: [] }),
    ]);
    // @ts-expect-error The state's type comes from a generator too.
    state.missing;
    // @ts-expect-error Each of the answers has its own type.
    message.mark;
    return { state, observation: { door: "open" }, reward: mark, done: true };
  },
});

// @ts-expect-error A step cannot be async.
defineEnvironment({ schemas, start: smallest.start, step: async (...given) => smallest.step(...given) });

// An environment with no generator gives its results directly.
declare const stepArguments: Parameters<typeof smallest.step>;
smallest.step(...stepArguments).reward satisfies number;

const marks = gate("begun", (text: string) => text !== "", weightedSum([[1, rubric("long", () => 1)]]));
// @ts-expect-error A rubric knows its subject.
marks.evaluate(new Random("seed").int(0, 9));

// @ts-expect-error A reward is a number or null.
(await new GymClient({ url: "http://localhost" }).reset("door")).reward satisfies string;
// @ts-expect-error A check has no such field.
contractChecks(smallest)[0].missing;
// @ts-expect-error Nor has a report.
audit(smallest).missing;
// @ts-expect-error Nor has a built-in environment.
builtInEnvironments[0].missing;
// @ts-expect-error Nor has a Worker's handler.
createGym({ environments: [smallest, ...builtInEnvironments] }).handler.missing;

defineEnvironment({
  schemas: { ...schemas, item: z.object({ doors: z.array(z.object({ kind: z.enum(["oak", "steel"]) })) }) },
  generate: () => ({ doors: [{ kind: "oak" }] }),
  start: ({ item }) => ({
    state: { left: item.doors satisfies { kind: "oak" | "steel" }[] },
    observation: { door: "shut" },
  }),
  step: (state) => ({ state, observation: { door: "open" }, reward: 1, done: true }),
  settle: (state) => ({ state, observation: { door: "shut" }, reward: 0, done: true }),
  oracle: () => ({ move: "pull" }),
  policies: { heuristic: ({ observation }) => ({ move: observation.door === "shut" ? "pull" : "push" }) },
});

// With no schema of its own, the item's type comes from `generate`.
defineEnvironment({
  schemas,
  generate: ({ random }) => ({ weight: random.int(1, 9) }),
  start: ({ item }) => ({ state: item.weight satisfies number, observation: { door: "shut" } }),
  step: (state) => ({ state, observation: { door: "open" }, reward: state, done: true }),
});
