import assert from "node:assert/strict";
import { test } from "node:test";
import { contractChecks, startEpisode } from "edge-gym/testing";
import { guessTheNumber } from "../src/environment.ts";

for (const { name, run } of contractChecks(guessTheNumber)) test(name, run);

test("a miss earns a hint, and lowers the reward", () => {
  const episode = startEpisode(guessTheNumber, { item: { low: 1, high: 9, secret: 7 } });
  assert.equal(episode.step({ guess: 5 }).observation.hint, "go higher");
  assert.equal(episode.step({ text: 'Then it is {"guess": 7}' }).reward, 0.95);
});

test("halving the range always passes", () => {
  for (let seed = 0; seed < 200; seed++) {
    assert.ok(startEpisode(guessTheNumber, { seed }).play("heuristic").verdict().passed, `seed ${seed}`);
  }
});
