import { afterAll, beforeEach, expect } from "vitest";
import { useServer } from "../server.ts";
import { says, sends, startMockEndpoint } from "../support/mock-endpoint.ts";

export const JUDGE_KEY = "sk-judge/secret+0123456789";
export const MARKER_TOKEN = "marker-token-0123456789";
export const AGENT = { key: "agent" };

/** The judge's verdict is the essay's last word. */
export const echoesVerdict = ({ body }) => says(body.messages.at(-1).content.split(" ").at(-1));

/** A server of the essay environment, with mocks that are fresh for each test. All episodes share one host. */
export async function useEssays({ settings = {}, timeout_s = 120 } = {}) {
  const [judge, marker] = await Promise.all([startMockEndpoint(), startMockEndpoint()]);
  const price = { input: 1000, output: 5000 };
  const server = useServer({
    entry: "test/support/worker-outside.ts",
    settings: { ADMIN_KEYS: "admin", AGENT_KEYS: "agent", HOST_POOL: "1", ...settings },
    key: "admin",
    endpoints: {
      judge: { base_url: `${judge.url}/v1`, model: "small", api_key: JUDGE_KEY, price, timeout_s },
      marker: { url: `${marker.url}/mark?token=${MARKER_TOKEN}`, timeout_s },
    },
  });
  beforeEach(() => {
    Object.assign(judge, { requests: [], answer: echoesVerdict });
    Object.assign(marker, { requests: [], answer: () => sends(200, { mark: 0.5 }) });
  });
  afterAll(() => [judge, marker].map((mock) => mock.stop()));
  return {
    server,
    judge,
    marker,
    reset: async (options = {}, as = undefined) =>
      (await server.post("/envs/essay/reset", options, as)).episode_id,
    step: (episode_id, action, fields = {}, as = undefined) =>
      server.request("POST", "/envs/essay/step", { episode_id, action, ...fields }, as),
    read: (id, as = undefined) => server.get(`/episodes/${id}`, as),
  };
}

/** Keeps a mock's answers back until `release`. `asked(n)` resolves once it has n requests. */
export function hold(mock) {
  const usual = mock.answer;
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  mock.answer = (request) => released.then(() => usual(request));
  return { release, asked: (count = 1) => expect.poll(() => mock.requests.length).toBe(count) };
}
