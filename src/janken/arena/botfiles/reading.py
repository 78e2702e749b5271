"""From what the user typed to a `BotFile`."""

import ast
import os
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from janken.arena.botfiles.choosing import borrowers, entry_of, with_notebooks_opened
from janken.arena.botfiles.formats import format_and_member, sets_output
from janken.arena.botfiles.outline import Outline
from janken.arena.botfiles.packed import source_of, unpacked
from janken.arena.guest.python2 import semantics, syntax
from janken.errors import InputError
from janken.hand_ins import is_litter
from janken.text import printable, quote, using_file

LARGEST_FILE = 100_000_000  # bytes, which is also Kaggle's limit
KAGGLE_FOLDER = "/kaggle_simulations/agent"  # where Kaggle unpacks a submission

_IMPORT = re.compile(r"^[ \t]*(?:from|import)[ \t]+([^#\n]+)", re.MULTILINE)
_SUFFIXES = (".py", ".ipynb", ".tar.gz", ".tgz", ".tar", ".zip")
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

    @property
    def filename(self) -> str:
        """What tracebacks call the source."""
        return os.path.join(self.path, self.entry) if self.entry else self.path

    @property
    def contents(self) -> bytes:
        """Bytes that change whenever the bot does, as far as the file itself can tell."""
        return self.source.encode() + contents_of(self.packed)

    @property
    def brings_its_folder(self) -> bool:
        """Whether it plays in a folder of its own even without `--scratch`."""
        return bool(self.packed) or self.is_unpacked

    @property
    def classic_only(self) -> bool:
        return self.format != "janken"


def contents_of(packed: Iterable[tuple[str, bytes]]) -> bytes:
    return b"".join(b"\0%a %d %b" % (name, len(data), data) for name, data in packed)


def bot_files_in(folder: str) -> tuple[list[str], dict[str, str]]:
    """The names of the files in a folder that may be bots, and why each other entry is none."""
    with using_file(folder):
        paths = [path for path in sorted(Path(folder).iterdir()) if not is_litter(path.name)]
    others, scripts = {}, {}
    for path in paths:
        if path.is_dir():
            others[path.name] = "it is a folder, which only --class looks into"
        elif not path.name.lower().endswith(_SUFFIXES):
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
        data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise InputError(f"a bot may have at most {LARGEST_FILE // 10**6} MB", shown)
    files = unpacked(path, data, shown)
    if files is None and entry:
        raise InputError("this is no notebook or archive, so it holds no files", shown)
    if files is not None:
        try:
            files = with_notebooks_opened(files)
        except InputError as error:
            raise InputError(str(error), shown) from None
        entry = entry_of(files, entry, shown)
        data, shown = files[entry], f"{shown}:{printable(entry)}"
    bot = bot_from(data, os.path.abspath(path), shown, stated_format, member)
    if call:
        bot = replace(bot, arguments=_arguments(call, f"{shown}:{bot.member}"))
    if files is not None:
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
    tree, translation = _parse(source, shown)
    outline = Outline(tree)
    if translation and stated_format != "rpscontest" and not sets_output(outline):
        _compile(source, shown, "this is Python 2, which only an rpscontest bot may be")
    format_, member = format_and_member(outline, shown, stated_format, member)
    if format_ != "rpscontest" or (not translation and syntax.is_python_3(tree, source)):
        _compile(source, shown)
    else:
        translation = translation or source
        _compile(translation, shown, python2=True)
    python2 = translation if format_ == "rpscontest" else None
    return BotFile(path, source, format_, member, imports=outline.imports, python2=python2)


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
    if not _exists(spec) and (found := _MEMBER.fullmatch(spec)):
        spec, member, call = found["path"], found["member"], found["call"] or ""
    if not _exists(spec) and (found := _ENTRY.fullmatch(spec)):
        spec, entry = found["path"], found["entry"]
    return spec, entry, member, call


def _exists(path: str) -> bool:
    return os.path.exists(os.path.expanduser(path))


def _arguments(call: str, shown: str) -> str:
    """The arguments in `(3, decay=0.5)`, as one literal of a tuple and a dict."""
    wrong = InputError(
        f"its arguments must be literals, as in (order=3, name='x'), not {quote(call)}", shown
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            node = ast.parse(f"f{call}", mode="eval").body
        compile(ast.Expression(node), "", "eval")  # which refuses a name that is given twice
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name)):
            raise wrong
        names = [ast.Constant(keyword.arg) for keyword in node.keywords if keyword.arg]
        named = ast.Dict([*names], [keyword.value for keyword in node.keywords])
        literal = ast.Tuple([ast.Tuple(node.args), named])
        ast.literal_eval(literal)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise wrong from None
    return ast.unparse(literal)


def _parse(source: str, shown: str) -> tuple[ast.Module, str | None]:
    """The syntax tree and, if the source has Python 2's syntax, what was parsed in its place."""
    try:
        return syntax.parse(source)
    except SyntaxError as error:
        raise _refusal(error, shown) from None
    except (RecursionError, MemoryError):
        raise InputError("this is nested too deeply to compile", shown) from None


def _compile(source: str, shown: str, cause: str = "", *, python2: bool = False) -> None:
    """Find what parsing alone does not."""
    try:
        with warnings.catch_warnings(action="ignore"):
            if python2:
                semantics.compile_python2(source, shown)
            else:
                compile(source, shown, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise _refusal(error, shown, cause) from None
    except (RecursionError, MemoryError):
        raise InputError("this is nested too deeply to compile", shown) from None


def _refusal(error: SyntaxError, shown: str, cause: str = "") -> InputError:
    cause = f"{cause or 'this does not compile as Python'}: {printable(error.msg)}"
    if not shown.lower().endswith(".py"):
        cause += "; it is in no known format, but cmd: can run any program"
    return InputError(cause, shown, error.lineno)
