import asyncio
import inspect
import pickle

import numpy as np
import pytest
from conftest import free_port

from edge_gym import AsyncClient, Client, GymError, calls, wire

QUESTION = {"question": "What is the capital of Côte d'Ivoire?\u2028", "answer": "Yamoussoukro"}
RIGHT = "<answer>Yamoussoukro</answer><confidence>100</confidence>"
WRONG = {"answer": "Abidjan", "confidence": 50}


def assert_shape(reply, shape):
    assert shape.__required_keys__ <= set(reply) <= set(shape.__annotations__)


def test_the_oracle_scores_1_in_every_environment(client, env_ids):
    for env in env_ids:
        result = client.reset(env, seed=3)
        episode, rewards = result["episode_id"], []
        while not result["done"]:
            result = client.step(env, episode, client.suggest(episode, "oracle"))
            rewards.append(result["reward"])
        grade = client.grade(env, episode)
        assert (env, grade["score"]) == (env, pytest.approx(1))
        assert grade["return"] == pytest.approx(sum(rewards))
        assert [step["reward"] for step in client.trajectory(episode)["steps"]] == rewards


def test_replies_have_the_declared_fields(client):
    result = client.reset("calibration", item=QUESTION)
    episode = result["episode_id"]
    assert_shape(result, wire.Result)
    assert_shape(client.settle(episode), wire.Grade)
    assert_shape(client.trajectory(episode), wire.Trajectory)
    assert_shape(client.environments()[0], wire.EnvironmentInfo)
    assert_shape(client.schema("calibration"), wire.Schemas)
    assert_shape(client.create_run("calibration"), wire.RunSummary)
    assert_shape(client.upload_bank("calibration", "shape", [QUESTION]), wire.Bank)
    scored = client.rollouts("calibration", [{"reset": {"seed": 0}, "actions": []}])
    assert_shape(scored["rollouts"][0], wire.Rollout)


def test_a_group_steps_together_and_gets_advantages(client):
    group = client.create_group("calibration", 2, item=QUESTION)
    first = client.step_group(group["group_id"], [RIGHT, {"answer": 5}])
    assert [first["results"][0]["reward"], first["results"][1]["code"]] == [1, "invalid"]
    assert client.step_group(group["group_id"], [None, WRONG])["advantages"] == [1, -1]


def test_forks_go_on_from_an_earlier_step(client):
    episode = client.reset("calibration", item=QUESTION)["episode_id"]
    client.step("calibration", episode, WRONG)
    forks = client.fork(episode, at_step=0, count=2)
    assert [client.step("calibration", fork["episode_id"], RIGHT)["reward"] for fork in forks] == [1, 1]


def test_a_run_over_a_bank_is_summed_up_and_exported(client):
    bank = client.upload_bank("calibration", "capitals.v1", [QUESTION, {**QUESTION, "domain": "factual"}])
    assert bank["count"] == 2
    run_id = client.create_run("calibration", name="capitals", reset={"bank": "capitals.v1"})["run_id"]
    for tag, action in [("a&b", RIGHT), ("c", WRONG)]:
        episode = client.reset("calibration", run_id=run_id, tags=[tag])["episode_id"]
        client.step("calibration", episode, action)
    assert client.close_run(run_id)["mean_return"] == client.run(run_id)["mean_return"] == (1 - 0.25) / 2
    assert [episode["return"] for episode in client.export_run(run_id, tag="a&b")] == [1]
    assert len(client.request("GET", f"/runs/{run_id}/episodes", limit=1)["episodes"]) == 1
    client.delete_run(run_id)
    with pytest.raises(GymError) as raised:
        client.run(run_id)
    assert raised.value.code == "not_found"


def test_a_baseline_is_played_by_the_server(client):
    assert client.baseline("bug-triage", policy="oracle", episodes=2)["mean_score"] == 1


@pytest.mark.parametrize("name", ["a/b?c#d %41 é", "v1.2"])
def test_an_episodes_name_stays_a_name(client, name):
    client.reset("bug-triage", episode_id=name)
    assert client.state("bug-triage", name)["episode_id"] == client.trajectory(name)["episode_id"] == name
    client.delete_episode(name)
    with pytest.raises(GymError) as raised:
        client.state("bug-triage", name)
    assert raised.value.status == 404


def test_numpy_numbers_and_broken_unicode_are_sent(client):
    result = client.reset("calibration", seed=np.int64(4), item=QUESTION)
    assert result["metadata"]["seed"] == 4
    assert client.step("calibration", result["episode_id"], f"\ud83d {RIGHT}")["reward"] == 1


def test_a_refusal_names_its_cause_and_spends_no_step(client):
    episode = client.reset("bug-triage")["episode_id"]
    with pytest.raises(GymError, match=r"^action\.priority: ") as raised:
        client.step("bug-triage", episode, {"priority": "soon"})
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (copy.code, copy.status, copy.detail[0]["loc"]) == ("invalid", 422, ["action", "priority"])
    assert client.state("bug-triage", episode)["step_count"] == 0


def test_a_key_comes_from_an_argument_the_url_or_the_environment(keyed_server, monkeypatch):
    def role(*settings):
        with Client(*settings) as client:
            return client.request("GET", "/whoami")["role"]

    with pytest.raises(GymError) as raised:
        role(keyed_server.url)
    assert raised.value.status == 401
    monkeypatch.setenv("EDGE_GYM_URL", f"{keyed_server.url}/")
    monkeypatch.setenv("EDGE_GYM_KEY", f"{keyed_server.agent_key}\n")
    assert role() == "agent"
    assert role(None, keyed_server.admin_key) == "admin"
    assert role(keyed_server.url.replace("//", f"//key:{keyed_server.admin_key}@")) == "admin"


def test_a_server_that_is_not_there_is_named_without_the_key():
    address = f"127.0.0.1:{free_port()}"
    with Client(f"http://key:hush@{address}") as client, pytest.raises(GymError, match=address) as raised:
        client.environments()
    assert raised.value.code == "unreachable"
    assert "hush" not in str(raised.value)


@pytest.mark.parametrize(
    ("url", "cause"), [("localhost:8787", "http://"), ("http://localhost:8787/envs/osint", "root URL")]
)
def test_a_wrong_kind_of_url_is_explained(url, cause):
    with pytest.raises(ValueError, match=cause):
        Client(url)


def test_both_clients_have_every_call():
    for name, describe in inspect.getmembers(calls, inspect.isfunction):
        if describe.__module__ == calls.__name__ and not name.startswith("_"):
            assert getattr(Client, name).__wrapped__ is getattr(AsyncClient, name).__wrapped__ is describe
            assert inspect.iscoroutinefunction(getattr(AsyncClient, name))


def test_async_episodes_played_at_once_equal_the_same_rollouts(server, client):
    action = {"priority": "high"}

    async def play(gym, seed):
        result = await gym.reset("bug-triage", task_id="task_2", seed=seed)
        return (await gym.step("bug-triage", result["episode_id"], action))["reward"]

    async def play_all():
        async with AsyncClient(server.url) as gym:
            return await asyncio.gather(*(play(gym, seed) for seed in range(16)))

    batch = [{"reset": {"task_id": "task_2", "seed": seed}, "actions": [action]} for seed in range(16)]
    expected = [rollout["return"] for rollout in client.rollouts("bug-triage", batch)["rollouts"]]
    assert len(set(expected)) > 1
    assert asyncio.run(play_all()) == expected
