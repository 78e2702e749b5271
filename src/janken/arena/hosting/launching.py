"""How bots are to be run, and what is put in a seat's folder and started for one match."""

import json
import os
import pickle
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, Protocol, Self

from janken.arena.botfiles.reading import KAGGLE_FOLDER, BotFile
from janken.arena.guest import kaggle_package
from janken.arena.guest.playing import SETUP
from janken.arena.hosting.failures import Failure
from janken.arena.hosting.mirror import Mirror
from janken.arena.hosting.processes import BOOT, Launch, import_path
from janken.errors import InputError
from janken.hand_ins import write_files
from janken.rules import Rules
from janken.text import file_trouble, printable

_ASKING_TIME = 60
_ASK_VERSION = "import sys; sys.stdout.write('Python %d.%d.%d' % sys.version_info[:3])"

# As in Path("/kaggle_simulations") / "agent", and os.path.join("/kaggle_simulations", "agent").
_IN_PIECES = re.compile(rb"""(["'])/kaggle_simulations/?(\1\)?\s*[,/]\s*["'])agent(?=[/"'])""")

_NO_LIMIT = 2_000_000  # seconds, and the longest that every system can wait


def _working_folder() -> str:
    """An app's may have been removed, which is no harm to a game against a built-in player."""
    try:
        return os.getcwd()
    except FileNotFoundError:
        return os.curdir


@dataclass(frozen=True)
class Hosting:
    """How the user wants bots run: under which interpreter, in which folder, and who watches."""

    python: str | os.PathLike[str] | None = None  # for Kaggle and freeCodeCamp files
    python2: str | os.PathLike[str] | None = None  # for rpscontest files
    scratch: bool = True  # what files and programs write is thrown away
    debug: bool = False  # no timeouts, and bots have the terminal
    users_folder: str = field(default_factory=_working_folder)

    def checked(self) -> Self:
        """Refuse an interpreter that is missing, or of the wrong version."""
        if self.python is not None and (found := _version(self.python)) < (3, 6):
            hint = "; for rpscontest bots, give it as --python2" if found[:2] == (2, 7) else ""
            cause = f"this is {_named(found)}, and --python needs 3.6 or later{hint}"
            raise InputError(cause, printable(os.fspath(self.python)))
        if self.python2 is not None and (found := _version(self.python2))[:2] != (2, 7):
            cause = f"this is {_named(found)}, and --python2 needs 2.7"
            raise InputError(cause, printable(os.fspath(self.python2)))
        return self

    def interpreter(self, file: BotFile) -> str | None:
        """The path of the interpreter that runs the file, or None for janken's own."""
        chosen = self.python2 if file.python2 is not None else None
        if file.format in ("kaggle", "fcc"):
            chosen = self.python
        return None if chosen is None else _located(chosen)

    def runtime(self, file: BotFile) -> str:
        """What runs the file, in words. It is "" where janken's interpreter runs it as written."""
        if interpreter := self.interpreter(file):
            return _named(_version(interpreter))
        return "" if file.python2 is None else "Python 2, translated"


def _located(interpreter: str | os.PathLike[str]) -> str:
    """Links are not followed, since a virtual environment is known by its link."""
    path = os.path.expanduser(interpreter)
    if found := shutil.which(path) or shutil.which(os.path.abspath(path)):
        return os.path.abspath(found)
    cause = "no such program"
    if os.path.exists(path):
        cause = (
            "this is a folder; name the python in it" if os.path.isdir(path) else "not a program"
        )
    raise InputError(cause, printable(path))


def _version(interpreter: str | os.PathLike[str]) -> tuple[int, ...]:
    path = _located(interpreter)
    return _ask_version(path, os.stat(path).st_mtime_ns)


@cache
def _ask_version(path: str, changed: int) -> tuple[int, ...]:
    try:
        done = subprocess.run(
            [path, "-c", _ASK_VERSION],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_ASKING_TIME,
        )
    except OSError as error:
        raise InputError(file_trouble(error), printable(path)) from None
    except subprocess.TimeoutExpired:
        raise InputError("it did not answer as Python does", printable(path)) from None
    if found := re.search(rb"Python (\d+)\.(\d+)\.(\d+)$", done.stdout):
        return tuple(map(int, found.groups()))
    said = done.stderr.decode(errors="replace").strip().partition("\n")[0][:200]
    raise InputError(
        f"it did not answer as Python does{said and ': '}{printable(said)}", printable(path)
    )


def _named(version: tuple[int, ...]) -> str:
    return f"Python {'.'.join(map(str, version))}"


@dataclass(frozen=True)
class Program:
    """A command that talks in lines. With `packed`, it is one of those files."""

    command: tuple[str, ...]
    folder: str  # where it runs
    packed: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)  # a hand-in's files


@dataclass(frozen=True)
class OpenSpielBot:
    """One of OpenSpiel's bots, by its name there."""

    name: str


Bot = BotFile | Program | OpenSpielBot


class Terms(Protocol):
    """What all matches of a run share."""

    @property
    def rules(self) -> Rules: ...
    @property
    def throws(self) -> int: ...
    @property
    def timeout(self) -> float: ...
    @property
    def loading_time(self) -> float: ...


@dataclass
class Place:
    """Where one process of a bot plays, and then what came of its writes."""

    folder: str  # the seat's
    working: str = ""  # as the user knows it
    mirror: Mirror | None = None
    guard: dict[str, Any] | None = None  # the terms of its `Guard`
    is_trapped: bool = False
    discarded: str = ""
    starts_again: bool = False
    refusal: Failure | None = None

    @property
    def unpacked(self) -> str:
        """The working folder of a notebook, an archive or a hand-in."""
        return os.path.join(self.folder, "scratch")

    def of(self, path: str) -> str:
        """Where the bot finds one of the user's files."""
        folder, name = os.path.split(path)
        if self.mirror and os.path.isabs(folder) and os.path.isdir(folder):
            return self.mirror.place_of(os.path.join(os.path.realpath(folder), name))
        return path

    def original_of(self, path: str) -> str:
        if not self.mirror or os.path.lexists(original := self.mirror.original_of(path)):
            return original if self.mirror else path
        return self.mirror.original_of(os.path.realpath(path))  # it may lie beside the bot


class Launcher:
    """Fills a seat's folder for one match, and says what process to start."""

    def __init__(self, terms: Terms, hosting: Hosting) -> None:
        self.terms, self.hosting = terms, hosting
        self.timeout = _NO_LIMIT if hosting.debug else terms.timeout
        self.loading_time = _NO_LIMIT if hosting.debug else terms.loading_time

    def first_time(self, bot: Bot) -> float:
        """The time for the first throw, in which scripts and programs also load."""
        is_script = isinstance(bot, BotFile) and bot.format == "rpscontest"
        return self.loading_time if is_script or isinstance(bot, Program) else self.timeout

    def launch(self, bot: Bot, seed: int, place: Place, terminal: int | str | None) -> Launch:
        folder, trap = place.folder, place.guard if place.is_trapped else None
        environment = {"TMPDIR": folder} if place.guard else {}
        working = place.of(place.working) or None
        if isinstance(bot, Program):
            command = self._command(bot, place)
            working = working or os.path.dirname(command[0])
            environment |= {"PWD": working} | self._told_to_programs(seed, folder)
            return Launch(folder, command, working, environment, (), trap)
        interpreter = self.hosting.interpreter(bot) if isinstance(bot, BotFile) else None
        libraries = _libraries(bot, interpreter)
        setup: dict[str, object] = {
            "throws": self.terms.throws,
            "seed": seed,
            "timeout": self.timeout,
            "first_time": self.first_time(bot),
            "loading_time": self.loading_time,
            "terminal": terminal,
            "libraries": libraries,
            "import_path": None if interpreter else import_path(),
            "working_folder": working,
            "users_folder": os.getcwd(),
            "scratch_folder": place.of(os.getcwd()),
            "guard": None if trap else place.guard,
            "hidden": [],
        }
        if isinstance(bot, BotFile):
            setup |= self._about_file(bot, place)
        else:
            setup |= {"adapter": "openspiel", "member": bot.name}
            setup |= dict.fromkeys(["source", "filename", "path"], "")
        Path(folder, SETUP).write_text(json.dumps(setup))
        if interpreter:  # -B, or it would leave its own compiled files in janken's folders
            command = (interpreter, "-B", BOOT, "playing", folder)
            return Launch(folder, command, None, environment, (), trap)
        return Launch(folder, (), None, environment, libraries, trap)

    def _about_file(self, file: BotFile, place: Place) -> dict[str, object]:
        path = os.path.join(place.unpacked, file.entry) if file.packed else place.of(file.path)
        home, source = os.path.dirname(path), file.source
        moved = ((n, at_home(data, home) if n.endswith(".py") else data) for n, data in file.packed)
        write_files(moved, place.unpacked)
        if file.packed or file.is_unpacked:
            source = at_home(source.encode(), home).decode()
        # A bot that is called statistics.py must not be found when it imports statistics.
        may_hide_a_library = len(file.packed) == 1 or Path(path).stem in sys.stdlib_module_names
        rules = Path(place.folder, "rules.pickle")
        if file.format == "janken":
            rules.write_bytes(self._pickled_rules)
        return {
            "adapter": file.format,
            "source": source,
            "python2": file.python2,
            "filename": file.filename,  # as tracebacks name it
            "path": path,  # as the bot finds itself
            "home": home,
            "beside_first": not may_hide_a_library,
            "hidden": _classmates_folders(file),
            "working_folder": place.of(place.working) or home,
            "member": file.member,
            "arguments": file.arguments,
            "rules": str(rules),
        }

    def _command(self, program: Program, place: Place) -> tuple[str, ...]:
        if program.packed:
            write_files(program.packed, place.unpacked)
            return (str(Path(place.unpacked, program.command[0])),)
        # Its own files are those in the mirror, unlike an interpreter.
        return tuple(place.of(word) if _is_own_path(word) else word for word in program.command)

    def _told_to_programs(self, seed: int, folder: str) -> dict[str, str]:
        rules = Path(folder, "rules.json")
        rules.write_text(self._rules_as_json)
        return {
            "JANKEN_SHAPES": json.dumps(self.terms.rules.shapes),
            "JANKEN_RULES": str(rules),
            "JANKEN_THROWS": str(self.terms.throws),
            "JANKEN_SEED": str(seed),
        }

    @cached_property
    def _pickled_rules(self) -> bytes:
        return pickle.dumps(self.terms.rules)

    @cached_property
    def _rules_as_json(self) -> str:
        return json.dumps(self.terms.rules.to_dict())


def at_home(code: bytes, home: str) -> bytes:
    """Python code in which the bot's own folder takes the place of Kaggle's."""
    code = _IN_PIECES.sub(rb"\1" + KAGGLE_FOLDER.encode() + rb"\2.", code)
    return code.replace(KAGGLE_FOLDER.encode(), home.replace(os.sep, "/").encode())


def _is_own_path(word: str) -> bool:
    folder, name = os.path.split(word)
    return folder != os.sep and not shutil.which(name)


def _classmates_folders(file: BotFile) -> list[str]:
    """The places that Python would import from, and that are a class's folder or a hand-in."""
    if not file.class_folder:
        return []
    places = {path: os.path.realpath(path) for path in (*import_path(), os.getcwd())}
    return [p for p, real in places.items() if file.class_folder in (real, os.path.dirname(real))]


def _libraries(bot: BotFile | OpenSpielBot, interpreter: str | None) -> tuple[str, ...]:
    """The imports to load before the bot is seeded. The author's own modules must start afresh."""
    if isinstance(bot, OpenSpielBot):
        return ("pyspiel",)
    if interpreter:  # an old NumPy can be seeded only once it is loaded, and anything may load it
        packages = {module.partition(".")[0] for module in bot.imports}
        return ("numpy.random",) if packages - sys.stdlib_module_names else ()
    beside_the_bot = [] if bot.packed else [os.path.dirname(bot.path)]
    installed = [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    packed = {name.removesuffix(".py").partition("/")[0] for name, _ in bot.packed}
    libraries = [
        module
        for module in bot.imports
        if (package := module.partition(".")[0]) not in {kaggle_package.PACKAGE, *packed}
        and PathFinder.find_spec(package, installed)
        and not PathFinder.find_spec(package, beside_the_bot)
    ]
    return (*libraries, "numpy.random") if "numpy" in libraries else tuple(libraries)
