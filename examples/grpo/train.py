"""Trains a small model on the CPU with GRPO. Edge Gym supplies the prompts and the rewards."""

import argparse
import csv
import time
from pathlib import Path
from typing import Any, TextIO

import torch
from datasets import Dataset
from task import ENV, MAX_REPLY_TOKENS, MODEL, TEMPERATURE, questions
from transformers import AutoModelForCausalLM, TrainerCallback
from trl import GRPOConfig, GRPOTrainer

from edge_gym import Client
from edge_gym.trl import RewardFunction

TRAINED_LAYERS = 10
GROUP_SIZE = 4
QUESTIONS_PER_STEP = 2


class TimedRun(TrainerCallback):
    """Writes each step's mean reward, and stops before a step that might pass the time limit."""

    def __init__(self, minutes: float, file: TextIO) -> None:
        self.limit_s = minutes * 60
        self.rows = csv.writer(file, lineterminator="\n")
        self.rows.writerow(["step", "seconds", "reward"])

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.began = time.monotonic()
        self.elapsed_s = self.slowest_step_s = 0

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        if "reward" not in logs:
            return
        step_s = time.monotonic() - self.began - self.elapsed_s
        self.elapsed_s += step_s
        self.slowest_step_s = max(self.slowest_step_s, step_s)
        self.rows.writerow([state.global_step, round(self.elapsed_s), round(logs["reward"], 4)])
        control.should_training_stop |= self.elapsed_s + self.slowest_step_s > self.limit_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", help="the server's root")
    parser.add_argument("--out", type=Path, required=True, help="a folder for the model and rewards.csv")
    parser.add_argument("--minutes", type=float, default=30)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    client = Client(options.url)
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    # The backward pass stops at the first frozen layer, which buys more steps in the same time.
    model.requires_grad_(False)
    model.model.layers[-TRAINED_LAYERS:].requires_grad_(True)

    config = GRPOConfig(
        output_dir=options.out,
        use_cpu=True,
        bf16=False,
        activation_checkpointing=False,
        pad_to_multiple_of=None,
        learning_rate=1e-4,
        lr_scheduler_type="constant",
        num_generations=GROUP_SIZE,
        per_device_train_batch_size=GROUP_SIZE * QUESTIONS_PER_STEP,
        max_completion_length=MAX_REPLY_TOKENS,
        temperature=TEMPERATURE,
        # Dividing by a group's deviation would make a point of confidence weigh as much as a right answer.
        scale_rewards="none",
        logging_steps=1,
        save_strategy="no",
        report_to="none",
        seed=0,
    )
    with open(options.out / "rewards.csv", "w", buffering=1) as file:
        trainer = GRPOTrainer(
            model=model,
            args=config,
            train_dataset=Dataset.from_list(questions(client, "train", seeds=1000)),
            reward_funcs=RewardFunction(client, ENV),
            callbacks=[TimedRun(options.minutes, file)],
        )
        trainer.train()
    trainer.save_model(options.out / "model")


if __name__ == "__main__":
    main()
