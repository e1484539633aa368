import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { TestServer } from "../server.ts";
import { startMockEndpoint } from "../support/mock-endpoint.ts";

const { REAL_MODEL_URL, REAL_MODEL } = process.env;

/** Passes each request on, and notes the usage in the last event of each answer. */
function relay(reported) {
  return ({ body }) =>
    async (response) => {
      const answer = await fetch(`${REAL_MODEL_URL}/chat/completions`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(body),
      });
      response.writeHead(answer.status, { "content-type": answer.headers.get("content-type") });
      let text = "";
      for await (const piece of answer.body) {
        text += Buffer.from(piece);
        response.write(piece);
      }
      const count = (name) => Number([...text.matchAll(new RegExp(`"${name}": ?(\\d+)`, "g"))].at(-1)[1]);
      reported.push({ input_tokens: count("prompt_tokens"), output_tokens: count("completion_tokens") });
      response.end();
    };
}

test.runIf(REAL_MODEL_URL)(
  "a real model's stored usage is what its server reported",
  { timeout: 1_800_000 },
  async () => {
    const reported = [];
    const endpoint = await startMockEndpoint(relay(reported));
    const ENDPOINTS = JSON.stringify({ real: { base_url: endpoint.url, model: REAL_MODEL, timeout_s: 600 } });
    const server = await new TestServer({ settings: { ENDPOINTS } }).start();
    try {
      const suite = [{ env: "calibration", episodes: 4 }];
      const request = { model: "real", suite, concurrency: 1, sampling: { temperature: 0, max_tokens: 40 } };
      let evaluation = await server.post("/evaluations", request);
      while (evaluation.status === "running")
        evaluation = await sleep(1000).then(() => server.get(`/evaluations/${evaluation.evaluation_id}`));
      const [run] = evaluation.runs;
      const { episodes } = await server.get(`/runs/${run.run_id}/episodes`);
      expect(episodes.map(({ usage }) => usage)).toMatchObject(reported);
      const sum = (key) => reported.reduce((total, usage) => total + usage[key], 0);
      const usage = { input_tokens: sum("input_tokens"), output_tokens: sum("output_tokens") };
      expect(evaluation).toMatchObject({ status: "complete", usage, runs: [{ usage, finished: 4 }] });
      console.log(usage, { mean_score: run.mean_score, warnings: evaluation.warnings });
    } finally {
      endpoint.stop();
      await server.stop();
    }
  },
);
