"""Prints the held-out figures before and after training, and draws the reward curve."""

import argparse
import csv
import json
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

RESAMPLES = 10_000
SMOOTHING_STEPS = 5
SERVER_FIGURES = {"unreadable_rate": "Unreadable", "ece": "Calibration error"}


def with_interval(values: np.ndarray) -> str:
    """The mean, with a 95% bootstrap interval over items."""
    means = np.random.default_rng(0).choice(values, (RESAMPLES, len(values))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return f"{values.mean():.3f} [{low:.3f}, {high:.3f}]"


def column(evaluation: dict[str, Any], name: str) -> np.ndarray:
    return np.array([answer[name] for answer in evaluation["answers"]], dtype=float)


def print_table(folder: Path) -> None:
    def read(name: str) -> list[Any]:
        return [json.loads(line) for line in (folder / name).read_text().splitlines()]

    print("| Decoding | Figure | Before | After | Change |\n| --- | --- | --- | --- | --- |")
    for before, after in zip(read("before.jsonl"), read("after.jsonl"), strict=True):
        for name, label in {"reward": "Mean reward", "correct": "Accuracy"}.items():
            old, new = column(before, name), column(after, name)
            cells = " | ".join(map(with_interval, [old, new, new - old]))
            print(f"| {before['decoding']} | {label} | {cells} |")
        for name, label in SERVER_FIGURES.items():
            old, new = before["stats"][name], after["stats"][name]
            print(f"| {before['decoding']} | {label} | {old:.3f} | {new:.3f} | {new - old:.3f} |")


def draw_curve(folder: Path) -> None:
    with open(folder / "rewards.csv") as file:
        rewards = [float(row["reward"]) for row in csv.DictReader(file)]
    steps = range(1, len(rewards) + 1)
    smoothed = [np.mean(rewards[max(0, step - SMOOTHING_STEPS) : step]) for step in steps]
    figure, axes = plt.subplots(figsize=(7, 3.2), layout="constrained")
    axes.axhline(0, color="0.8", linewidth=1)
    axes.plot(steps, rewards, ".", color="0.55", label="One step")
    axes.plot(steps, smoothed, label=f"Mean of the last {SMOOTHING_STEPS}")
    axes.set(xlabel="Step", ylabel="Mean reward on train")
    axes.locator_params("x", integer=True)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(folder / "rewards.png", dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds rewards.csv, before.jsonl and after.jsonl")
    folder = parser.parse_args().folder
    print_table(folder)
    draw_curve(folder)
