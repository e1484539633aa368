"""The task: a sample for each item, a solver that plays its episode, and a scorer that reads the grade."""

from collections.abc import Callable
from functools import partial
from typing import Any, ParamSpec, TypeVar

import httpx
from anyio import to_thread
from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessageSystem, get_model
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver

from edge_gym.client import Client
from edge_gym.errors import GymError
from edge_gym.inspect.messages import action_of, messages_in, report_of, tools_in
from edge_gym.wire import Fields

GENERATED_EPISODES = 100
EPISODE_ID = "edge_gym:episode_id"

P = ParamSpec("P")
T = TypeVar("T")


async def _in_thread(call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """A task outlives any one event loop, so it holds the blocking client."""
    return await to_thread.run_sync(partial(call, *args, **kwargs))


def _player(client: Client, env: str, tools: bool) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        reset = {**state.metadata["reset"], "chat" if tools else "prompt": True}
        if "run_id" in reset and state.epoch > 1:
            raise ValueError("A run deals a new item at each reset, so it cannot be played in epochs")
        result = await _in_thread(client.reset, env, **reset)
        episode_id = result["episode_id"]
        state.store.set(EPISODE_ID, episode_id)
        if ignored := result["metadata"].get("ignored"):
            raise ValueError(f"{env} has no option {', '.join(ignored)}")
        offered = tools_in(result) if tools else []
        system = [message for message in state.messages if isinstance(message, ChatMessageSystem)]
        state.messages = [*system, *messages_in(result)]
        while not result["done"]:
            state.output = await get_model().generate(state.messages, tools=offered)
            # The text of such an output is the provider's error, and no reply.
            if state.output.stop_reason == "model_length":
                await _in_thread(client.settle, episode_id, reason="context_overflow")
                break
            reply = state.output.message
            state.messages.append(reply)
            try:
                result = await _in_thread(
                    client.step, env, episode_id, action_of(reply), **report_of(state.output)
                )
            except GymError as error:
                # An oversized reply is the model's failure. As an error it would be left out of the mean.
                if error.code != "too_large":
                    raise
                break
            state.messages.extend(messages_in(result, reply.tool_calls))
        return state

    @solver
    def play_episode() -> Solver:
        return solve

    return play_episode()


def _grader(client: Client) -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        episode_id = state.store.get(EPISODE_ID)
        if episode_id is None:
            raise RuntimeError("This sample started no episode, so it has no grade")
        # An episode that one of Inspect's limits stopped ends as if its steps had run out.
        grade = await _in_thread(client.settle, episode_id)
        return Score(
            value={"score": grade["score"], "passed": float(grade["passed"]), "return": grade["return"]},
            metadata={"episode_id": episode_id, "task_id": grade["task_id"], "breakdown": grade["breakdown"]},
        )

    @scorer(metrics={"*": [mean(), stderr()]})
    def episode_grade() -> Scorer:
        return score

    return episode_grade()


def _samples(env: str, resets: list[Fields]) -> list[Sample]:
    """The input only names the item. The prompt comes with the episode."""
    return [
        Sample(
            id=number,
            input=" ".join([env, *(f"{name}={value}" for name, value in reset.items())]),
            metadata={"reset": reset},
        )
        for number, reset in enumerate(resets, start=1)
    ]


@task
def gym_task(
    env: str,
    *,
    task_id: str | None = None,
    level: int | str | None = None,
    bank: str | None = None,
    split: str = "validation",
    run_id: str | None = None,
    episodes: int | None = None,
    epochs: int | None = None,
    tools: bool = False,
    reset: dict[str, Any] | None = None,
    url: str | None = None,
) -> Task:
    """An environment's items as an Inspect task. The key is `EDGE_GYM_KEY`, since Inspect logs arguments.

    Args:
        env: The environment's id.
        task_id: One of its tasks. By default they take turns.
        level: From 1 to 10, or a range such as "1-10".
        bank: Play this bank's items instead of generated ones.
        split: The split of the generated items.
        run_id: Play the items that this run deals, and count them there.
        episodes: How many items. By default 100, or the whole bank or run.
        epochs: How often each item is played.
        tools: Play by tool calls instead of by text.
        reset: Further reset options, such as `rules` or the environment's own.
        url: The server's root. By default `EDGE_GYM_URL`, or else http://localhost:8787.
    """
    if url and httpx.URL(url).password:
        raise ValueError("Inspect would write this URL's key into its logs; set EDGE_GYM_KEY instead")
    if episodes is not None and episodes < 1:
        raise ValueError(f"episodes must be 1 or more, not {episodes}")
    if run_id and (level is not None or bank or (epochs or 1) > 1):
        raise ValueError("A run deals its own items, once each; leave out level, bank and epochs")
    client = Client(url)
    count = episodes or (None if bank else GENERATED_EPISODES)
    if run_id:
        split, count = f"run:{run_id}", episodes or client.run(run_id)["episodes"] or count
    listed = client.task_range(env, split, stop=count, level=level, bank=bank)
    if episodes and len(listed) < episodes:
        raise ValueError(f"{bank or split} lists only {len(listed)} items, not {episodes}")
    fixed = {**(reset or {}), **({"task_id": task_id} if task_id else {})}
    about = client.request("GET", f"/envs/{env}")
    return Task(
        dataset=MemoryDataset(_samples(env, [{**item, **fixed} for item in listed]), name=bank or split),
        solver=_player(client, env, tools),
        scorer=_grader(client),
        epochs=epochs,
        display_name=" ".join(filter(None, [env, task_id, bank, f"level {level}" if level else None])),
        version=about["revision"],
    )
