"""Finds the bot among the files of a notebook, an archive or a hand-in.

`entry_of` reads as the numbered list in docs/bots.md.
"""

import ast
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from janken.arena.botfiles.formats import fits_of, format_and_member, player_name
from janken.arena.botfiles.outline import Fit, Function, Outline, parameters
from janken.arena.botfiles.packed import source_of, written_by
from janken.arena.guest.python2 import syntax
from janken.errors import InputError
from janken.machine import outside_libraries
from janken.text import listing, printable, quote, suggestion

_USUAL_NAMES = ("main.py", "submission.py")
_TOOLING = re.compile(r"(test_.*|.*_test|tests?|conftest|setup)\.py")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from|import) +([\w.]+)")
_READS_LINES = re.compile(r"\bstdin\b|\binput\(")
_HIDDEN = re.compile(r"(^|/)\.[^/]*/")
_MARKS = (b"#!", BOM_UTF8 + b"#!")
_MOST_LISTED = 30


class _Script:
    """One Python file among several. It is parsed only if the choice depends on it."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path, self._data = path, data
        self.name, self.depth = path.rpartition("/")[2], path.count("/")
        self.module = self.name.rpartition(".")[0]

    @cached_property
    def source(self) -> str:
        return source_of(self._data)

    @cached_property
    def imports(self) -> set[str]:
        parts = {part for module in _IMPORT.findall(self.source) for part in module.split(".")}
        return parts - {self.module}

    @cached_property
    def outline(self) -> Outline | None:
        """None if it does not compile."""
        try:
            return Outline(syntax.parse(self.source)[0])
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None

    @cached_property
    def fit(self) -> Fit:
        """One that does not compile may well be the bot, and its author needs to see the error."""
        return max(fits_of(self.outline).values()) if self.outline else Fit.LIKELY

    @cached_property
    def format(self) -> str | None:
        """None unless it can play as it is."""
        if not self.outline:
            return None
        try:
            return format_and_member(self.outline, self.path, None, "")[0]
        except InputError:
            return None

    @property
    def is_clearly_a_bot(self) -> bool:
        return self.fit >= Fit.LIKELY and bool(self.format or not self.outline)

    @property
    def may_play(self) -> bool:
        """Not so a script that tries bots out: it calls its last function, or ends in a class."""
        if not self.outline or self.format not in (None, "kaggle"):
            return True
        name = player_name(self.outline)
        player = self.outline.definition(name)
        if isinstance(player, ast.ClassDef):
            return not {"__call__", "throw"}.isdisjoint(self.outline.methods(player.name))
        if isinstance(player, Function) and not self.is_clearly_a_bot:
            return 0 < len(parameters(player)) <= 2 and not self.outline.is_helper(name)
        return bool(self.fit and name)

    @property
    def is_a_program(self) -> bool:
        """Whether it is to be run, and to read its opponent's shapes as lines."""
        is_marked = self._data.startswith(_MARKS) and bool(_READS_LINES.search(self.source))
        return is_marked and self.fit < Fit.SURE


def entry_of(files: Mapping[str, bytes], stated: str, shown: str) -> str:
    """The Python file that plays. `stated` is the user's choice, if there is one."""
    scripts = _scripts_in(files)
    if stated in files:
        return stated
    if stated:
        hint = suggestion(stated, [script.path for script in scripts])
        raise InputError(f"it holds no {quote(stated)}{hint}", shown)
    if not scripts:
        raise InputError("it holds no Python file; Kaggle looks for main.py", shown)

    left = [script for script in scripts if script.name in _USUAL_NAMES]
    left = [script for script in left if _deserves_its_name(script, scripts)]
    if left:
        left = _first_by(left, lambda script: (script.depth, _USUAL_NAMES.index(script.name)))
        left += [] if shown else [script for script in scripts if _is_a_copy(script, left[0])]
    else:
        left = _first_by(scripts, lambda script: bool(_TOOLING.fullmatch(script.name)))
        left = _first_by(left, lambda script: _lender(script, scripts) is not None)
        left = _first_by(left, lambda script: _is_a_helper(script, left))
        left = _first_by(left, lambda script: (not script.fit, script.depth))
        left = _first_by(left, lambda script: (not script.is_clearly_a_bot, not script.may_play))
    if len(left) > 1:
        raise _several([script.path for script in left], shown)
    return left[0].path


def program_among(files: Mapping[str, bytes]) -> str:
    """The file with a `#!` line that plays for a hand-in with no Python bot, or else ""."""
    marked = [path for path in _own(files) if files[path].startswith(_MARKS)]
    scripts = {script.path: script for script in _scripts_in(files)}
    programs = [path for path in marked if path not in scripts or scripts[path].is_a_program]
    others = [script for script in scripts.values() if script.path not in programs]
    if not programs or any(script.is_clearly_a_bot for script in others):
        return ""
    depth = min(path.count("/") for path in programs)
    outermost = [path for path in programs if path.count("/") == depth]
    usual = [path for path in outermost if re.fullmatch(r"(.*/)?(main|run)(\.\w+)?", path)]
    if len(usual or outermost) > 1:
        raise _several(usual or outermost, "")
    return (usual or outermost)[0]


def with_notebooks_opened(files: dict[str, bytes]) -> dict[str, bytes]:
    """The files, and what their notebooks write if no Python file among them is a bot."""
    notebooks = [path for path in _own(files) if path.lower().endswith(".ipynb")]
    if not notebooks or any(script.is_clearly_a_bot for script in _scripts_in(files)):
        return files
    written, errors = {}, []
    for path in notebooks:
        try:
            written[path] = written_by(files[path], printable(path))
        except InputError as error:
            errors.append(error)
    if len(written) > 1:
        raise _several(list(written), "")
    if not written and not _scripts_in(files) and not program_among(files):
        raise errors[0]
    return files | {
        path[: path.rfind("/") + 1] + name: data
        for path in written
        for name, data in written[path].items()
    }


def is_clearly_a_bot(data: bytes) -> bool:
    """Whether a file is a Python bot by its text, whatever its name."""
    script = _Script("", data)
    return b"\0" not in data[:1000] and script.is_clearly_a_bot and script.outline is not None


def borrowers(files: Mapping[str, bytes]) -> dict[str, str]:
    """The files that only import another's bot, each with that other file."""
    scripts = _scripts_in(files)
    modules = {script.module for script in scripts}
    lenders = {s.path: _lender(s, scripts) for s in scripts if s.imports & modules}
    return {path: lender.path for path, lender in lenders.items() if lender}


def _scripts_in(files: Mapping[str, bytes]) -> list[_Script]:
    return [_Script(path, files[path]) for path in _own(files) if path.lower().endswith(".py")]


def _own(files: Mapping[str, bytes]) -> list[str]:
    """An archive of a whole project also holds `.git`, checkpoints and a virtual environment."""
    return [path for path in outside_libraries(files) if not _HIDDEN.search(path)]


def _first_by(scripts: list[_Script], rank: Callable[[_Script], Any]) -> list[_Script]:
    """Those that share the lowest rank."""
    if len(scripts) == 1:
        return scripts
    ranks = list(map(rank, scripts))
    lowest = min(ranks)
    return [script for script, its in zip(scripts, ranks, strict=True) if its == lowest]


def _deserves_its_name(script: _Script, scripts: list[_Script]) -> bool:
    """freeCodeCamp's `main.py` only tries out `RPS.py`, and `lib/main.py` may serve `agent.py`."""
    lender = _lender(script, scripts)
    tries_out_another = lender is not None and lender.format != "kaggle"
    above = [other for other in scripts if other.depth < script.depth]
    is_inner_main = script.name == "main.py" and bool(above)
    serves_another = is_inner_main and (not script.is_clearly_a_bot or _is_a_helper(script, above))
    return bool(script.fit) and not tries_out_another and not serves_another


def _is_a_copy(script: _Script, original: _Script) -> bool:
    """A hand-in may hold a resubmission beside the first try, as `main-1.py` or `main (1).py`."""
    names = rf"(.*_\d+_)?{original.module}(-\d+| ?\(\d+\))?\.py"
    is_beside = script is not original and script.depth == original.depth
    return is_beside and bool(re.fullmatch(names, script.name)) and script.is_clearly_a_bot


def _is_a_helper(script: _Script, scripts: list[_Script]) -> bool:
    """A bot is no helper to a file that could not play, such as one that tries it out."""
    importers = [other for other in scripts if script.module in other.imports]
    return (
        any(other.may_play for other in importers) if script.is_clearly_a_bot else bool(importers)
    )


def _lender(script: _Script, scripts: list[_Script]) -> _Script | None:
    """The file whose own bot is all that this one would play, as in `from RPS import player`."""
    if not script.outline:
        return None
    name = player_name(script.outline)
    taken = script.outline.names.get(name)
    if not isinstance(taken, ast.ImportFrom):
        return None
    original = next(alias.name for alias in taken.names if (alias.asname or alias.name) == name)
    for other in scripts:
        if other is script or other.module != (taken.module or "").rpartition(".")[2]:
            continue
        if not other.outline or (other.format and original in ("*", player_name(other.outline))):
            return other
    return None


def _several(paths: list[str], shown: str) -> InputError:
    """Only what the user named, as `shown`, can be named again with one of its files."""
    names = listing(map(printable, paths[:_MOST_LISTED]), "and")
    if not shown:
        return InputError(f"{names} could each be the bot, so keep only one of them")
    example = f"{shown}:{printable(paths[0])}"
    cause = f"it holds several files, so name one, as in {example}; they include {names}"
    return InputError(cause, shown)
