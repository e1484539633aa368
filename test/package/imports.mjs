// Every export works in plain Node, and the client needs nothing else in a browser.
import assert from "node:assert/strict";
import { createGym } from "edge-gym";
import { GymClient } from "edge-gym/client";
import { builtInEnvironments } from "edge-gym/environments";
import lazy from "edge-gym/lazy-environments";
import { parseProposal } from "edge-gym/selfplay";
import { contractChecks } from "edge-gym/testing";
import { build } from "esbuild";

const { handler } = createGym({ environments: builtInEnvironments });
const gym = new GymClient({
  url: "http://localhost",
  fetch: (url, init) => handler.fetch(new Request(url, init), {}),
});
assert.equal(parseProposal('{"answer": "x"}').answer, "x");
assert.equal((await gym.environments()).length, builtInEnvironments.length);
const { rollouts } = await gym.rollouts(
  "calibration",
  Array(1000).fill({ reset: { seed: 1, prompt: true }, actions: [] }),
);
assert.equal(rollouts.length, 1000);
assert.equal(lazy.lazyEnvironments.length, builtInEnvironments.length);
for (const check of contractChecks(builtInEnvironments[0], { seeds: 1 })) check.run();

const { metafile } = await build({
  stdin: { contents: 'export * from "edge-gym/client";', resolveDir: "." },
  platform: "browser",
  bundle: true,
  write: false,
  metafile: true,
});
const foreign = Object.keys(metafile.inputs).filter((file) => !/^<stdin>$|\/edge-gym\/dist\//.test(file));
assert.deepEqual(foreign, []);
