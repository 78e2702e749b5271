"""What a request may hold, and how its fields are read."""

import json
from typing import Any, TypeVar

from janken import InputError, Rules

MOST_MEGABYTES = 8
MOST_SHAPES = 201
MOST_THROWS = 10_000
MOST_SECONDS = 30
MOST_REPLAYS = 4  # of long games, at once

Fields = dict[str, Any]
T = TypeVar("T")

_KINDS = {str: "text", int: "a whole number", list: "a list", dict: "an object"}


def parse_fields(body: bytes) -> Fields:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the request is not valid JSON: {error}") from None
    if not isinstance(fields, dict):
        raise InputError("the request must be a JSON object")
    return fields


def field(fields: Fields, key: str, kind: type[T]) -> T:
    value = fields.get(key)
    if type(value) is not kind:
        raise InputError(f"the request needs '{key}', as {_KINDS[kind]}")
    return value


def optional(fields: Fields, key: str, kind: type[T]) -> T | None:
    return None if fields.get(key) is None else field(fields, key, kind)


def rules_in(fields: Fields, key: str = "rules") -> Rules:
    """Rules as data or by a built-in name, never a file's. Large ones are refused unread."""
    return Rules.from_dict(fields.get(key, "classic"), most_shapes=MOST_SHAPES)
