import asyncio
import json
import time

import pytest
from conftest import REPOSITORY
from relay import LOSE_REPLY

from edge_gym import AsyncClient, Client, GymError
from edge_gym.trl import prompt_rows

INSPECT = {"type": "inspect_schema", "inspect": {"tool": "mail"}}
UNAVAILABLE = (503, {}, b'{"code": "unavailable", "detail": "Try again"}')
SHARED = json.loads((REPOSITORY / "test/fixtures/client-errors.json").read_text())
SHARED_CALLS = {
    "step": ("step", "env", "episode", {}),
    "delete": ("delete_run", "run"),
    "upload": ("upload_bank", "env", "bank", []),
}


@pytest.fixture(params=["sync", "async"])
def call(request, relay):
    """Calls a method of either client through the relay."""

    def blocking(name, *args, retry_for_s=10, **kwargs):
        with Client(relay.url, retry_for_s=retry_for_s) as client:
            return getattr(client, name)(*args, **kwargs)

    async def awaited(name, *args, retry_for_s=10, **kwargs):
        async with AsyncClient(relay.url, retry_for_s=retry_for_s) as client:
            return await getattr(client, name)(*args, **kwargs)

    return blocking if request.param == "sync" else lambda *a, **k: asyncio.run(awaited(*a, **k))


def test_a_step_whose_reply_is_lost_is_taken_once(client, relay, call):
    episode = client.reset("schema-drift", seed=1)["episode_id"]
    relay.faults = [LOSE_REPLY, UNAVAILABLE]
    assert call("step", "schema-drift", episode, INSPECT)["step"] == 1
    assert len(relay.requests) == 3
    assert client.state("schema-drift", episode)["step_count"] == 1


def test_a_reset_whose_reply_is_lost_takes_one_place_in_a_run(client, relay, call):
    run_id = client.create_run("bug-triage", episodes=1)["run_id"]
    relay.faults = [LOSE_REPLY]
    call("reset", "bug-triage", run_id=run_id)
    assert (len(relay.requests), client.run(run_id)["pending"]) == (2, 1)


@pytest.mark.parametrize("case", SHARED["cases"], ids=lambda case: f"{case['call']}: {case['replies']}")
def test_errors_and_retries_are_the_typescript_clients(relay, call, case):
    replies = [SHARED["replies"][name] for name in case["replies"]]
    relay.faults = [(it["status"], {}, it["body"].encode()) if it else LOSE_REPLY for it in replies]
    seen = {}
    try:
        call(*SHARED_CALLS[case["call"]])
    except GymError as error:
        seen = {"code": str(error.code), "retryable": error.retryable, "message": str(error)}
    assert bool(seen) == ("error" in case)
    assert seen.items() >= case.get("error", {}).items()
    assert relay.requests == [relay.requests[0]] * len(replies)


def test_retries_end_with_the_last_error(relay, call):
    relay.faults = [UNAVAILABLE] * 100
    with pytest.raises(GymError, match="Try again"):
        call("environments", retry_for_s=0.3)
    assert 1 < len(relay.requests) < 5


@pytest.mark.parametrize("status", [200, 302, 404])
def test_another_programs_reply_is_called_that(relay, call, status):
    relay.faults = [(status, {}, b"<h1>Welcome</h1>")]
    with pytest.raises(
        GymError, match=f"answered {status}, but not as Edge Gym does: '<h1>Welcome"
    ) as raised:
        call("environments")
    assert raised.value.code == "unexpected_reply", "Programs written for 0.1.0 compare with this name"


def test_retry_after_is_obeyed(relay, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    relay.faults = [(429, {"retry-after": 7}, b'{"code": "rate_limited", "detail": "Slow down"}')]
    with Client(relay.url) as client:
        assert client.environments()
    assert waits == [pytest.approx(7.05, abs=0.05)]


def test_an_export_that_is_cut_off_is_asked_for_again_and_never_short(client, relay, call):
    run_id = client.create_run("bug-triage")["run_id"]
    for _ in range(2):
        client.reset("bug-triage", run_id=run_id)
    client.close_run(run_id)
    cut_off = (200, {"content-type": "application/x-ndjson"}, b'{"number": 0')
    relay.faults = [cut_off]
    assert len(call("export_run", run_id)) == 2
    relay.faults = [cut_off]
    with pytest.raises(GymError, match="middle of a line"):
        call("export_run", run_id, retry_for_s=0)


def test_a_step_at_another_step_is_refused(client, call):
    group = client.create_group("schema-drift", 1, seed=1)
    episode = group["results"][0]["episode_id"]
    assert call("step", "schema-drift", episode, INSPECT, at_step=0)["step"] == 1
    with pytest.raises(GymError, match="at step 1, not 0"):
        call("step", "schema-drift", episode, INSPECT, at_step=0)
    with pytest.raises(GymError, match="at step 1, not 0"):
        call("step_group", group["group_id"], [INSPECT], at_step=0)


def test_a_trainers_batch_that_is_too_much_for_one_request_is_halved(relay):
    relay.faults = [(413, {}, b'{"code": "too_large", "detail": "The request needs more work"}')]
    with Client(relay.url) as client:
        rows = prompt_rows(client, "bug-triage", [{"seed": seed} for seed in range(3)])
        assert len(relay.requests) == 3
        assert rows == prompt_rows(client, "bug-triage", [{"seed": seed} for seed in range(3)])
