"""Plays the environment that `edge-gym init` makes, through the stock OpenEnv client."""

import sys

from openenv import GenericEnvClient

with GenericEnvClient(base_url=f"{sys.argv[1]}/envs/guess-the-number").sync() as env:
    result = env.reset(seed=1)
    low, high = result.observation["low"], result.observation["high"]
    while not result.done:
        guess = (low + high) // 2
        result = env.step({"guess": guess})
        low, high = (guess + 1, high) if result.observation["hint"] == "go higher" else (low, guess - 1)
    guesses = env.state()["step_count"]

assert result.observation["hint"] == "found", result
assert result.reward == 1 - 0.05 * (guesses - 1), result
print(f"Found {guess} in {guesses} guesses, for {result.reward:.2f}")
