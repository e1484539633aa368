"""Single-turn training: a data set of prompts, and a reward function that scores a batch at once."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, TypedDict

from edge_gym.client import Client
from edge_gym.errors import GymError
from edge_gym.wire import Fields, Rollout, RolloutRequest

ROLLOUTS_PER_REQUEST = 1024

Message = Mapping[str, Any]
Completion = str | Sequence[Message]
ResetColumn = str | Mapping[str, Any]


class Row(TypedDict):
    prompt: list[Message]
    reset: str
    """JSON text: a table would merge the fields of different rows' objects, and change their items."""


def read_reset(column: ResetColumn) -> Fields:
    return dict(json.loads(column) if isinstance(column, str) else column)


def _play_within_limits(client: Client, env: str, batch: Sequence[RolloutRequest]) -> list[Rollout]:
    """Halves a batch that is too much for one request."""
    try:
        return client.rollouts(env, batch)["rollouts"]
    except GymError as error:
        if error.code != "too_large" or len(batch) == 1:
            raise
    half = len(batch) // 2
    return _play_within_limits(client, env, batch[:half]) + _play_within_limits(client, env, batch[half:])


def _play(client: Client, env: str, batch: Sequence[RolloutRequest]) -> list[Rollout]:
    return [
        rollout
        for start in range(0, len(batch), ROLLOUTS_PER_REQUEST)
        for rollout in _play_within_limits(client, env, batch[start : start + ROLLOUTS_PER_REQUEST])
    ]


def prompt_rows(
    client: Client, env: str, resets: Iterable[Mapping[str, Any]], *, preamble: Sequence[Message] = ()
) -> list[Row]:
    """Rows for `datasets.Dataset.from_list`, one for each reset.

    Args:
        resets: Reset options that each fix an item, such as `{"task_id": "task_1", "seed": 7}`.
        preamble: Messages to put before each prompt: a system message, or worked examples.
    """
    resets = list(resets)
    opened = _play(client, env, [{"reset": {**reset, "prompt": True}, "actions": []} for reset in resets])
    return [
        {
            "prompt": [*preamble, {"role": "user", "content": rollout["initial"]["metadata"]["prompt"]}],
            "reset": json.dumps(reset),
        }
        for reset, rollout in zip(resets, opened, strict=True)
    ]


def _replies(completion: Completion) -> list[str]:
    if isinstance(completion, str):
        return [completion]
    return [message.get("content") or "" for message in completion if message["role"] == "assistant"]


class RewardFunction:
    """Pays each completion its episode's return, on the item that its row's `reset` column fixes.

    A failed request raises: a made-up zero would be learned from.
    """

    def __init__(self, client: Client, env: str) -> None:
        self.__name__ = env
        self._client = client
        self._env = env

    def __call__(
        self,
        completions: Sequence[Completion],
        reset: Sequence[ResetColumn] | None = None,
        log_metric: Callable[[str, float], None] | None = None,
        **_other_columns: object,
    ) -> list[float]:
        if reset is None:
            raise ValueError('The data set needs a "reset" column that fixes each item; see prompt_rows')
        batch: list[RolloutRequest] = [
            {"reset": read_reset(column), "actions": _replies(completion)}
            for column, completion in zip(reset, completions, strict=True)
        ]
        played = _play(self._client, self._env, batch)
        if log_metric and played:
            log_metric(f"{self._env}/score", fmean(rollout["score"] for rollout in played))
            log_metric(f"{self._env}/pass_rate", fmean(rollout["passed"] for rollout in played))
        return [float(rollout["return"]) for rollout in played]
