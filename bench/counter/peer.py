"""The counter of environment.ts on the stock OpenEnv server: `peer.py sync|async PORT`."""

import sys
from typing import Any

import uvicorn
from openenv.core.env_server.http_server import create_fastapi_app
from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import Action, Observation, State

EPISODE_STEPS = 1000
MAX_SESSIONS = 1024


class Add(Action):
    add: int


class Total(Observation):
    total: int


class Counter(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True
    total = 0
    steps = 0

    def reset(self, **_options: Any) -> Total:
        self.total = self.steps = 0
        return Total(total=0)

    def step(self, action: Add, **_options: Any) -> Total:
        self.total += action.add
        self.steps += 1
        return Total(total=self.total, reward=1.0, done=self.steps == EPISODE_STEPS)

    @property
    def state(self) -> State:
        return State(step_count=self.steps)


class AsyncCounter(Counter):
    """Runs on the event loop, with no hop to a thread."""

    async def reset_async(self, **_options: Any) -> Total:
        return self.reset()

    async def step_async(self, action: Add, **_options: Any) -> Total:
        return self.step(action)


if __name__ == "__main__":
    mode, port = sys.argv[1:]
    environment = {"sync": Counter, "async": AsyncCounter}[mode]
    app = create_fastapi_app(environment, Add, Total, max_concurrent_envs=MAX_SESSIONS)
    uvicorn.run(app, host="127.0.0.1", port=int(port), loop="uvloop", log_level="error")
