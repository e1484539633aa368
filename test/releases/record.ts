// Keeps what this version stores and offers, for later versions to be held to: `npm run record-release`.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { TestServer } from "../server.ts";
import { RELEASES, SETTINGS, surfaceOf } from "./surface.ts";

const folder = `${RELEASES}/${JSON.parse(readFileSync("package.json", "utf8")).version}`;
const server = await new TestServer({ settings: SETTINGS, key: SETTINGS.ADMIN_KEYS }).start();
/** Asked after the state is packed: first those that only read, then those that go on. */
const [reads, continuations] = [[], []];

async function nextStep(env, episode_id, request_id) {
  const { action } = await server.post(`/episodes/${episode_id}/suggest`, { policy: "heuristic" });
  return ["POST", `/envs/${env}/step`, { episode_id, action, request_id }];
}

async function playToEnd(env, reset) {
  let result = await server.post(`/envs/${env}/reset`, reset);
  let step = [];
  while (!result.done) {
    step = await nextStep(env, result.episode_id, `step ${result.step}`);
    result = await server.ok(...step);
  }
  reads.push(step, ["GET", `/episodes/${result.episode_id}`]);
  return result.episode_id;
}

async function storeRun(env, settings, resets) {
  const { run_id } = await server.post("/runs", { env, ...settings });
  for (const reset of resets) await playToEnd(env, { ...reset, run_id });
  while ((await server.get(`/runs/${run_id}`)).pending > 0) await sleep(50);
  reads.push(...["", "/episodes", "/episodes/0"].map((path) => ["GET", `/runs/${run_id}${path}`]));
  return run_id;
}

async function storeEnvironment(env) {
  const run_id = await storeRun(env, { name: env }, [{ seed: 1, tags: ["kept"], prompt: true }]);
  for (const rules of ["strict", "reference"]) {
    const reset = { seed: 2, rules, run_id, episode_id: `${env}-${rules}` };
    await server.post(`/envs/${env}/reset`, reset);
    continuations.push(await nextStep(env, reset.episode_id, "next"));
  }
}

async function storeGroupAndFork(env) {
  const create = ["POST", `/envs/${env}/groups`, { size: 2, reset: { seed: 3 }, request_id: "group" }];
  const { group_id, results } = await server.ok(...create);
  const [, , { action }] = await nextStep(env, results[0].episode_id);
  const step = (actions, request_id) => ["POST", `/groups/${group_id}/step`, { actions, request_id }];
  await server.ok(...step([action, null], "first"));
  const fork = ["POST", `/episodes/${results[0].episode_id}/fork`, { request_id: "fork" }];
  const [forked] = (await server.ok(...fork)).results;
  reads.push(create, step([action, null], "first"), fork, ["GET", `/episodes/${forked.episode_id}`]);
  continuations.push(step([null, action], "second"), await nextStep(env, forked.episode_id));
}

async function storeBank(env) {
  const line = (sum) =>
    JSON.stringify({
      id: `sum-${sum}`,
      question: `What is ${sum - 1} + 1?`,
      answer: `${sum}`,
      domain: "math",
    });
  const path = `/envs/${env}/banks/sums`;
  for (const sums of [[2], [2, 3]]) await server.ok("PUT", path, sums.map(line).join("\n"));
  await storeRun(env, { sealed: true, reset: { bank: "sums" } }, [{}, {}]);
  const rollouts = [{ reset: { bank: "sums@2", item_id: "sum-3" }, actions: [] }];
  reads.push(["GET", path], ["GET", `${path}@1/items`], ["POST", `/envs/${env}/rollouts`, { rollouts }]);
}

try {
  for (const { id } of (await server.get("/envs")).environments) await storeEnvironment(id);
  await storeGroupAndFork("schema-drift");
  await storeBank("calibration");
  reads.push(["GET", "/runs"], ["GET", "/leaderboard"]);

  await server.runtime.stop();
  // Fails if the folder is there: a release's record never changes.
  mkdirSync(folder);
  const anonymous = ["--owner=0", "--group=0", "--numeric-owner"];
  execFileSync("tar", ["-czf", `${folder}/state.tar.gz`, ...anonymous, "-C", server.stateDir, "."]);
  await server.start();
  const calls = [];
  for (const call of [...reads, ...continuations]) calls.push({ call, reply: await server.ok(...call) });
  const { names, documents } = await surfaceOf(server);
  writeFileSync(`${folder}/calls.json.gz`, gzipSync(JSON.stringify(calls)));
  writeFileSync(`${folder}/openapi.json.gz`, gzipSync(JSON.stringify(documents)));
  writeFileSync(`${folder}/names.txt`, `${names.join("\n")}\n`);
} finally {
  await server.stop();
}
