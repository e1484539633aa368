"""Adapters for TRL's `GRPOTrainer`. They follow its calling conventions, and import nothing of it."""

from edge_gym.trl.environments import ToolEnvironment, environment_factory
from edge_gym.trl.rewards import RewardFunction, Row, prompt_rows
from edge_gym.trl.runs import FollowRun, LogRun

__all__ = [
    "FollowRun",
    "LogRun",
    "RewardFunction",
    "Row",
    "ToolEnvironment",
    "environment_factory",
    "prompt_rows",
]
