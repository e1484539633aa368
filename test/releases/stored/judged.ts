// What models answered: a judge's verdicts, a regrade, and evaluations.

export async function storeVerdictsAndRegrade(recording) {
  const env = "open-answer";
  const question = "Why does the sea rise and fall?";
  const rubric = ["Names the Moon", "Names gravity"].map((criterion) => ({ criterion, points: 1 }));
  const items = [
    { id: "reference", question, answer: "The pull of the Moon" },
    { id: "rubric", question, rubric },
  ];
  await recording.send(
    "PUT",
    `/envs/${env}/banks/tides`,
    items.map((item) => JSON.stringify(item)).join("\n"),
  );
  const answer = (episode_id) => [
    "POST",
    `/envs/${env}/step`,
    { episode_id, action: { text: "Our satellite tugs at the water." }, request_id: "answer" },
  ];

  const { run_id } = await recording.server.post("/runs", { env, reset: { bank: "tides" } });
  for (const { id } of items) {
    await recording.server.post(`/envs/${env}/reset`, { run_id, item_id: id, episode_id: `judged-${id}` });
    await recording.sendAndRetry(...answer(`judged-${id}`));
    recording.read(`/episodes/judged-${id}`);
  }
  await recording.readRun(run_id);
  await recording.server.post(`/envs/${env}/reset`, { item: items[1], episode_id: "unjudged" });
  recording.continuations.push(answer("unjudged"));

  const request = { judge: "stern", request_id: "regrade" };
  const regrade = await recording.sendAndRetry("POST", `/runs/${run_id}/regrade`, request);
  await recording.readRun(regrade.run_id);
  recording.read(`/compare?a=${run_id}&b=${regrade.run_id}`);
}

async function storeEvaluation(recording, request, status) {
  const settings = { model: "player", concurrency: 1, request_id: request.suite[0].env, ...request };
  const { evaluation_id, runs } = await recording.sendAndRetry("POST", "/evaluations", settings);
  const path = `/evaluations/${evaluation_id}`;
  await recording.send("UNTIL", path, { status });
  recording.read(path);
  return { path, runs };
}

export async function storeFinishedEvaluation(recording) {
  const suite = [{ env: "open-answer", episodes: 1, reset: { graded_by: "rubric" } }];
  const request = { suite, epochs: 2, sealed: true, system: "Be brief.", sampling: { temperature: 0 } };
  const { runs } = await storeEvaluation(recording, request, "complete");
  await recording.readRun(runs[0].run_id);
}

/** Budgets run out between two turns, and between two samples of a step. No stored reply may be asked for again. */
export async function storePausedEvaluations(recording) {
  const conversation = { suite: [{ env: "code-review", episodes: 2 }], tools: true, budget: { tokens: 40 } };
  const samples = { suite: [{ env: "calibration", episodes: 2 }], samples: 2, budget: { tokens: 30 } };
  for (const request of [conversation, samples]) {
    const { path, runs } = await storeEvaluation(recording, request, "paused");
    await recording.readRun(runs[0].run_id, 1);
    const resume = ["POST", `${path}/resume`, { budget: { tokens: null } }];
    recording.continuations.push(["UNTIL", path, { status: "complete" }, resume]);
  }
}
