"""Tells a bot's format, from its file or from its function."""

import ast
import inspect
import re
import sys
from collections.abc import Collection, Iterable, Sequence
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

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
_OBSERVATION = re.compile(r"_?(obs|observ\w*|conf|config|configuration)_?", re.IGNORECASE)
_PLAYER = re.compile("agent|bot|player", re.IGNORECASE)
_VALUES = (ast.Call, ast.Attribute, ast.Subscript)
_FIELDS = {"lastOpponentAction", "episodeSteps", "remainingOverageTime", "signs"}


def format_and_member(
    outline: Outline, shown: str, stated: str | None, member: str
) -> tuple[str, str]:
    """The format, and the name to play where it takes one. `shown` is the path as it was typed."""
    if member and member not in outline.names:
        hint = suggestion(member, outline.names)
        raise InputError(f"it defines no {quote(member)}{hint}", shown)
    formats = [stated] if stated else _formats_of_member(outline, member) or clear_formats(outline)
    if not formats and (formats := possible_formats(outline)) in ([], ["kaggle"]):
        for name, members in outline.classes.items():
            if "throw" in members or ("observe" in members and not formats):
                raise InputError(lack_of_methods(name, members), shown)
    choices = [f"{name}:{shown}{member and ':'}{member}" for name in formats]
    _need_one(choices, _NO_FORMAT, "it fits more than one format, so state which", shown)
    if member or formats[0] in ("kaggle", "rpscontest"):
        return formats[0], member
    if formats[0] == "janken":
        players, needs = _classes(outline), "a class with throw and observe"
    elif {"player", "*"} & outline.names.keys():
        return "fcc", ""
    else:
        players, needs = _fcc_functions(outline), "a function called player"
    choices, needs = [f"{shown}:{p}" for p in players], f"as a {formats[0]} bot it needs {needs}"
    _need_one(choices, needs, "it has several players, so name one", shown)
    return formats[0], players[0]


def clear_formats(outline: Outline) -> list[str]:
    """The formats whose input the file takes."""
    if any(len(parameters(outline.classes[c].get("__init__"))) > 2 for c in _classes(outline)):
        return ["janken"]  # nothing has all that by chance, so the rest serves that class
    player = outline.names.get("player")
    has_player = can_take(player, 1) and "player" not in outline.called
    fits = {
        "kaggle": _is_an_agent(outline, last_callable(outline)),
        "rpscontest": sets_output(outline) and _reads_input(outline),
        "fcc": has_player and _takes_last_play(parameters(player)),
    }
    if not any(fits.values()) and has_player and not sets_output(outline):
        return ["fcc"]
    return [name for name in fits if fits[name]]


def possible_formats(outline: Outline) -> list[str]:
    """The formats for which it has the least that is needed. Nearly any file has Kaggle's."""
    player, last = outline.names.get("player"), outline.names.get(name := last_callable(outline))
    is_made = isinstance(player, ast.Call) and not _words(outline.nodes).isdisjoint("RPS")
    is_defined = (can_take(player, 1) or is_made) and "player" not in outline.called
    has_player = is_defined or isinstance(player, ast.ImportFrom) or _fcc_functions(outline)
    is_a_helper = isinstance(last, Function) and (name in outline.called or not can_take(last, 2))
    may_be_an_agent = last and not is_a_helper and not isinstance(last, ast.ClassDef)
    fits = {
        "janken": _classes(outline),
        "rpscontest": sets_output(outline) and not (may_be_an_agent and len(parameters(last)) == 2),
        "fcc": has_player,
    }
    return [name for name in fits if fits[name]] or (["kaggle"] if may_be_an_agent else [])


def player_name(outline: Outline) -> str:
    """The global name that would play, as far as the text shows, or "" if there is none."""
    is_fcc = (clear_formats(outline) or possible_formats(outline)) == ["fcc"]
    return next(iter(_classes(outline)), "player" if is_fcc else last_callable(outline))


def last_callable(outline: Outline) -> str:
    """What Kaggle would play. That may be a value, as in `agent = Ensemble()`."""
    for name, node in reversed(outline.names.items()):
        package = (getattr(node, "module", None) or "").partition(".")[0]
        is_foreign = isinstance(node, ast.ImportFrom) and package not in sys.stdlib_module_names
        if isinstance(node, Function | ast.ClassDef) or is_foreign:
            return name
        if isinstance(node, _VALUES) and (_PLAYER.search(name) or _has_an_agent(outline)):
            return name
    return ""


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


def format_of_function(function: object) -> str | None:
    """The format, or None for a class or a function of `(rules, rng)` that makes a player."""
    if isinstance(function, type) or not callable(function):
        return None
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    names = [parameter.name for parameter in parameters if parameter.kind in _POSITIONAL]
    if any(p.kind is p.VAR_POSITIONAL for p in parameters) or {"rules", "rng"} & set(names):
        return None
    code = code_of(function)
    name = getattr(function, "__name__", "")
    if _takes_an_observation(names, code.co_names + code.co_consts if code else ()):
        return "kaggle"
    if _takes_last_play(names) or (name == "player" and len(names) == 1):
        return "fcc"
    return "kaggle" if len(names) < 2 or name.endswith("agent") else None


def code_of(function: Any) -> Any:
    while isinstance(function, partial):
        function = function.func
    return getattr(function, "__code__", None) or getattr(function.__call__, "__code__", None)


def _need_one(choices: list[str], if_none: str, if_several: str, shown: str) -> None:
    if len(choices) != 1:
        raise InputError(f"{if_several}: {listing(choices)}" if choices else if_none, shown)


def _formats_of_member(outline: Outline, name: str) -> list[str]:
    """None where only the whole file can tell."""
    definition = outline.names.get(name)
    if isinstance(definition, ast.ClassDef):
        members = outline.classes[definition.name]
        return ["kaggle" if "__call__" in members and "throw" not in members else "janken"]
    if parameters(definition)[:2] == ["rules", "rng"]:
        return ["janken"]
    if _takes_last_play(parameters(definition)):
        return ["fcc"]
    return ["kaggle"] if _is_an_agent(outline, name) else []


def _classes(outline: Outline) -> list[str]:
    """The classes that could play, less those that are only there to be inherited from."""
    found = [name for name, members in outline.classes.items() if members.keys() >= {*_METHODS}]
    bases = {ast.unparse(b) for c in found for b in getattr(outline.names[c], "bases", ())}
    return [name for name in found if name not in bases] or found


def _fcc_functions(outline: Outline) -> list[str]:
    """Such as the course's own `quincy(prev_play)`."""
    return [
        name
        for name, function in outline.names.items()
        if _takes_last_play(parameters(function)) and can_take(function, 1)
    ]


def _is_an_agent(outline: Outline, name: str) -> bool:
    """A function is told by itself, unless the file calls it, and an object by the whole file."""
    definition = outline.names.get(name)
    may_serve_another = sets_output(outline) or can_take(outline.names.get("player"), 1)
    if isinstance(definition, _VALUES):
        return _has_an_agent(outline) and not may_serve_another
    if not isinstance(definition, Function) or not can_take(definition, 2):
        return False
    words = _words(ast.walk(definition))
    if name in outline.called and may_serve_another:
        return "lastOpponentAction" in words
    return name == "agent" or _takes_an_observation(parameters(definition), words)


def _has_an_agent(outline: Outline) -> bool:
    """Whether any function or method in it is given an observation."""
    names = (name for node in outline.nodes for name in parameters(node))
    return any(name.startswith("obs") and _OBSERVATION.fullmatch(name) for name in names)


def _words(nodes: Iterable[ast.AST]) -> set[object]:
    """The attributes' names and the constants."""
    words = (node for node in nodes if isinstance(node, ast.Attribute | ast.Constant))
    return {node.attr if isinstance(node, ast.Attribute) else node.value for node in words}


def _takes_an_observation(names: Sequence[str], words: Collection[object]) -> bool:
    """Whether a function with these parameters, attributes and strings is a Kaggle agent."""
    if not names or _takes_last_play(names):
        return False
    return any(map(_OBSERVATION.fullmatch, names[:2])) or not {*_FIELDS, "step"}.isdisjoint(words)


def _takes_last_play(names: Sequence[str]) -> bool:
    return bool(names) and names[0].lstrip("_").startswith("prev")


def _reads_input(outline: Outline) -> bool:
    """As a variable, and not as Python's own function."""
    is_named = any(isinstance(node, ast.Name) and node.id == "input" for node in outline.nodes)
    return is_named and "input" not in outline.called
