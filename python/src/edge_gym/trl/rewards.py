"""Single-turn training: a data set of prompts, and a reward function that scores a batch at once."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, TypedDict

from edge_gym.client import Client
from edge_gym.errors import GymError
from edge_gym.wire import Fields, Rollout, RolloutRequest, Rollouts

ROLLOUTS_PER_REQUEST = 1024
HOST_STATISTICS = {"count", "items", "mean_return", "std_return", "mean_score"}
"""TRL logs these itself, or they say nothing of the model."""

LogMetric = Callable[[str, float], None]
Message = Mapping[str, Any]
Completion = str | Sequence[Message]
ResetColumn = str | Mapping[str, Any]


class Row(TypedDict):
    prompt: list[Message]
    reset: str
    """JSON text: a table would merge the fields of different rows' objects, and change their items."""


def read_reset(column: ResetColumn) -> Fields:
    return dict(json.loads(column) if isinstance(column, str) else column)


def _play(
    client: Client, env: str, batch: Sequence[RolloutRequest], run_id: str | None = None
) -> list[Rollouts]:
    """Plays the batch, split over several requests if it is too large for one. Gives each request's reply."""
    if len(batch) <= ROLLOUTS_PER_REQUEST:
        try:
            return [client.rollouts(env, batch, run_id=run_id, brief=True)] if batch else []
        except GymError as error:
            if error.code != "too_large" or len(batch) == 1:
                raise
    cut = ROLLOUTS_PER_REQUEST if len(batch) > ROLLOUTS_PER_REQUEST else len(batch) // 2
    return _play(client, env, batch[:cut], run_id) + _play(client, env, batch[cut:], run_id)


def _rollouts_in(replies: Sequence[Rollouts]) -> list[Rollout]:
    return [rollout for reply in replies for rollout in reply["rollouts"]]


def prompt_rows(
    client: Client,
    env: str,
    resets: Iterable[Mapping[str, Any]],
    *,
    preamble: Sequence[Message] = (),
    run_id: str | None = None,
) -> list[Row]:
    """Rows for `datasets.Dataset.from_list`, one for each reset.

    Args:
        resets: Reset options that each fix an item, such as `{"task_id": "task_1", "seed": 7}`.
        preamble: Messages to put before each prompt: a system message, or worked examples.
        run_id: A run that picks what the resets leave open, such as the level, as it stands now.
    """
    resets = list(resets)
    previews: list[RolloutRequest] = [{"reset": {**reset, "prompt": True}, "actions": []} for reset in resets]
    return [
        {
            "prompt": [*preamble, {"role": "user", "content": rollout["initial"]["metadata"]["prompt"]}],
            "reset": json.dumps(rollout.get("reset", reset)),
        }
        for reset, rollout in zip(resets, _rollouts_in(_play(client, env, previews, run_id)), strict=True)
    ]


def figures_in(statistics: Mapping[str, Any]) -> dict[str, float]:
    """The statistics that are single numbers."""
    return {name: value for name, value in statistics.items() if type(value) in (int, float)}


def _log_batch(log: LogMetric, env: str, replies: Sequence[Rollouts]) -> None:
    played = _rollouts_in(replies)
    log(f"{env}/score", fmean(rollout["score"] for rollout in played))
    log(f"{env}/pass_rate", fmean(rollout["passed"] for rollout in played))
    shown = [rollout["steps"][0]["metadata"] for rollout in played if rollout["steps"]]
    if levels := [metadata["level"] for metadata in shown if type(metadata.get("level")) is int]:
        log(f"{env}/level", fmean(levels))
    # TRL averages the values that a name is given within a step.
    for reply in replies:
        for name, value in figures_in(reply["stats"]).items():
            if name not in HOST_STATISTICS:
                log(f"{env}/{name}", value)


def _replies(completion: Completion) -> list[str]:
    if isinstance(completion, str):
        return [completion]
    return [message.get("content") or "" for message in completion if message["role"] == "assistant"]


class RewardFunction:
    """Pays each completion its episode's return, on the item that its row's `reset` column fixes.

    A failed request raises: a made-up zero would be learned from. With `run_id`, that run counts them.
    """

    def __init__(self, client: Client, env: str, *, run_id: str | None = None) -> None:
        self.__name__ = env
        self._client = client
        self._env = env
        self._run_id = run_id

    def __call__(
        self,
        completions: Sequence[Completion],
        reset: Sequence[ResetColumn] | None = None,
        log_metric: LogMetric | None = None,
        **_other_columns: object,
    ) -> list[float]:
        if reset is None:
            raise ValueError('The data set needs a "reset" column that fixes each item; see prompt_rows')
        batch: list[RolloutRequest] = [
            {"reset": read_reset(column), "actions": _replies(completion)}
            for column, completion in zip(reset, completions, strict=True)
        ]
        replies = _play(self._client, self._env, batch, self._run_id)
        if log_metric and replies:
            _log_batch(log_metric, self._env, replies)
        return [float(rollout["return"]) for rollout in _rollouts_in(replies)]
