"""Real servers for the tests, started as a user starts them: by `edge-gym serve`, or by `npm start`."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from relay import Relay
from scripts import scripted_model

from edge_gym import Client

REPOSITORY = Path(__file__).parents[2]
START_TIMEOUT_S = 120


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


class Server:
    def __init__(self, folder, judge_url, admin_key=None, agent_key=None):
        self.admin_key = admin_key
        self.agent_key = agent_key
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._folder = folder
        # Given even when empty, so that a developer's own settings change nothing.
        self._settings = {
            "ADMIN_KEYS": admin_key or "",
            "AGENT_KEYS": agent_key or "",
            "ENDPOINTS": json.dumps({"judge": {"base_url": judge_url, "model": "scripted"}}),
        }

    def env_url(self, env, key=None):
        """An OpenEnv base URL. A stock client's key travels in it."""
        credentials = f"key:{key}@" if key else ""
        return f"http://{credentials}127.0.0.1:{self.port}/envs/{env}"

    def command(self):
        return [
            "node",
            "dist/cli.js",
            "serve",
            "--port",
            str(self.port),
            "--state",
            str(self._folder / "state"),
        ]

    def start(self):
        log = self._folder / "log"
        with log.open("ab") as output:
            self._process = subprocess.Popen(
                self.command(),
                cwd=REPOSITORY,
                env={**os.environ, **self._settings},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        deadline = time.monotonic() + START_TIMEOUT_S
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.HTTPError):
                httpx.get(f"{self.url}/health").raise_for_status()
                return
            time.sleep(0.2)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{log.read_text()}")

    def kill(self):
        """`kill -9` for the command and its workerd alike."""
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()


class WranglerServer(Server):
    """`wrangler dev`, which is slower to start, and puts a proxy of its own in front."""

    def command(self):
        command = ["npm", "start", "--", "--ip", "127.0.0.1", "--port", str(self.port)]
        command += ["--inspector-port", str(free_port()), "--persist-to", str(self._folder / "state")]
        for name, value in self._settings.items():
            command += ["--var", f"{name}:{value}"]
        return command


def running(server):
    server.start()
    yield server
    server.kill()


@pytest.fixture(scope="session")
def judge_url():
    """A judge that finds every answer wrong, for the environment that asks one."""
    with scripted_model([{"role": "assistant", "content": "incorrect"}]) as judge:
        yield judge.url


@pytest.fixture(scope="session")
def server(tmp_path_factory, judge_url):
    """A server with no keys, on which every caller is an admin."""
    yield from running(Server(tmp_path_factory.mktemp("keyless"), judge_url))


@pytest.fixture(scope="session")
def keyed_server(tmp_path_factory, judge_url):
    """A server that wants its `admin_key` or its `agent_key`."""
    yield from running(
        Server(tmp_path_factory.mktemp("keyed"), judge_url, "test-admin-key", "test-agent-key")
    )


@pytest.fixture
def wrangler_server(tmp_path, judge_url):
    yield from running(WranglerServer(tmp_path, judge_url, "test-admin-key", "test-agent-key"))


@pytest.fixture(scope="session")
def client(server):
    with Client(server.url) as client:
        yield client


@pytest.fixture(scope="session")
def env_ids(client):
    return [info["id"] for info in client.environments()]


@pytest.fixture
def relay(server):
    with Relay(server.url) as relay:
        yield relay


@pytest.fixture(autouse=True, scope="session")
def _no_outside_settings():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("EDGE_GYM_URL", raising=False)
        patch.delenv("EDGE_GYM_KEY", raising=False)
        # Inspect sends telemetry only to a hook that this names.
        patch.delenv("INSPECT_TELEMETRY", raising=False)
        patch.setenv("CLOUDFLARE_CF_FETCH_ENABLED", "false")
        patch.setenv("WRANGLER_SEND_METRICS", "false")
        patch.setenv("OPENREWARD_DISABLE_UPDATE_CHECK", "1")
        patch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
        patch.setenv("GRADIO_ANALYTICS_ENABLED", "False")
        patch.setenv("FASTMCP_CHECK_FOR_UPDATES", "off")
        yield
