"""A --train-command for `edge-gym selfplay`: trains one role with TRL, on the data set of one phase."""

import argparse
import json
import os
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from judge import ENV, JudgedReward
from transformers import AutoModelForCausalLM, Trainer
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from edge_gym import Client
from edge_gym.trl import RewardFunction

LEARNING_RATES = {"generator": 5e-6, "answerer": 3e-6}
WARM_UP_RATE = 2e-4
KL_WEIGHT = 0.01
CLIP = 0.2
TEMPERATURE = 0.7
LOGGED = ("loss", "grad_norm", "reward", "reward_std")

Rows = list[dict[str, Any]]


def load(name: str, top_layers: int | None) -> Any:
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    if top_layers:
        model.requires_grad_(False)
        model.model.layers[-top_layers:].requires_grad_(True)
    return model


def shared_settings(output: str, steps: int) -> dict[str, Any]:
    has_gpu = torch.cuda.is_available()
    return {
        "output_dir": output,
        "max_steps": steps,
        "use_cpu": not has_gpu,
        "bf16": has_gpu and torch.cuda.is_bf16_supported(),
        "activation_checkpointing": has_gpu,
        "pad_to_multiple_of": None,
        "lr_scheduler_type": "constant",
        "logging_steps": 1,
        "save_strategy": "no",
        "report_to": "none",
        "seed": int(os.environ["SELFPLAY_ROUND"]),
    }


def warm_up(model: Any, rows: Rows, output: str, steps: int) -> Trainer:
    """A model that never writes a valid reply earns equal rewards, and GRPO learns nothing from those."""
    pairs = [
        {
            "prompt": row["prompt"],
            "completion": [{"role": "assistant", "content": row["scripted_completion"]}],
        }
        for row in rows
    ]
    config = SFTConfig(
        **shared_settings(output, steps),
        learning_rate=WARM_UP_RATE,
        per_device_train_batch_size=1,
        max_length=None,
    )
    return SFTTrainer(model=model, args=config, train_dataset=Dataset.from_list(pairs))


def reinforce(model: Any, rows: Rows, output: str, steps: int, group: int) -> Trainer:
    role = os.environ["SELFPLAY_ROLE"]
    config = GRPOConfig(
        **shared_settings(output, steps),
        learning_rate=LEARNING_RATES[role],
        num_generations=group,
        per_device_train_batch_size=group,
        max_completion_length=int(os.environ["SELFPLAY_MAX_TOKENS"]),
        temperature=TEMPERATURE,
        beta=KL_WEIGHT,
        epsilon=CLIP,
    )
    reward = JudgedReward(Client()) if role == "generator" else RewardFunction(Client(), ENV)
    dataset = Dataset.from_list(rows).select_columns(["prompt", "reset"])
    return GRPOTrainer(model=model, args=config, train_dataset=dataset, reward_funcs=reward)


def fit(trainer: Trainer) -> Rows:
    """Trains and saves, and gives each step's figures."""
    trainer.train()
    trainer.save_model()
    steps = [entry for entry in trainer.state.log_history if "loss" in entry]
    return [{name: entry[name] for name in LOGGED if name in entry} for entry in steps]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=64, help="GRPO steps, each on one prompt")
    parser.add_argument("--group", type=int, default=4, help="completions of each prompt")
    parser.add_argument("--warm-up", type=int, default=0, help="supervised steps before GRPO, in round 1")
    parser.add_argument("--top-layers", type=int, help="train only so many layers, of a Llama-like model")
    options = parser.parse_args()
    if "SELFPLAY_DATASET" not in os.environ:
        parser.error("run it through edge-gym selfplay --train-command, which sets the SELFPLAY_ variables")
    if options.steps < 1:
        parser.error("--steps must be 1 or more")

    name, output = os.environ["SELFPLAY_MODEL"], os.environ["SELFPLAY_OUTPUT"]
    rows = json.loads(Path(os.environ["SELFPLAY_DATASET"]).read_bytes())
    metrics = {}
    if options.warm_up > 0 and os.environ["SELFPLAY_ROUND"] == "1":
        metrics["warm_up"] = fit(warm_up(load(name, options.top_layers), rows, output, options.warm_up))
        # GRPO loads its reference model by the policy's name, which must lead to the warmed weights.
        name = output
    metrics["grpo"] = fit(
        reinforce(load(name, options.top_layers), rows, output, options.steps, options.group)
    )
    # serve.py serves a checkpoint under its folder's path.
    Path(os.environ["SELFPLAY_RESULT"]).write_text(json.dumps({"model": output, "metrics": metrics}))


if __name__ == "__main__":
    main()
