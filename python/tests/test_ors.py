"""The Open Reward Standard's two released clients, unmodified."""

import json

import pytest
from openreward import OpenReward
from ors.client import ORS
from scripts import call_in, oracle_play

from edge_gym import Client

ENV = "schema-drift"


@pytest.fixture(params=["ors-sdk", "openreward", "openreward with a variant"])
def connect(request, keyed_server, monkeypatch):
    """Gives an environment as that client has it."""
    # Otherwise it would call the hosted service.
    for name in ("OPENREWARD_URL", "OPENREWARD_API_URL", "OPENREWARD_SESSION_URL"):
        monkeypatch.setenv(name, keyed_server.url)
    clients = []

    def environment(env, key=keyed_server.agent_key):
        if request.param == "ors-sdk":
            clients.append(ORS(keyed_server.url, api_key=key))
            return clients[-1].environment(env)
        clients.append(OpenReward(api_key=key))
        if request.param == "openreward":
            return clients[-1].environments.get(env)
        return clients[-1].environments.get("me/gym", variant=env)

    yield environment
    for client in clients:
        client.close()


@pytest.fixture(scope="module")
def admin(keyed_server):
    with Client(keyed_server.url, keyed_server.admin_key) as client:
        yield client


def test_a_session_earns_the_oracles_return_over_many_steps(connect, admin):
    environment = connect(ENV)
    assert environment.list_splits() == ["train", "validation"]
    task = environment.get_task("validation@3", 4)
    actions, last = oracle_play(admin, ENV, task.task_spec)
    with environment.session(task) as session:
        [prompt] = session.get_prompt()
        assert (
            prompt.text == admin.reset(ENV, **task.task_spec, chat=True)["metadata"]["messages"][0]["content"]
        )
        assert [tool.name for tool in session.list_tools()] == [
            it["function"]["name"] for it in admin.tools(ENV)
        ]
        outputs = [session.call_tool(*call_in(action)) for action in actions]
        with pytest.raises(Exception, match="episode is finished"):
            session.call_tool(*call_in(actions[-1]))
    assert len(outputs) > 2
    assert [output.finished for output in outputs] == [False] * (len(actions) - 1) + [True]
    assert sum(output.reward for output in outputs) == pytest.approx(last["metadata"]["return"])
    assert (outputs[-1].metadata["level"], outputs[-1].metadata["score"]) == (3, pytest.approx(1))


def test_a_result_of_many_pieces_arrives_whole(connect, admin):
    summary = f"a{'é🙂 ' * 900}{' ' * 300}z"
    with connect(ENV).session(split="train", index=0) as session:
        output = session.call_tool("complete_task", {"summary": summary})
    [step] = admin.trajectory(output.metadata["episode_id"])["steps"]
    assert output.metadata["read"] == step["metadata"]["read"]
    assert len(json.dumps(output.metadata["read"])) > 4096


def test_a_bank_needs_an_admin_key_or_a_run(connect, admin, keyed_server):
    admin.upload_bank("calibration", "sums", [{"question": "What is 2 + 2?", "answer": 4}])
    run_id = admin.create_run("calibration", sealed=True, reset={"bank": "sums"})["run_id"]
    for key, split in [(keyed_server.admin_key, "bank:sums"), (keyed_server.agent_key, f"run:{run_id}")]:
        environment = connect("calibration", key)
        [task] = environment.list_tasks(split)
        with environment.session(task) as session:
            assert session.call_tool("answer", {"answer": "4", "confidence": 100}).reward == 1
    assert admin.close_run(run_id)["mean_score"] == 1


@pytest.mark.parametrize("connect", ["openreward"], indirect=True)
def test_a_refusal_names_its_cause(connect):
    with pytest.raises(Exception, match="Banks need an admin key"):
        connect("calibration").num_tasks("bank:sums")
    with pytest.raises(Exception, match="This key is not known"):
        connect("calibration", "wrong").list_splits()


@pytest.mark.parametrize("connect", ["openreward"], indirect=True)
def test_a_model_that_stops_calling_is_paid_for_the_ending(connect, admin):
    with connect(ENV).session(split="train", index=0) as session:
        assert [message.role for message in session.get_messages()] == ["user"]
        assert session.is_assistant_message_final()
        output = session.call_terminal_tool("I give up.")
    assert output.finished
    assert output.reward == pytest.approx(admin.grade(ENV, output.metadata["episode_id"])["return"])


@pytest.mark.parametrize("connect", ["ors-sdk"], indirect=True)
def test_every_environments_tools_take_the_oracles_calls(connect, admin):
    for env in (info["id"] for info in admin.environments()):
        environment = connect(env)
        actions, last = oracle_play(admin, env, {"index": 0})
        assert all(tool["description"] for tool in environment.list_tools("openai"))
        with environment.session(split="train", index=0) as session:
            earned = sum(session.call_tool(*call_in(action)).reward for action in actions)
        assert (env, earned) == (env, pytest.approx(last["metadata"]["return"]))
