"""Reads a Python bot and tells its format from the syntax tree, without running it."""

import ast
import os
import re
import warnings
from collections.abc import Iterator
from importlib.util import decode_source
from typing import NamedTuple

from janken.errors import InputError
from janken.text import decode_file, listing, printable, quote, suggestion, using_file

FILE_FORMATS = ("janken", "kaggle", "rpscontest", "fcc")

_METHODS = {"throw", "observe"}
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
# A print statement, a tuple as a parameter, `except A, b`, `<>`, backticks, or rpscontest's output.
_PYTHON_2 = re.compile(
    r"""^\s*print\s+[^\s(=]|lambda\s*\(|^\s*except\s+[\w.]+\s*,|\s<>\s|=\s*`|^\s*output\s*=""",
    re.MULTILINE,
)
_NO_FORMAT = (
    "this is in no known format: it has no class with throw and observe (janken), does not set "
    "output (rpscontest), and has no function player (freeCodeCamp) or any other (Kaggle)"
)


class BotFile(NamedTuple):
    """`member` is the class or function to use, or "" where the format needs no name."""

    path: str
    source: str
    format: str
    member: str
    imports: tuple[str, ...]


def read_bot_file(path: str, stated_format: str | None, member: str) -> BotFile:
    source = _read_source(path)
    nodes = list(_outside_functions(_parse(source, path)))
    if member and member not in _names(nodes):
        hint = suggestion(member, _names(nodes))
        raise InputError(f"it defines no {quote(member)}{hint}", printable(path))
    found = _formats_of(member, nodes) if member else _formats(nodes)
    chosen = stated_format or next(iter(found), None)
    if chosen is None:
        raise InputError(_NO_FORMAT, printable(path))
    if chosen != "kaggle" and chosen not in found and not member:
        needs = {
            "janken": "a class with throw and observe",
            "rpscontest": "to set output outside any function",
            "fcc": "a function called player",
        }
        raise InputError(f"as a {chosen} bot it needs {needs[chosen]}", printable(path))
    if chosen == "janken" and not member:
        member = _only_player_class(nodes, path)
    return BotFile(os.path.abspath(path), source, chosen, member, _imports(nodes))


def _read_source(path: str) -> str:
    with using_file(path), open(path, "rb") as file:
        data = file.read()
    try:
        source = decode_source(data)
    except (SyntaxError, ValueError):  # UTF-16 or Windows-1252, which Python itself refuses
        source = decode_file(data).text
    if "\0" in source:
        cause = "this is a binary file, in no known format; to run a program, put cmd: before it"
        raise InputError(cause, printable(path))
    return source


def _parse(source: str, path: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
            compile(source, path, "exec", dont_inherit=True)  # finds what parsing alone does not
    except SyntaxError as error:
        cause = f"this does not compile as Python: {printable(error.msg)}"
        if isinstance(error, TabError) or _PYTHON_2.search(source):
            cause = f"this is Python 2, or has a typo: Python 3 says {printable(error.msg)}"
        elif not path.lower().endswith(".py"):
            cause += "; it is in no known format, but cmd: can run any program"
        raise InputError(cause, printable(path), error.lineno) from None
    except (RecursionError, MemoryError):
        raise InputError("this is nested too deeply to compile", printable(path)) from None
    return tree


def _outside_functions(tree: ast.AST) -> Iterator[ast.AST]:
    waiting = [tree]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, _SCOPES):
            waiting += reversed(list(ast.iter_child_nodes(node)))


def _names(nodes: list[ast.AST]) -> set[str]:
    names = set()
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name)
    return names


def _methods(nodes: list[ast.AST]) -> dict[str, set[str]]:
    """What each class defines, or inherits from a class in the same file."""
    methods: dict[str, set[str]] = {}
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            inherited = (methods.get(ast.unparse(base), set()) for base in node.bases)
            own = [part for statement in node.body for part in _outside_functions(statement)]
            methods[node.name] = _names(own).union(*inherited)
    return methods


def _formats(nodes: list[ast.AST]) -> list[str]:
    """The formats that the file fits, in order of precedence."""
    names, classes = _names(nodes), _methods(nodes).values()
    has_function = any(isinstance(node, ast.FunctionDef | ast.Lambda) for node in nodes)
    fits = {
        "janken": any(methods >= _METHODS for methods in classes),
        "rpscontest": "output" in names,
        "fcc": "player" in names,
        "kaggle": has_function or "agent" in names or any("__call__" in m for m in classes),
    }
    if fits["kaggle"] and not any(getattr(node, "name", "") == "player" for node in nodes):
        fits["fcc"] &= _is_assigned_a_function("player", nodes)
    return [name for name, fit in fits.items() if fit]


def _is_assigned_a_function(name: str, nodes: list[ast.AST]) -> bool:
    """As in `player = my_strategy`, but not in `player = Model()` above a Kaggle agent."""
    return any(
        isinstance(node.value, ast.Lambda | ast.Name) and ast.unparse(node.targets[0]) == name
        for node in nodes
        if isinstance(node, ast.Assign)
    )


def _formats_of(member: str, nodes: list[ast.AST]) -> list[str]:
    for node in nodes:
        if isinstance(node, ast.ClassDef) and node.name == member:
            return ["janken"]
        if isinstance(node, ast.FunctionDef) and node.name == member:
            takes_last_play = any(a.arg.startswith("prev_") for a in node.args.args[:1])
            return ["fcc" if takes_last_play or member == "player" else "kaggle"]
    return _formats(nodes) or ["janken"]


def _only_player_class(nodes: list[ast.AST], path: str) -> str:
    bases = {ast.unparse(b) for node in nodes if isinstance(node, ast.ClassDef) for b in node.bases}
    players = [name for name, methods in _methods(nodes).items() if methods >= _METHODS]
    leaves = [name for name in players if name not in bases] or players
    if len(leaves) > 1:
        choices = listing(f"{printable(path)}:{name}" for name in leaves)
        raise InputError(f"it has several players, so name one: {choices}", printable(path))
    return leaves[0]


def _imports(nodes: list[ast.AST]) -> tuple[str, ...]:
    modules = {a.name for node in nodes if isinstance(node, ast.Import) for a in node.names}
    modules |= {n.module for n in nodes if isinstance(n, ast.ImportFrom) and n.module}
    return tuple(sorted(modules))
