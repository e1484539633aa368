"""The figures of an experiment, as Markdown."""

from statistics import fmean, stdev
from typing import Any

from scipy.stats import t

Rows = list[dict[str, Any]]


def table(header: list[str], rows: list[list[Any]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [header, ["---"] * len(header), *rows])


def change(before: Rows, after: Rows) -> str:
    """The mean change in score, with its 95% t interval, paired by question."""
    gains = [late["score"] - early["score"] for early, late in zip(before, after, strict=True)]
    margin = t.ppf(0.975, len(gains) - 1) * stdev(gains) / len(gains) ** 0.5
    return f"{fmean(gains):+.3f} [{fmean(gains) - margin:+.3f}, {fmean(gains) + margin:+.3f}]"


def scores(marks: Rows) -> list[str]:
    return [f"{sum(mark['passed'] for mark in marks)}", f"{fmean(mark['score'] for mark in marks):.3f}"]


def proposals(played: dict[str, Any]) -> list[Any]:
    generator, tasks = played["generator"], played["tasks"]
    valid = f"{generator['valid']} of {generator['replies']}"
    return [played["round"], valid, generator["cut_short"], tasks["from_model"], tasks["from_script"]]


def training(steps: Rows) -> list[Any]:
    unequal = f"{sum(step['unequal_groups'] > 0 for step in steps)} of {len(steps)}"
    halves = steps[: len(steps) // 2 or 1], steps[len(steps) // 2 :]
    rewards = " → ".join(f"{fmean(step['reward'] for step in half):.2f}" for half in halves)
    passed = f"{fmean(step['passed'] for step in steps):.0%}"
    return [unequal, passed, rewards, sum(step["judged"] for step in steps)]


def describe(summary: Any, original: Rows, warmed: Rows, final: Rows, cpu_minutes: dict[str, float]) -> str:
    rounds = summary["rounds"]
    answerers = [
        ["Original", *scores(original), "", ""],
        ["After the warm-up", *scores(warmed), change(original, warmed), change(original, warmed)],
        ["After self-play", *scores(final), change(warmed, final), change(original, final)],
    ]
    phases = [
        [played["round"], role, *training(record["metrics"]["grpo"])]
        for played in rounds
        for role, record in played["training"].items()
    ]
    changes = ["Change from the row above", "From the original"]
    steps = ["GRPO steps with unequal rewards", "Valid or right", "Reward, first → second half"]
    parts = [
        table(["Answerer", f"Right, of {len(final)}", "Score", *changes], answerers),
        table(
            ["Round", "Valid proposals", "Cut off", "Tasks from the model", "From the script"],
            [proposals(played) for played in rounds],
        ),
        table(["Round", "Role", *steps, "Questions put to the judge"], phases),
        f"The finished stages took {sum(cpu_minutes.values()):.0f} CPU-minutes.",
    ]
    return "\n\n".join(parts) + "\n"
