"""What a request may hold, and how its fields are read."""

import json
import re
from typing import Any, TypeVar

from janken import InputError, Rules

MOST_MEGABYTES = 8
MOST_SHAPES = 201
MOST_THROWS = 10_000
MOST_SECONDS = 30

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


def check_size(shapes: int) -> None:
    if shapes > MOST_SHAPES:
        raise InputError(
            f"the page takes at most {MOST_SHAPES} shapes, and these rules have {shapes:,}; "
            "the command `janken rules` takes more"
        )


def rules_in(fields: Fields, key: str = "rules") -> Rules:
    """Rules as data or by a built-in name, never a file's. Large ones are refused unread."""
    value = fields.get(key, "classic")
    if isinstance(value, list):  # as pairs, since JavaScript reorders an object's numeric keys
        try:
            value = dict(value)
        except (TypeError, ValueError):
            raise InputError(f"'{key}' as a list must hold [name, entry] pairs") from None
    if isinstance(value, dict):
        check_size(sum(not str(name).startswith("$") for name in value))
        return Rules.from_dict(value)
    if isinstance(value, str) and (cycle := re.fullmatch(r"cycle:([0-9]{1,9})", value)):
        check_size(int(cycle[1]))
    elif not (isinstance(value, str) and value in Rules.built_in()):
        names = ", ".join(Rules.built_in())
        raise InputError(f"'{key}' must be an object, or the name of built-in rules: {names}")
    return Rules.load(value)
