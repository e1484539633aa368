import json
from functools import partial

import gymnasium
import jsonschema
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

from edge_gym.gymnasium import EdgeGymEnv

QUESTION = {"question": "Say \x1b[2J four.", "answer": "4"}
INSPECT = {"type": "inspect_schema", "inspect": {"tool": "mail"}}


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("observation", ["text", "json"])
def test_check_env_passes_for_every_environment(server, env_ids, observation):
    for env in env_ids:
        made = gymnasium.make(
            "edge_gym.gymnasium:EdgeGym-v0", env=env, url=server.url, observation=observation
        )
        check_env(made.unwrapped)


def test_sampled_actions_fit_the_action_schema(server, env_ids):
    for name in env_ids:
        with EdgeGymEnv(name, server.url) as env:
            env.action_space.seed(0)
            samples = {env.action_space.sample() for _ in range(20)}
            assert len(samples) > 1
            for sample in samples:
                jsonschema.Draft202012Validator(env.action_space.schema).validate(json.loads(sample))


def test_an_answer_terminates(server):
    with EdgeGymEnv("bug-triage", server.url, task_id="task_3") as env:
        with pytest.raises(ResetNeeded):
            env.step("")
        prompt, info = env.reset(seed=8)
        assert info["observation"]["bug_report"]["title"] in prompt
        assert (info["seed"], info["task_id"]) == (8, "task_3")
        _, reward, terminated, truncated, info = env.step(env.suggest("oracle"))
        assert (reward, terminated, truncated, info["score"]) == (pytest.approx(1.1), True, False, 1)
        with pytest.raises(ResetNeeded):
            env.step("")


def test_running_out_of_steps_truncates(server):
    with EdgeGymEnv("schema-drift", server.url, observation="json") as env:
        observation, _ = env.reset(seed=1)
        ends = [env.step(INSPECT)[2:4] for _ in range(observation["max_steps"])]
        assert ends == [(False, False)] * (observation["max_steps"] - 1) + [(False, True)]


def test_silence_is_settled_like_an_unreadable_reply(server):
    with EdgeGymEnv("bug-triage", server.url) as env:
        env.reset()
        assert env.settle()["return"] == -0.65
        with pytest.raises(ResetNeeded):
            env.step("")


def test_a_seed_is_drawn_only_where_nothing_else_picks_the_item(server, client):
    run_id = client.create_run("bug-triage", reset={"seed": 40})["run_id"]
    with EdgeGymEnv("bug-triage", server.url) as env:
        assert env.reset(seed=9, options={"index": 0})[1]["seed"] == 0
        assert env.reset(options={"item_id": "train:task_2:6"})[1]["seed"] == 6
        assert env.reset(options={"seed": 0})[1]["seed"] == 0
        assert [env.reset(options={"run_id": run_id})[1]["seed"] for _ in range(2)] == [40, 41]
        assert env.reset(options={"episode_id": env.episode_id, "resume": True})[1]["seed"] == 41
        assert env.reset()[1]["seed"] != env.reset()[1]["seed"]


def test_an_agent_key_plays_a_sealed_run(keyed_server):
    with EdgeGymEnv("bug-triage", keyed_server.url, keyed_server.admin_key) as admin:
        run_id = admin.client.create_run("bug-triage", sealed=True, episodes=1)["run_id"]
        with EdgeGymEnv("bug-triage", keyed_server.url, keyed_server.agent_key, run_id=run_id) as env:
            assert "seed" not in env.reset()[1]
            score = env.step(env.action_space.sample())[4]["score"]
        assert admin.client.close_run(run_id)["mean_score"] == score


def test_human_prints_what_ansi_returns(server, capsys):
    frames = []
    for mode in ["ansi", "human"]:
        with EdgeGymEnv("calibration", server.url, render_mode=mode, item=QUESTION) as env:
            env.reset()
            if mode == "ansi":
                frames.append(env.render())
            env.step({"answer": "4", "confidence": 100})
            if mode == "ansi":
                frames.append(env.render())
    assert "Say \ufffd[2J four." in frames[0]
    assert frames[1].startswith("[calibration, step 1] reward 1.000, done with score 1.000\n")
    assert capsys.readouterr().out == "".join(f"{frame}\n" for frame in frames)


@pytest.mark.parametrize(
    ("vector", "observation"),
    [
        (gymnasium.vector.SyncVectorEnv, "text"),
        (partial(gymnasium.vector.AsyncVectorEnv, shared_memory=False, context="spawn"), "json"),
    ],
    ids=["sync", "async"],
)
def test_vector_environments_step_and_reset_by_themselves(server, vector, observation):
    envs = vector([partial(EdgeGymEnv, "bug-triage", server.url, observation=observation)] * 2)
    observations, info = envs.reset(seed=10)
    assert (info["seed"].tolist(), len(observations)) == ([10, 11], 2)
    assert envs.step(envs.action_space.sample())[2].tolist() == [True, True]
    assert envs.step(envs.action_space.sample())[4]["step"].tolist() == [0, 0]
    envs.close()


def test_calibration_keeps_its_running_figures_over_resets(server):
    with EdgeGymEnv("calibration", server.url, observation="json") as env:
        for seed, reply in [(1, None), (2, {"answer": "no idea", "confidence": 0}), (None, None), (3, None)]:
            before, _ = env.reset(seed=seed)
            env.step(reply or env.suggest("oracle"))
        assert (before["running_accuracy"], before["running_ece"]) == (pytest.approx(2 / 3), 0)
        assert env.reset(seed=3)[0] == before
        assert env.reset()[0]["running_accuracy"] == pytest.approx(2 / 3)
