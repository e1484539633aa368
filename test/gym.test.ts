import { expect, it, vi } from "vitest";
import { GymClient } from "../src/client/index.ts";
import { createGym, defineEnvironment } from "../src/index.ts";
import { smallest } from "./support/smallest.ts";

const PULL = [{ reset: { seed: 1 }, actions: [{ text: "pull" }] }];

/** Rollouts need no Durable Object, so they are played in this process. */
function clientOf(environments) {
  const { handler } = createGym({ environments });
  const fetch = (url, init) => handler.fetch(new Request(url, init), {});
  return new GymClient({ url: "http://localhost", fetch, retryForMs: 0 });
}

const door = (id, fields = {}) =>
  defineEnvironment({ ...smallest, id, parse: (move) => ({ move }), ...fields });

it("loads an environment once, when it is first played", async () => {
  const [played, other] = ["played", "other"].map((id) => ({ id, load: vi.fn(() => door(id)) }));
  const client = clientOf([played, other]);
  expect(played.load).not.toHaveBeenCalled();
  for (const _ of [1, 2]) expect((await client.rollouts("played", PULL)).stats.mean_score).toBe(1);
  expect([played.load.mock.calls.length, other.load.mock.calls.length]).toEqual([1, 0]);
});

it("names an environment that is listed under another id", async () => {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  await expect(clientOf([{ id: "a", load: () => door("b") }]).rollouts("a", PULL)).rejects.toThrow();
  expect(JSON.parse(log.mock.calls[0][0]).cause).toContain('listed as "a" has the id "b"');
  log.mockRestore();
});

it("reads an action once for the work budget and the step", async () => {
  const parse = vi.fn((move) => ({ move }));
  await clientOf([door("door", { parse, work: () => ({ action: () => 1 }) })]).rollouts("door", PULL);
  expect(parse).toHaveBeenCalledOnce();
});

it("gives a reply of several megabytes outside workerd too", async () => {
  const wide = door("wide", { render: () => "я".repeat(40_000) });
  const resets = Array.from({ length: 100 }, (_, seed) => ({ reset: { seed, prompt: true }, actions: [] }));
  const { rollouts } = await clientOf([wide]).rollouts("wide", resets);
  expect(rollouts.map(({ initial }) => initial.metadata.prompt.length)).toEqual(Array(100).fill(40_000));
});
