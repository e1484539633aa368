"""The Gymnasium adapter."""

import re
from typing import Any, Literal

import gymnasium
from gymnasium.error import ResetNeeded

from edge_gym.client import Client
from edge_gym.gymnasium.spaces import ActionSpace, PromptSpace, SchemaSpace
from edge_gym.wire import Action, Fields, Grade, Result

LARGEST_SEED = 2**53 - 1
REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
"""An item's text must not steer the terminal that shows it."""


class EdgeGymEnv(gymnasium.Env[Any, Action]):
    """Each `reset` starts a durable episode on the server."""

    # Gymnasium declares this as an instance's attribute, but reads it off the class.
    metadata: dict[str, Any] = {"render_modes": ["human", "ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        env: str,
        url: str | None = None,
        key: str | None = None,
        *,
        observation: Literal["text", "json"] = "text",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        """
        Args:
            env: The environment's id, such as `bug-triage`.
            url: As for `Client`.
            key: As for `Client`.
            observation: `text` for the prompt to show a model, or `json` for the observation object.
            options: Defaults for every reset, such as `task_id` and `split`.
        """
        if observation not in ("text", "json"):
            raise ValueError(f'observation is "text" or "json", not {observation!r}')
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f'render_mode is "human", "ansi" or None, not {render_mode!r}')
        self.render_mode = render_mode
        self.client = Client(url, key)
        self._env = env
        self._options = options
        self._shows_text = observation == "text"
        self._last: Result | None = None
        self._last_seed: int | None = None
        self._before_last_seed: str | None = None
        schemas = self.client.schema(env)
        self.action_space = ActionSpace(schemas["action"])
        self.observation_space = PromptSpace() if self._shows_text else SchemaSpace(schemas["observation"])

    @property
    def episode_id(self) -> str:
        """Not in `info`, which Gymnasium wants equal for equal seeds and actions."""
        return self._result["episode_id"]

    def reset(self, *, seed: int | None = None, options: Fields | None = None) -> tuple[Any, Fields]:
        super().reset(seed=seed)
        sent = {**self._options, **(options or {}), "prompt": True}
        if not (sent.get("resume") or sent.get("item_id") or sent.get("index") is not None):
            if seed is not None:
                sent["seed"] = seed
            elif sent.get("seed") is None and not sent.get("run_id"):
                # Drawn here and not by the server, so that one seed fixes all the episodes after it.
                sent["seed"] = int(self.np_random.integers(LARGEST_SEED))
        return self._show(self.client.reset_after(self._env, self._previous(seed), **sent))

    def step(self, action: Action) -> tuple[Any, float, bool, bool, Fields]:
        if self._result["done"]:
            raise ResetNeeded("The episode is over; call reset")
        result = self.client.step(self._env, self.episode_id, action)
        observation, info = self._show(result)
        truncated = result["metadata"]["truncated"]
        return observation, float(result["reward"] or 0), result["done"] and not truncated, truncated, info

    def suggest(self, policy: str) -> Fields:
        """The action that a built-in policy would take now."""
        return self.client.suggest(self.episode_id, policy)

    def settle(self) -> Grade:
        """The episode's grade. An unfinished one is first ended as if its steps had run out."""
        grade = self.client.settle(self.episode_id)
        self._result["done"] = True
        return grade

    def render(self) -> Any:
        result = self._result
        heading = f"[{self._env}, step {result['step']}]"
        if result["reward"] is not None:
            heading += f" reward {result['reward']:.3f}"
        if "score" in result["metadata"]:
            heading += f", done with score {result['metadata']['score']:.3f}"
        prompt = result["metadata"]["prompt"].replace("\r\n", "\n")
        text = f"{heading}\n{CONTROL_CHARACTERS.sub(REPLACEMENT, prompt)}\n"
        if self.render_mode != "human":
            return text if self.render_mode == "ansi" else None
        print(text)
        return None

    def close(self) -> None:
        self.client.close()

    @property
    def _result(self) -> Result:
        if self._last is None:
            raise ResetNeeded("There is no episode yet; call reset")
        return self._last

    def _previous(self, seed: int | None) -> str | None:
        """The episode whose history goes on. The same seed again goes back, to repeat its episode."""
        latest = self._last["episode_id"] if self._last else None
        if seed is None:
            return latest
        if seed != self._last_seed:
            self._last_seed, self._before_last_seed = seed, latest
        return self._before_last_seed

    def _show(self, result: Result) -> tuple[Any, Fields]:
        self._last = result
        if self.render_mode == "human":
            self.render()
        info = {name: value for name, value in result["metadata"].items() if name != "episode_id"}
        if not self._shows_text:
            return result["observation"], info
        return info.pop("prompt"), {**info, "observation": result["observation"]}
