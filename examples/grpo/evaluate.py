"""Has a model answer held-out questions, greedily and by sampling, and writes each reply with its reward."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from task import ENV, MAX_REPLY_TOKENS, MODEL, TEMPERATURE, questions
from transformers import AutoModelForCausalLM, AutoTokenizer

from edge_gym import Client
from edge_gym.trl import Row

QUESTIONS = 150
BATCH_SIZE = 50
DECODINGS = {
    "greedy": {"do_sample": False},
    "sampled": {"do_sample": True, "temperature": TEMPERATURE, "top_k": 0},
}


def held_out(client: Client) -> list[Row]:
    """Two seeds may draw the same question, which would make the intervals too narrow."""
    distinct = {}
    for row in questions(client, "test", seeds=1000):
        distinct.setdefault(row["prompt"][-1]["content"], row)
    # In order of length, so that a batch holds little padding.
    return [distinct[prompt] for prompt in sorted(list(distinct)[:QUESTIONS], key=len)]


def replies(model: Any, tokenizer: Any, rows: list[Row], decoding: dict[str, Any]) -> Iterator[str]:
    for start in range(0, len(rows), BATCH_SIZE):
        prompts = [row["prompt"] for row in rows[start : start + BATCH_SIZE]]
        inputs = tokenizer.apply_chat_template(
            prompts, add_generation_prompt=True, padding=True, return_dict=True, return_tensors="pt"
        )
        output = model.generate(**inputs, max_new_tokens=MAX_REPLY_TOKENS, use_cache=True, **decoding)
        yield from tokenizer.batch_decode(output[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", help="the server's root")
    parser.add_argument("--model", default=MODEL, help="a name on the Hub, or a folder")
    parser.add_argument("--out", type=Path, required=True, help="a JSON Lines file")
    options = parser.parse_args()
    options.out.parent.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)

    client = Client(options.url)
    rows = held_out(client)
    tokenizer = AutoTokenizer.from_pretrained(options.model, padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(options.model, dtype=torch.float32)
    with options.out.open("w", buffering=1) as file:
        for name, decoding in DECODINGS.items():
            batch = [
                {"reset": json.loads(row["reset"]), "actions": [reply]}
                for row, reply in zip(rows, replies(model, tokenizer, rows, decoding), strict=True)
            ]
            scored = client.rollouts(ENV, batch)
            answers = [
                {
                    "seed": sent["reset"]["seed"],
                    "reply": sent["actions"][0],
                    "reward": rollout["return"],
                    "correct": rollout["steps"][0]["observation"]["was_correct"],
                }
                for sent, rollout in zip(batch, scored["rollouts"], strict=True)
            ]
            print(json.dumps({"decoding": name, "stats": scored["stats"], "answers": answers}), file=file)


if __name__ == "__main__":
    main()
