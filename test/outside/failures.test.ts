import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { delta, events, says, sends } from "../support/mock-endpoint.ts";
import { echoesVerdict, hold, JUDGE_KEY, MARKER_TOKEN, useEssays } from "./rig.ts";

const TIMEOUT_S = 3;
const { server, judge, marker, reset, step, read } = await useEssays({ timeout_s: TIMEOUT_S });

/** By the name in an essay: what the judge does, and the reason that the caller is given. */
const FAULTS = {
  down: [sends(500, { error: "on fire" }), /answered 500. It said: on fire/],
  dropping: [(response) => response.destroy(), /connection failed/],
  slow: [() => {}, /no answer within 3 s/],
  stalling: [(response) => response.write("data: "), /no answer within 3 s/],
  page: [sends(200, "<html>"), /not JSON/],
  broken: [events(delta({ content: "1" })), /no finished reply/],
  cut: [says("1", "length"), /cut off/],
  empty: [says(""), /is empty/],
  junk: [says("perhaps"), /no verdict/],
  huge: [says("1".repeat(2 ** 20 + 1)), /larger than the limit/],
  redirecting: [sends(307, {}, { location: `${marker.url}/mark?token=${MARKER_TOKEN}` }), /never followed/],
};

test("a judge that is down, slow, junk or redirecting gives a 503 and spends no step", async () => {
  const names = Object.keys(FAULTS);
  const ids = await Promise.all(names.map(() => reset()));
  const sendAll = () =>
    Promise.all(ids.map((id, at) => step(id, { essay: `${names[at]} 1` }, { request_id: "a" })));
  judge.answer = ({ body }) => FAULTS[body.messages[0].content.split(" ").at(-2)][0];
  for (const [at, { status, body }] of (await sendAll()).entries()) {
    // On a busy machine the time can run out before the last try.
    const reason = new RegExp(`${FAULTS[names[at]][1].source}|no answer within`);
    expect([names[at], status, body.detail]).toEqual([names[at], 503, expect.stringMatching(reason)]);
    expect((await read(ids[at])).step_count).toBe(0);
  }
  judge.answer = echoesVerdict;
  expect(await sendAll()).toMatchObject(names.map(() => ({ body: { step: 1, reward: 1 } })));
  expect(marker.requests).toEqual([]);
});

test("a failure that may pass is tried three times, and one that will not, once", async () => {
  const id = await reset();
  marker.answer = () => (marker.requests.length < 3 ? sends(429, {}) : sends(200, { mark: 1 }));
  expect((await step(id, { essay: "", by: "marker" })).body.reward).toBe(1);
  judge.answer = () => sends(503, {});
  expect((await step(id, { essay: "" })).headers.get("retry-after")).toBe("1");
  expect(judge.requests).toHaveLength(3);
  judge.answer = () => sends(401, {});
  expect((await step(id, { essay: "" })).headers.get("retry-after")).toBe("300");
  expect(judge.requests).toHaveLength(4);
});

test("a service's answer must fit its schema, and one failure does not wait for the step's other calls", async () => {
  const held = hold(judge);
  marker.answer = () => sends(200, { mark: 7 });
  const id = await reset();
  expect((await step(id, { essay: "", by: "marker" })).body.detail).toMatch(/does not keep to its schema/);
  marker.answer = () => sends(400, {});
  expect((await step(id, { essay: "", by: "both" })).body.detail).toMatch(/"marker" failed/);
  held.release();
});

test("a missing endpoint, one of the wrong kind and an async step are refused by name", async () => {
  const refusal = async (path, body) => (await server.request("POST", path, body)).body.detail;
  expect(await refusal("/envs/essay/reset", { examiner: "nobody" })).toMatch(
    /no model named "nobody".*ENDPOINTS/,
  );
  expect(await refusal("/envs/essay/reset", { examiner: "marker" })).toMatch(/no model named "marker"/);
  expect(await refusal("/envs/lenient/reset", { examiner: "absent" })).toMatch(/no endpoint named "absent"/);
  const { episode_id } = await server.post("/envs/awaiting/reset");
  expect(await refusal("/envs/awaiting/step", { episode_id, action: { essay: "" } })).toMatch(
    /awaiting has an async step/,
  );
});

test("a run deals an item again after an outage at its start, but not one that the endpoint refuses", async () => {
  const { run_id } = await server.post("/runs", { env: "essay", reset: { examiner: "judge", seed: 10 } });
  const begin = () => server.request("POST", "/envs/essay/reset", { run_id });
  judge.answer = () => sends(500, {});
  expect((await begin()).status).toBe(503);
  judge.answer = echoesVerdict;
  expect((await begin()).body.metadata.seed).toBe(10);
  judge.answer = () => sends(400, { error: "flagged" });
  expect((await begin()).status).toBe(503);
  judge.answer = echoesVerdict;
  expect((await begin()).body.metadata.seed).toBe(12);
  expect((await server.get(`/runs/${run_id}`)).failed).toBe(1);
});

test("no key or address reaches a reply, an export, the log or the state folder, though endpoints echo them", async () => {
  const { run_id } = await server.post("/runs", { env: "essay", reset: { examiner: "judge" } });
  const echo = (mock, { path, authorization = "" }) =>
    `${mock.url}${path} at ${mock.host}, ${authorization} ${encodeURIComponent(authorization)}`;
  const replies = [];
  judge.answer = (request) => says(echo(judge, request));
  const id = await reset({ run_id });
  replies.push(await step(id, { essay: "1" }));
  for (const status of [400, 401, 500]) {
    judge.answer = (request) => sends(status, { error: { message: echo(judge, request) } });
    marker.answer = (request) => sends(status, echo(marker, request).replaceAll("/", "\\/"));
    replies.push(await step(id, { essay: "1" }), await step(id, { essay: "1", by: "marker" }));
  }
  marker.answer = (request) => sends(200, { mark: 1, [marker.host]: echo(marker, request) });
  replies.push(await step(id, { essay: "1", by: "marker" }));
  marker.stop();
  replies.push(await step(id, { essay: "1", by: "marker" }));
  await server.post(`/runs/${run_id}/close`);
  for (const path of [`/episodes/${id}`, `/runs/${run_id}/export`, `/runs/${run_id}`, "/endpoints"])
    replies.push(await server.request("GET", path));

  const files = readdirSync(server.stateDir, { recursive: true, withFileTypes: true }).filter((f) =>
    f.isFile(),
  );
  const places = {
    replies: replies.map(({ text }) => text).join(),
    log: server.log.join(),
    state: files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1")).join(),
  };
  for (const [place, text] of Object.entries(places)) {
    const secrets = [JUDGE_KEY, encodeURIComponent(JUDGE_KEY), MARKER_TOKEN, judge.host, marker.host];
    const found = [...secrets, "[hidden]"].filter((secret) => text.includes(secret));
    expect([place, found]).toEqual([place, ["[hidden]"]]);
  }
});
