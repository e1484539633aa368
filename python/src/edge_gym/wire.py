"""The server's replies, as the plain dicts that they arrive as.

`return` is a keyword, so the types that hold it are declared by a call.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypedDict

Fields = dict[str, Any]

Action = str | Mapping[str, Any]
"""A model's raw reply, `{"message": an assistant message}`, or the environment's own action object."""


class Problem(TypedDict):
    loc: list[str | int]
    msg: str
    type: str


class Failure(TypedDict):
    code: str
    detail: str | list[Problem]


class Result(TypedDict):
    episode_id: str
    """None in a rollout, which stores no episode."""
    step: int
    observation: Any
    reward: float | None
    done: bool
    metadata: Fields


class Step(Result):
    action: Any


Grade = TypedDict(
    "Grade",
    {"episode_id": str, "task_id": str, "score": float, "passed": bool, "breakdown": Fields, "return": float},
)


class Trajectory(TypedDict):
    episode_id: str
    env: str
    env_version: int
    format: int
    created_at: str
    reset: Fields
    parent: NotRequired[Fields]
    initial: Result
    steps: list[Step]
    step_count: int
    settlement: NotRequired[Result]
    done: bool
    grade: NotRequired[Fields]


class Group(TypedDict):
    group_id: str
    results: list[Result]


class GroupStep(TypedDict):
    results: list[Result | Failure | None]
    advantages: NotRequired[list[float | None]]


class RolloutRequest(TypedDict):
    reset: Mapping[str, Any]
    actions: Sequence[Action]


Rollout = TypedDict(
    "Rollout",
    {
        "reset": NotRequired[Fields],
        "initial": NotRequired[Result],
        "steps": list[Result],
        "return": float,
        "normalized_return": float,
        "score": float,
        "passed": bool,
        "done": bool,
        "unused_actions": int,
        "advantage": float,
        "step_credit": list[float],
        "step_advantages": list[float],
    },
)


class Rollouts(TypedDict):
    rollouts: list[Rollout]
    stats: Fields


class EnvironmentInfo(TypedDict):
    id: str
    name: str
    description: str
    version: int
    revision: int
    url: str
    tasks: list[Fields]
    policies: list[str]


class Schemas(TypedDict):
    action: Fields
    observation: Fields
    state: Fields
    reset: Fields
    item: Fields


class Function(TypedDict):
    name: str
    description: str
    parameters: Fields


class FunctionTool(TypedDict):
    type: Literal["function"]
    function: Function


class EpisodePage(TypedDict):
    episodes: list[Fields]
    next_cursor: int | None


class Bank(TypedDict):
    name: str
    version: int
    count: int
    created_at: str


class Figures(TypedDict):
    count: int
    items: int
    mean_score: float | None
    ci95: list[float] | None
    mean_return: float | None
    return_ci95: list[float] | None
    pass_rate: float | None


class Level50(TypedDict):
    level: float
    bound: Literal["below", "above"] | None
    ci95: list[float | None]


class RunSummary(Figures):
    run_id: str
    env: str
    env_version: int
    revision: int
    mixed_revisions: bool
    name: str | None
    model: str | None
    system: str | None
    sampling: Fields | None
    sealed: bool
    locked: bool
    episodes: int | None
    epochs: int
    tasks: list[str] | None
    reset: Fields
    created_at: str
    status: Literal["open", "closing", "closed", "complete"]
    finished: int
    pending: int
    abandoned: int
    failed: int
    with_abandoned: Fields
    pass_at_k: dict[str, float]
    pass_hat_k: dict[str, float]
    usage: Fields | None
    judge_usage: Fields | None
    usage_claimed: bool
    usage_share: float | None
    mean_turns: float | None
    unreadable_share: float | None
    cut_off_share: float | None
    context_overflows: int
    reward_breakdown: dict[str, float] | None
    by_task: dict[str, Figures]
    by_level: dict[str, Figures]
    level_50: Level50 | None
    by_tag: dict[str, Figures]
    more_tags: bool
    score_histogram: list[int]
    curve: list[Fields]
    normalizer: Fields
    metrics: Fields


class PairedFigures(TypedDict):
    pairs: int
    mean_a: float | None
    mean_b: float | None
    difference: float | None
    ci95: list[float] | None
    p_value: float | None
    wins: int
    losses: int
    ties: int


class Comparison(PairedFigures):
    by_task: dict[str, PairedFigures]
    warnings: list[str]
    flipped: list[Fields]


class Evaluation(TypedDict):
    evaluation_id: str
    status: Literal["running", "paused", "complete", "cancelled"]
    reason: NotRequired[str]
    name: str | None
    model: str | None
    policy: str | None
    created_at: str
    suite: list[Fields]
    budget: Fields
    progress: Fields
    usage: Fields
    warnings: list[str]
    errors: list[Fields]
    runs: list[RunSummary]


class EvaluationPage(TypedDict):
    evaluations: list[Evaluation]
    next_cursor: int | None
