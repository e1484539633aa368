"""Multi-turn training: each rollout plays a stored episode through tools."""

import json
from collections.abc import Callable
from functools import cache, partial
from typing import Any, ClassVar

from edge_gym.client import Client
from edge_gym.errors import GymError
from edge_gym.trl.methods import described_method
from edge_gym.trl.rewards import ResetColumn, read_reset
from edge_gym.wire import Action, Fields, Result

HOW_TO_ACT = (
    "Write no reply as a message: pass each one to the act tool, as its action. "
    "The episode is over when the tool says so."
)
OVER = "The episode is over. Call no more tools."


class Episode:
    """One rollout's episode. TRL offers every public method but `reset` and `get_reward` to the model."""

    _prompt_option: ClassVar[str]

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
        options = {**self._options, **read_reset(reset or {}), self._prompt_option: True}
        if all(options.get(pick) is None for pick in ("seed", "item", "item_id", "index")):
            raise ValueError(
                "GRPO compares rollouts on one item, so give the data set a "
                '"reset" column that fixes each row\'s, such as {"seed": 7}'
            )
        self._last = self._client.reset(self._env, **options)
        self._failure = None
        # TRL appends this to the row's last message.
        separator = "\n\n" if prompt and prompt[-1]["content"] else ""
        return separator + self._shown()

    def get_reward(self) -> float:
        """The episode's return. One that the model left unfinished is settled first."""
        if self._failure:
            raise self._failure
        if self.result["done"]:
            return float(self.result["metadata"]["return"])
        return float(self._client.settle(self.result["episode_id"])["return"])

    def _shown(self) -> str:
        raise NotImplementedError

    def _step(self, action: Action) -> str:
        if self.result["done"]:
            return OVER
        try:
            self._last = self._client.step(self._env, self.result["episode_id"], action)
        except GymError as error:
            # TRL shows a tool's error to the model and goes on. Only an oversized action is the model's
            # fault, so any other error is kept for `get_reward` to raise.
            if error.code != "too_large":
                self._failure = error
            raise
        return f"{self._shown()}\n\n{OVER}" if self._last["done"] else self._shown()


class ToolEnvironment(Episode):
    """An episode that is played through one tool, `act`."""

    _prompt_option = "prompt"

    def act(self, action: dict[str, Any] | str) -> str:
        """Take your next action.

        Args:
            action: Your reply in the form that the task asks for, as a JSON object or as text.

        Returns:
            What happened, and what to do next.
        """
        # Always as text: an object could carry fields that only the trainer may set, such as `tokens_used`.
        if not isinstance(action, str):
            action = json.dumps(action, ensure_ascii=False, separators=(",", ":"))
        return self._step(action)

    def _shown(self) -> str:
        prompt: str = self.result["metadata"]["prompt"]
        return f"{prompt}\n\n{HOW_TO_ACT}" if self.result["step"] == 0 else prompt


class NamedToolEnvironment(Episode):
    """The base of a class that has a method for each of an environment's tools."""

    _prompt_option = "chat"

    def _shown(self) -> str:
        return str(self.result["metadata"]["messages"][0]["content"])

    def _call(self, name: str, arguments: Fields) -> str:
        # As text, so that a NaN is the model's scored failure like any other broken argument.
        call = {"type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        return self._step({"message": {"role": "assistant", "content": None, "tool_calls": [call]}})


@cache
def _class_with(env: str, tools_json: str) -> type[NamedToolEnvironment]:
    """One class for all rollouts: TRL finds tools on the class, and names the reward after it."""
    functions = [tool["function"] for tool in json.loads(tools_json)]
    for function in functions:
        if function["name"].startswith("_") or hasattr(Episode, function["name"]):
            raise ValueError(f"TRL cannot offer {env}'s tool {function['name']!r}; rename it, or play by act")
    methods = {
        function["name"]: described_method(function, NamedToolEnvironment._call) for function in functions
    }
    return type(env, (NamedToolEnvironment,), methods)


def _with_named_tools(client: Client, env: str, options: Fields, tools_json: str) -> Episode:
    return _class_with(env, tools_json)(client, env, options)


def environment_factory(client: Client, env: str, /, **options: Any) -> Callable[[], Any]:
    """For `GRPOTrainer(environment_factory=...)`.

    With `tools=True` the model gets the environment's named tools, and otherwise one tool, `act`.
    The other options are defaults for each row's `reset`.
    """
    if isinstance(options.get("tools"), bool) and options.pop("tools"):
        return partial(_with_named_tools, client, env, options, json.dumps(client.tools(env)))
    return partial(ToolEnvironment, client, env, options)
