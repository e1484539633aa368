"""Prime Intellect's `vf-eval` plays through its OpenEnv taskset."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from scripts import as_text, oracle_play, scripted_model

from edge_gym import Client

ENV = "schema-drift"


def test_verifiers_earns_the_oracles_return(keyed_server, tmp_path):
    with Client(keyed_server.url, keyed_server.admin_key) as client:
        actions, last = oracle_play(client, ENV, {"task_id": "E1", "seed": 4}, tools=False)
    programs = Path(sys.executable).parent
    with scripted_model(as_text(actions)) as model:
        # In a file, because verifiers 0.4.0 refuses this taskset's `base_url` as a flag.
        (tmp_path / "eval.toml").write_text(f"""
            model = "scripted"
            client.base_url = "{model.url}"
            client.api_key_var = "SCRIPTED_MODEL_KEY"

            [env.taskset]
            id = "openenv"
            base_url = "{keyed_server.env_url(ENV, keyed_server.agent_key)}"
            resets = [{{ task_id = "E1", seed = 4, on_invalid = "score" }}]

            [env.player]
            harness.id = "null"
            runtime.type = "subprocess"
        """)
        subprocess.run(
            # Without --no-push it uploads the results.
            [programs / "vf-eval", "@", "eval.toml", "--no-push", "--output-dir", tmp_path],
            env={**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"},
            cwd=tmp_path,
            check=True,
            timeout=600,
        )
    [traces] = tmp_path.rglob("traces.jsonl")
    [trace] = json.loads(traces.read_text())["traces"]
    assert len(model.requests) == len(actions) > 2
    assert trace["rewards"]["openenv_reward"]["score"] == pytest.approx(last["metadata"]["return"])
