import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { jsonSchemaOf, sampleSchema } from "../../src/core/json-schema.ts";
import { startEpisode } from "../../src/core/play.ts";
import { Random } from "../../src/core/random.ts";
import { builtInEnvironments } from "../../src/environments/index.ts";
import { useServer } from "../server.ts";
import { says, startMockEndpoint } from "../support/mock-endpoint.ts";

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const SCALE = Number(process.env.FUZZ_SCALE ?? 1);
const judge = await startMockEndpoint(() => says("No"));
const ENDPOINTS = JSON.stringify({ judge: { base_url: judge.url, model: "mock" } });
const server = useServer({ settings: { HOST_POOL: "2", LOG_LEVEL: "error", ENDPOINTS } });
afterAll(judge.stop);

const awkward = fc.constantFrom(
  "__proto__",
  "constructor",
  "",
  "\ud800",
  "\0",
  "%",
  "auto",
  -1,
  0,
  1e308,
  2 ** 53,
  0.5,
  null,
  [],
  {},
);
const anyJson = fc.oneof(awkward, fc.jsonValue({ maxDepth: 3, stringUnit: "binary" }));

function pathsIn(value, path = []) {
  const children = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return [path, ...children.flatMap(([key, child]) => pathsIn(child, [...path, key]))];
}

function replacing(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement;
  if (Array.isArray(value)) return value.with(Number(key), replacing(value[key], rest, replacement));
  return { ...value, [key]: replacing(value[key], rest, replacement) };
}

/** A good value with one part spoiled gets further in than arbitrary JSON does. */
const spoiled = (good) =>
  fc.tuple(good, fc.nat(), anyJson).map(([value, pick, junk]) => {
    const paths = pathsIn(value);
    return replacing(value, paths[pick % paths.length], junk);
  });
const fitting = (schema) => fc.nat().map((seed) => sampleSchema(schema, new Random(seed)));
const asText = (...values) =>
  fc.oneof(
    fc.string({ unit: "binary" }),
    ...[anyJson, ...values].map((value) => value.map((json) => JSON.stringify(json))),
  );
const check = (numRuns, ...rest) =>
  fc.assert(fc.asyncProperty(...rest), { seed: SEED, numRuns: numRuns * SCALE, endOnFailure: true });

function expectNoFault(status, text) {
  expect(status, `${text}\n${server.faults().join("\n")}`).toBeLessThan(500);
}

describe.each(builtInEnvironments)("$id", (env) => {
  const base = `/envs/${env.id}`;
  const games = [0, 1, 2].map((seed) => startEpisode(env, { seed }).play("oracle"));
  const goodAction = fc.oneof(
    fitting(jsonSchemaOf(env.schemas.action)),
    fc.constantFrom(...games.flatMap(({ actions }) => actions)),
  );
  const action = fc.oneof(
    goodAction,
    spoiled(goodAction),
    asText(spoiled(goodAction)).map((text) => ({ text })),
  );
  const rules = fc.constantFrom("strict", "reference");

  it("takes any frame without a fault, and a refused one changes nothing", async () => {
    const { send, ok } = await server.socket(`${base}/ws`);
    const type = fc.constantFrom("reset", "step", "state", "grade", "group", "group_step", "mcp");
    const step = action.map((data) => ({ type: "step", data }));
    const frame = fc.oneof(asText(fc.record({ type, data: anyJson }), spoiled(step)), step);
    await check(15, rules, fc.array(frame, { minLength: 4, maxLength: 4 }), async (ruleSet, frames) => {
      await ok("reset", { rules: ruleSet, seed: 1 });
      let state = await ok("state");
      for (const sent of frames) {
        const [before, reply] = [state, await send(sent)];
        state = await ok("state");
        if (reply.type !== "error") continue;
        expectNoFault(reply.data.status, reply.data.message);
        expect(state).toEqual(before);
      }
    });
  });

  it("plays or refuses any spoiled item and option", async () => {
    const options = env.schemas.options ? fitting(jsonSchemaOf(env.schemas.options)) : fc.constant({});
    const inline = fc.constantFrom(...games.map(({ plan }) => ({ item: plan.item, task_id: plan.task_id })));
    const sampled = fitting(jsonSchemaOf(env.schemas.item)).map((item) => ({ item }));
    const reset = fc.oneof(spoiled(inline), sampled, options, spoiled(options));
    await check(40, reset, rules, fc.array(goodAction, { maxLength: 3 }), async (given, ruleSet, actions) => {
      const rollouts = [
        { reset: { seed: 1, prompt: true, on_invalid: "score", rules: ruleSet, ...given }, actions },
      ];
      const { status, text } = await server.request("POST", `${base}/rollouts`, { rollouts });
      // An option may name a judge that this server lacks.
      if (!/has no (model|endpoint) named/.test(text)) expectNoFault(status, text);
    });
  });
});

it("every route takes any body, query and id without a fault", async () => {
  const env = builtInEnvironments[0].id;
  const { paths } = await server.get("/openapi.json");
  for (const [pattern, methods] of Object.entries(paths)) {
    for (const [method, { requestBody, parameters }] of Object.entries(methods)) {
      const { run_id } = await server.post("/runs", { env });
      const { group_id, results } = await server.post(`/envs/${env}/groups`, { size: 2, reset: { run_id } });
      const { episode_id } = results[0];
      const known = {
        env,
        env_name: env,
        episode_id,
        id: { runs: run_id, groups: group_id }[pattern.split("/")[1]] ?? episode_id,
      };
      const schema = requestBody?.content["application/json"]?.schema ?? {};
      // A few fields at a time: all at once would nearly always be refused at the door.
      const good = fc.tuple(fitting(schema), fc.nat()).map(([sample, seed]) => {
        const random = new Random(seed);
        const kept = Object.entries(sample ?? {}).filter(
          ([key]) => schema.required?.includes(key) || random.chance(0.2),
        );
        return Object.fromEntries(kept.map(([key, value]) => [key, { ...known, run_id }[key] ?? value]));
      });
      const words = fc.array(fc.oneof(awkward.map(String), fc.string(), fc.nat(3).map(String)), {
        minLength: 8,
        maxLength: 8,
      });
      const read = async () => (await server.request("GET", `/episodes/${episode_id}`)).text;
      let episode = await read();
      await check(
        8,
        asText(good, good, spoiled(good), spoiled(good)),
        words,
        fc.nat(3),
        async (body, values, luck) => {
          const spell = (name, place) =>
            encodeURIComponent(((luck > 0 && known[name]) || values[place % values.length]).toWellFormed());
          const query = parameters.flatMap(({ name, in: where }, place) =>
            where === "query" && (place + luck) % 2 ? [`${name}=${spell(name, place)}`] : [],
          );
          const path = `${pattern.replace(/\{(\w+)\}/g, (_, name) => spell(name, 7))}?${query.join("&")}`;
          const before = episode;
          const { status, text } = await server.request(
            method.toUpperCase(),
            path,
            method === "get" ? undefined : body,
          );
          expectNoFault(status, `${method} ${path}: ${text}`);
          episode = await read();
          if (status >= 400) expect(episode).toBe(before);
        },
      );
    }
  }
});
