import { afterAll, beforeAll, beforeEach, vi } from "vitest";
import { RIGGED, TestServer } from "../server.ts";
import { says, startMockEndpoint } from "../support/mock-endpoint.ts";

export const ADMIN = "admin-key";
export const AGENT = "agent-key";
export const MODEL_KEY = "sk-secret-0123456789";
export const TURNS = 3;

export const turnOf = ({ messages }) => messages.filter(({ role }) => role === "user").length;

/** Plays `counter` in three turns. */
export function addOnes({ body }) {
  return says(`{"add": 1, "stop": ${turnOf(body) === TURNS}}`);
}

export function until(check) {
  return vi.waitUntil(check, { timeout: 60_000, interval: 25 });
}

/** A server whose ENDPOINTS has the mock as `mock`, at 1 and 5 dollars a million tokens, and as `free`. */
export function useEvaluations({ entry = RIGGED, usual = addOnes } = {}) {
  const rig = {
    start: (request = {}) =>
      rig.server.post("/evaluations", {
        ...(!request.policy && { model: "mock" }),
        ...(!request.like && { suite: [{ env: "counter", episodes: 4 }] }),
        ...request,
      }),
    read: ({ evaluation_id }) => rig.server.get(`/evaluations/${evaluation_id}`),
    stopped: (evaluation) =>
      until(async () => {
        const now = await rig.read(evaluation);
        return now.status !== "running" && now;
      }),
    evaluate: async (request) => rig.stopped(await rig.start(request)),
    resume: async ({ evaluation_id }, body = {}) =>
      rig.stopped(await rig.server.post(`/evaluations/${evaluation_id}/resume`, body)),
    episodesOf: async ({ run_id }) => (await rig.server.get(`/runs/${run_id}/episodes?limit=1000`)).episodes,
  };
  beforeAll(async () => {
    rig.mock = await startMockEndpoint(usual);
    const free = { base_url: `${rig.mock.url}/v1`, model: "mock-1", api_key: MODEL_KEY };
    const endpoints = {
      mock: { ...free, price: { input: 1, output: 5 } },
      free,
      judge: { ...free, model: "judge-1" },
      marker: { url: rig.mock.url },
    };
    const settings = {
      ADMIN_KEYS: ADMIN,
      AGENT_KEYS: AGENT,
      HOST_POOL: "4",
      ENDPOINTS: JSON.stringify(endpoints),
    };
    rig.server = await new TestServer({ entry, key: ADMIN, settings }).start();
  });
  beforeEach(() => {
    Object.assign(rig.mock, { answer: usual, requests: [] });
  });
  afterAll(async () => {
    rig.mock.stop();
    await rig.server.stop();
  });
  return rig;
}
