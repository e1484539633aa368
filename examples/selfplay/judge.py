"""The generator's reward, with the frozen answerer as the judge of hardness."""

import json
import os
from collections.abc import Sequence
from typing import Any

import httpx

from edge_gym import Client

ENV = "osint-proposer"
JUDGE_TOKENS = 128
JUDGE_TIMEOUT_S = 600
LONGEST_ANSWER = 1000


def ask_judge(question: str) -> str:
    key = os.environ.get("SELFPLAY_JUDGE_API_KEY")
    prompt = os.environ["SELFPLAY_JUDGE_PROMPT"].replace("{question}", question)
    response = httpx.post(
        f"{os.environ['SELFPLAY_JUDGE_BASE_URL']}/chat/completions",
        headers={"Authorization": f"Bearer {key}"} if key else {},
        json={
            "model": os.environ["SELFPLAY_JUDGE_MODEL"],
            "messages": [{"role": "user", "content": prompt}],
            "temperature": 0,
            "max_tokens": JUDGE_TOKENS,
        },
        timeout=JUDGE_TIMEOUT_S,
    )
    # A judge that is down has not missed the answer, so its failure must not pay the generator.
    return response.raise_for_status().json()["choices"][0]["message"]["content"] or ""


class JudgedReward:
    """Scores a batch twice: to learn which tasks are valid, and then with the judge's answers to those."""

    def __init__(self, client: Client) -> None:
        self.__name__ = ENV
        self._client = client

    def _play(self, batch: list[Any]) -> list[Any]:
        return self._client.rollouts(ENV, batch)["rollouts"]

    def _judge(self, reset: dict[str, Any], validation: dict[str, Any]) -> str:
        """The answer in the judge's reply, as the task `answer` reads it."""
        item = {
            "world": reset["item"]["world"],
            "question": validation["replayed_question"],
            "answer": validation["replayed_answer"],
            "supporting_edges": validation["replayed_edges"],
        }
        [played] = self._play([{"reset": {"item": item}, "actions": [{"text": ask_judge(item["question"])}]}])
        return played["steps"][0]["observation"]["given_answer"][:LONGEST_ANSWER]

    def __call__(self, completions: Sequence[Any], reset: Sequence[str], **_columns: object) -> list[float]:
        batch: list[Any] = [
            {"reset": json.loads(column), "actions": [{"text": completion}]}
            for column, completion in zip(reset, completions, strict=True)
        ]
        for request, played in zip(batch, self._play(batch), strict=True):
            validation = played["steps"][0]["observation"]["validation"]
            if validation["is_valid"]:
                request["actions"][0]["judge_answer"] = self._judge(request["reset"], validation)
        return [float(played["return"]) for played in self._play(batch)]
