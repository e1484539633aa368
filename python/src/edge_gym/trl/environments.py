"""Multi-turn training: each rollout plays a stored episode through a tool."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from edge_gym.client import Client
from edge_gym.errors import GymError
from edge_gym.trl.rewards import ResetColumn, read_reset
from edge_gym.wire import Fields, Result

HOW_TO_ACT = "Give each reply by calling the act tool. The episode is over when the tool says so."
OVER = "The episode is over. Call no more tools."


class ToolEnvironment:
    """One rollout's episode. TRL offers every public method but `reset` and `get_reward` to the model."""

    def __init__(self, client: Client, env: str, options: Fields) -> None:
        self._client = client
        self._env = env
        self._options = options
        self._last: Result | None = None
        self._failure: GymError | None = None

    @property
    def result(self) -> Result:
        """The latest result, for reward functions that take `environments`."""
        if self._last is None:
            raise RuntimeError("There is no episode yet; call reset first")
        return self._last

    def reset(self, /, reset: ResetColumn | None = None, prompt: Any = None, **_other_columns: object) -> str:
        options = {**self._options, **read_reset(reset or {}), "prompt": True}
        if all(options.get(pick) is None for pick in ("seed", "item", "item_id", "index")):
            raise ValueError(
                "GRPO compares rollouts on one item, so give the data set a "
                '"reset" column that fixes each row\'s, such as {"seed": 7}'
            )
        self._last = self._client.reset(self._env, **options)
        self._failure = None
        # TRL appends this to the row's last message.
        joint = "\n\n" if prompt and prompt[-1]["content"] else ""
        return f"{joint}{self._last['metadata']['prompt']}\n\n{HOW_TO_ACT}"

    def act(self, action: dict[str, Any] | str) -> str:
        """Take your next action.

        Args:
            action: Your reply in the form that the task asks for, as a JSON object or as text.

        Returns:
            What happened, and what to do next.
        """
        if self.result["done"]:
            return OVER
        # Always as text: an object could carry fields that only the trainer may set, such as `tokens_used`.
        text = (
            action
            if isinstance(action, str)
            else json.dumps(action, ensure_ascii=False, separators=(",", ":"))
        )
        try:
            self._last = self._client.step(self._env, self.result["episode_id"], text)
        except GymError as error:
            # TRL shows a tool's error to the model and goes on. Only an oversized action is its fault.
            if error.code != "too_large":
                self._failure = error
            raise
        shown: str = self._last["metadata"]["prompt"]
        return f"{shown}\n\n{OVER}" if self._last["done"] else shown

    def get_reward(self) -> float:
        """The episode's return. One that the model left unfinished is settled first."""
        if self._failure:
            raise self._failure
        if self.result["done"]:
            return float(self.result["metadata"]["return"])
        return float(self._client.settle(self.result["episode_id"])["return"])


def environment_factory(client: Client, env: str, /, **options: Any) -> Callable[[], ToolEnvironment]:
    """For `GRPOTrainer(environment_factory=...)`. The options are defaults for each row's `reset`."""
    return partial(ToolEnvironment, client, env, options)
