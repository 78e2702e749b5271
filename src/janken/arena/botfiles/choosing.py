"""Reads a notebook's files, and finds the bot among those, an archive's or a hand-in's."""

import ast
import io
import json
import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from functools import cached_property
from importlib.util import decode_source

from janken.arena.botfiles.formats import Outline, Signs
from janken.arena.guest.python2 import syntax
from janken.errors import InputError
from janken.hand_ins import check_paths, inner_path, own_among
from janken.text import decode_file, printable, quote, some, suggestion

_WRITEFILE = re.compile(r"\s*%%(?:writefile|file)[ \t]+(?P<words>.*)\n?")
_APPEND = re.compile(r"(?:^|\s)(?:-a|--append)(?=\s|$)")
# Where Kaggle and Colab run a notebook, and so where it writes.
_WORKING_FOLDER = re.compile(r"^(/kaggle/working|/kaggle_simulations/agent|/content)/")

# With the names that a second download or a resubmission gets, as in `main (1).py`.
_USUAL_NAME = re.compile(r"(?:.*_\d+_)?(main|submission)(?:-\d+| ?\(\d+\))?\.py")
_TOOLS = re.compile(r"(test_.*|.*_test|tests?|conftest|setup)\.py")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from|import) +([\w.]+)")
_READS_LINES = re.compile(r"\bstdin\b|\binput\(")
_MARKS = (b"#!", BOM_UTF8 + b"#!")
_MOST_LISTED = 30


def source_of(data: bytes) -> str:
    """A Python file's text. If it is a cell that was saved, its `%%writefile` becomes a comment."""
    try:
        source = decode_source(data)
    except (SyntaxError, ValueError, LookupError):  # UTF-16 or Windows-1252, which Python refuses
        source = io.StringIO(decode_file(data).text, newline=None).read()
    return source.replace("%%", "#%%", 1) if _WRITEFILE.match(source) else source


def written_by(data: bytes, shown: str) -> dict[str, bytes]:
    """The files that a notebook's `%%writefile` cells write."""
    files: dict[str, bytes] = {}
    try:
        for cell in _code_cells(data, shown):
            if magic := _WRITEFILE.match(cell):
                words, appends = _APPEND.subn("", magic["words"])
                name = _name(words.strip().strip("\"'").encode(errors="replace").decode())
                body = cell[magic.end() :].removesuffix("\n") + "\n"
                before = files.get(name, b"") if appends else b""
                files[name] = before + body.encode(errors="replace")
        check_paths(files)
    except InputError as error:
        raise InputError(error.cause, shown, error.line) from None
    if not any(name.endswith(".py") for name in files):
        cause = "no cell writes a bot: start the bot's cell with %%writefile submission.py"
        raise InputError(cause, shown)
    return files


def _code_cells(data: bytes, shown: str) -> list[str]:
    try:
        cells = json.loads(data)["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except json.JSONDecodeError as error:
        raise InputError(f"this notebook is damaged: {error.msg}", shown, error.lineno) from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise InputError("this is not a notebook in Jupyter's format 4", shown) from None


def _name(written: str) -> str:
    """A file that is written outside the notebook's folder is known by its last name alone."""
    written = _WORKING_FOLDER.sub("", written)
    if written.startswith(("/", "~", "..")):
        written = written.rpartition("/")[2]
    return inner_path(written)


class _Script:
    """One Python file among several. It is parsed only if the choice depends on it."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path, self.name, self.source = path, path.rpartition("/")[2], source_of(data)
        self.module = self.name.rpartition(".")[0]
        self.imports = set(".".join(_IMPORT.findall(self.source)).split(".")) - {self.module}

    @cached_property
    def signs(self) -> Signs | None:
        """None if it does not compile."""
        try:
            return Signs(Outline(syntax.parse(self.source)[0]))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None

    @property
    def is_clearly_a_bot(self) -> bool:
        """One that does not compile may well be the bot, and its author needs to see the error."""
        return not self.signs or bool(self.signs.clear)

    @property
    def may_be_a_bot(self) -> bool:
        return not self.signs or bool(self.signs.formats)


def entry_of(files: Mapping[str, bytes], stated: str = "", shown: str = "") -> str:
    """The Python file that plays: the `stated` one, else Kaggle's usual one, else the only bot."""
    if stated in files:
        return stated
    scripts = _scripts_in(files)
    if stated:
        hint = suggestion(stated, [script.path for script in scripts])
        raise InputError(f"it holds no {quote(stated)}{hint}", shown)
    if not scripts:
        raise InputError("it holds no Python file; Kaggle looks for main.py", shown)
    paths = _usual(scripts) or _outermost(_bots(scripts)) or [script.path for script in scripts]
    return _only(paths, shown)


def _usual(scripts: list[_Script]) -> list[str]:
    """The outermost `main.py`, or else `submission.py`, that is an agent or imports one.

    freeCodeCamp's `main.py` is neither, since it only tries out `RPS.py`.
    """
    top, kinds = _outermost([script.path for script in scripts]), {}
    for script in scripts:
        if usual := _USUAL_NAME.fullmatch(script.name):
            bot = _lender(script, scripts) or script
            is_an_agent = bot.signs and bot.signs.formats == ["kaggle"]
            is_likely = bot.is_clearly_a_bot or (bot.may_be_a_bot and script.path in top)
            if is_likely and (bot is script or is_an_agent):
                kinds[script.path] = usual[1]
    paths = _outermost(list(kinds))
    return [path for path in paths if kinds[path] == "main"] or paths


def _bots(scripts: list[_Script]) -> list[str]:
    """Those with a bot of their own that no other imports, and of those the clear ones."""
    bots = [s for s in scripts if s.may_be_a_bot and not _TOOLS.fullmatch(s.name)]
    bots = [bot for bot in bots if not _lender(bot, scripts)]
    by_bots, by_any = ({name for s in group for name in s.imports} for group in (bots, scripts))
    bots = [bot for bot in bots if bot.module not in (by_bots if bot.is_clearly_a_bot else by_any)]
    return [bot.path for bot in bots if bot.is_clearly_a_bot] or [bot.path for bot in bots]


def program_among(files: Mapping[str, bytes]) -> str:
    """The file with a `#!` line that plays for a hand-in with no Python bot, or else ""."""
    programs = [path for path in own_among(files) if files[path].startswith(_MARKS)]
    for script in _scripts_in(files) if programs else ():
        is_a_program = script.path in programs and _READS_LINES.search(script.source)
        if script.is_clearly_a_bot and (script.signs or not is_a_program):
            return ""
        programs = [path for path in programs if is_a_program or path != script.path]
    programs = _outermost(programs)
    usual = [path for path in programs if re.fullmatch(r"(.*/)?(main|run)(\.\w+)?", path)]
    return _only(usual or programs) if programs else ""


def with_notebooks_opened(files: dict[str, bytes]) -> dict[str, bytes]:
    """The files, and what their notebook writes if no Python file among them is a bot."""
    notebooks = [path for path in own_among(files) if path.lower().endswith(".ipynb")]
    if not notebooks or any(script.is_clearly_a_bot for script in _scripts_in(files)):
        return files
    writers = [path for path in notebooks if re.search(b"%%(write)?file", files[path])]
    if not writers and (_scripts_in(files) or program_among(files)):
        return files
    path = _only(writers or notebooks[:1])
    folder, written = path[: path.rfind("/") + 1], written_by(files[path], printable(path))
    return files | {folder + name: data for name, data in written.items()}


def is_clearly_a_bot(data: bytes) -> bool:
    """Whether a file is a Python bot by its text, whatever its name."""
    signs = b"\0" not in data[:1000] and _Script("", data).signs
    return bool(signs and signs.clear)


def borrowers(files: Mapping[str, bytes]) -> dict[str, str]:
    """The files that only import another's bot, each with that other file."""
    scripts = _scripts_in(files)
    modules = {script.module for script in scripts}
    lenders = {s.path: _lender(s, scripts) for s in scripts if s.imports & modules}
    return {path: lender.path for path, lender in lenders.items() if lender}


def _lender(script: _Script, scripts: list[_Script]) -> _Script | None:
    """The file whose own bot is all that this one would play, as in `from RPS import player`."""
    name, names = (script.signs.player(), script.signs.outline.names) if script.signs else ("", {})
    if not isinstance(taken := names.get(name), ast.ImportFrom):
        return None
    original = {alias.asname or alias.name: alias.name for alias in taken.names}.get(name)
    for other in scripts:
        if other is not script and f".{taken.module}".endswith(f".{other.module}"):
            is_its_own = not other.signs or original in ("*", other.signs.player())
            return other if is_its_own and other.may_be_a_bot else None
    return None


def _scripts_in(files: Mapping[str, bytes]) -> list[_Script]:
    return [_Script(path, files[path]) for path in own_among(files) if path.lower().endswith(".py")]


def _outermost(paths: list[str]) -> list[str]:
    depth = min((path.count("/") for path in paths), default=0)
    return [path for path in paths if path.count("/") == depth]


def _only(paths: list[str], shown: str = "") -> str:
    """Only what the user named, as `shown`, can be named again with one of its files."""
    if len(paths) == 1:
        return paths[0]
    names = some(map(printable, paths), _MOST_LISTED)
    if not shown:
        raise InputError(f"{names} could each be the bot, so keep only one of them")
    example = f"{shown}:{printable(paths[0])}"
    cause = f"it holds several files, so name one, as in {example}; they include {names}"
    raise InputError(cause, shown)
