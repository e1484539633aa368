"""OpenEnv's released MCP client, unmodified."""

import asyncio

import pytest
from openenv.core.env_server.mcp_types import CallToolAction, ListToolsAction
from openenv.core.mcp_client import MCPToolClient

from edge_gym import Client

ENV = "schema-drift"


def test_the_tool_client_plays_every_environment(server, client, env_ids):
    for env in env_ids:
        with MCPToolClient(base_url=server.env_url(env)).sync() as stock:
            assert [tool.name for tool in stock.list_tools()][-2:] == ["act", "observe"]
            for seed in (1, 2):
                episode = stock.reset(seed=seed).metadata["episode_id"]
                shown = stock.call_tool("observe")
                assert shown["step"] == 0
                while not shown["done"]:
                    shown = stock.call_tool("act", **client.suggest(episode, "oracle"))
                assert (env, shown["score"]) == (env, pytest.approx(1))
                assert stock.state().step_count == shown["step"]


def test_tools_as_step_actions_carry_the_reward(server, client):
    with MCPToolClient(base_url=server.env_url("bug-triage")).sync() as stock:
        _triage, act, _observe = stock.step(ListToolsAction()).observation.tools
        assert "priority" in act.input_schema["properties"]
        episode = stock.reset(seed=3).metadata["episode_id"]

        refused = stock.step(CallToolAction(tool_name="act", arguments={"priority": "soon"}))
        assert (refused.observation.error.error_type.value, refused.reward) == ("invalid_args", None)
        result = stock.step(CallToolAction(tool_name="act", arguments=client.suggest(episode, "oracle")))
        assert (result.done, result.reward) == (True, client.grade("bug-triage", episode)["return"])
        with pytest.raises(RuntimeError, match="The episode is finished"):
            stock.call_tool("act", priority="low")


def test_a_key_travels_in_the_url(keyed_server):
    with MCPToolClient(base_url=keyed_server.env_url("calibration", keyed_server.agent_key)).sync() as stock:
        stock.reset(seed=1)
        assert stock.call_tool("act", answer="?", confidence=0)["done"]
    with pytest.raises(Exception, match="401"), MCPToolClient(base_url=keyed_server.env_url(ENV)).sync():
        pass


def test_a_session_outlives_its_socket(keyed_server):
    key = keyed_server.agent_key

    async def play(ours):
        async with MCPToolClient(base_url=keyed_server.env_url(ENV, key)) as stock:
            episode = (await stock.reset(seed=5)).metadata["episode_id"]
            await stock.call_tool("act", **ours.suggest(episode, "heuristic"))
            stock._ws.transport.abort()
            await stock._ws.wait_closed()
            await stock.call_tool("act", **ours.suggest(episode, "heuristic"))
            state = await stock.state()
            assert (state.episode_id, state.step_count) == (episode, 2)

    with Client(keyed_server.url, key) as ours:
        asyncio.run(play(ours))
