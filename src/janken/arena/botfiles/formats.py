"""Tells a bot's format, from its file or from its function."""

import ast
import inspect
import re
import sys
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from functools import partial
from typing import Any

from janken.arena.botfiles.outline import Function, Outline, can_take, parameters
from janken.errors import InputError
from janken.text import listing, quote, suggestion

FILE_FORMATS = ("janken", "kaggle", "rpscontest", "fcc")

_METHODS = ("throw", "observe")
_NO_FORMAT = (
    "this is in no known format: it has no class with throw and observe (janken), does not set "
    "output (rpscontest), has no function player (freeCodeCamp), and does not end with a function "
    "that could be an agent (Kaggle)"
)
_AGENTS_PARAMETERS = re.compile(r"(?i)_?obs(erv\w*)?_?\b|\w+ _?conf")
_FIELDS = {"step", "lastOpponentAction", "episodeSteps", "remainingOverageTime", "signs"}


def format_and_member(
    outline: Outline, shown: str, stated: str | None, member: str
) -> tuple[str, str]:
    """The format, and the name to play where it takes one. `shown` is the path as it was typed."""
    if member and member not in outline.names:
        hint = suggestion(member, outline.names)
        raise InputError(f"it defines no {quote(member)}{hint}", shown)
    format_ = stated or _format_of_name(outline, member) or _format_of_file(outline, shown, member)
    has_player = format_ == "fcc" and {"player", "*"} & outline.names.keys()
    if member or has_player or format_ in ("kaggle", "rpscontest"):
        return format_, member
    if not (players := _classes(outline) if format_ == "janken" else _fcc_functions(outline)):
        need = "a function called player" if format_ == "fcc" else "a class with throw and observe"
        raise InputError(f"as a {format_} bot it needs {need}", shown)
    if len(players) > 1:
        choices = listing(f"{shown}:{name}" for name in players)
        raise InputError(f"it has several players, so name one: {choices}", shown)
    return format_, players[0]


def _format_of_file(outline: Outline, shown: str, member: str) -> str:
    formats = formats_of(outline)
    if formats in ([], ["kaggle"]) and not clear_formats(outline):
        for name, members in outline.classes.items():
            if "throw" in members or ("observe" in members and not formats):
                raise InputError(lack_of_methods(name, members), shown)
    if not formats:
        raise InputError(_NO_FORMAT, shown)
    if len(formats) > 1:
        choices = listing(f"{name}:{shown}{member and ':'}{member}" for name in formats)
        raise InputError(f"it fits more than one format, so state which: {choices}", shown)
    return formats[0]


def clear_formats(outline: Outline) -> list[str]:
    """The formats whose input the file takes. A function that it calls serves the others."""
    if any(len(parameters(outline.classes[c].get("__init__"))) > 2 for c in _classes(outline)):
        return ["janken"]  # nothing has all that by chance, so the rest serves that class
    last = _last_callable(outline)
    uses = {node.id for node in outline.nodes if isinstance(node, ast.Name)} - outline.called
    fits = {
        ("kaggle", last): _format_of_name(outline, last) == "kaggle",
        ("rpscontest", "output"): "input" in uses and sets_output(outline),
        ("fcc", "player"): _format_of_name(outline, "player") == "fcc",
    }
    fitting = {format_: player for (format_, player), is_fit in fits.items() if is_fit}
    return [format_ for format_ in fitting if fitting[format_] not in outline.called] or [*fitting]


def formats_of(outline: Outline) -> list[str]:
    """The clear ones, or else those for which it has the least that is needed."""
    player, last = outline.names.get("player"), outline.names.get(name := _last_callable(outline))
    is_made = isinstance(player, ast.ImportFrom | ast.Call) and not _has_an_agent(outline)
    has_player = (can_take(player, 1) or is_made) and "player" not in outline.called
    is_a_helper = isinstance(last, Function) and (name in outline.called or not can_take(last, 2))
    may_be_an_agent = last and not is_a_helper and not isinstance(last, ast.ClassDef)
    fits = {
        "janken": _classes(outline),
        "rpscontest": sets_output(outline) and not (may_be_an_agent and len(parameters(last)) == 2),
        "fcc": has_player or _fcc_functions(outline),
    }
    fitting = clear_formats(outline) or [one for one in fits if fits[one]]
    return fitting or (["kaggle"] if may_be_an_agent else [])  # which nearly any file fits


def player_name(outline: Outline) -> str:
    """The global name that would play, as far as the text shows, or "" if there is none."""
    function = "player" if formats_of(outline) == ["fcc"] else _last_callable(outline)
    return next(iter(_classes(outline)), function)


def sets_output(outline: Outline) -> bool:
    """At the top, or in a function with `global output`."""
    in_a_function = any(isinstance(n, ast.Global) and "output" in n.names for n in outline.nodes)
    return "output" in outline.names or in_a_function


def lack_of_methods(name: str, members: Collection[str]) -> str:
    """Why a class cannot play, or "" if it can."""
    for method in _METHODS:
        if method not in members:
            near = get_close_matches(method, list(members), n=1)
            hint = f": is {quote(near[0])} a slip for it?" if near else " of its own"
            needed = "a player is a class with throw and observe"
            return f"{needed}, and {quote(name)} has no {method}{hint}"
    return ""


def format_of_function(function: Any) -> str | None:
    """The format, or None for a class or a function of `(rules, rng)` that makes a player."""
    try:
        taken = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    names = [one.name for one in taken if one.kind <= one.POSITIONAL_OR_KEYWORD]
    if isinstance(function, type) or any(one.kind is one.VAR_POSITIONAL for one in taken):
        return None
    code, name = code_of(function), getattr(function, "__name__", "")
    if format_ := _format_by_signature(name, names, code.co_names + code.co_consts if code else ()):
        return None if format_ == "janken" else format_
    return None if len(names) > 1 else "fcc" if name == "player" else "kaggle"


def code_of(function: Any) -> Any:
    while isinstance(function, partial):
        function = function.func
    return getattr(function, "__code__", None) or getattr(function.__call__, "__code__", None)


def _format_by_signature(name: str, takes: Sequence[str], words: Collection[object]) -> str:
    """What a function is, if its name, parameters, attributes and strings show that."""
    if {"rules", "rng"} & set(takes[:2]):
        return "janken"
    if takes and takes[0].lstrip("_").startswith("prev"):
        return "fcc"
    takes_an_observation = _AGENTS_PARAMETERS.match(" ".join(takes))
    reads_one = bool(takes) and not _FIELDS.isdisjoint(words)
    return "kaggle" if takes_an_observation or reads_one or name.endswith("agent") else ""


def _format_of_name(outline: Outline, name: str) -> str:
    """The format of one class or function in a file, or "" where only the whole file can tell."""
    definition = outline.names.get(name)
    if isinstance(definition, ast.ClassDef):
        members = outline.classes[definition.name]
        return "kaggle" if "__call__" in members and "throw" not in members else "janken"
    if not isinstance(definition, Function):
        return ""
    words = (n for n in ast.walk(definition) if isinstance(n, ast.Attribute | ast.Constant))
    used = [word.attr if isinstance(word, ast.Attribute) else word.value for word in words]
    return _format_by_signature(name, parameters(definition), used)


def _last_callable(outline: Outline) -> str:
    """What Kaggle would play. That may be a value, as in `agent = Ensemble()`."""
    has_an_agent = _has_an_agent(outline)
    for name, node in reversed(outline.names.items()):
        package = (getattr(node, "module", None) or "").partition(".")[0]
        is_foreign = isinstance(node, ast.ImportFrom) and package not in sys.stdlib_module_names
        is_a_value = isinstance(node, ast.Call | ast.Attribute | ast.Subscript)
        is_made = is_a_value and (has_an_agent or re.search("(?i)agent|bot|player", name))
        if isinstance(node, Function | ast.ClassDef) or is_foreign or is_made:
            return name
    return ""


def _has_an_agent(outline: Outline) -> bool:
    """Whether any function or method in it is given an observation."""
    return any(isinstance(n, ast.arg) and n.arg in ("obs", "observation") for n in outline.nodes)


def _classes(outline: Outline) -> list[str]:
    """The classes that could play, less those that are only there to be inherited from."""
    found = [name for name, members in outline.classes.items() if members.keys() >= {*_METHODS}]
    bases = {ast.unparse(b) for c in found for b in getattr(outline.names[c], "bases", ())}
    return [name for name in found if name not in bases] or found


def _fcc_functions(outline: Outline) -> list[str]:
    """Such as the course's own `quincy(prev_play)`."""
    functions = [name for name, node in outline.names.items() if can_take(node, 1)]
    return [name for name in functions if _format_of_name(outline, name) == "fcc"]
