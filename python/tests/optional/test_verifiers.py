"""Prime Intellect's `vf-eval` plays through its OpenEnv taskset. Needs `pip install verifiers openenv uv`."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from edge_gym import Client


class ScriptedModel(BaseHTTPRequestHandler):
    """A chat endpoint whose nth reply in a conversation is the server's nth action."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        turn = sum(message["role"] == "assistant" for message in request["messages"])
        content = json.dumps(self.server.actions[min(turn, len(self.server.actions) - 1)])
        message = {"role": "assistant", "content": content}
        streams = request.get("stream")
        reply = {
            "id": f"reply-{turn}",
            "object": "chat.completion.chunk" if streams else "chat.completion",
            "created": 0,
            "model": request["model"],
            "choices": [{"index": 0, "delta" if streams else "message": message, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        }
        self.send_response(200)
        self.send_header("content-type", "text/event-stream" if streams else "application/json")
        self.end_headers()
        body = json.dumps(reply)
        self.wfile.write((f"data: {body}\n\ndata: [DONE]\n\n" if streams else body).encode())


@pytest.fixture
def model():
    with ThreadingHTTPServer(("127.0.0.1", 0), ScriptedModel) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        yield model
        model.shutdown()


@pytest.mark.parametrize(("env", "task_id"), [("bug-triage", "task_3"), ("schema-drift", "E1")])
def test_verifiers_earns_the_oracles_return(keyed_server, model, tmp_path, env, task_id):
    with Client(keyed_server.url, keyed_server.admin_key) as client:
        result, model.actions = client.reset(env, task_id=task_id, seed=4), []
        while not result["done"]:
            model.actions.append(client.suggest(result["episode_id"], "oracle"))
            result = client.step(env, result["episode_id"], model.actions[-1])

    # In a file, because verifiers 0.4.0 refuses this taskset's `base_url` as a flag.
    (tmp_path / "eval.toml").write_text(f"""
        model = "scripted"
        client.base_url = "http://127.0.0.1:{model.server_port}/v1"
        client.api_key_var = "SCRIPTED_MODEL_KEY"

        [env.taskset]
        id = "openenv"
        base_url = "{keyed_server.env_url(env, keyed_server.agent_key)}"
        resets = [{{ task_id = "{task_id}", seed = 4, on_invalid = "score" }}]

        [env.player]
        harness.id = "null"
        runtime.type = "subprocess"
    """)
    programs = Path(sys.executable).parent
    subprocess.run(
        [programs / "vf-eval", "@", "eval.toml", "--no-push", "--output-dir", tmp_path],
        env={**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"},
        cwd=tmp_path,
        check=True,
        timeout=300,
    )
    [traces] = tmp_path.rglob("traces.jsonl")
    [trace] = json.loads(traces.read_text())["traces"]
    assert trace["rewards"]["openenv_reward"]["score"] == pytest.approx(result["metadata"]["return"])
