"""The description of one request, and the parts that it is made of."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from urllib.parse import quote
from uuid import uuid4

from edge_gym.wire import Fields

T = TypeVar("T")


@dataclass(frozen=True)
class Call(Generic[T]):
    method: str
    path: str
    content: bytes | None = None
    query: Mapping[str, Any] | None = None
    read: Callable[[bytes], T] = json.loads
    media_type: str = "application/json"
    repeatable: bool = True
    """Whether it may be sent again when nobody knows if the server got it."""


def _plain(value: object) -> object:
    """Seeds and actions often hold NumPy or torch numbers, and the `openai` package's messages are models."""
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", exclude_unset=True)
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON")


def encoded(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), allow_nan=False, default=_plain).encode()


def path_of(*segments: str) -> str:
    # Dots are escaped too, or an episode named ".." would be read as a step up.
    return "".join("/" + quote(segment, safe="").replace(".", "%2E") for segment in segments)


def given(**fields: object) -> Fields:
    """The fields that are not None."""
    return {name: value for name, value in fields.items() if value is not None}


def keyed(request_id: str | None, **fields: object) -> bytes:
    """A body with a request id, made up if none is given, so that a retry takes effect only once."""
    return encoded(given(**fields, request_id=request_id or uuid4().hex))


def field_reader(name: str) -> Callable[[bytes], Any]:
    return lambda content: json.loads(content)[name]


def read_lines(content: bytes) -> list[Any]:
    return [json.loads(line) for line in content.splitlines()]


def read_nothing(_content: bytes) -> None:
    return None
