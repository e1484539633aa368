"""The adapters, called as TRL calls them. `optional/test_grpo_trainer.py` has TRL itself call them."""

import inspect
import json
import pickle

import pytest
from scripts import call_in, oracle_play

from edge_gym import Client, GymError
from edge_gym.trl import FollowRun, LogRun, RewardFunction, ToolEnvironment, environment_factory, prompt_rows

SUM = {"item": {"question": "What is 2 + 2?", "answer": 4}}
FAULT = (500, {}, b'{"code": "fault", "detail": "The grader broke"}')


def answer(text, confidence):
    return f"<answer>{text}</answer><confidence>{confidence}</confidence>"


def as_text(action):
    return json.dumps(action, ensure_ascii=False, separators=(",", ":"))


def oracle_actions(client, env, reset):
    result, actions = client.reset(env, **reset), []
    while not result["done"]:
        actions.append(client.suggest(result["episode_id"], "oracle"))
        result = client.step(env, result["episode_id"], as_text(actions[-1]))
    return actions, result["metadata"]["return"]


def test_rows_hold_the_prompts_that_episodes_show(client):
    system = {"role": "system", "content": "Be brief."}
    rows = prompt_rows(client, "bug-triage", ({"seed": seed} for seed in range(3)), preamble=[system])
    shown = client.reset("bug-triage", seed=2, prompt=True)["metadata"]["prompt"]
    assert rows[2] == {"prompt": [system, {"role": "user", "content": shown}], "reset": '{"seed": 2}'}


def test_a_batch_is_scored_in_one_request(relay):
    metrics = {}
    completions = [answer(4, 100), [{"role": "assistant", "content": answer(5, 50)}], "", []]
    with Client(relay.url) as client:
        rewards = RewardFunction(client, "calibration")(
            prompts=[""] * 4,
            completions=completions,
            reset=[json.dumps(SUM), SUM, SUM, SUM],
            log_metric=metrics.__setitem__,
        )
    assert rewards == [1, -0.25, -1, -1]
    assert (metrics["calibration/score"], metrics["calibration/pass_rate"]) == (1.375 / 4, 0.25)
    assert metrics["calibration/ece"] > 0
    assert [path for path, _ in relay.requests] == ["/envs/calibration/rollouts"]


def test_a_batch_past_the_servers_limit_is_split_and_keeps_its_order(client):
    reward = pickle.loads(pickle.dumps(RewardFunction(client, "calibration")))
    assert reward([answer(5, 0)] * 1024 + [answer(4, 100)], [SUM] * 1025) == [0] * 1024 + [1]


def test_each_assistant_message_is_a_step(client):
    actions, expected = oracle_actions(client, "schema-drift", {"seed": 4})
    messages = []
    for action in actions:
        messages += [
            {"role": "assistant", "content": as_text(action)},
            {"role": "user", "content": "Go on."},
        ]
    assert RewardFunction(client, "schema-drift")([messages], [{"seed": 4}]) == [pytest.approx(expected)]


def test_a_missing_column_or_a_fault_is_an_error_and_no_reward(relay):
    with Client(relay.url) as client:
        reward = RewardFunction(client, "calibration")
        with pytest.raises(ValueError, match='"reset" column'):
            reward(completions=["4"], seed=[1])
        relay.faults = [FAULT]
        with pytest.raises(GymError, match="The grader broke"):
            reward(["4"], [SUM])


def test_act_is_the_only_tool():
    methods = [name for name, _ in inspect.getmembers(ToolEnvironment, inspect.isfunction)]
    assert [name for name in methods if not name.startswith("_")] == ["act", "get_reward", "reset"]


def test_the_oracle_earns_its_return_through_the_tool_in_every_environment(client, env_ids):
    for env in env_ids:
        actions, expected = oracle_actions(client, env, {"seed": 4, "split": "validation"})
        environment = environment_factory(client, env, split="validation")()
        environment.reset(prompt=[{"role": "user", "content": ""}], reset='{"seed": 4}')
        replies = [environment.act(action) for action in actions]
        assert ["episode is over" in reply for reply in replies] == [False] * (len(actions) - 1) + [True]
        assert (env, environment.get_reward()) == (env, pytest.approx(expected))


def test_an_instance_is_reused_and_gives_no_second_try(client):
    environment = environment_factory(client, "calibration")()
    assert environment.reset(reset=SUM, prompt=[{"role": "user", "content": "Hello."}]).startswith("\n\nGive")
    environment.act(answer(5, 50))
    environment.act(answer(4, 100))
    assert environment.get_reward() == -0.25
    environment.reset(reset=SUM)
    assert environment.get_reward() == -1


def test_the_model_cannot_set_the_trainers_fields(client):
    environment = environment_factory(client, "schema-drift", seed=1)()
    left = []
    for claimed in [1000, 2000]:
        environment.reset()
        environment.act({"type": "inspect_schema", "inspect": {"tool": "mail"}, "tokens_used": claimed})
        left.append(environment.result["observation"]["token_budget_remaining"])
    assert left[0] == left[1]


def test_a_fault_that_trl_would_swallow_comes_back_at_the_reward(relay):
    with Client(relay.url) as client:
        environment = environment_factory(client, "calibration", **SUM)()
        environment.reset()
        relay.faults = [FAULT]
        with pytest.raises(GymError):
            environment.act(answer(4, 100))
        with pytest.raises(GymError, match="The grader broke"):
            environment.get_reward()
        environment.reset()
        with pytest.raises(GymError, match="larger than the limit"):
            environment.act("4" * 1_100_000)
        assert environment.get_reward() == -1


def test_rollouts_that_would_each_draw_their_own_item_are_refused(client):
    with pytest.raises(ValueError, match="one item"):
        environment_factory(client, "calibration")().reset(prompt=[{"role": "user", "content": ""}])


def test_the_oracle_earns_its_return_through_the_named_tools_in_every_environment(client, env_ids):
    for env in env_ids:
        actions, last = oracle_play(client, env, {"seed": 4})
        environment = pickle.loads(pickle.dumps(environment_factory(client, env, tools=True)))()
        members = inspect.getmembers(type(environment), inspect.isfunction)
        named = {tool["function"]["name"] for tool in client.tools(env)}
        assert {name for name, _ in members if name[0] != "_"} == {*named, "reset", "get_reward"}
        asked = client.reset(env, seed=4, chat=True)["metadata"]["messages"][0]["content"]
        assert environment.reset(reset={"seed": 4}) == asked
        for name, arguments in map(call_in, actions):
            getattr(environment, name)(**arguments)
        assert (env, environment.get_reward()) == (env, pytest.approx(last["metadata"]["return"]))


def test_a_named_tools_wrong_arguments_are_a_scored_step(client):
    environment = environment_factory(client, "calibration", tools=True, **SUM)()
    for arguments, said in [({"self": 1}, 'no argument "self"'), ({"confidence": float("nan")}, "JSON")]:
        environment.reset()
        assert said in environment.answer(**arguments)
        assert environment.get_reward() == -1


def test_rows_follow_the_runs_level_and_the_run_counts_their_rewards(client):
    run_id = client.create_run("calibration", reset={"level": "auto"})["run_id"]
    follow, reward = (
        FollowRun(client, "calibration", run_id),
        RewardFunction(client, "calibration", run_id=run_id),
    )
    levels, metrics = [], {}
    for batch in range(6):
        rows = follow({"seed": [2 * batch] * 3 + [2 * batch + 1] * 3})
        assert len(set(rows["reset"])) == 2
        reward([answer("none", 80)] * 6, rows["reset"], metrics.__setitem__)
        levels.append(metrics["calibration/level"])
    assert levels[0] > 2 > levels[-1]
    assert LogRun(client, run_id)([""], metrics.__setitem__) == [0]
    assert (client.run(run_id)["count"], metrics["calibration/run/ece"]) == (36, pytest.approx(0.8))


def test_a_group_of_episodes_in_a_run_shares_its_item(client):
    run_id = client.create_run("osint", reset={"level": "1-10"})["run_id"]
    rows = FollowRun(client, "osint", run_id, prompts=False)({"seed": [3] * 4})
    factory = environment_factory(client, "osint", run_id=run_id)
    shown = {factory().reset(reset=reset, prompt=rows["prompt"][0]) for reset in rows["reset"]}
    assert (len(shown), client.run(run_id)["pending"]) == (1, 4)
