"""Inspect, released and unmodified, with its OpenAI provider pointed at a scripted model."""

import subprocess
import sys
from pathlib import Path

import inspect_ai
import pytest
from inspect_ai.log import read_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from scripts import as_text, oracle_play, scripted_model

from edge_gym import Client
from edge_gym.inspect import gym_task

ENV = "schema-drift"
FIRST_ITEM = {"task_id": "E1", "split": "validation", "seed": 0}
MODEL = "openai-api/scripted/model"
SURE_OF_FOUR = {"role": "assistant", "content": "<answer>4</answer><confidence>100</confidence>"}


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


@pytest.fixture
def evaluate(tmp_path):
    def run(task, messages, **settings):
        with scripted_model(messages) as model:
            player = get_model(MODEL, base_url=model.url, api_key="none", memoize=False)
            [log] = inspect_ai.eval(task, model=player, log_dir=str(tmp_path), display="none", **settings)
        return read_eval_log(log.location, resolve_attachments=True), model.requests

    return run


def means(log):
    assert log.status == "success", log.error
    return {score.name: score.metrics["mean"].value for score in log.results.scores}


@pytest.mark.parametrize("tools", [False, True])
def test_the_oracles_play_earns_its_return_in_every_epoch(server, client, evaluate, tools):
    actions, last = oracle_play(client, ENV, FIRST_ITEM, tools=tools)
    messages = [action["message"] for action in actions] if tools else as_text(actions)
    task = gym_task(ENV, task_id="E1", episodes=1, epochs=2, tools=tools, url=server.url)
    log, requests = evaluate(task, messages, system_message="Be brief.")

    assert means(log) == pytest.approx({"score": 1, "passed": 1, "return": last["metadata"]["return"]})
    assert len(requests) == 2 * len(actions) > 4
    assert requests[0]["messages"][0]["content"] == "Be brief."
    offered = [tool["function"]["parameters"] for tool in requests[0].get("tools", [])]
    assert offered == ([tool["function"]["parameters"] for tool in client.tools(ENV)] if tools else [])
    answered = "tool" if tools else "user"
    for sample in log.samples:
        assert [it.role for it in sample.messages] == ["user", *["assistant", answered] * len(actions)]


def test_a_limit_settles_the_episode_and_broken_arguments_are_scored(server, client, evaluate):
    broken = {"id": "a", "type": "function", "function": {"name": "complete_task", "arguments": '{"summ'}}
    message = {"role": "assistant", "content": None, "reasoning_content": "Hm.", "tool_calls": [broken]}
    task = gym_task(ENV, level=2, episodes=1, tools=True, url=server.url)
    log, _ = evaluate(task, [message], message_limit=3)

    [sample] = log.samples
    episode = client.trajectory(sample.scores["episode_grade"].metadata["episode_id"])
    [step] = episode["steps"]
    assert (sample.limit.type, episode["reset"]["level"], "settlement" in episode) == ("message", 2, True)
    assert "JSON" in step["metadata"]["read"]["reason"]
    assert step["action"]["message"]["reasoning_content"] == "Hm."
    assert means(log)["return"] == pytest.approx(episode["grade"]["return"])


def test_a_full_context_ends_the_episode_and_is_no_action(server, client, tmp_path):
    run_id = client.create_run(ENV, episodes=1)["run_id"]
    refusal = ModelOutput.from_content("mockllm", "The context is full", stop_reason="model_length")
    refusal.usage = ModelUsage()
    model = get_model("mockllm/model", custom_outputs=[refusal])
    inspect_ai.eval(
        gym_task(ENV, run_id=run_id, url=server.url), model=model, log_dir=str(tmp_path), display="none"
    )
    summary = client.close_run(run_id)
    assert (summary["finished"], summary["context_overflows"], summary["mean_turns"]) == (1, 1, 0)


def test_a_fault_is_an_error_and_no_score(relay, evaluate):
    task = gym_task("calibration", episodes=1, url=relay.url)
    relay.faults = [None, (500, {}, b'{"code": "fault", "detail": "The grader broke"}')]
    log, _ = evaluate(task, [SURE_OF_FOUR])
    assert (log.status, log.samples[0].scores or None) == ("error", None)
    assert "The grader broke" in log.error.message


def test_mistakes_are_named(server, evaluate):
    with pytest.raises(ValueError, match="EDGE_GYM_KEY"):
        gym_task(ENV, url=server.url.replace("//", "//key:secret@"))
    with pytest.raises(ValueError, match="only 1000 items"):
        gym_task(ENV, episodes=1001, url=server.url)
    with pytest.raises(ValueError, match="epochs"):
        gym_task(ENV, run_id="any", epochs=2, url=server.url)
    log, _ = evaluate(gym_task(ENV, episodes=1, reset={"rule": "strict"}, url=server.url), [])
    assert "no option rule" in log.error.message


def test_a_bank_and_a_sealed_run_from_the_command_line(keyed_server, evaluate, monkeypatch, tmp_path):
    items = [{"question": "What is 2 + 2?", "answer": 4}, {"question": "What is 2 + 3?", "answer": 5}]
    with Client(keyed_server.url, keyed_server.admin_key) as admin, scripted_model([SURE_OF_FOUR]) as model:
        admin.upload_bank("calibration", "pair", items)
        monkeypatch.setenv("EDGE_GYM_URL", keyed_server.url)
        monkeypatch.setenv("EDGE_GYM_KEY", keyed_server.admin_key)
        assert means(evaluate(gym_task("calibration", bank="pair"), [SURE_OF_FOUR])[0])["passed"] == 0.5

        run_id = admin.create_run("calibration", sealed=True, reset={"bank": "pair"})["run_id"]
        monkeypatch.setenv("EDGE_GYM_KEY", keyed_server.agent_key)
        monkeypatch.setenv("SCRIPTED_API_KEY", "none")
        command = [Path(sys.executable).parent / "inspect", "eval", "edge_gym/gym_task", "--display", "none"]
        command += ["-T", "env=calibration", "-T", f"run_id={run_id}", "--log-format", "json"]
        subprocess.run([*command, "--model", MODEL, "--model-base-url", model.url], cwd=tmp_path, check=True)
        [written] = (tmp_path / "logs").glob("*.json")
        assert means(read_eval_log(written))["score"] == admin.close_run(run_id)["mean_score"] == 0.5
        assert admin.run(run_id)["usage"]["output_tokens"] == 2
        assert keyed_server.agent_key not in written.read_text()
