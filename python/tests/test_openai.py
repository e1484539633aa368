"""The loop that docs/harnesses.md shows, with the released `openai` package."""

import re

import pytest
from conftest import REPOSITORY
from scripts import oracle_play, scripted_model


def test_the_documented_loop_earns_the_oracles_score(server, client, monkeypatch):
    page = (REPOSITORY / "docs/harnesses.md").read_text()
    [loop] = [code for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "from openai" in code]
    actions, last = oracle_play(client, "code-review", {"seed": 1})
    names = {}
    with scripted_model([action["message"] for action in actions]) as model:
        monkeypatch.setenv("EDGE_GYM_URL", server.url)
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        exec(loop, names)
    names["gym"].close()
    assert len(loop.splitlines()) < 15
    assert names["result"]["metadata"]["return"] == pytest.approx(last["metadata"]["return"])
    roles = [message["role"] for message in model.requests[-1]["messages"]]
    assert len(actions) > 2
    assert roles == ["user", *["assistant", "tool"] * (len(actions) - 1)]
    assert model.requests[0]["tools"] == client.tools("code-review")
