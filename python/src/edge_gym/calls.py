"""Each route as a description of one request. The sync and the async client both send these."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, TypeVar
from urllib.parse import quote
from uuid import uuid4

from edge_gym import wire
from edge_gym.wire import Action, Fields

T = TypeVar("T")


@dataclass(frozen=True)
class Call(Generic[T]):
    method: str
    path: str
    content: bytes | None = None
    query: Mapping[str, Any] | None = None
    read: Callable[[bytes], T] = json.loads
    media_type: str = "application/json"
    repeatable: bool = True
    """Whether it may be sent again when nobody knows if the server got it."""


def _plain(value: object) -> object:
    """Seeds and actions often hold NumPy or torch numbers, and the `openai` package's messages are models."""
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", exclude_unset=True)
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON")


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), allow_nan=False, default=_plain).encode()


def _path(*segments: str) -> str:
    # Dots are escaped too, or an episode named ".." would be read as a step up.
    return "".join("/" + quote(segment, safe="").replace(".", "%2E") for segment in segments)


def _given(**fields: object) -> Fields:
    return {name: value for name, value in fields.items() if value is not None}


def _keyed(request_id: str | None, **fields: object) -> bytes:
    return _json(_given(**fields, request_id=request_id or uuid4().hex))


def _field(name: str) -> Callable[[bytes], Any]:
    return lambda content: json.loads(content)[name]


def _lines(content: bytes) -> list[Any]:
    return [json.loads(line) for line in content.splitlines()]


def _nothing(_content: bytes) -> None:
    return None


def _action(action: Action | None) -> object:
    return {"text": action} if isinstance(action, str) else action


def environments() -> Call[list[wire.EnvironmentInfo]]:
    """The server's environments, with their tasks and policies."""
    return Call("GET", "/envs", read=_field("environments"))


def schema(env: str) -> Call[wire.Schemas]:
    """JSON Schemas of the action, observation, state, reset options and item."""
    return Call("GET", _path("envs", env, "schema"))


def tools(env: str) -> Call[list[wire.FunctionTool]]:
    """The environment's actions, as the `tools` of a chat completion request."""
    return Call("GET", _path("envs", env, "tools"), read=_field("tools"))


def task_range(
    env: str,
    split: str,
    *,
    start: int | None = None,
    stop: int | None = None,
    level: int | str | None = None,
    bank: str | None = None,
) -> Call[list[Fields]]:
    """The reset options of each listed item from `start` up to `stop`."""
    body = _json(_given(split=split, start=start, stop=stop, level=level, bank=bank))
    return Call("POST", _path("envs", env, env, "task_range"), body, read=_field("tasks"))


def reset(env: str, /, **options: Any) -> Call[wire.Result]:
    """Start an episode. The options are the server's: `task_id`, `seed`, `level`, `chat` and so on."""
    # A keyed reset is slower. It is worth that where a double would take a run's place or clash by name.
    if (options.get("run_id") or options.get("episode_id")) and not options.get("resume"):
        options["request_id"] = options.get("request_id") or uuid4().hex
    return Call("POST", _path("envs", env, "reset"), _json(options))


def reset_after(env: str, previous: str | None, /, **options: Any) -> Call[wire.Result]:
    """Start an episode that inherits an earlier one's history, such as calibration's running figures."""
    return replace(reset(env, **options), query=_given(after=previous))


def step(
    env: str,
    episode_id: str,
    action: Action,
    *,
    request_id: str | None = None,
    at_step: int | None = None,
    usage: Mapping[str, Any] | None = None,
    finish_reason: str | None = None,
) -> Call[wire.Result]:
    """Take one action, exactly once however often it has to be sent. With `at_step`, only at that step.

    A player may report the reply's `usage` and `finish_reason`.
    """
    body = _keyed(
        request_id,
        episode_id=episode_id,
        action=_action(action),
        at_step=at_step,
        usage=usage,
        finish_reason=finish_reason,
    )
    return Call("POST", _path("envs", env, "step"), body)


def state(env: str, episode_id: str) -> Call[Fields]:
    """Where an episode stands, without its truth."""
    return Call("GET", _path("envs", env, "state"), query={"episode_id": episode_id})


def grade(env: str, episode_id: str) -> Call[wire.Grade]:
    """A finished episode's score."""
    return Call("POST", _path("envs", env, "grade"), _json({"episode_id": episode_id}))


def settle(episode_id: str, *, reason: Literal["context_overflow"] | None = None) -> Call[wire.Grade]:
    """Grade an episode, first ending it as if its steps had run out if it is unfinished."""
    return Call("POST", _path("episodes", episode_id, "settle"), _json(_given(reason=reason)))


def suggest(episode_id: str, policy: str, *, tools: bool = False) -> Call[Fields]:
    """The action that a built-in policy would take now; with `tools`, as a `{message}` that calls for it."""
    path = _path("episodes", episode_id, "suggest")
    return Call("POST", path, _json(_given(policy=policy, tools=tools or None)), read=_field("action"))


def trajectory(
    episode_id: str, *, offset: int | None = None, limit: int | None = None
) -> Call[wire.Trajectory]:
    """An episode as it was recorded."""
    return Call("GET", _path("episodes", episode_id), query=_given(offset=offset, limit=limit))


def fork(
    episode_id: str, *, at_step: int | None = None, count: int = 1, request_id: str | None = None
) -> Call[list[wire.Result]]:
    """New episodes that go on from one of this one's steps, by default its latest."""
    body = _keyed(request_id, at_step=at_step, count=count)
    return Call("POST", _path("episodes", episode_id, "fork"), body, read=_field("results"))


def delete_episode(episode_id: str) -> Call[None]:
    """Delete an episode. Its run keeps its own copy."""
    return Call("DELETE", _path("episodes", episode_id), read=_nothing)


def create_group(
    env: str, size: int, /, *, request_id: str | None = None, **options: Any
) -> Call[wire.Group]:
    """Start `size` episodes on one item. The options are those of `reset`."""
    return Call("POST", _path("envs", env, "groups"), _keyed(request_id, size=size, reset=options))


def step_group(
    group_id: str,
    actions: Sequence[Action | None],
    *,
    request_id: str | None = None,
    at_step: int | Sequence[int | None] | None = None,
) -> Call[wire.GroupStep]:
    """Step the members in one commit. None leaves a member be; a member's error stands in its place."""
    body = _keyed(request_id, actions=[_action(action) for action in actions], at_step=at_step)
    return Call("POST", _path("groups", group_id, "step"), body)


def rollouts(env: str, batch: Iterable[wire.RolloutRequest]) -> Call[wire.Rollouts]:
    """Score whole action sequences in one request, storing nothing."""
    sent = [{**rollout, "actions": [_action(action) for action in rollout["actions"]]} for rollout in batch]
    return Call("POST", _path("envs", env, "rollouts"), _json({"rollouts": sent}))


def baseline(env: str, /, **options: Any) -> Call[Fields]:
    """Have the server play a built-in policy. Options: `policy`, `episodes`, `seed`, `task_id` and so on."""
    return Call("POST", _path("envs", env, "baseline"), _json(_given(**options)))


def create_run(
    env: str,
    *,
    name: str | None = None,
    model: str | None = None,
    sealed: bool = False,
    episodes: int | None = None,
    reset: Mapping[str, Any] | None = None,
    request_id: str | None = None,
    **settings: Any,
) -> Call[wire.RunSummary]:
    """Make a run. `reset` holds defaults for its episodes. The route's other settings go as given."""
    settings.update(env=env, name=name, model=model, sealed=sealed, episodes=episodes, reset=reset)
    return Call("POST", "/runs", _keyed(request_id, **settings))


def run(run_id: str) -> Call[wire.RunSummary]:
    """A run's figures so far."""
    return Call("GET", _path("runs", run_id))


def close_run(run_id: str) -> Call[wire.RunSummary]:
    """Take no more episodes, settle the unfinished ones, and return the final figures."""
    return Call("POST", _path("runs", run_id, "close"))


def run_episodes(run_id: str, /, **filters: Any) -> Call[wire.EpisodePage]:
    """A page of a run's episodes. The filters are the route's, such as `passed`, `status` and `order`."""
    return Call("GET", _path("runs", run_id, "episodes"), query=_given(**filters))


def export_run(run_id: str, /, **filters: Any) -> Call[list[Fields]]:
    """A run's ended episodes, whole and in memory. The filters are the route's, such as `tag`."""
    return Call("GET", _path("runs", run_id, "export"), query=_given(**filters), read=_lines)


def delete_run(run_id: str) -> Call[None]:
    """Delete a run and its copies of its episodes."""
    return Call("DELETE", _path("runs", run_id), read=_nothing)


def compare(a: str, b: str) -> Call[wire.Comparison]:
    """How run `b` differs from run `a`, paired by item."""
    return Call("GET", "/compare", query={"a": a, "b": b})


def create_evaluation(*, request_id: str | None = None, **settings: Any) -> Call[wire.Evaluation]:
    """Have the server play a `model` or `policy` through a `suite`. It returns at once."""
    return Call("POST", "/evaluations", _keyed(request_id, **settings))


def evaluations(*, cursor: int | None = None, limit: int | None = None) -> Call[wire.EvaluationPage]:
    """A page of the evaluations, newest first."""
    return Call("GET", "/evaluations", query=_given(cursor=cursor, limit=limit))


def evaluation(evaluation_id: str) -> Call[wire.Evaluation]:
    """An evaluation's status, cost and runs."""
    return Call("GET", _path("evaluations", evaluation_id))


def resume_evaluation(evaluation_id: str, /, **changes: Any) -> Call[wire.Evaluation]:
    """Go on with a paused evaluation, with a new `budget` if one is given."""
    return Call("POST", _path("evaluations", evaluation_id, "resume"), _json(changes))


def cancel_evaluation(evaluation_id: str) -> Call[wire.Evaluation]:
    """Stop an evaluation for good."""
    return Call("POST", _path("evaluations", evaluation_id, "cancel"))


def delete_evaluation(evaluation_id: str) -> Call[None]:
    """Delete an evaluation and its runs."""
    return Call("DELETE", _path("evaluations", evaluation_id), read=_nothing)


def upload_bank(env: str, name: str, items: Iterable[Mapping[str, Any]]) -> Call[wire.Bank]:
    """Upload a new version of a bank, all or nothing."""
    lines = b"\n".join(map(_json, items))
    path = _path("envs", env, "banks", name)
    return Call("PUT", path, lines, media_type="application/x-ndjson", repeatable=False)


def request(method: str, path: str, body: object = None, **query: Any) -> Call[Any]:
    """Any other JSON route. Only a GET is sent again after a lost reply."""
    content = None if body is None else _json(body)
    return Call(method, path, content, _given(**query), repeatable=method.upper() == "GET")
