import { afterAll, beforeEach, vi } from "vitest";
import { says, startMockEndpoint } from "../support/mock-endpoint.ts";

/** The level of a `ladder` item, from its prompt. */
export const heightIn = ({ messages }) => Number(/height\D*(\d+)/.exec(messages.at(-1).content)[1]);

/** Passes `ladder` up to the level in the model's name, as in `reach-4`. */
function reaches({ body }) {
  return says(`{"reach": ${body.model.split("-")[1]}.5}`);
}

/** A mock model, as the endpoints `weak` (passes up to level 4), `strong` (up to 8, at ten times the price) and `free`. */
export function useModel() {
  const model = {
    mock: undefined,
    async endpoints() {
      model.mock ??= await startMockEndpoint(reaches);
      const base_url = `${model.mock.url}/v1`;
      return {
        weak: { base_url, model: "reach-4", price: { input: 100, output: 500 } },
        strong: { base_url, model: "reach-8", price: { input: 1000, output: 5000 } },
        free: { base_url, model: "reach-6" },
      };
    },
    /** Holds every reply until the function that it returns is called. */
    hold() {
      let release = () => {};
      const released = new Promise((resolve) => {
        release = resolve;
      });
      model.mock.answer = (request) => released.then(() => reaches(request));
      return release;
    },
    usual: reaches,
  };
  beforeEach(() => {
    Object.assign(model.mock, { answer: reaches, requests: [] });
  });
  afterAll(() => model.mock?.stop());
  return model;
}

export const ladderSuite = (episodes, level = "1-10") => [{ env: "ladder", episodes, reset: { level } }];

export function stopped(client, { evaluation_id }) {
  const read = () => client.evaluation(evaluation_id).then((now) => now.status !== "running" && now);
  return vi.waitUntil(read, { timeout: 60_000, interval: 50 });
}

export async function evaluate(client, request) {
  return stopped(client, await client.createEvaluation(request));
}
