"""OpenEnv's released validator and client, unmodified."""

import asyncio
import json

import pytest
from openenv import GenericEnvClient
from openenv.cli.__main__ import app
from typer.testing import CliRunner


def test_openenv_validate_passes_for_every_environment(server, keyed_server, env_ids):
    urls = [server.env_url(env) for env in env_ids]
    for url in [*urls, keyed_server.env_url("bug-triage", keyed_server.agent_key)]:
        outcome = CliRunner().invoke(app, ["validate", "--url", url, "--json"])
        assert outcome.exit_code == 0, outcome.output
        assert {criterion["passed"] for criterion in json.loads(outcome.stdout)["criteria"]} == {True}


def test_a_server_under_wrangler_is_valid_and_plays_with_a_key(wrangler_server):
    url = wrangler_server.env_url("bug-triage", wrangler_server.agent_key)
    outcome = CliRunner().invoke(app, ["validate", "--url", url, "--json"])
    assert outcome.exit_code == 0, outcome.output
    with GenericEnvClient(base_url=url).sync() as stock:
        with pytest.raises(RuntimeError, match="needs an admin key"):
            stock.reset(split="test")
        stock.reset(seed=1)
        assert stock.step({"bug_type": "ui"}).done


def test_the_generic_client_plays_every_environment(server, client, env_ids):
    for env in env_ids:
        with GenericEnvClient(base_url=server.env_url(env)).sync() as stock:
            result = stock.reset(seed=2)
            episode, total = stock.state()["episode_id"], 0
            assert (result.reward, result.done) == (None, False)
            while not result.done:
                result = stock.step(client.suggest(episode, "oracle"))
                total += result.reward
        grade = client.grade(env, episode)
        assert (env, grade["score"], grade["return"]) == (env, pytest.approx(1), pytest.approx(total))


def test_the_generic_client_loses_its_socket_and_resumes(server, client):
    async def play():
        async with GenericEnvClient(base_url=server.env_url("schema-drift")) as stock:
            result = await stock.reset(seed=7)
            episode, steps = result.metadata["episode_id"], 0
            while not result.done:
                before = await stock.step(client.suggest(episode, "oracle"))
                steps += 1
                stock._ws.transport.abort()
                await stock._ws.wait_closed()
                result = await stock.reset(episode_id=episode, resume=True)
                assert result == before
            assert (await stock.state())["step_count"] == steps > 1
            return result

    assert asyncio.run(play()).metadata["score"] == 1


def test_a_refused_action_leaves_the_socket_and_the_step(server):
    with GenericEnvClient(base_url=server.env_url("bug-triage")).sync() as stock:
        stock.reset(seed=1)
        with pytest.raises(RuntimeError, match=r"bug_type.*VALIDATION_ERROR"):
            stock.step({"bug_type": "gremlins"})
        assert stock.step({"text": 'I think: {"bug_type": "Crash"}'}).metadata["step"] == 1


def test_a_key_travels_in_the_url_or_a_header(keyed_server):
    key = keyed_server.agent_key
    for settings in [
        {"base_url": keyed_server.env_url("bug-triage", key)},
        {"base_url": keyed_server.env_url("bug-triage"), "headers": {"Authorization": f"Bearer {key}"}},
    ]:
        with GenericEnvClient(**settings).sync() as stock:
            with pytest.raises(RuntimeError, match="needs an admin key"):
                stock.reset(split="test")
            stock.reset(seed=1)
            assert stock.step({"bug_type": "ui"}).done


@pytest.mark.parametrize("key", [None, "not-a-key"])
def test_no_socket_opens_without_a_known_key(keyed_server, key):
    async def connect():
        await GenericEnvClient(base_url=keyed_server.env_url("bug-triage", key)).connect()

    with pytest.raises(ConnectionError, match="401"):
        asyncio.run(connect())
