"""Evaluations, comparisons and the episodes behind them."""

import time

import pytest

from edge_gym import GymError

SUITE = [{"env": "bug-triage", "episodes": 4, "reset": {"task_id": "task_3", "seed": 1}}]


def completed(client, **settings):
    evaluation = client.create_evaluation(**settings)
    deadline = time.monotonic() + 60
    while evaluation["status"] == "running" and time.monotonic() < deadline:
        time.sleep(0.1)
        evaluation = client.evaluation(evaluation["evaluation_id"])
    assert evaluation["status"] == "complete"
    return evaluation


def test_two_evaluations_are_compared_by_item(client):
    worse = completed(client, policy="random", suite=SUITE)
    better = completed(client, policy="oracle", like=worse["evaluation_id"])
    assert client.evaluations(limit=1)["evaluations"][0]["evaluation_id"] == better["evaluation_id"]
    [a], [b] = worse["runs"], better["runs"]
    compared = client.compare(a["run_id"], b["run_id"])
    assert (compared["pairs"], compared["difference"]) == (4, pytest.approx(1 - a["mean_score"]))

    scores = [it["score"] for it in client.run_episodes(a["run_id"], order="lowest_score")["episodes"]]
    assert (len(scores), scores) == (4, sorted(scores))
    assert client.run_episodes(b["run_id"], passed=False)["episodes"] == []
    assert len(client.export_run(b["run_id"], passed=True)) == 4


def test_an_evaluation_is_steered_and_deleted(client):
    suite = [{"env": "schema-drift", "episodes": 1000}]
    evaluation_id = client.create_evaluation(policy="random", suite=suite, concurrency=1)["evaluation_id"]
    assert "on request" in client.pause_evaluation(evaluation_id)["reason"]
    assert client.resume_evaluation(evaluation_id, budget={"tokens": 5})["budget"]["tokens"] == 5
    assert client.cancel_evaluation(evaluation_id)["status"] == "cancelled"
    client.delete_evaluation(evaluation_id)
    with pytest.raises(GymError) as raised:
        client.evaluation(evaluation_id)
    assert raised.value.code == "not_found"


def test_a_regrade_gives_the_same_replies_the_same_scores(client):
    [source] = completed(client, policy="random", suite=SUITE)["runs"]
    run_id = client.regrade(source["run_id"], name="again")["run_id"]
    deadline = time.monotonic() + 60
    while client.run(run_id)["finished"] < 4 and time.monotonic() < deadline:
        time.sleep(0.1)
    assert (client.run(run_id)["name"], client.compare(source["run_id"], run_id)["ties"]) == ("again", 4)
