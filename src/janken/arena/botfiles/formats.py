"""Tells a bot's format, from its file's syntax tree or from its function."""

import ast
import inspect
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from typing import Any

from janken.errors import InputError
from janken.text import listing, quote, suggestion

Function = ast.FunctionDef | ast.Lambda

FILE_FORMATS = ("janken", "kaggle", "rpscontest", "fcc")

_METHODS = ("throw", "observe")
_NO_FORMAT = (
    "this is in no known format: it has no class with throw and observe (janken), does not set "
    "output (rpscontest), has no function player (freeCodeCamp), and does not end with a function "
    "that could be an agent (Kaggle)"
)
_AGENTS_PARAMETERS = re.compile(r"(?i)_?obs(erv\w*)?_?\b|\w+ _?conf")
_PLAYERS_NAME = re.compile("(?i)agent|bot|player")
_FIELDS = {"step", "lastOpponentAction", "episodeSteps", "remainingOverageTime", "signs"}


class Outline:
    """`names` has each global name, in the order that they are first set, with its last value.

    `classes` has the same for each class, with what it inherits from a class in the same file.
    """

    def __init__(self, tree: ast.Module | ast.ClassDef) -> None:
        nodes = list(ast.walk(tree))
        calls = (node.func for node in nodes if isinstance(node, ast.Call))
        self.called = {function.id for function in calls if isinstance(function, ast.Name)}
        self.names: dict[str, ast.AST] = {}
        self.classes: dict[str, dict[str, ast.AST]] = {}
        self.imports: set[str] = set()
        for node in _in_scope(tree):
            self._take(node)
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        self.reads_input = "input" in used - self.called  # which is then not Python's function
        declared = (name for node in nodes if isinstance(node, ast.Global) for name in node.names)
        self.sets_output = "output" in (*self.names, *declared)
        taken = (node.arg for node in nodes if isinstance(node, ast.arg))
        self.takes_observations = not {"obs", "observation"}.isdisjoint(taken)

    def _take(self, node: ast.AST) -> None:
        match node:
            case ast.FunctionDef(name):
                self.names[name] = node
            case ast.ClassDef(name, bases):
                self.names[name], members = node, Outline(node).names
                for base in bases:
                    members = self.classes.get(ast.unparse(base), {}) | members
                self.classes[name] = members
            case ast.Import(aliases):
                self.imports |= {alias.name for alias in aliases}
            case ast.ImportFrom(module, aliases):
                self.imports |= {module} if module else set()
                self.names |= {alias.asname or alias.name: node for alias in aliases}
            case ast.Assign([ast.Name(name), *_], ast.Name(other)) if other in self.names:
                self.names[name] = self.names[other]
            case ast.Assign([ast.Name(name), *_], value):
                self.names[name] = value
            case ast.Name(name, ast.Store()):
                self.names.setdefault(name, node)


def _in_scope(scope: ast.AST) -> Iterator[ast.AST]:
    """Its nodes in order, but not those of what it defines or of `if __name__ == "__main__"`."""
    waiting = list(ast.iter_child_nodes(scope))[::-1]
    while waiting:
        yield (node := waiting.pop())
        match node:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                waiting += reversed(node.orelse)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Lambda():
                pass
            case _:
                waiting += reversed(list(ast.iter_child_nodes(node)))


def parameters(function: ast.AST | None) -> list[str]:
    """There are none if it is no function."""
    if not isinstance(function, Function):
        return []
    return [argument.arg for argument in (*function.args.posonlyargs, *function.args.args)]


def can_take(function: ast.AST | None, count: int) -> bool:
    """Whether it is a function that needs no more arguments than these."""
    if not isinstance(function, Function):
        return False
    return len(parameters(function)) - len(function.args.defaults) <= count


class Signs:
    """What a file shows of each format.

    The `clear` formats are those whose input it takes. `formats` are those, or else the ones for
    which it has the least that is needed.
    """

    def __init__(self, outline: Outline) -> None:
        self.outline, names = outline, outline.names
        found = [name for name, members in outline.classes.items() if members.keys() >= {*_METHODS}]
        bases = {ast.unparse(base) for name in found for base in getattr(names[name], "bases", ())}
        self._classes = [name for name in found if name not in bases] or found
        self._fcc = [n for n in names if can_take(names[n], 1) and self._format_of(n) == "fcc"]
        self._last = next(filter(self._may_be_callable, reversed(names)), "")  # which Kaggle plays
        self.clear = self._clear()
        self.formats = self.clear or self._possible()

    def player(self) -> str:
        """The global name that would play, as far as the text shows, or "" if there is none."""
        return next(iter(self._classes), "player" if self.formats == ["fcc"] else self._last)

    def format_and_member(self, shown: str, stated: str | None, member: str) -> tuple[str, str]:
        """The format, and the name to play if it takes one. `shown` is the path as it was typed."""
        names = self.outline.names
        if member and member not in names:
            raise InputError(f"it defines no {quote(member)}{suggestion(member, names)}", shown)
        format_ = stated or self._format_of(member) or self._only_format(shown, member)
        has_player = format_ == "fcc" and {"player", "*"} & names.keys()
        if member or has_player or format_ in ("kaggle", "rpscontest"):
            return format_, member
        if not (players := self._classes if format_ == "janken" else self._fcc):
            needs = {"janken": "a class with throw and observe", "fcc": "a function called player"}
            raise InputError(f"as a {format_} bot it needs {needs[format_]}", shown)
        if len(players) > 1:
            choices = listing(f"{shown}:{name}" for name in players)
            raise InputError(f"it has several players, so name one: {choices}", shown)
        return format_, players[0]

    def _only_format(self, shown: str, member: str) -> str:
        if self.formats in ([], ["kaggle"]) and not self.clear:
            for name, members in self.outline.classes.items():
                if "throw" in members or ("observe" in members and not self.formats):
                    raise InputError(lack_of_methods(name, members), shown)
        if len(self.formats) > 1:
            choices = listing(f"{name}:{shown}{member and ':'}{member}" for name in self.formats)
            raise InputError(f"it fits more than one format, so state which: {choices}", shown)
        if not self.formats:
            raise InputError(_NO_FORMAT, shown)
        return self.formats[0]

    def _clear(self) -> list[str]:
        """A function that the file itself calls, as a wrapper does, gives way to any other."""
        outline = self.outline
        if any(len(parameters(outline.classes[c].get("__init__"))) > 2 for c in self._classes):
            return ["janken"]  # nothing has all that by chance, so the rest serves that class
        is_a_function = can_take(outline.names.get(self._last), 2)
        players = {
            "kaggle": is_a_function and self._format_of(self._last) == "kaggle" and self._last,
            "rpscontest": outline.sets_output and outline.reads_input and "output",
            "fcc": "player" in self._fcc and "player",
        }
        fitting = [format_ for format_ in players if players[format_]]
        return [format_ for format_ in fitting if players[format_] not in outline.called] or fitting

    def _possible(self) -> list[str]:
        """Nearly any file has the least that Kaggle needs, so that counts only by itself."""
        outline = self.outline
        player, last = outline.names.get("player"), outline.names.get(self._last)
        is_made = isinstance(player, ast.ImportFrom | ast.Call) and not outline.takes_observations
        has_player = (can_take(player, 1) or is_made) and "player" not in outline.called
        is_an_agent = can_take(last, 2) and self._last not in outline.called
        fits = {
            "janken": self._classes,
            "rpscontest": outline.sets_output and not (is_an_agent and len(parameters(last)) == 2),
            "fcc": has_player or self._fcc,
        }
        may_play = is_an_agent or not isinstance(last, Function | ast.ClassDef | None)
        return [format_ for format_ in fits if fits[format_]] or (["kaggle"] if may_play else [])

    def _format_of(self, name: str) -> str:
        """The format of one class or function, or "" where only the whole file can tell."""
        if isinstance(definition := self.outline.names.get(name), ast.ClassDef):
            members = self.outline.classes[definition.name]
            return "kaggle" if "__call__" in members and "throw" not in members else "janken"
        if not isinstance(definition, Function):
            return ""
        words = (n for n in ast.walk(definition) if isinstance(n, ast.Attribute | ast.Constant))
        used = [word.attr if isinstance(word, ast.Attribute) else word.value for word in words]
        return _format_by_signature(name, parameters(definition), used)

    def _may_be_callable(self, name: str) -> bool:
        match node := self.outline.names[name]:
            case ast.ImportFrom(module):
                return (module or "").partition(".")[0] not in sys.stdlib_module_names
            case ast.Call() | ast.Attribute() | ast.Subscript():  # as in `agent = Ensemble()`
                return self.outline.takes_observations or bool(_PLAYERS_NAME.search(name))
        return isinstance(node, Function | ast.ClassDef)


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
