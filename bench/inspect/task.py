"""GSM8K as an Inspect task: `inspect eval task.py -T file=test.jsonl`."""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample, json_dataset
from inspect_ai.scorer import match
from inspect_ai.solver import generate


def sample_of(row: dict[str, Any]) -> Sample:
    return Sample(input=row["question"], target=row["answer"].split("####")[-1].strip())


@task
def gsm8k(file: str) -> Task:
    return Task(dataset=json_dataset(file, sample_of), solver=generate(), scorer=match(numeric=True))
