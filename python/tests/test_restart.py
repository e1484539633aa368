"""One `kill -9` of the server, in the middle of an episode of each kind of client."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from openenv import GenericEnvClient
from ors.client import ORS
from scripts import call_in

from edge_gym import Client

ENV = "schema-drift"


def test_episodes_outlive_the_server(keyed_server):
    key = keyed_server.agent_key
    with (
        Client(keyed_server.url, key, retry_for_s=120) as client,
        GenericEnvClient(base_url=keyed_server.env_url(ENV, key)).sync() as stock,
        ORS(keyed_server.url, api_key=key) as ors,
        ors.environment(ENV).session(split="train", index=5) as session,
        ThreadPoolExecutor() as threads,
    ):
        ours = client.reset(ENV, seed=5)["episode_id"]
        stock.reset(seed=5)
        theirs = stock.state()["episode_id"]
        first = client.suggest(ours, "heuristic")
        client.step(ENV, ours, first)
        before = stock.step(first)
        second = client.suggest(ours, "heuristic")
        in_session = session.get_prompt()[0].detail["episode_id"]
        session.call_tool(*call_in(client.suggest(in_session, "heuristic", tools=True)))

        keyed_server.kill()
        waiting = threads.submit(client.step, ENV, ours, second)
        keyed_server.start()

        after = waiting.result()
        assert after["step"] == 2
        output = session.call_tool(*call_in(client.suggest(in_session, "heuristic", tools=True)))
        assert output.metadata["step"] == 2
        with pytest.raises(RuntimeError, match="has no episode"):
            stock.step(second)
        assert stock.reset(episode_id=theirs, resume=True).observation == before.observation
        assert stock.step(second).observation == after["observation"]
