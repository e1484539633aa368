"""A --train-command for `edge-gym selfplay`: trains one role by GRPO with LoRA, on the rows of one phase."""

import argparse
import json
import os
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any

import torch
from judge import TIMEOUT_S, score
from lora import optimizer_for, update, with_lora
from policy import Policy, Request

from edge_gym import Client

WARM_UP_RATE = 1e-3
WARM_UP_BATCH = 2
GRPO_RATE = 1e-4
GRPO_BATCH = 4
# Rewards that differ by less are rounding.
EQUAL = 1e-6

Rows = list[dict[str, Any]]


def batches(rows: Rows, size: int, steps: int) -> Iterator[Rows]:
    endless = cycle(rows)
    return (list(islice(endless, size)) for _ in range(steps))


class Learner(Policy):
    def __init__(self, name: str, top_layers: int | None) -> None:
        super().__init__(name)
        self.model = with_lora(self.model, top_layers)

    def warm_up(self, rows: Rows, steps: int) -> Rows:
        """A model that never writes a valid reply earns equal rewards, and GRPO learns nothing from those."""
        optimizer = optimizer_for(self.model, WARM_UP_RATE)
        log = []
        for step, batch in enumerate(batches(rows, WARM_UP_BATCH, steps)):
            optimizer.param_groups[0]["lr"] = WARM_UP_RATE * min(1, 2 * (1 - step / steps))
            total = 0.0
            for row in batch:
                reply = self.reply_tokens(row["scripted_completion"])
                loss = -self.log_probabilities(row["prompt"], [reply])[0] / len(reply) / len(batch)
                loss.backward()
                total += loss.item()
            log.append(update(optimizer, {"loss": total}))
        return log

    def learn_from(self, row: dict[str, Any], replies: list[Any], rewards: list[float]) -> bool:
        """Adds a group's gradient, if its rewards are unequal. Equal replies are computed once."""
        centre, spread = fmean(rewards), pstdev(rewards)
        if spread < EQUAL:
            return False
        advantages: Counter[Any] = Counter()
        for reply, reward in zip(replies, rewards, strict=True):
            advantages[reply] += (reward - centre) / spread
        weights = torch.tensor(list(advantages.values()), device=self.device)
        (-(weights @ self.log_probabilities(row["prompt"], list(advantages))) / len(replies)).backward()
        return True

    def reinforce(self, client: Client, rows: Rows, steps: int, group: int, max_tokens: int) -> Rows:
        """GRPO with one update for each sample, so that no ratio needs clipping, and with no KL term."""
        optimizer = optimizer_for(self.model, GRPO_RATE)
        log = []
        for batch in batches(rows, GRPO_BATCH, steps):
            groups = self.sample([Request(row["prompt"], max_tokens, n=group) for row in batch])
            resets = [row["reset"] for row in batch for _ in range(group)]
            played, judged = score(client, resets, [self.text(reply) for each in groups for reply in each])
            rewards = [float(rollout["return"]) for rollout in played]
            unequal = sum(
                self.learn_from(row, replies, rewards[index * group : (index + 1) * group])
                for index, (row, replies) in enumerate(zip(batch, groups, strict=True))
            )
            figures = {
                "reward": fmean(rewards),
                "passed": fmean(rollout["passed"] for rollout in played),
                "groups": len(batch),
                "unequal_groups": unequal,
                "judged": judged,
            }
            log.append(update(optimizer, figures))
        return log

    def save(self, folder: str) -> None:
        self.model.merge_and_unload().save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, help="GRPO steps, of 4 prompts each (default: each row once)")
    parser.add_argument("--group", type=int, default=8, help="completions of each prompt")
    parser.add_argument("--warm-up", type=int, default=0, help="supervised steps before GRPO, in round 1")
    parser.add_argument("--top-layers", type=int, help="train only so many layers, of a Llama-like model")
    options = parser.parse_args()
    if "SELFPLAY_DATASET" not in os.environ:
        parser.error("run it through edge-gym selfplay --train-command, which sets the SELFPLAY_ variables")
    if options.group < 2 or (options.steps is not None and options.steps < 1):
        parser.error("--steps must be 1 or more, and --group 2 or more")

    output, round_number = os.environ["SELFPLAY_OUTPUT"], int(os.environ["SELFPLAY_ROUND"])
    rows = json.loads(Path(os.environ["SELFPLAY_DATASET"]).read_bytes())
    torch.manual_seed(round_number)
    learner = Learner(os.environ["SELFPLAY_MODEL"], options.top_layers)
    metrics = {}
    if options.warm_up > 0 and round_number == 1:
        metrics["warm_up"] = learner.warm_up(rows, options.warm_up)
    steps = options.steps or max(1, len(rows) // GRPO_BATCH)
    max_tokens = int(os.environ["SELFPLAY_MAX_TOKENS"])
    metrics["grpo"] = learner.reinforce(Client(timeout_s=TIMEOUT_S), rows, steps, options.group, max_tokens)
    learner.save(output)
    # serve.py serves a checkpoint under its folder's path.
    Path(os.environ["SELFPLAY_RESULT"]).write_text(json.dumps({"model": output, "metrics": metrics}))


if __name__ == "__main__":
    main()
