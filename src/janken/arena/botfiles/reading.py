"""From what the user typed to a `BotFile`."""

import ast
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from janken.arena.botfiles.choosing import (
    borrowers,
    entry_of,
    source_of,
    with_notebooks_opened,
    written_by,
)
from janken.arena.botfiles.formats import Outline, Signs
from janken.arena.guest.python2 import semantics, syntax
from janken.errors import InputError
from janken.hand_ins import LARGEST_UNPACKED, files_in, is_archive, is_archive_name, is_litter
from janken.text import printable, quote, using_file

KAGGLE_FOLDER = "/kaggle_simulations/agent"  # where Kaggle unpacks a submission

_IMPORT = re.compile(r"^[ \t]*(?:from|import)[ \t]+([^#\n]+)", re.MULTILINE)
_MEMBER = re.compile(r"(?P<path>.+?):(?P<member>[^\W\d]\w*)\s*(?P<call>\(.*)?", re.DOTALL)
_ENTRY = re.compile(r"(?P<path>.+?\.(?:ipynb|gz|tgz|tar|zip)):(?P<entry>.+\.py)", re.IGNORECASE)


@dataclass(frozen=True)
class BotFile:
    """All that it takes to run the bot, on this machine or another."""

    path: str  # absolute, of the file that the user named
    source: str = field(repr=False)
    format: str
    member: str = ""  # the class or function to use, where the format needs a name
    arguments: str = ""  # for the member: a literal of a tuple and a dict
    imports: tuple[str, ...] = ()
    python2: str | None = field(default=None, repr=False)  # if it is Python 2: in Python 3's syntax
    # Of a notebook, an archive or a hand-in: the name of the bot's file in it, and all its files.
    entry: str = ""
    packed: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)
    class_folder: str = ""  # of a hand-in, which may import nothing from there
    is_unpacked: bool = False  # a loose file that looks for its files where Kaggle keeps them
    users_folder: str = field(default_factory=os.getcwd)  # a cluster's workers have others

    @property
    def filename(self) -> str:
        """What tracebacks call the source."""
        return os.path.join(self.path, self.entry) if self.entry else self.path


def bot_files_in(folder: str) -> tuple[list[str], dict[str, str]]:
    """The names of the files in a folder that may be bots, and why each other entry is none."""
    with using_file(folder):
        paths = [path for path in sorted(Path(folder).iterdir()) if not is_litter(path.name)]
    others, scripts = {}, {}
    for path in paths:
        if path.is_dir():
            others[path.name] = "it is a folder, which only --class looks into"
        elif path.suffix.lower() not in (".py", ".ipynb") and not is_archive_name(path.name):
            others[path.name] = "it is no Python file, notebook or archive"
        elif path.name.startswith("__"):
            others[path.name] = "it belongs to a package"
        elif path.suffix == ".py" and path.is_file():
            with suppress(OSError):  # which is reported when it is read as a bot
                scripts[path.name] = path.read_bytes()
    for name, lender in borrowers(scripts).items():
        others[name] = f"it only imports the bot in {lender}"
    return [path.name for path in paths if path.name not in others], others


def read_bot_file(spec: str, stated_format: str | None = None) -> BotFile:
    """`spec` is a path, then perhaps `:file.py` within it, then perhaps `:Name(arguments)`."""
    path, entry, member, call = _split(spec)
    shown = printable(path)
    path = os.path.expanduser(path)
    with using_file(path), open(path, "rb") as file:
        data = file.read(LARGEST_UNPACKED + 1)
    if len(data) > LARGEST_UNPACKED:
        raise InputError(f"a bot may have at most {LARGEST_UNPACKED // 10**6} MB", shown)
    files = {}
    if is_archive(data) or path.lower().endswith(".ipynb"):
        files = files_in(data, shown) if is_archive(data) else written_by(data, shown)
        try:
            files = with_notebooks_opened(files)
        except InputError as error:
            raise InputError(str(error), shown) from None
        entry = entry_of(files, entry, shown)
        data, shown = files[entry], f"{shown}:{printable(entry)}"
    elif entry:
        raise InputError("this is no notebook or archive, so it holds no files", shown)
    bot = bot_from(data, os.path.abspath(path), shown, stated_format, member)
    bot = replace(bot, arguments=call and _arguments(call, f"{shown}:{bot.member}"))
    if files:
        return replace(bot, entry=entry, packed=tuple(sorted(files.items())))
    return replace(bot, is_unpacked=bot.format == "kaggle" and _names_kaggles_folder(bot))


def bot_from(
    data: bytes, path: str, shown: str, stated_format: str | None = None, member: str = ""
) -> BotFile:
    """The bot in one Python file's bytes. Errors call it `shown`."""
    source = source_of(data)
    if "\0" in source:
        cause = "this is a binary file, in no known format; to run a program, put cmd: before it"
        raise InputError(cause, shown)
    with _compiling(shown):
        tree, translation = syntax.parse(source)
    outline = Outline(tree)
    if translation and stated_format != "rpscontest" and not outline.sets_output:
        with _compiling(shown, "this is Python 2, which only an rpscontest bot may be"):
            compile(source, shown, "exec", dont_inherit=True)
    format_, member = Signs(outline).format_and_member(shown, stated_format, member)
    is_python_2 = format_ == "rpscontest" and (translation or not syntax.is_python_3(tree, source))
    python2 = (translation or source) if is_python_2 else None
    with _compiling(shown):  # which finds what parsing alone does not
        if python2 is None:
            compile(source, shown, "exec", dont_inherit=True)
        else:
            semantics.compile_python2(python2, shown)
    return BotFile(path, source, format_, member, "", tuple(sorted(outline.imports)), python2)


def modules_beside(path: str, source: str) -> list[str]:
    """The Python files in a script's folder that it imports, directly or through one another."""
    script = Path(path).absolute()
    found: set[Path] = set()
    sources = [source]
    while sources:
        for name in set(re.findall(r"\w+", " ".join(_IMPORT.findall(sources.pop())))):
            place = script.parent / name[:200]
            for module in (place.with_suffix(".py"), *place.glob("**/*.py")):
                if module not in found and module != script and os.path.isfile(module):
                    found.add(module)
                    sources.append(read_all([str(module)]).decode("latin-1"))
    return sorted(map(str, found))


def read_all(paths: Iterable[str]) -> bytes:
    data = b""
    for path in paths:
        with using_file(path):
            data += Path(path).read_bytes()
    return data


def _names_kaggles_folder(bot: BotFile) -> bool:
    """In a string, and not just in a comment."""
    code = bot.source + read_all(modules_beside(bot.path, bot.source)).decode("latin-1")
    return re.search(f"(?m)^[^#\n]*[\"']{os.path.dirname(KAGGLE_FOLDER)}", code) is not None


def _split(spec: str) -> tuple[str, str, str, str]:
    """The path, the entry, the member, and the brackets after it. A file's name may look alike."""
    member = call = entry = ""
    if not os.path.exists(os.path.expanduser(spec)) and (found := _MEMBER.fullmatch(spec)):
        spec, member, call = found["path"], found["member"], found["call"] or ""
    if not os.path.exists(os.path.expanduser(spec)) and (found := _ENTRY.fullmatch(spec)):
        spec, entry = found["path"], found["entry"]
    return spec, entry, member, call


def _arguments(call: str, shown: str) -> str:
    """The arguments in `(3, decay=0.5)`, as one literal of a tuple and a dict."""
    faults = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)
    with suppress(*faults), warnings.catch_warnings(action="ignore"):
        compile(f"f{call}", "", "eval")  # which refuses a name that is given twice
        match ast.parse(f"f{call}", mode="eval").body:
            case ast.Call(ast.Name(), positional, keywords):
                names: list[Any] = [ast.Constant(one.arg) for one in keywords if one.arg]
                named = ast.Dict(names, [one.value for one in keywords])
                ast.literal_eval(literal := ast.Tuple([ast.Tuple(positional), named]))
                return ast.unparse(literal)
    cause = f"its arguments must be literals, as in (order=3, name='x'), not {quote(call)}"
    raise InputError(cause, shown)


@contextmanager
def _compiling(shown: str, cause: str = "this does not compile as Python") -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except SyntaxError as error:
        cause = f"{cause}: {printable(error.msg)}"
        if not shown.lower().endswith(".py"):
            cause += "; it is in no known format, but cmd: can run any program"
        raise InputError(cause, shown, error.lineno) from None
    except (RecursionError, MemoryError):
        raise InputError("this is nested too deeply to compile", shown) from None
