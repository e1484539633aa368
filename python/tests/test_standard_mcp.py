"""The official MCP client, unmodified. CI runs this with its versions 1 and 2."""

import asyncio

import pytest
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
from scripts import call_in, oracle_play

from edge_gym import Client

ENV = "schema-drift"


def data_in(reply):
    return reply.model_dump(by_alias=True)["structuredContent"]


def test_the_official_client_plays_by_named_tools(keyed_server):
    with Client(keyed_server.url, keyed_server.admin_key) as client:
        actions, last = oracle_play(client, ENV, {"task_id": "E1", "seed": 4})
    url = f"{keyed_server.env_url(ENV, keyed_server.agent_key)}/mcp?task_id=E1&seed=4"

    async def play():
        async with streamable_http_client(url) as (read, write, *_), ClientSession(read, write) as session:
            await session.initialize()
            listed = {tool.name for tool in (await session.list_tools()).tools}
            assert {call_in(action)[0] for action in actions} < listed
            named = {"episode_id": data_in(await session.call_tool("start_episode", {}))["episode_id"]}
            calls = map(call_in, actions)
            return [
                data_in(await session.call_tool(name, {**arguments, **named})) for name, arguments in calls
            ]

    results = asyncio.run(play())
    assert len(results) > 2
    assert results[-1]["done"]
    assert sum(result["reward"] for result in results) == pytest.approx(last["metadata"]["return"])
