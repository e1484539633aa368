"""`datasets` reads what `edge-gym export --format chat` writes. Needs `pip install datasets`."""

import json
import subprocess

import pytest
from conftest import REPOSITORY
from datasets import load_dataset


def export(server, run_id, file):
    command = ["node", "dist/cli.js", "export", run_id, "--format", "chat", "--url", server.url]
    subprocess.run([*command, "--out", file], cwd=REPOSITORY, check=True)
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def load(files, folder):
    # A chunk for each row, as in a large file, whose first rows alone decide the columns' types.
    return load_dataset(
        "json", data_files=list(map(str, files)), split="train", cache_dir=folder, chunksize=1
    )


def test_every_environments_chats_load_as_one_data_set(server, client, env_ids, tmp_path):
    files, written = [tmp_path / f"{env}.jsonl" for env in env_ids], []
    for env, file in zip(env_ids, files, strict=True):
        run_id = client.create_run(env)["run_id"]
        for policy in ["oracle", "random"]:
            result = client.reset(env, run_id=run_id, prompt=True)
            while not result["done"]:
                result = client.step(env, result["episode_id"], client.suggest(result["episode_id"], policy))
        client.close_run(run_id)
        written += export(server, run_id, file)

    rows = load(files, tmp_path)
    assert rows.to_list() == written
    assert list(rows["env"]) == [env for env in env_ids for _ in range(2)]
    for messages in rows["messages"]:
        assert [message["role"] for message in messages] == ["user", "assistant"] * (len(messages) // 2)


def test_a_fraction_after_a_whole_score_and_broken_unicode_load(server, client, tmp_path):
    run_id = client.create_run("calibration")["run_id"]
    item = {"question": "What is 2 + 2?", "answer": 4}
    for confidence in [100, 50]:
        episode = client.reset("calibration", run_id=run_id, item=item, prompt=True)["episode_id"]
        client.step("calibration", episode, f"\ud83d<answer>4</answer><confidence>{confidence}</confidence>")
    client.close_run(run_id)
    export(server, run_id, tmp_path / "chat.jsonl")

    rows = load([tmp_path / "chat.jsonl"], tmp_path)
    assert sorted(rows["return"]) == pytest.approx([0.75, 1])
    assert rows[0]["messages"][-1]["content"].startswith("\ufffd<answer>4")
