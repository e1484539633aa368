"""A tool as a method. TRL takes no schemas: it has `transformers` read type hints and docstrings."""

import json
import re
from collections.abc import Callable
from functools import reduce
from inspect import Parameter, Signature
from operator import or_
from types import GenericAlias
from typing import Any, Literal

from edge_gym.wire import Fields, Function

HINTS = {"string": str, "integer": int, "number": float, "boolean": bool, "object": dict}


def _branches(schema: Fields) -> list[Fields]:
    return list(schema.get("anyOf", [schema]))


def _is_optional(schema: Fields) -> bool:
    return any(branch.get("type") == "null" for branch in _branches(schema))


def _hint(schema: Fields) -> Any:
    if "anyOf" in schema:
        return reduce(or_, map(_hint, schema["anyOf"]))
    if "enum" in schema:
        return Literal[tuple(schema["enum"])]
    if schema["type"] == "array":
        return GenericAlias(list, _hint(schema["items"]))
    return HINTS.get(schema["type"], type(None))


def _has_fields(schema: Fields) -> bool:
    return any("properties" in it or ("items" in it and _has_fields(it["items"])) for it in _branches(schema))


def _line(text: str) -> str:
    """Nothing in a description may pass for a docstring's heading."""
    return re.sub(r"(Args|Returns|Raises):", r"\1", " ".join(text.split()))


def _argument_text(name: str, schema: Fields) -> str:
    text = schema.get("description") or name
    if _has_fields(schema):
        # A type hint cannot hold an object's fields.
        shape = {key: value for key, value in schema.items() if key != "description"}
        text = f"{text.rstrip('.')}. JSON Schema: {json.dumps(shape, ensure_ascii=False)}"
    return _line(text)


def described_method(function: Function, call: Callable[[Any, str, Fields], str]) -> Callable[..., str]:
    """The method takes any arguments, so that wrong ones reach the environment and are scored."""

    def method(self: object, /, **arguments: Any) -> str:
        return call(self, function["name"], arguments)

    fields: dict[str, Fields] = function["parameters"].get("properties", {})
    hints = {name: _hint(schema) for name, schema in fields.items()}
    # Only this kind of parameter may have a keyword for its name, such as `from`.
    parameters = [
        Parameter(
            name,
            Parameter.POSITIONAL_ONLY,
            default=None if _is_optional(fields[name]) else Parameter.empty,
            annotation=hints[name],
        )
        for name in sorted(fields, key=lambda name: _is_optional(fields[name]))
    ]
    lines = [f"    {name}: {_argument_text(name, schema)}" for name, schema in fields.items()]
    method.__name__ = function["name"]
    method.__doc__ = "\n".join([_line(function["description"]), *(["", "Args:", *lines] if lines else [])])
    method.__annotations__ = hints
    vars(method)["__signature__"] = Signature([Parameter("_self", Parameter.POSITIONAL_ONLY), *parameters])
    return method
