"""Warms up both roles, runs self-play, and writes report.md. The same command resumes."""

import argparse
import json
import os
import random
import shlex
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import Any

import torch
from judge import TIMEOUT_S, play
from policy import Policy, Request
from report import describe
from serve import BATCH, Server
from train import WARM_UP_BATCH, Learner, Rows

from edge_gym import Client

HERE = Path(__file__).resolve().parent
RESET = {"style": "short", "n_users": 100, "max_path_hops": 3, "duplicate_threshold": 0.99}
REPLY_TOKENS = 64
# Each seed is another world. Self-play's own is 7.
WARM_UP_SEEDS = range(100, 104)
HELD_OUT_SEEDS = range(200, 204)


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def flags(**values: object) -> list[str]:
    return [str(part) for name, value in values.items() for part in (f"--{name.replace('_', '-')}", value)]


@contextmanager
def running(command: list[str]) -> Iterator[Any]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


class Experiment:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.out: Path = options.out.resolve()
        self.cli = shlex.split(options.edge_gym)
        self.cpu_minutes: dict[str, float] = {}

    def stage(self, name: str, work: Callable[[], Any]) -> Any:
        """The result of the work, which is skipped if an earlier run has finished it."""
        path = self.out / f"{name}.json"
        if not path.exists():
            print(f"Stage: {name}", file=sys.stderr, flush=True)
            before = cpu_seconds()
            record = {"result": work(), "cpu_seconds": cpu_seconds() - before}
            path.with_suffix(".partial").write_text(json.dumps(record))
            path.with_suffix(".partial").replace(path)
        record = json.loads(path.read_bytes())
        self.cpu_minutes[name] = record["cpu_seconds"] / 60
        return record["result"]

    def selfplay(self, *arguments: str) -> Any:
        with running([*self.cli, "selfplay", "--json", "--reset", json.dumps(RESET), *arguments]) as process:
            output = process.communicate()[0]
        if process.returncode != 0:
            sys.exit("edge-gym selfplay failed. The same command goes on from here")
        return json.loads(output)

    def scripted_rows(self, seeds: range, count: int) -> dict[str, Rows]:
        """Up to `count` rows for each role, with their right replies, from a dry run in each seed's world."""
        rows: dict[str, Rows] = {"generator": [], "answerer": []}
        each = -(-count // len(seeds))
        for seed in seeds:
            folder = self.out / "worlds" / str(seed)
            sizes = flags(prompts=each, tasks=each, base_tasks=0, eval_tasks=1)
            self.selfplay("--dry-run", *flags(out=folder, seed=seed, rounds=1), *sizes)
            for role, found in rows.items():
                found += json.loads((folder / "round_001" / f"{role}_dataset.json").read_bytes())
        return {role: random.Random(0).sample(found, min(count, len(found))) for role, found in rows.items()}

    def warm_up(self, role: str, rows: Rows) -> dict[str, Any]:
        torch.manual_seed(0)
        learner = Learner(self.options.model, None)
        log = learner.warm_up(rows, len(rows) // WARM_UP_BATCH)
        learner.save(str(self.out / f"warm_{role}"))
        return {"model": str(self.out / f"warm_{role}"), "steps": log}

    def play_rounds(self, gym_url: str, generator: str, answerer: str) -> Any:
        with Server(0, [], self.out) as server:
            Thread(target=server.serve_forever, daemon=True).start()
            prompts = self.options.prompts
            summary = self.selfplay(
                *flags(
                    out=self.out / "selfplay", url=gym_url, base_url=server.url, rounds=self.options.rounds
                ),
                *flags(generator_model=generator, answerer_model=answerer),
                *flags(generator_max_tokens=REPLY_TOKENS, answerer_max_tokens=REPLY_TOKENS),
                *flags(prompts=prompts, tasks=prompts, base_tasks=prompts // 2, eval_tasks=prompts // 4 or 1),
                # A second attempt would count the hardest prompts again in the share of valid proposals.
                *flags(attempts=1, concurrency=BATCH, timeout=TIMEOUT_S),
                *flags(train_command=shlex.join([sys.executable, str(HERE / "train.py")])),
            )
            server.shutdown()
        return summary

    def examine(self, client: Client, model: str, rows: Rows) -> Rows:
        policy = Policy(model)
        marks = []
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH]
            replies = policy.sample([Request(row["prompt"], REPLY_TOKENS, temperature=0) for row in batch])
            actions = [{"text": policy.text(reply)} for [reply] in replies]
            played = play(client, [row["reset"] for row in batch], actions)
            marks += [
                {"score": rollout["score"], "passed": rollout["passed"], **action}
                for rollout, action in zip(played, actions, strict=True)
            ]
        return marks

    def run(self, gym_url: str) -> str:
        options, client = self.options, Client(gym_url, timeout_s=TIMEOUT_S)
        lessons = self.stage("warm_up_rows", lambda: self.scripted_rows(WARM_UP_SEEDS, options.warm_up))
        # The answerer has less to learn, and self-play needs one that still makes mistakes.
        lessons["answerer"] = lessons["answerer"][: options.warm_up // 2]
        held_out = self.stage("held_out_rows", lambda: self.scripted_rows(HELD_OUT_SEEDS, options.held_out))
        # Prompts of like length waste less of a batch on padding.
        questions = sorted(held_out["answerer"], key=lambda row: len(row["prompt"][0]["content"]))

        def warmed(role: str) -> str:
            return self.stage(f"warm_up_{role}", lambda: self.warm_up(role, lessons[role]))["model"]

        def marks(name: str, model: str) -> Rows:
            return self.stage(f"held_out_{name}", lambda: self.examine(client, model, questions))

        answerer = warmed("answerer")
        after_warm_up = marks("warmed", answerer)
        generator = warmed("generator")
        summary = self.stage("rounds", lambda: self.play_rounds(gym_url, generator, answerer))
        final = marks("final", summary["models"]["answerer"]["model"])
        return describe(summary, marks("original", options.model), after_warm_up, final, self.cpu_minutes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--prompts", type=int, default=16, help="the generator's prompts in a round")
    parser.add_argument("--warm-up", type=int, default=128, help="the generator's supervised examples")
    parser.add_argument("--held-out", type=int, default=200, help="questions about worlds never trained on")
    parser.add_argument("--edge-gym", default="npx edge-gym", help="the command that runs Edge Gym")
    options = parser.parse_args()
    settings = {
        name: getattr(options, name) for name in ("model", "rounds", "prompts", "warm_up", "held_out")
    }
    if min(options.warm_up, options.held_out, options.prompts) < 4:
        parser.error("--warm-up, --held-out and --prompts must be 4 or more")
    options.out.mkdir(parents=True, exist_ok=True)
    experiment = Experiment(options)
    if (saved := experiment.stage("settings", lambda: settings)) != settings:
        parser.error(f"{options.out} holds a run with {saved}. Pass the same, or pick another --out")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    serving = flags(port=0, state=experiment.out / "state", hang_timeout=TIMEOUT_S)
    with running([*experiment.cli, "serve", "--json", *serving]) as gym:
        report = experiment.run(json.loads(gym.stdout.readline() or sys.exit("edge-gym serve failed"))["url"])
    (options.out / "report.md").write_text(report)
    print(report)


if __name__ == "__main__":
    main()
