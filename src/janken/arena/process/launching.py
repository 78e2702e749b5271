"""Fills a seat's folder for one match, and says what process to start."""

import json
import os
import pickle
import sys
from dataclasses import dataclass
from functools import cached_property
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Protocol

from janken.arena.formats import BotFile
from janken.arena.formats.kaggle.stand_in import PACKAGE as KAGGLE_PACKAGE
from janken.arena.process import scratch
from janken.arena.process.child import BOOT, Launch, import_path
from janken.arena.process.guest import SETUP
from janken.arena.process.hosting import Hosting
from janken.rules import Rules

_NO_LIMIT = 2_000_000  # seconds, and the longest that every system can wait


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...]
    folder: str  # where it runs


@dataclass(frozen=True)
class OpenSpielBot:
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


class Launcher:
    def __init__(self, terms: Terms, hosting: Hosting) -> None:
        self.terms, self.hosting = terms, hosting
        self.timeout = _NO_LIMIT if hosting.debug else terms.timeout
        self.loading_time = _NO_LIMIT if hosting.debug else terms.loading_time
        self._neighbours = scratch.Neighbours()

    def first_time(self, bot: Bot) -> float:
        """The time for the first throw, in which scripts and programs also load."""
        is_script = isinstance(bot, BotFile) and bot.format == "rpscontest"
        return self.loading_time if is_script or isinstance(bot, Program) else self.timeout

    def launch(self, bot: Bot, seed: int, folder: str, terminal: int | str | None) -> Launch:
        if isinstance(bot, Program):
            return self._program(bot, seed, folder)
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
            "working_folder": None,
        }
        if isinstance(bot, BotFile):
            setup |= self._about_file(bot, folder)
        else:
            setup |= {"adapter": "openspiel", "member": bot.name}
            setup |= dict.fromkeys(["source", "filename", "path"], "")
        Path(folder, SETUP).write_text(json.dumps(setup))
        if interpreter:  # -B, or it would leave its own compiled files in janken's folders
            return Launch(folder, (interpreter, "-B", BOOT, "guest", folder), None, {}, ())
        return Launch(folder, (), None, {}, libraries)

    def _about_file(self, file: BotFile, folder: str) -> dict[str, object]:
        path, source, own_folder = file.path, file.source, os.path.join(folder, "scratch")
        if file.packed:
            scratch.unpack(file, own_folder)
            path = os.path.join(own_folder, file.entry)
            source = scratch.unpacked_source(file, own_folder)
        elif self.hosting.scratch:
            self._neighbours.copy(file, own_folder)
            path = os.path.join(own_folder, os.path.basename(path))
        rules = Path(folder, "rules.pickle")
        if file.format == "janken":
            rules.write_bytes(self._pickled_rules)
        return {
            "adapter": "native" if file.format == "janken" else file.format,
            "source": source,
            "python2": file.python2,
            "filename": file.filename,  # as tracebacks name it
            "path": path,  # as the bot finds itself
            "home": os.path.dirname(path),
            "users_folder": os.getcwd(),
            "working_folder": None if path == file.path else os.path.dirname(path),
            "member": file.member,
            "arguments": file.arguments,
            "rules": str(rules),
        }

    def _program(self, program: Program, seed: int, folder: str) -> Launch:
        rules = Path(folder, "rules.json")
        rules.write_text(self._rules_as_json)
        environment = {
            "JANKEN_SHAPES": json.dumps(self.terms.rules.shapes),
            "JANKEN_RULES": str(rules),
            "JANKEN_THROWS": str(self.terms.throws),
            "JANKEN_SEED": str(seed),
        }
        where = program.folder if os.path.isdir(program.folder) else None  # not so on a cluster
        return Launch(folder, program.command, where, environment, ())

    @cached_property
    def _pickled_rules(self) -> bytes:
        return pickle.dumps(self.terms.rules)

    @cached_property
    def _rules_as_json(self) -> str:
        return json.dumps(self.terms.rules.to_dict())


def _libraries(bot: BotFile | OpenSpielBot, interpreter: str | None) -> tuple[str, ...]:
    """The imports to load before the bot is seeded. The author's own modules must start afresh."""
    if isinstance(bot, OpenSpielBot):
        return ("pyspiel",)
    if interpreter:  # an old NumPy can be seeded only once it is loaded, and anything may load it
        packages = {module.partition(".")[0] for module in bot.imports}
        return ("numpy.random",) if packages - sys.stdlib_module_names else ()
    beside_the_bot = [os.path.dirname(bot.path)]
    installed = [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    packed = {name.removesuffix(".py").partition("/")[0] for name, _ in bot.packed}
    libraries = [
        module
        for module in bot.imports
        if (package := module.partition(".")[0]) not in {KAGGLE_PACKAGE, *packed}
        and PathFinder.find_spec(package, installed)
        and not PathFinder.find_spec(package, beside_the_bot)
    ]
    return (*libraries, "numpy.random") if "numpy" in libraries else tuple(libraries)
