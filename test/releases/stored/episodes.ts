// Episodes of every environment, and over every protocol.

const LEVEL = 2;

export async function storeEnvironment(recording, { id: env, tasks }) {
  const run_id = await recording.storeRun(env, { name: env }, [{ seed: 1, tags: ["kept"], prompt: true }]);
  const unfinished = {
    strict: { rules: "strict" },
    reference: { rules: "reference" },
    ...(tasks.some(({ levels }) => levels) && { level: { level: LEVEL } }),
  };
  for (const [name, options] of Object.entries(unfinished)) {
    const reset = { seed: 2, ...options, run_id, episode_id: `${env}-${name}` };
    await recording.server.post(`/envs/${env}/reset`, reset);
    recording.continuations.push(await recording.nextStep(env, reset.episode_id, "next"));
  }
}

export async function storeGroupAndFork(recording) {
  const env = "schema-drift";
  const group = { size: 2, reset: { seed: 3 }, request_id: "group" };
  const { group_id, results } = await recording.sendAndRetry("POST", `/envs/${env}/groups`, group);
  const { episode_id } = results[0];
  const action = await recording.suggest(episode_id);
  const step = (actions, request_id) => ["POST", `/groups/${group_id}/step`, { actions, request_id }];
  await recording.sendAndRetry(...step([action, null], "first"));
  const fork = await recording.sendAndRetry("POST", `/episodes/${episode_id}/fork`, { request_id: "fork" });
  const forked = fork.results[0].episode_id;
  recording.read(`/episodes/${forked}`);
  recording.continuations.push(step([null, action], "second"), await recording.nextStep(env, forked));
}

/** One message of two calls is two steps. The episode ends over a socket, with a credit for each. */
export async function storeToolMessages(recording) {
  const [base, episode_id] = ["/envs/code-review", "chat"];
  const calling = (...names) => ({
    message: {
      role: "assistant",
      reasoning_content: "Hints first.",
      tool_calls: names.map((name, index) => ({ id: `call_${index}`, function: { name, arguments: "{}" } })),
    },
  });
  await recording.server.post(`${base}/reset`, { seed: 4, chat: true, episode_id });
  await recording.sendAndRetry("POST", `${base}/step`, {
    episode_id,
    action: calling("request_hint", "request_hint"),
    request_id: "hints",
    at_step: 0,
    finish_reason: "tool_calls",
    usage: { input_tokens: 800, output_tokens: 90, reasoning_tokens: 60, usd: 0.001 },
  });
  recording.read(`/episodes/${episode_id}`);
  const frames = [
    { type: "reset", data: { episode_id, resume: true } },
    { type: "state" },
    { type: "step", data: calling("submit_review"), request_id: "submit", at_step: 2 },
    { type: "grade" },
  ];
  recording.continuations.push(["SOCKET", `${base}/ws`, frames]);
}

/** A session of the Open Reward Standard, whose episode MCP can see too. */
export async function storeSession(recording) {
  const options = { headers: { "x-session-id": "release-session" } };
  const task = { env_name: "code-review", task_spec: { seed: 5 } };
  const { episode_id } = await recording.sendAndRetry("POST", "/create", task, options);
  const call = (name) => ["EVENTS", "POST", "/code-review/call", { name, input: {}, task_id: name }, options];
  await recording.sendAndRetry(...call("request_hint"));
  const params = { name: "observe", arguments: { episode_id } };
  const headers = { accept: "application/json, text/event-stream", "content-type": "application/json" };
  recording.reads.push(
    ["GET", "/code-review/prompt", null, options],
    [
      "EVENTS",
      "POST",
      "/envs/code-review/mcp",
      { jsonrpc: "2.0", id: 1, method: "tools/call", params },
      { headers },
    ],
  );
  recording.continuations.push(call("submit_review"));
}
