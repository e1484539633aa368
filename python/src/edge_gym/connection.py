"""What the sync and the async client share: settings, retries and the reading of replies."""

import os
import random
import time
from collections.abc import Iterator
from typing import Any, Generic, TypeVar

import httpx

from edge_gym.call import Call
from edge_gym.errors import BAD_REPLY, PASSING_STATUSES, GymError

DEFAULT_URL = "http://localhost:8787"
FIRST_DELAY_S = 0.1
LONGEST_DELAY_S = 5.0
RATE_LIMITED = 429
NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
EXCERPT_CHARS = 200
JSON_LINES = "application/x-ndjson"

T = TypeVar("T")
Http = TypeVar("Http", httpx.Client, httpx.AsyncClient)
Outcome = httpx.Response | httpx.TransportError


def _delays() -> Iterator[float]:
    delay = FIRST_DELAY_S
    while True:
        # The system's generator, so that a retry does not disturb a trainer's seeded one.
        yield random.SystemRandom().uniform(delay / 2, delay)
        delay = min(2 * delay, LONGEST_DELAY_S)


def _refusal(response: httpx.Response) -> GymError:
    try:
        body = response.json()
        return GymError(body["code"], body["detail"], response.status_code)
    except (ValueError, TypeError, KeyError):
        return _foreign(response)


def _foreign(response: httpx.Response) -> GymError:
    excerpt = response.text[:EXCERPT_CHARS]
    detail = f"{response.url} answered {response.status_code}, but not as Edge Gym does: {excerpt!r}"
    return GymError(BAD_REPLY, detail, response.status_code)


def whole(response: httpx.Response) -> httpx.Response:
    """JSON Lines that the server could not finish end inside a line, and count as a lost reply."""
    if response.headers.get("content-type") == JSON_LINES and response.content[-1:] not in (b"", b"\n"):
        raise httpx.ReadError("its reply ended in the middle of a line")
    return response


class Connection(Generic[Http]):
    _http: Http

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        timeout_s: float = 60,
        retry_for_s: float = 60,
    ) -> None:
        """
        Args:
            url: The server's root. By default `EDGE_GYM_URL`, or else http://localhost:8787.
            key: By default the URL's password, or else `EDGE_GYM_KEY`.
            timeout_s: How long to wait for one reply.
            retry_for_s: How long after its first failure a request is still sent again.
        """
        given = httpx.URL(url or os.environ.get("EDGE_GYM_URL") or DEFAULT_URL)
        if given.scheme not in ("http", "https"):
            raise ValueError(f"The server's URL must begin with http:// or https://, as in {DEFAULT_URL}")
        if "envs" in given.path.split("/"):
            raise ValueError("Give the server's root URL, without /envs/...; calls name their environment")
        self.url = str(given.copy_with(userinfo=b"")).rstrip("/")
        self._key = (key or given.password or os.environ.get("EDGE_GYM_KEY", "")).strip()
        self._timeout_s = timeout_s
        self._retry_for_s = retry_for_s
        self._has_answered = False
        self._http = self._open()

    def _open(self) -> Http:
        raise NotImplementedError

    def __getstate__(self) -> dict[str, Any]:
        """Trainers pickle their reward functions. A copy opens connections of its own."""
        return {name: value for name, value in vars(self).items() if name != "_http"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._http = self._open()

    def _request(self, call: Call[T]) -> httpx.Request:
        headers = {"content-type": call.media_type} if call.content is not None else {}
        if self._key:
            headers["authorization"] = f"Bearer {self._key}"
        return self._http.build_request(
            call.method,
            self.url + call.path,
            content=call.content,
            params=call.query or None,
            headers=headers,
            timeout=self._timeout_s,
        )

    def _may_retry(self, call: Call[T], outcome: Outcome) -> bool:
        if isinstance(outcome, httpx.Response):
            self._has_answered = True
            status = outcome.status_code
            return status == RATE_LIMITED or (call.repeatable and status in PASSING_STATUSES)
        if isinstance(outcome, NEVER_SENT):
            # A server that has answered may be restarting. One that never has is more likely a wrong URL.
            return self._has_answered
        return call.repeatable

    def _read(self, call: Call[T], outcome: Outcome, is_retry: bool) -> T:
        if not isinstance(outcome, httpx.Response):
            cause = str(outcome) or type(outcome).__name__
            raise GymError("unreachable", f"No answer from {self.url}: {cause}") from outcome
        if not outcome.is_success:
            refusal = _refusal(outcome)
            # The try whose reply was lost may have done the deletion.
            if not (is_retry and call.method == "DELETE" and refusal.code == "not_found"):
                raise refusal
        try:
            return call.read(outcome.content)
        except ValueError as error:
            raise _foreign(outcome) from error


class Backoff:
    """The waits between one call's attempts."""

    def __init__(self, retry_for_s: float) -> None:
        self._retry_for_s = retry_for_s
        self._deadline: float | None = None
        self._delays = _delays()
        self.has_waited = False

    def next_wait(self, outcome: Outcome) -> float | None:
        """None once the time for retries is up."""
        now = time.monotonic()
        self._deadline = self._deadline or now + self._retry_for_s
        asked = outcome.headers.get("retry-after", "") if isinstance(outcome, httpx.Response) else ""
        wait = next(self._delays) + (float(asked) if asked.replace(".", "", 1).isdecimal() else 0)
        if now + wait >= self._deadline:
            return None
        self.has_waited = True
        return wait
