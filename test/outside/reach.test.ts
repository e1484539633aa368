import { afterAll, expect, test } from "vitest";
import { TestServer, useServer } from "../server.ts";
import { sends, startMockEndpoint } from "../support/mock-endpoint.ts";

const entry = "test/support/worker-outside.ts";
const named = await startMockEndpoint(() => sends(200, {}));
const unnamed = await startMockEndpoint(() => sends(200, {}));
const price = { input: 0.4, output: 1.6 };
const server = useServer({
  entry,
  settings: { ADMIN_KEYS: "admin", AGENT_KEYS: "agent" },
  key: "admin",
  endpoints: {
    judge: { base_url: `${named.url}/v1`, model: "small", api_key: "sk-judge-secret", price },
    marker: { url: `${named.url}/mark?version=2#top` },
  },
});
afterAll(() => [named, unnamed].map((mock) => mock.stop()));

const fetched = (url) => server.get(`/rig/fetch?url=${encodeURIComponent(url)}`);

test("an admin can list the endpoints, and sees no key or address", async () => {
  expect(await server.get("/endpoints")).toEqual({
    endpoints: [
      { name: "judge", kind: "model", model: "small", price },
      { name: "marker", kind: "service" },
    ],
  });
  expect((await server.request("GET", "/endpoints", undefined, { key: "agent" })).status).toBe(403);
});

test("the Worker reaches the named endpoints, and no other port or path", async () => {
  expect(await fetched(`${named.url}/v1/chat/completions`)).toEqual({ status: 200 });
  expect(await fetched(`${named.url}/mark?version=2`)).toEqual({ status: 200 });
  expect(await fetched(`${named.url}/other`)).toEqual({ failed: true });
  expect(await fetched(`${unnamed.url}/mark?version=2`)).toEqual({ failed: true });
  expect(named.requests).toHaveLength(2);
  expect(unnamed.requests).toEqual([]);
});

test("a redirect leads nowhere that is not named", async () => {
  named.answer = () => sends(307, {}, { location: unnamed.url });
  expect(await fetched(`${named.url}/mark?version=2`)).toEqual({ failed: true });
  expect(unnamed.requests).toEqual([]);
});

test("a malformed setting stops the start, and is not quoted", async () => {
  const broken = new TestServer({ entry, endpoints: { judge: { base_url: "sk-misplaced", model: "m" } } });
  const { message } = await broken.start().catch((error) => error);
  await broken.stop();
  expect(message).toMatch(/ENDPOINTS is malformed: judge.base_url: Expected a URL/);
  expect(message).not.toContain("sk-misplaced");
});
