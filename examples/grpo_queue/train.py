"""Trains a small model with GRPO on bug-triage's queue, and scores it on held-out queues before and after."""

import argparse
import json
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from examples.grpo_queue.report import write_report
from examples.grpo_queue.triager import Reading, Reply, Triager
from examples.selfplay.lora import optimizer_for, update

from edge_gym import Client

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ENV = "bug-triage"
RESET: dict[str, Any] = {"task_id": "queue", "level": 1, "prompt": True}
GROUP_SIZE = 6
LEARNING_RATE = 5e-4
TIMEOUT_S = 600


def first_prompt(group: Any) -> str:
    return group["results"][0]["metadata"]["prompt"]


def play(
    client: Client, triager: Triager, group: Any, opening: Reading, greedy: bool = False
) -> tuple[list[list[Reply]], Any]:
    """Plays a group to its end. Returns each member's replies, and the server's last answer.

    `opening` is the reading of the first prompt, which holds the triage policy. A later report follows
    it without the replies between, since it comes with the team and the open bugs as those left them.
    """
    answer = group
    episodes: list[list[Reply]] = [[] for _ in group["results"]]
    while not answer["results"][0]["done"]:
        members_by_prompt = defaultdict(list)
        for member, result in enumerate(answer["results"]):
            members_by_prompt[result["metadata"]["prompt"]].append(member)
        for prompt, members in members_by_prompt.items():
            reading = opening if answer is group else triager.read([first_prompt(group), prompt], opening)
            developers = answer["results"][members[0]]["observation"]["available_developers"]
            replies = triager.write(reading, developers, len(members), greedy)
            for member, reply in zip(members, replies, strict=True):
                episodes[member].append(reply)
        answer = client.step_group(group["group_id"], [replies[-1].text for replies in episodes])
        if failures := [result for result in answer["results"] if "done" not in result]:
            raise RuntimeError(f"The server refused a step: {failures[0]}")
    return episodes, answer


@torch.no_grad()
def evaluate(client: Client, triager: Triager, path: Path, count: int, openings: dict[int, Reading]) -> None:
    """`openings` keeps the readings of the first prompts from one evaluation to the next."""
    run_id = client.create_run(ENV, name=f"grpo-queue-{path.stem}", model=MODEL)["run_id"]
    with path.open("w", buffering=1) as file:
        for seed in range(count):
            group: Any = client.create_group(ENV, 1, **RESET, split="test", seed=seed, run_id=run_id)
            openings[seed] = triager.read([first_prompt(group)], openings.get(seed))
            [replies], answer = play(client, triager, group, openings[seed], greedy=True)
            grade = client.grade(ENV, answer["results"][0]["episode_id"])
            texts = [reply.text for reply in replies]
            print(json.dumps({"seed": seed, "replies": texts, **grade, **grade["breakdown"]}), file=file)
            print(f"{path.stem}: {seed + 1} of {count}", file=sys.stderr)
    client.close_run(run_id)


def train(client: Client, triager: Triager, out: Path, steps: int) -> None:
    run_id = client.create_run(ENV, name="grpo-queue-train", model=MODEL)["run_id"]
    optimizer = optimizer_for(triager.model, LEARNING_RATE)
    with (out / "rewards.csv").open("w", buffering=1) as file:
        print("step,cpu_seconds,reward,grad_norm", file=file)
        for step in range(1, steps + 1):
            group = client.create_group(ENV, GROUP_SIZE, **RESET, split="train", seed=step, run_id=run_id)
            episodes, answer = play(client, triager, group, triager.read([first_prompt(group)]))
            log_probabilities = torch.stack([reply.log_probability for each in episodes for reply in each])
            # A step's advantage judges it by its own credit; the episode's adds what it did to later steps.
            advantages = torch.tensor(answer["step_advantages"]) + torch.tensor(answer["advantages"])[:, None]
            # With one update for each group, GRPO's probability ratio is 1 and its clipping does nothing.
            (-advantages.flatten().to(triager.device) * log_probabilities).mean().backward()
            reward = fmean(result["metadata"]["return"] for result in answer["results"])
            figures = {"step": step, "cpu_seconds": round(time.process_time()), "reward": reward}
            print(*update(optimizer, figures).values(), sep=",", file=file)
            triager.model.save_pretrained(out / "adapter", save_embedding_layers=False)
    client.close_run(run_id)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", help="the server's root")
    parser.add_argument("--out", type=Path, required=True, help="a new folder for the results")
    parser.add_argument("--steps", type=int, default=24, help="updates, each on one group")
    parser.add_argument("--held-out", type=int, default=30, help="queues of the test split")
    options = parser.parse_args()
    if options.steps < 1 or options.held_out < 2:
        parser.error("--steps must be 1 or more, and --held-out 2 or more")
    if any(options.out.glob("*")):
        parser.error(f"{options.out} is not empty, and the results of two runs must not mix")
    options.out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)

    client, triager = Client(options.url, timeout_s=TIMEOUT_S), Triager(MODEL)
    openings: dict[int, Reading] = {}
    evaluate(client, triager, options.out / "before.jsonl", options.held_out, openings)
    train(client, triager, options.out, options.steps)
    evaluate(client, triager, options.out / "after.jsonl", options.held_out, openings)
    print(write_report(options.out))
    print(f"It took {time.process_time() / 60:.0f} CPU-minutes.")


if __name__ == "__main__":
    main()
