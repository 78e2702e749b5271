"""Finds the bot among the files of a notebook, an archive or a hand-in."""

import ast
import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from functools import cached_property

from janken.arena.botfiles.formats import clear_formats, player_name, possible_formats
from janken.arena.botfiles.outline import Outline
from janken.arena.botfiles.packed import source_of, written_by
from janken.arena.guest.python2 import syntax
from janken.errors import InputError
from janken.machine import outside_libraries
from janken.text import listing, printable, quote, suggestion

_USUAL_NAMES = ("main.py", "submission.py")
_TESTS = re.compile(r"(test_.*|.*_test|tests?|conftest)\.py")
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
    def is_clearly_a_bot(self) -> bool:
        """One that does not compile may well be the bot, and its author needs to see the error."""
        return not self.outline or bool(clear_formats(self.outline))

    @cached_property
    def formats(self) -> list[str]:
        return clear_formats(self.outline) or possible_formats(self.outline) if self.outline else []

    @property
    def is_a_program(self) -> bool:
        """Whether it is to be run, and to read its opponent's shapes as lines."""
        is_marked = self._data.startswith(_MARKS) and bool(_READS_LINES.search(self.source))
        return is_marked and not (self.outline and self.is_clearly_a_bot)


def entry_of(files: Mapping[str, bytes], stated: str, shown: str) -> str:
    """The Python file that plays: the `stated` one, else Kaggle's usual one, else the only bot."""
    scripts = _scripts_in(files)
    if stated in files:
        return stated
    if stated:
        hint = suggestion(stated, [script.path for script in scripts])
        raise InputError(f"it holds no {quote(stated)}{hint}", shown)
    if not scripts:
        raise InputError("it holds no Python file; Kaggle looks for main.py", shown)
    found = _usual(scripts) or _bots(scripts) or scripts
    if len(found) > 1:
        raise _several([script.path for script in found], shown)
    return found[0].path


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


def _usual(scripts: list[_Script]) -> list[_Script]:
    """The outermost `main.py` or `submission.py` that is a bot, and any resubmission beside it.

    freeCodeCamp's `main.py` is none, since it only tries out `RPS.py`.
    """
    top = min(script.depth for script in scripts)
    for script in sorted(scripts, key=lambda script: (script.depth, script.name)):
        if script.name not in _USUAL_NAMES:
            continue
        if lender := _lender(script, scripts):
            is_a_bot = lender.formats == ["kaggle"]
        else:
            is_a_bot = script.is_clearly_a_bot or (bool(script.formats) and script.depth == top)
        if is_a_bot:
            copy = rf"(.*_\d+_)?{script.module}(-\d+| ?\(\d+\))?\.py"  # as in `main (1).py`
            return [s for s in scripts if s.depth == script.depth and re.fullmatch(copy, s.name)]
    return []


def _bots(scripts: list[_Script]) -> list[_Script]:
    """Those with a bot of their own that no other imports, and of those the clear and outermost."""
    bots = [s for s in scripts if not _TESTS.fullmatch(s.name) and (s.formats or not s.outline)]
    bots = [bot for bot in bots if not _lender(bot, scripts)]
    bots = [bot for bot in bots if not _imported(bot, bots if bot.is_clearly_a_bot else scripts)]
    bots = [bot for bot in bots if bot.is_clearly_a_bot] or bots
    depth = min((bot.depth for bot in bots), default=0)
    return [bot for bot in bots if bot.depth == depth]


def _imported(script: _Script, scripts: list[_Script]) -> bool:
    return any(script.module in other.imports for other in scripts)


def _lender(script: _Script, scripts: list[_Script]) -> _Script | None:
    """The file whose own bot is all that this one would play, as in `from RPS import player`."""
    if not script.outline:
        return None
    name = player_name(script.outline)
    taken = script.outline.names.get(name)
    if not isinstance(taken, ast.ImportFrom):
        return None
    original = {alias.asname or alias.name: alias.name for alias in taken.names}.get(name)
    for other in scripts:
        if other is script or other.module != (taken.module or "").rpartition(".")[2]:
            continue
        if not other.outline or (other.formats and original in ("*", player_name(other.outline))):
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
