"""A saved game as plain JSON. docs/apps.md has the format.

It may come back from a cookie or a database, so reading trusts nothing in it, and depends on the
order of no keys.
"""

import json
import string
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple, TypeVar

from janken.errors import InputError
from janken.rules import Rules
from janken.text import quote

FORMAT = "janken-game"
VERSION = 1
MOST_THROWS = 10_000
MOST_SHAPES = 301

_DIGITS = string.digits + string.ascii_lowercase
_LONGEST_SEED = 4096  # bits
_Value = TypeVar("_Value")


class Saved(NamedTuple):
    """`bot` says who plays and `name` what it is called. Each throw is (opponent, you).

    A game that was given no seed saves none, since its own would foretell the bot's throws.
    """

    bot: str
    name: str
    rules: Rules
    seed: int | None
    limit: int | None
    first_to: int | None
    throws: Sequence[tuple[str, str]]


def write(game: Saved) -> dict[str, Any]:
    code = {shape: code for code, shape in _codes(game.rules).items()}
    return {
        "format": FORMAT,
        "version": VERSION,
        "bot": game.bot,
        **({"name": game.name} if game.name != game.bot else {}),
        "rules": json.loads(_rules_as_json(game.rules)),
        **({"seed": 0, "seeded": False} if game.seed is None else {"seed": game.seed}),
        **({"limit": game.limit} if game.limit else {}),
        **({"first_to": game.first_to} if game.first_to else {}),
        "opponent": "".join([code[opponent] for opponent, _ in game.throws]),
        "you": "".join([code[you] for _, you in game.throws]),
    }


def read(saved: object, most_throws: int, most_shapes: int) -> Saved:
    if not isinstance(saved, Mapping) or saved.get("format") != FORMAT:
        raise InputError("this is not a saved game, which is a dict from Game.to_dict")
    if _field(saved, "version", int) > VERSION:
        raise InputError("this saved game needs a newer janken")
    if saved["version"] != VERSION:
        raise _damaged("version")
    if isinstance(saved.get("rules"), str):
        rules = _built_in_rules(saved["rules"], most_shapes)
    else:
        rules = Rules.from_dict(_field(saved, "rules", list), most_shapes=most_shapes)
    bot = _field(saved, "bot", str)
    if _field(saved, "seed", int).bit_length() > _LONGEST_SEED:
        raise _damaged("seed")
    if not isinstance(is_seeded := saved.get("seeded", True), bool):
        raise _damaged("seeded")
    theirs, yours = (_read_shapes(saved, side, rules, most_throws) for side in ("opponent", "you"))
    if len(theirs) != len(yours):
        raise InputError("this saved game is damaged: one side has more throws than the other")
    limit, first_to = (_field(saved, k, int) if k in saved else None for k in ("limit", "first_to"))
    name = _field(saved, "name", str) if "name" in saved else bot
    throws = list(zip(theirs, yours, strict=True))
    return Saved(bot, name, rules, saved["seed"] if is_seeded else None, limit, first_to, throws)


def _codes(rules: Rules) -> dict[str, str]:
    """The shapes by their positions, in base 36 and all of one width."""
    width = 1 if len(rules.shapes) <= len(_DIGITS) else 2
    return dict(zip(map("".join, product(_DIGITS, repeat=width)), rules.shapes, strict=False))


def _read_shapes(saved: Mapping[str, Any], side: str, rules: Rules, most: int) -> list[str]:
    text, shapes = _field(saved, side, str), _codes(rules)
    width = len(next(iter(shapes)))
    if len(text) > most * width:
        raise InputError(f"this saved game is longer than the limit of {most:,} throws")
    try:
        return [shapes[text[start : start + width]] for start in range(0, len(text), width)]
    except KeyError:
        raise _damaged(side) from None


@lru_cache(maxsize=32)
def _rules_as_json(rules: Rules) -> str:
    """A built-in set's name, or else each shape with its entry as a rule file has it."""
    size = len(rules.shapes)
    for name in Rules.built_in():
        name = name.replace(":N", f":{size}")
        may_be = ":" not in name or (size % 2 and rules.shapes[0] == "1")
        if may_be and _built_in_rules(name, max(size, MOST_SHAPES)) == rules:
            return json.dumps(name)
    entries = rules.to_dict().items()
    return json.dumps([[shape, _shortened(entry)] for shape, entry in entries])


def _shortened(entry: dict[str, Any]) -> dict[str, Any]:
    if all(win == "beats" for win in entry["beats"].values()):
        entry["beats"] = list(entry["beats"])
    return {key: value for key, value in entry.items() if value}


@lru_cache(maxsize=16)
def _built_in_rules(name: str, most_shapes: int) -> Rules:
    """They are built and solved once, however many games an app restores."""
    return Rules.from_dict(name, most_shapes=most_shapes)


def _field(saved: Mapping[str, Any], key: str, kind: type[_Value]) -> _Value:
    value = saved.get(key)
    if not isinstance(value, kind) or isinstance(value, bool):
        raise _damaged(key)
    return value


def _damaged(key: str) -> InputError:
    return InputError(f"this saved game is damaged: its {quote(key)} is missing or wrong")
