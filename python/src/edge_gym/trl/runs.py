"""Training in a run: items that follow its curriculum, and its figures in TRL's logs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from edge_gym.client import Client
from edge_gym.trl.rewards import LogMetric, Message, figures_in, prompt_rows


@dataclass
class FollowRun:
    """For `Dataset.with_transform`: makes rows from a `seed` column as TRL reads them.

    So each batch has the level, task or phase that the run has reached. Give `prompts=False` beside
    `environment_factory`, which adds the prompt itself.
    """

    client: Client
    env: str
    run_id: str
    preamble: Sequence[Message] = ()
    prompts: bool = True

    def __call__(self, columns: Mapping[str, Sequence[Any]]) -> dict[str, list[Any]]:
        # A group's rows share a seed. Each seed is asked for once,
        # so that they get the same item even if the run moves on meanwhile.
        seeds = list(dict.fromkeys(columns["seed"]))
        resets = ({"seed": seed} for seed in seeds)
        made = prompt_rows(self.client, self.env, resets, preamble=self.preamble, run_id=self.run_id)
        by_seed = dict(zip(seeds, made, strict=True))
        rows = [by_seed[seed] for seed in columns["seed"]]
        blank = [*self.preamble, {"role": "user", "content": ""}]
        return {
            "prompt": [row["prompt"] if self.prompts else [dict(turn) for turn in blank] for row in rows],
            "reset": [row["reset"] for row in rows],
        }


class LogRun:
    """A reward function that pays nothing, and logs a run's own statistics and `level_50`."""

    def __init__(self, client: Client, run_id: str) -> None:
        self.__name__ = "log_run"
        self._client = client
        self._run_id = run_id

    def __call__(
        self, completions: Sequence[object], log_metric: LogMetric, **_others: object
    ) -> list[float]:
        summary = self._client.run(self._run_id)
        fitted = summary["level_50"]
        level = fitted["level"] if fitted else None
        for name, value in figures_in({**summary["metrics"], "level_50": level}).items():
            log_metric(f"{summary['env']}/run/{name}", value)
        return [0.0] * len(completions)
