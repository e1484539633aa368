"""The one error that the package raises about a server."""

from edge_gym.wire import Problem


def _describe(problem: Problem) -> str:
    place = ".".join(map(str, problem["loc"]))
    return f"{place}: {problem['msg']}" if place else problem["msg"]


class GymError(Exception):
    """A refusal by the server, or, with the code `unreachable` and no status, no answer at all."""

    def __init__(self, code: str, detail: str | list[Problem], status: int | None = None) -> None:
        super().__init__(code, detail, status)
        self.code = code
        self.detail = detail
        self.status = status

    def __str__(self) -> str:
        return self.detail if isinstance(self.detail, str) else "; ".join(map(_describe, self.detail))
