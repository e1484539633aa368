"""Spaces for language models. Gymnasium's own `Text` admits only a listed set of characters."""

import json
import string
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import Space

from edge_gym.wire import Fields

SAMPLED_TEXT_CHARS = 8
SAMPLED_NUMBER_SPAN = 100


def _sample(schema: Fields, random: np.random.Generator) -> object:
    def pick(choices: list[Any]) -> Any:
        return choices[random.integers(len(choices))]

    if "const" in schema:
        return schema["const"]
    if "enum" in schema:
        return pick(schema["enum"])
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        return _sample(
            pick([branch for branch in branches if branch.get("type") != "null"] or branches), random
        )
    kinds = schema.get("type", "null")
    low = max(schema.get("minimum", 0), min(0, schema.get("maximum", 0)))
    high = min(schema.get("maximum", np.inf), low + SAMPLED_NUMBER_SPAN)
    match kinds if isinstance(kinds, str) else kinds[0]:
        case "object":
            return {name: _sample(field, random) for name, field in schema.get("properties", {}).items()}
        case "array":
            return [_sample(schema.get("items", {}), random) for _ in range(schema.get("minItems", 0))]
        case "string":
            return "".join(random.choice(list(string.ascii_lowercase), SAMPLED_TEXT_CHARS))
        case "integer":
            return int(random.integers(low, high, endpoint=True))
        case "number":
            return round(float(random.uniform(low, high)), 2)
        case "boolean":
            return pick([True, False])
    return None


class SchemaSpace(Space[Any]):
    """Values that a JSON Schema describes. The server checks them; `contains` looks only at the type."""

    members: type | tuple[type, ...] = Mapping

    def __init__(self, schema: Fields) -> None:
        super().__init__()
        self.schema = schema

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        return _sample(self.schema, self.np_random)

    def contains(self, x: Any) -> bool:
        return isinstance(x, self.members)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SchemaSpace) and (type(other), other.schema) == (type(self), self.schema)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.schema.get('title', '')})"


class PromptSpace(SchemaSpace):
    """Any text."""

    members = str

    def __init__(self) -> None:
        super().__init__({"type": "string"})


class ActionSpace(SchemaSpace):
    """A model's raw reply, or the environment's action object."""

    members = (str, Mapping)

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        """As text, so that a draw which breaks a rule beyond the schema is scored and not refused."""
        return json.dumps(super().sample())
