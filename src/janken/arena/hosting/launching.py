"""What is put in a seat's folder and started for one match."""

import json
import os
import pickle
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from janken.arena.botfiles.reading import BotFile
from janken.arena.guest import kaggle_package
from janken.arena.guest.playing import SETUP
from janken.arena.hosting.mirror import Mirror, at_home
from janken.arena.hosting.processes import BOOT, Setup, import_path
from janken.arena.settings import Settings
from janken.hand_ins import write_files
from janken.rules import Rules

UNPACKED_AT = 1_000_000_000  # the time on an unpacked file, until a bot writes to it

_NO_LIMIT = 2_000_000  # seconds, and the longest that every system can wait


@dataclass(frozen=True)
class Program:
    """A command that talks in lines. With `packed`, it is one of those files."""

    command: tuple[str, ...]
    folder: str  # where it runs
    packed: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)  # a hand-in's files

    @property
    def own_words(self) -> list[str]:
        """Those that may name its own files, unlike an interpreter, or the /c of Windows."""
        words = (word for word in self.command if os.path.dirname(word) != "/")
        return [word for word in words if not shutil.which(os.path.basename(word))]


@dataclass(frozen=True)
class OpenSpielBot:
    """One of OpenSpiel's bots, by its name there."""

    name: str


Bot = BotFile | Program | OpenSpielBot


@dataclass(frozen=True)
class Place:
    """Where one process of a bot plays."""

    folder: str  # the seat's
    working: str  # as the user knows it
    mirror: Mirror | None = None
    guard: dict[str, Any] | None = None  # the terms for `may_write`
    is_trapped: bool = False  # by Linux, rather than heard by Python

    @property
    def unpacked(self) -> str:
        """Where the files of a notebook, an archive or a hand-in go."""
        return os.path.join(self.folder, "scratch")

    def unpack(self, files: Iterable[tuple[str, bytes]]) -> None:
        for name, data in files:
            write_files([(name, data)], self.unpacked)
            os.utime(os.path.join(self.unpacked, name), (UNPACKED_AT, UNPACKED_AT))

    def of(self, path: str) -> str:
        """Where the bot finds one of the user's files."""
        folder, name = os.path.split(path)
        if self.mirror and os.path.isabs(folder) and os.path.isdir(folder):
            return self.mirror.place_of(os.path.join(os.path.realpath(folder), name))
        return path

    def original_of(self, path: str) -> str:
        return self.mirror.original_of(os.path.realpath(path)) if self.mirror and path else path


def set_up(
    bot: Bot, seed: int, place: Place, settings: Settings, terminal: int | str | None
) -> Setup:
    """Fill a seat's folder. With no `command`, it is for a guest under janken's own interpreter."""
    timeout = _NO_LIMIT if settings.debug else settings.timeout
    loading_time = _NO_LIMIT if settings.debug else settings.loading_time
    is_script = isinstance(bot, BotFile) and bot.format == "rpscontest"
    setup: Setup = {
        "folder": place.folder,
        "working_folder": place.of(place.working),
        "real_folder": os.getcwd(),
        "users_folder": place.of(os.getcwd()),  # the same, as the bot finds it
        "guard": place.guard,
        "is_trapped": place.is_trapped,
        "terminal": terminal,
        "throws": settings.throws,
        "seed": seed,
        "timeout": timeout,
        "loading_time": loading_time,
        "first_time": loading_time if is_script or isinstance(bot, Program) else timeout,
        "command": [],
        "environment": {"TMPDIR": place.folder} if place.guard else {},
        "import_path": import_path(),
    }
    if isinstance(bot, Program):
        _add_program(setup, bot, place, settings.rules)
    elif isinstance(bot, BotFile):
        _add_file(setup, bot, place, settings.interpreter(bot))
        setup["rules"] = pickle.dumps(settings.rules).hex() if bot.format == "janken" else None
    else:
        setup |= {"adapter": "openspiel", "member": bot.name, "libraries": ("pyspiel",)}
        setup |= {"source": "", "python2": None, "filename": "", "path": "", "hidden": []}
    Path(place.folder, SETUP).write_text(json.dumps(setup))
    return setup


def _add_file(setup: Setup, file: BotFile, place: Place, interpreter: str | None) -> None:
    path = os.path.join(place.unpacked, file.entry) if file.packed else place.of(file.path)
    home, source = os.path.dirname(path), file.source
    place.unpack((n, at_home(data, home) if n.endswith(".py") else data) for n, data in file.packed)
    if file.packed or file.is_unpacked:  # it has a folder of its own, even under --no-scratch
        source, setup["working_folder"] = at_home(source.encode(), home).decode(), home
    if interpreter:  # -B, or it would leave its own compiled files in janken's folders
        setup |= {"command": [interpreter, "-B", BOOT, "playing", place.folder], "import_path": []}
    setup |= {
        "adapter": file.format,
        "source": source,
        "python2": file.python2,
        "filename": file.filename,  # as tracebacks name it
        "path": path,  # as the bot finds itself
        "home": home,
        # A bot that is called statistics.py must not be found when it imports statistics.
        "beside_first": len(file.packed) != 1 and Path(path).stem not in sys.stdlib_module_names,
        "hidden": _classmates_folders(file),
        "libraries": _libraries(file, interpreter),  # worth loading before the first match
        "member": file.member,
        "arguments": file.arguments,
    }


def _add_program(setup: Setup, program: Program, place: Place, rules: Rules) -> None:
    own = program.own_words if place.mirror else ()
    setup["command"] = [place.of(word) if word in own else word for word in program.command]
    if program.packed:
        place.unpack(program.packed)
        entry = Path(place.unpacked, program.command[0])
        setup |= {"command": [str(entry)], "working_folder": str(entry.parent)}
    rule_file = Path(place.folder, "rules.json")
    rule_file.write_text(json.dumps(rules.to_dict()))
    setup["environment"] |= {
        "PWD": setup["working_folder"],
        "JANKEN_SHAPES": json.dumps(rules.shapes),
        "JANKEN_RULES": str(rule_file),
        "JANKEN_THROWS": str(setup["throws"]),
        "JANKEN_SEED": str(setup["seed"]),
    }


def _classmates_folders(file: BotFile) -> list[str]:
    """The places that Python would import from, and that are a class's folder or a hand-in."""
    if not file.class_folder:
        return []
    places = {path: os.path.realpath(path) for path in (*import_path(), os.getcwd())}
    return [p for p, real in places.items() if file.class_folder in (real, os.path.dirname(real))]


def _libraries(bot: BotFile, interpreter: str | None) -> tuple[str, ...]:
    """The imports to load before the bot is seeded. The author's own modules must start afresh."""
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
