import { TestServer } from "../server.ts";
import { delta, events, says, startMockEndpoint, USAGE } from "../support/mock-endpoint.ts";

/** Names and request ids belong to a key, so these never change. */
export const KEYS = { admin: "release-admin", agent: "release-agent", endpoint: "release-endpoint" };
/** Stored episodes must not expire, however old the fixture gets. */
export const SETTINGS = {
  HOST_POOL: "2",
  RETENTION_DAYS: "36500",
  ADMIN_KEYS: KEYS.admin,
  AGENT_KEYS: KEYS.agent,
};
const TURNS = 3;

function judge({ messages: [, { content }] }, isKind) {
  const [good, bad] = content.includes("Criterion:") ? ["met", "not_met"] : ["correct", "incorrect"];
  return says(JSON.stringify({ reason: "As scripted.", verdict: isKind ? good : bad }));
}

/** With tools it plays `code-review`, and without them any environment of one answer. */
function player({ messages, tools }) {
  if (!tools) return says('<think>A guess.</think>{"answer": "the one in the sum", "confidence": 60}');
  const turn = messages.filter(({ role }) => role === "assistant").length + 1;
  const name = turn < TURNS ? "request_hint" : "submit_review";
  const tool_calls = [
    { index: 0, id: `turn_${turn}`, type: "function", function: { name, arguments: "{}" } },
  ];
  return events(delta({ tool_calls }), delta({}, "tool_calls"), { choices: [], usage: USAGE }, "[DONE]");
}

/** Recorded replies follow from these answers, so add a model rather than change one. */
const MODELS = { player, judge: (body) => judge(body, true), stern: (body) => judge(body, false) };

/** The server that records a release or replays one. `mock` is its only endpoint. */
export class ReleaseServer extends TestServer {
  constructor(stateDir = undefined) {
    super({ settings: SETTINGS, key: KEYS.admin, stateDir });
  }

  async start() {
    this.mock ??= await startMockEndpoint(({ body }) => MODELS[body.model](body));
    const shared = {
      base_url: `${this.mock.url}/v1`,
      api_key: KEYS.endpoint,
      price: { input: 1, output: 5 },
    };
    this.endpoints = Object.fromEntries(Object.keys(MODELS).map((model) => [model, { ...shared, model }]));
    return super.start();
  }

  stop() {
    this.mock?.stop();
    return super.stop();
  }
}
