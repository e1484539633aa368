"""The one error that the package raises about a server."""

from edge_gym.wire import Problem

PASSING_STATUSES = (408, 429, 502, 503, 504)


class _BadReply(str):
    """Also equals the name that release 0.1.0 had for this code."""

    def __eq__(self, other: object) -> bool:
        return other in ("bad_reply", "unexpected_reply")

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


BAD_REPLY = _BadReply("bad_reply")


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

    @property
    def retryable(self) -> bool:
        """Whether the same request may succeed later."""
        return self.code == "unreachable" or self.status in PASSING_STATUSES

    def __str__(self) -> str:
        return self.detail if isinstance(self.detail, str) else "; ".join(map(_describe, self.detail))
