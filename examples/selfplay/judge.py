"""Both roles' rewards. The frozen answerer judges how hard the generator's questions are."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import httpx

from edge_gym import Client

ENV = "osint-proposer"
JUDGE_TRIES = 4
JUDGE_TOKENS = 128
JUDGE_CONCURRENCY = 32
TIMEOUT_S = 3600


def ask_judge(prompt: str) -> list[str]:
    key = os.environ.get("SELFPLAY_JUDGE_API_KEY")
    response = httpx.post(
        f"{os.environ['SELFPLAY_JUDGE_BASE_URL']}/chat/completions",
        headers={"Authorization": f"Bearer {key}"} if key else {},
        json={
            "model": os.environ["SELFPLAY_JUDGE_MODEL"],
            "messages": [{"role": "user", "content": prompt}],
            "n": JUDGE_TRIES,
            "max_tokens": JUDGE_TOKENS,
        },
        timeout=TIMEOUT_S,
    )
    # A judge that is down has not missed the answer, so its failure must not pay the generator.
    body = response.raise_for_status().json()
    if len(body.get("choices", [])) != JUDGE_TRIES:
        raise RuntimeError(f"The judge did not give {JUDGE_TRIES} replies: {body}")
    return [choice["message"]["content"] or "" for choice in body["choices"]]


def play(client: Client, resets: Sequence[str], actions: Sequence[dict[str, Any]]) -> list[Any]:
    batch: list[Any] = [
        {"reset": json.loads(reset), "actions": [action]}
        for reset, action in zip(resets, actions, strict=True)
    ]
    return client.rollouts(ENV, batch)["rollouts"]


def score(client: Client, resets: Sequence[str], texts: Sequence[str]) -> tuple[list[Any], int]:
    """The rollouts, and the count of questions put to the judge: the distinct valid proposals."""
    actions: list[dict[str, Any]] = [{"text": text} for text in texts]
    played = play(client, resets, actions)
    prompts = [rollout["steps"][0]["metadata"].get("judge_prompt") for rollout in played]
    asked = list(dict.fromkeys(filter(None, prompts)))
    if not asked:
        return played, 0
    with ThreadPoolExecutor(JUDGE_CONCURRENCY) as pool:
        replies = dict(zip(asked, pool.map(ask_judge, asked), strict=True))
    for action, prompt in zip(actions, prompts, strict=True):
        if prompt:
            action["judge_replies"] = replies[prompt]
    return play(client, resets, actions), len(asked)
