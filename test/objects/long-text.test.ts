import { hash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { times } from "../../bench/worst-cases/caller.ts";
import { parseBody, utf8Length } from "../../src/core/json.ts";
import { parseLongBody } from "../../src/objects/long-json.ts";
import { RIGGED, useServer } from "../server.ts";

/** Characters of one to four bytes, escapes and a lone surrogate, so that chunks cut each of them somewhere. */
const AWKWARD = 'aéя€😀"\\\n\u0001\ud800 ';

describe("a body that is parsed as it arrives", () => {
  const text = fc
    .tuple(fc.string({ unit: fc.constantFrom(...AWKWARD, "u"), maxLength: 6 }), fc.constantFrom(1, 60, 150))
    .map(([unit, count]) => unit.repeat(count));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.integer(),
      fc.array(tie("value"), { maxLength: 4 }),
      fc.dictionary(fc.oneof(text, fc.constant("__proto__")), tie("value"), { maxKeys: 4 }),
    ),
  }));
  const outcome = async (parse) => {
    try {
      return JSON.stringify(await parse());
    } catch (error) {
      return error.code;
    }
  };

  test("gives what JSON.parse gives, however it is cut and wherever a character is missing", () =>
    fc.assert(
      fc.asyncProperty(
        value,
        fc.integer({ min: 1, max: 700 }),
        fc.option(fc.nat(), { freq: 2 }),
        async (made, size, gap) => {
          const whole = JSON.stringify(made);
          const json =
            gap === null
              ? whole
              : whole
                  .split("")
                  .toSpliced(gap % whole.length, 1)
                  .join("");
          const chunks = json.match(new RegExp(`[^]{1,${size}}`, "g")) ?? [];
          expect(await outcome(() => parseLongBody(chunks))).toBe(await outcome(() => parseBody(json)));
        },
      ),
      { seed: 1, numRuns: 500 },
    ));

  test("names no false position in an error", async () => {
    await expect(parseLongBody([`["${"x".repeat(300)}" 1]`])).rejects.toThrow(/after array element in JSON$/);
  });
});

test("the length in UTF-8 of a text that is measured in pieces is that of the whole", () => {
  for (const text of [AWKWARD.repeat(20_000), `${"x".repeat(65_535)}😀`, `${"x".repeat(65_536)}😀`])
    expect(utf8Length(text)).toBe(Buffer.byteLength(text));
});

describe("requests and replies of many megabytes", () => {
  const server = useServer({ entry: RIGGED });
  const actions = times(24, (member) => ({
    echo: `${member}${(member % 2 ? AWKWARD : "é").repeat(11_000)}`,
  }));
  const digestOf = (echoes) => hash("sha1", JSON.stringify(echoes.map(({ echo }) => echo)));
  const echoed = ({ results }) => digestOf(results.map(({ observation }) => observation));
  const newGroup = async () => (await server.post("/envs/counter/groups", { size: actions.length })).group_id;

  test("a group's step arrives whole with its length stated, and so do its retry and its forks", async () => {
    const path = `/groups/${await newGroup()}/step`;
    const request = { actions, request_id: "once" };
    expect(Buffer.byteLength(JSON.stringify(request))).toBeGreaterThan(4 * 2 ** 20);
    const { body, text, headers } = await server.request("POST", path, request);
    expect(echoed(body)).toBe(digestOf(actions));
    expect(Number(headers.get("content-length"))).toBe(Buffer.byteLength(text));
    expect((await server.request("POST", path, request)).text === text).toBe(true);
    const forks = await server.post(`/episodes/${body.results[1].episode_id}/fork`, { count: 8 });
    expect(echoed(forks)).toBe(digestOf(times(8, () => actions[1])));
  });

  test("a socket gets a long reply as one frame, from its own host or another", async () => {
    const socket = await server.socket("/envs/counter/ws");
    const note = AWKWARD.repeat(4000);
    // A request id sends a group to a host of its own.
    for (const request_id of [undefined, "elsewhere"]) {
      const data = { size: 24, reset: { item: { target: 5, note } }, request_id };
      const { results } = (await socket.send({ type: "group", data })).data;
      expect(results.filter(({ observation }) => observation.note === note)).toHaveLength(24);
    }
  });

  test("a long body that the host refuses gets the usual errors", async () => {
    const path = `/groups/${await newGroup()}/step`;
    const json = JSON.stringify({ actions });
    const send = async (to, body) => (await server.request("POST", to, body)).body.code;
    expect(await send(path, json.slice(0, -5))).toBe("unreadable");
    expect(await send(path, { actions, at_step: "x" })).toBe("invalid");
    expect(await server.sendThenRead("POST", "/groups/nobody/step", Buffer.from(json), {})).toContain(
      "not_found",
    );
    const tooLong = Buffer.alloc(17 * 2 ** 20, " ");
    expect(await server.sendThenRead("POST", path, tooLong, { chunked: true })).toContain("too_large");
  });

  test("a batch's reply arrives whole", async () => {
    const rollouts = actions.map((action) => ({ reset: { seed: 1 }, actions: [action] }));
    const reply = await server.post("/envs/counter/rollouts", { rollouts });
    expect(echoed({ results: reply.rollouts.map(({ steps }) => steps[0]) })).toBe(digestOf(actions));
  });
});
