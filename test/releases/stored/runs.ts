// Banks, and each kind of run.

const ENV = "calibration";
const RESET = `/envs/${ENV}/reset`;
const AGENT = { role: "agent" };
const GUESS = { answer: "3", confidence: 70 };

export async function storeBank(recording) {
  const line = (sum) =>
    JSON.stringify({
      id: `sum-${sum}`,
      question: `What is ${sum - 1} + 1?`,
      answer: `${sum}`,
      domain: "math",
    });
  const path = `/envs/${ENV}/banks/sums`;
  for (const sums of [[2], [2, 3]]) await recording.send("PUT", path, sums.map(line).join("\n"));
  await recording.storeRun(ENV, { sealed: true, reset: { bank: "sums" } }, [{}, {}]);
  const rollouts = [{ reset: { bank: "sums@2", item_id: "sum-3" }, actions: [] }];
  recording.read(path, `${path}@1/items`);
  recording.reads.push(["POST", `/envs/${ENV}/rollouts`, { rollouts }]);
}

/** Its second epoch must get the level that "auto" picked in the first. */
export async function storeLockedRun(recording) {
  const settings = { locked: true, episodes: 2, epochs: 2, reset: { level: "auto", seed: 0 } };
  const run_id = await recording.storeRun(ENV, settings, [{}, {}]);
  recording.reads.push(["REFUSED", "POST", RESET, { run_id, seed: 9 }, AGENT]);
  recording.continuations.push(["POST", RESET, { run_id, episode_id: "second-epoch" }, AGENT]);
}

/** Without HOST_POOL, these resets share a host of the run's, which a retry must find. */
export async function storeGroupsInRun(recording) {
  const { run_id } = await recording.server.post("/runs", { env: ENV, reset: { seed: 0, level: "1-2" } });
  const start = (request_id) =>
    recording.sendAndRetry("POST", `/envs/${ENV}/groups`, { size: 2, reset: { run_id }, request_id });
  const step = ({ group_id }, actions, request_id) => [
    "POST",
    `/groups/${group_id}/step`,
    { actions, request_id, at_step: 0 },
  ];
  const [whole, half] = [await start("whole"), await start("half")];
  const right = await recording.suggest(whole.results[0].episode_id, { policy: "oracle" });
  await recording.sendAndRetry(...step(whole, [right, GUESS], "both"));
  await recording.sendAndRetry(...step(half, [GUESS, null], "first"));
  await recording.sendAndRetry("POST", RESET, { run_id, request_id: "alone" }, AGENT);
  const path = `/runs/${run_id}`;
  await recording.readRun(run_id, 2);
  recording.read(
    ...["status=pending", "order=lowest_score", "passed=true"].map((q) => `${path}/episodes?${q}`),
  );
  recording.continuations.push(
    step(half, [null, GUESS], "second"),
    ["UNTIL", path, { pending: 1 }],
    ["UNTIL", path, { pending: 0 }, ["POST", `${path}/close`, {}]],
  );
}

export async function storeRolloutsInRun(recording) {
  const { run_id } = await recording.server.post("/runs", { env: ENV });
  const rollouts = [GUESS, { text: "No idea" }].map((action) => ({ reset: { seed: 6 }, actions: [action] }));
  const batch = { rollouts, run_id, request_id: "batch", brief: true };
  await recording.sendAndRetry("POST", `/envs/${ENV}/rollouts`, batch);
  await recording.readRun(run_id);
  recording.reads.push(["LINES", `/runs/${run_id}/export`]);
}
