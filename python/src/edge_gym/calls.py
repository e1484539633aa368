"""Each route as a description of one request. The sync and the async client both send these."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal
from uuid import uuid4

from edge_gym import wire
from edge_gym.call import Call, encoded, field_reader, given, keyed, path_of, read_lines, read_nothing
from edge_gym.wire import Action, Fields


def _action(action: Action | None) -> object:
    return {"text": action} if isinstance(action, str) else action


def environments() -> Call[list[wire.EnvironmentInfo]]:
    """The server's environments, with their tasks and policies."""
    return Call("GET", "/envs", read=field_reader("environments"))


def schema(env: str) -> Call[wire.Schemas]:
    """JSON Schemas of the action, observation, state, reset options and item."""
    return Call("GET", path_of("envs", env, "schema"))


def tools(env: str) -> Call[list[wire.FunctionTool]]:
    """The environment's actions, as the `tools` of a chat completion request."""
    return Call("GET", path_of("envs", env, "tools"), read=field_reader("tools"))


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
    body = encoded(given(split=split, start=start, stop=stop, level=level, bank=bank))
    return Call("POST", path_of("envs", env, env, "task_range"), body, read=field_reader("tasks"))


def reset(env: str, /, **options: Any) -> Call[wire.Result]:
    """Start an episode. The options are the server's: `task_id`, `seed`, `level`, `chat` and so on."""
    # A keyed reset is slower. It is worth that where a double would take a run's place or clash by name.
    if (options.get("run_id") or options.get("episode_id")) and not options.get("resume"):
        options["request_id"] = options.get("request_id") or uuid4().hex
    return Call("POST", path_of("envs", env, "reset"), encoded(options))


def reset_after(env: str, previous: str | None, /, **options: Any) -> Call[wire.Result]:
    """Start an episode that inherits an earlier one's history, such as calibration's running figures."""
    return replace(reset(env, **options), query=given(after=previous))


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
    body = keyed(
        request_id,
        episode_id=episode_id,
        action=_action(action),
        at_step=at_step,
        usage=usage,
        finish_reason=finish_reason,
    )
    return Call("POST", path_of("envs", env, "step"), body)


def state(env: str, episode_id: str) -> Call[Fields]:
    """Where an episode stands, without its truth."""
    return Call("GET", path_of("envs", env, "state"), query={"episode_id": episode_id})


def grade(env: str, episode_id: str) -> Call[wire.Grade]:
    """A finished episode's score."""
    return Call("POST", path_of("envs", env, "grade"), encoded({"episode_id": episode_id}))


def settle(episode_id: str, *, reason: Literal["context_overflow"] | None = None) -> Call[wire.Grade]:
    """Grade an episode, first ending it as if its steps had run out if it is unfinished."""
    return Call("POST", path_of("episodes", episode_id, "settle"), encoded(given(reason=reason)))


def suggest(episode_id: str, policy: str, *, tools: bool = False) -> Call[Fields]:
    """The action that a built-in policy would take now; with `tools`, as a `{message}` that calls for it."""
    path = path_of("episodes", episode_id, "suggest")
    return Call("POST", path, encoded(given(policy=policy, tools=tools or None)), read=field_reader("action"))


def trajectory(
    episode_id: str, *, offset: int | None = None, limit: int | None = None
) -> Call[wire.Trajectory]:
    """An episode as it was recorded."""
    return Call("GET", path_of("episodes", episode_id), query=given(offset=offset, limit=limit))


def fork(
    episode_id: str, *, at_step: int | None = None, count: int = 1, request_id: str | None = None
) -> Call[list[wire.Result]]:
    """New episodes that go on from one of this one's steps, by default its latest."""
    body = keyed(request_id, at_step=at_step, count=count)
    return Call("POST", path_of("episodes", episode_id, "fork"), body, read=field_reader("results"))


def delete_episode(episode_id: str) -> Call[None]:
    """Delete an episode. Its run keeps its own copy."""
    return Call("DELETE", path_of("episodes", episode_id), read=read_nothing)


def create_group(
    env: str, size: int, /, *, request_id: str | None = None, **options: Any
) -> Call[wire.Group]:
    """Start `size` episodes on one item. The options are those of `reset`."""
    return Call("POST", path_of("envs", env, "groups"), keyed(request_id, size=size, reset=options))


def step_group(
    group_id: str,
    actions: Sequence[Action | None],
    *,
    request_id: str | None = None,
    at_step: int | Sequence[int | None] | None = None,
) -> Call[wire.GroupStep]:
    """Step the members in one commit. None leaves a member be; a member's error stands in its place."""
    body = keyed(request_id, actions=[_action(action) for action in actions], at_step=at_step)
    return Call("POST", path_of("groups", group_id, "step"), body)


def rollouts(
    env: str,
    batch: Iterable[wire.RolloutRequest],
    *,
    run_id: str | None = None,
    request_id: str | None = None,
    brief: bool | None = None,
) -> Call[wire.Rollouts]:
    """Score whole action sequences in one request. A run counts them once; `brief` drops the observations."""
    sent = [{**rollout, "actions": [_action(action) for action in rollout["actions"]]} for rollout in batch]
    return Call(
        "POST", path_of("envs", env, "rollouts"), keyed(request_id, rollouts=sent, run_id=run_id, brief=brief)
    )


def baseline(env: str, /, **options: Any) -> Call[Fields]:
    """Have the server play a built-in policy. Options: `policy`, `episodes`, `seed`, `task_id` and so on."""
    return Call("POST", path_of("envs", env, "baseline"), encoded(given(**options)))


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
    return Call("POST", "/runs", keyed(request_id, **settings))


def run(run_id: str) -> Call[wire.RunSummary]:
    """A run's figures so far."""
    return Call("GET", path_of("runs", run_id))


def close_run(run_id: str) -> Call[wire.RunSummary]:
    """Take no more episodes, settle the unfinished ones, and return the final figures."""
    return Call("POST", path_of("runs", run_id, "close"))


def run_episodes(run_id: str, /, **filters: Any) -> Call[wire.EpisodePage]:
    """A page of a run's episodes. The filters are the route's, such as `passed`, `status` and `order`."""
    return Call("GET", path_of("runs", run_id, "episodes"), query=given(**filters))


def export_run(run_id: str, /, **filters: Any) -> Call[list[Fields]]:
    """A run's ended episodes, whole and in memory. The filters are the route's, such as `tag`."""
    return Call("GET", path_of("runs", run_id, "export"), query=given(**filters), read=read_lines)


def regrade(run_id: str, /, *, request_id: str | None = None, **options: Any) -> Call[wire.RunSummary]:
    """A new run of this one's replies, under today's graders or another `judge`. The server fills it."""
    return Call("POST", path_of("runs", run_id, "regrade"), keyed(request_id, **options))


def delete_run(run_id: str) -> Call[None]:
    """Delete a run and its copies of its episodes."""
    return Call("DELETE", path_of("runs", run_id), read=read_nothing)


def compare(a: str, b: str) -> Call[wire.Comparison]:
    """How run `b` differs from run `a`, paired by item."""
    return Call("GET", "/compare", query={"a": a, "b": b})


def create_evaluation(*, request_id: str | None = None, **settings: Any) -> Call[wire.Evaluation]:
    """Have the server play a `model` or `policy` through a `suite`. It returns at once."""
    return Call("POST", "/evaluations", keyed(request_id, **settings))


def evaluations(*, cursor: int | None = None, limit: int | None = None) -> Call[wire.EvaluationPage]:
    """A page of the evaluations, newest first."""
    return Call("GET", "/evaluations", query=given(cursor=cursor, limit=limit))


def evaluation(evaluation_id: str) -> Call[wire.Evaluation]:
    """An evaluation's status, cost and runs."""
    return Call("GET", path_of("evaluations", evaluation_id))


def pause_evaluation(evaluation_id: str) -> Call[wire.Evaluation]:
    """Ask the model nothing more until the evaluation is resumed."""
    return Call("POST", path_of("evaluations", evaluation_id, "pause"))


def resume_evaluation(evaluation_id: str, /, **changes: Any) -> Call[wire.Evaluation]:
    """Go on with a paused evaluation, with a new `budget` if one is given."""
    return Call("POST", path_of("evaluations", evaluation_id, "resume"), encoded(changes))


def cancel_evaluation(evaluation_id: str) -> Call[wire.Evaluation]:
    """Stop an evaluation for good."""
    return Call("POST", path_of("evaluations", evaluation_id, "cancel"))


def delete_evaluation(evaluation_id: str) -> Call[None]:
    """Delete an evaluation and its runs."""
    return Call("DELETE", path_of("evaluations", evaluation_id), read=read_nothing)


def upload_bank(env: str, name: str, items: Iterable[Mapping[str, Any]]) -> Call[wire.Bank]:
    """Upload a new version of a bank, all or nothing."""
    lines = b"\n".join(map(encoded, items))
    path = path_of("envs", env, "banks", name)
    return Call("PUT", path, lines, media_type="application/x-ndjson", repeatable=False)


def request(method: str, path: str, body: object = None, **query: Any) -> Call[Any]:
    """Any other JSON route. Only a GET is sent again after a lost reply."""
    content = None if body is None else encoded(body)
    return Call(method, path, content, given(**query), repeatable=method.upper() == "GET")
