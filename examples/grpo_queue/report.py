"""The held-out table and the reward curve of a run."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
from examples.grpo.report import draw_curve, with_interval
from examples.selfplay.report import Rows, table

FIGURES = {
    "return": "Mean return",
    "score": "Mean score",
    "passed": "Pass rate",
    "bug_type_match": "Type right",
    "priority_match": "Priority right",
    "developer_match": "Developer right",
    "action_match": "Action right",
}
FIELDS = ["bug_type", "priority", "suggested_action", "confidence"]


def read_episodes(path: Path) -> Rows:
    return [json.loads(line) for line in path.read_text().splitlines()]


def commonest(episodes: Rows, field: str) -> str:
    """Tells a model that reads the report from one that has found a good constant."""
    values = [json.loads(reply)[field] for episode in episodes for reply in episode["replies"]]
    [(value, count)] = Counter(values).most_common(1)
    return f"`{value}`, {count / len(values):.0%}"


def write_report(folder: Path) -> str:
    draw_curve(folder)
    before, after = read_episodes(folder / "before.jsonl"), read_episodes(folder / "after.jsonl")
    rows = []
    for name, label in FIGURES.items():
        old, new = (np.array([episode[name] for episode in side], dtype=float) for side in (before, after))
        rows.append([label, *map(with_interval, [old, new, new - old])])
    rows += [[f"Commonest `{name}`", commonest(before, name), commonest(after, name), ""] for name in FIELDS]
    report = table([f"On {len(after)} queues", "Before", "After", "Change"], rows)
    (folder / "report.md").write_text(report + "\n")
    return report
