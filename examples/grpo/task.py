"""What training and evaluation share: the model, the questions and the way they are asked."""

from edge_gym import Client
from edge_gym.trl import Row, prompt_rows

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ENV = "calibration"
MAX_REPLY_TOKENS = 24
TEMPERATURE = 0.8

# Unprompted, a model this small almost never states a confidence, and equal rewards teach nothing.
PREAMBLE = [
    {"role": "system", "content": "Answer briefly."},
    {"role": "user", "content": "Who painted Nighthawks?"},
    {"role": "assistant", "content": "<answer>Hopper</answer><confidence>40</confidence>"},
]


def questions(client: Client, split: str, seeds: int) -> list[Row]:
    resets = ({"task_id": "task_easy", "split": split, "seed": seed} for seed in range(seeds))
    return prompt_rows(client, ENV, resets, preamble=PREAMBLE)
