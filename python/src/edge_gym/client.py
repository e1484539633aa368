"""The sync and the async client. Their methods are the functions of `calls`, sent."""

import asyncio
import functools
import inspect
import time
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import httpx

from edge_gym import calls
from edge_gym.call import Call
from edge_gym.connection import Backoff, Connection, Outcome, whole

P = ParamSpec("P")
T = TypeVar("T")


def _document(method: Callable[..., object], describe: Callable[..., Call[Any]]) -> None:
    """Makes `help` show the call's name, text and parameters."""
    functools.update_wrapper(method, describe, assigned=("__name__", "__doc__"))
    own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    vars(method)["__signature__"] = inspect.Signature([own, *inspect.signature(describe).parameters.values()])


def _blocking(describe: Callable[P, Call[T]]) -> Callable[Concatenate["Client", P], T]:
    def method(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._send(describe(*args, **kwargs))

    _document(method, describe)
    return method


def _awaited(
    describe: Callable[P, Call[T]],
) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, T]]:
    async def method(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._send(describe(*args, **kwargs))

    _document(method, describe)
    return method


class Client(Connection[httpx.Client]):
    """A client that waits for each reply. Threads may share one."""

    environments = _blocking(calls.environments)
    schema = _blocking(calls.schema)
    tools = _blocking(calls.tools)
    task_range = _blocking(calls.task_range)
    reset = _blocking(calls.reset)
    reset_after = _blocking(calls.reset_after)
    step = _blocking(calls.step)
    state = _blocking(calls.state)
    grade = _blocking(calls.grade)
    settle = _blocking(calls.settle)
    suggest = _blocking(calls.suggest)
    trajectory = _blocking(calls.trajectory)
    fork = _blocking(calls.fork)
    delete_episode = _blocking(calls.delete_episode)
    create_group = _blocking(calls.create_group)
    step_group = _blocking(calls.step_group)
    rollouts = _blocking(calls.rollouts)
    baseline = _blocking(calls.baseline)
    create_run = _blocking(calls.create_run)
    run = _blocking(calls.run)
    close_run = _blocking(calls.close_run)
    run_episodes = _blocking(calls.run_episodes)
    export_run = _blocking(calls.export_run)
    regrade = _blocking(calls.regrade)
    delete_run = _blocking(calls.delete_run)
    compare = _blocking(calls.compare)
    create_evaluation = _blocking(calls.create_evaluation)
    evaluations = _blocking(calls.evaluations)
    evaluation = _blocking(calls.evaluation)
    pause_evaluation = _blocking(calls.pause_evaluation)
    resume_evaluation = _blocking(calls.resume_evaluation)
    cancel_evaluation = _blocking(calls.cancel_evaluation)
    delete_evaluation = _blocking(calls.delete_evaluation)
    upload_bank = _blocking(calls.upload_bank)
    request = _blocking(calls.request)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def _open(self) -> httpx.Client:
        return httpx.Client()

    def _send(self, call: Call[T]) -> T:
        backoff = Backoff(self._retry_for_s)
        while True:
            try:
                outcome: Outcome = whole(self._http.send(self._request(call)))
            except httpx.TransportError as error:
                outcome = error
            if not self._may_retry(call, outcome) or (wait := backoff.next_wait(outcome)) is None:
                return self._read(call, outcome, backoff.has_waited)
            time.sleep(wait)


class AsyncClient(Connection[httpx.AsyncClient]):
    """`Client` for asyncio. Tasks may share one."""

    environments = _awaited(calls.environments)
    schema = _awaited(calls.schema)
    tools = _awaited(calls.tools)
    task_range = _awaited(calls.task_range)
    reset = _awaited(calls.reset)
    reset_after = _awaited(calls.reset_after)
    step = _awaited(calls.step)
    state = _awaited(calls.state)
    grade = _awaited(calls.grade)
    settle = _awaited(calls.settle)
    suggest = _awaited(calls.suggest)
    trajectory = _awaited(calls.trajectory)
    fork = _awaited(calls.fork)
    delete_episode = _awaited(calls.delete_episode)
    create_group = _awaited(calls.create_group)
    step_group = _awaited(calls.step_group)
    rollouts = _awaited(calls.rollouts)
    baseline = _awaited(calls.baseline)
    create_run = _awaited(calls.create_run)
    run = _awaited(calls.run)
    close_run = _awaited(calls.close_run)
    run_episodes = _awaited(calls.run_episodes)
    export_run = _awaited(calls.export_run)
    regrade = _awaited(calls.regrade)
    delete_run = _awaited(calls.delete_run)
    compare = _awaited(calls.compare)
    create_evaluation = _awaited(calls.create_evaluation)
    evaluations = _awaited(calls.evaluations)
    evaluation = _awaited(calls.evaluation)
    pause_evaluation = _awaited(calls.pause_evaluation)
    resume_evaluation = _awaited(calls.resume_evaluation)
    cancel_evaluation = _awaited(calls.cancel_evaluation)
    delete_evaluation = _awaited(calls.delete_evaluation)
    upload_bank = _awaited(calls.upload_bank)
    request = _awaited(calls.request)

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_exception: object) -> None:
        await self.close()

    def _open(self) -> httpx.AsyncClient:
        return httpx.AsyncClient()

    async def _send(self, call: Call[T]) -> T:
        backoff = Backoff(self._retry_for_s)
        while True:
            try:
                outcome: Outcome = whole(await self._http.send(self._request(call)))
            except httpx.TransportError as error:
                outcome = error
            if not self._may_retry(call, outcome) or (wait := backoff.next_wait(outcome)) is None:
                return self._read(call, outcome, backoff.has_waited)
            await asyncio.sleep(wait)
