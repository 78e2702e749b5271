"""A bot in another process, as a `Player` that raises `Failure` where the bot fails."""

import json
import os
import sys
import tempfile
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any, Self, TypeVar

from janken.arena.botfiles.reading import BotFile
from janken.arena.guest.adapters import legal_shape
from janken.arena.guest.mishaps import IllegalThrow
from janken.arena.guest.playing import DUMP, FAILED, FAILURE
from janken.arena.hosting.failures import (
    Failure,
    ending,
    failure_from,
    failure_from_dump,
    failure_from_facts,
    timed_out,
)
from janken.arena.hosting.forking import ForkServers
from janken.arena.hosting.launching import Bot, Hosting, Launcher, Place, Program, Terms
from janken.arena.hosting.opened import Opened, opened_by
from janken.arena.hosting.processes import Child, PlainProcess, in_a_fork
from janken.arena.hosting.scratch import Scratch

_Result = TypeVar("_Result")

_LONGEST_ANSWER = 4096
# What code raises when a library has changed under it.
_SIGNS_OF_AGE = {"AttributeError", "IndexError", "OverflowError", "TypeError", "ValueError"}


def _may_lie_in_a_library(facts: dict[str, Any]) -> bool:
    """NumPy raises from C, and so at the bot's own line. `random` raises at a line of its own."""
    is_in_pythons_own = facts["raised_in"].startswith(os.path.dirname(os.__file__))
    lacks_a_name = facts["detail"].startswith("module '")
    return bool(facts["uses_a_library"] or is_in_pythons_own or lacks_a_name)


def _may_fork() -> bool:
    """On macOS, a process that forks after the system's libraries have loaded may crash."""
    return hasattr(os, "fork") and sys.platform != "darwin"


class Seats:
    """A worker's seats. Nothing is started until a seat needs it."""

    def __init__(self, terms: Terms, hosting: Hosting) -> None:
        self._launcher = Launcher(terms, hosting)
        self._servers = ForkServers(terms.loading_time)
        self._mirrors: tempfile.TemporaryDirectory[str] | None = None
        self._scratch: Scratch | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._servers.close()
        if self._mirrors:
            self._mirrors.cleanup()
            self._mirrors = self._scratch = None

    def seat(self, bot: Bot, seed: int) -> closing["Seat"]:
        """The bot, afresh for one match."""
        return closing(Seat(self._attempts(bot, seed)))

    def in_a_fork(self, job: Callable[[], _Result]) -> _Result:
        """The job's result. All else that it does is forgotten, but for what the seats learn."""
        scratch = self._ready_scratch()
        result, self._scratch, running = in_a_fork(lambda: (job(), scratch, self._servers.running))
        for libraries in running:
            self._servers.server_with(libraries)
        return result

    def _ready_scratch(self) -> Scratch:
        if not self._scratch:
            self._mirrors = _temporary_folder()
            may_trap = _may_fork() and not self._launcher.hosting.debug
            self._scratch = Scratch(self._mirrors.name, self._launcher.hosting, may_trap)
        return self._scratch

    def _attempts(self, bot: Bot, seed: int) -> Generator["_Attempt"]:
        """A process for the bot, and another for each time that its guard has stopped it."""
        scratch = self._ready_scratch()
        while True:
            with _temporary_folder(scratch.folder) as folder, scratch.place(bot, folder) as place:
                start = partial(self._start, bot, seed, place)
                with closing(_Attempt(bot, self._launcher, place, start)) as attempt:
                    yield attempt
            if place.refusal:
                raise place.refusal
            if not place.starts_again:
                return

    def _start(self, bot: Bot, seed: int, place: Place) -> Child:
        with ExitStack() as stack:
            terminal: int | str | None = None
            if self._launcher.hosting.debug and sys.platform == "win32":
                terminal = "CONIN$"
            elif self._launcher.hosting.debug:
                stack.callback(os.close, terminal := os.dup(0))
            launch = self._launcher.launch(bot, seed, place, terminal)
            if terminal is None and _may_fork():
                return self._servers.start(launch)
            try:
                return PlainProcess(launch, terminal)
            except OSError as error:
                raise Failure("could not be started", error.strerror or "") from None


def _temporary_folder(parent: str | None = None) -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="janken-", dir=parent, ignore_cleanup_errors=True)


class Seat:
    """One match of one bot. If it must start again, it is first told the match so far."""

    def __init__(self, attempts: Generator["_Attempt"]) -> None:
        self._attempts, self._attempt = attempts, next(attempts)
        self._seen: list[str] = []

    @property
    def printed(self) -> bytes:
        """All of it once the seat is closed, up to just over `MOST_PRINTED`."""
        return self._attempt.printed

    @property
    def opened(self) -> Opened:
        """Known once the seat is closed."""
        opened = self._attempt.opened
        return opened._replace(discarded=opened.discarded or self._attempt.place.discarded)

    def throw(self) -> str:
        missed: list[str] = []
        while True:
            try:
                for opponent in missed:
                    self._attempt.throw()
                    self._attempt.observe(opponent)
                return self._attempt.throw()
            except Failure:
                if not (again := next(self._attempts, None)):
                    raise
                self._attempt, missed = again, self._seen

    def observe(self, opponent: str, you: str) -> None:
        self._seen.append(opponent)
        self._attempt.observe(opponent)

    def close(self) -> None:
        self._attempts.close()


class _Attempt:
    """One process of a bot, which has the same time in either seat, whatever its opponent takes.

    A guest thinks while its opponent does, and times itself; the seat only has to end a hang. A
    program cannot be asked to, so it is prompted just when its answer is awaited. So is a bot that
    is being debugged, or two could want the terminal at once.
    """

    def __init__(self, bot: Bot, launcher: Launcher, place: Place, start: Callable[[], Child]):
        self._bot, self._launcher, self.place, self._start = bot, launcher, place, start
        self._is_program = isinstance(bot, Program)
        self._takes_turns = self._is_program or launcher.hosting.debug
        self._path = bot.filename if isinstance(bot, BotFile) else ""
        self._shape_of = {shape.encode(): shape for shape in launcher.terms.rules.shapes}
        self._prompt = b"\n" if self._is_program else b""
        self._unread = b""
        self._has_thrown = self._closed = False
        self._status: int | None = None
        self._child: Child | None = None
        self.opened = Opened()
        if not self._takes_turns:
            with suppress(Failure):  # it will be raised again, at the first throw
                self._child = start()
        self._asked_at = monotonic()

    @property
    def printed(self) -> bytes:
        return bytes(self._child.printed) if self._child else b""

    def throw(self) -> str:
        child = self._child = self._child or self._start()
        if self._takes_turns:
            self._ask(child)
        allowed = self._launcher.timeout if self._has_thrown else self._await_loading(child)
        line = self._read_line(child, allowed)
        return self._shape_of.get(line) or self._parse(line)

    def observe(self, opponent: str) -> None:
        self._prompt = f"{opponent}\n".encode()
        if self._child and not (self._takes_turns or self._closed):
            self._ask(self._child)

    def close(self) -> None:
        if self._child and not self._closed:
            self._closed = True
            if not self._is_program:  # which takes every line as a call for another throw
                self._ask(self._child)
            self._status = self._child.finish()
            if isinstance(self._bot, BotFile):
                self.opened = opened_by(self._bot, self.place, self._launcher.hosting.users_folder)

    def _ask(self, child: Child) -> None:
        if self._prompt:
            child.send(self._prompt)
        self._prompt, self._asked_at = b"", monotonic()

    def _await_loading(self, child: Child) -> float:
        """Returns the time for the first throw."""
        self._has_thrown = True
        if not self._is_program:
            if self._read_line(child, self._launcher.loading_time):
                raise self._why_it_ended(None)
            self._asked_at = monotonic()
        return self._launcher.first_time(self._bot)

    def _read_line(self, child: Child, allowed: float) -> bytes:
        while b"\n" not in self._unread and len(self._unread) <= _LONGEST_ANSWER:
            data = child.receive(self._asked_at + allowed)
            if data is None:
                child.interrupt()
                raise self._why_it_ended(allowed)
            if not data and not self._unread:
                raise self._why_it_ended(None)
            self._unread += data or b"\n"
        line, _, self._unread = self._unread.partition(b"\n")
        return line

    def _parse(self, line: bytes) -> str:
        if line == FAILED:
            raise self._why_it_ended(None)
        thrown = line.decode("utf-8-sig", "replace").rstrip("\r")
        try:
            return legal_shape(thrown, self._launcher.terms.rules)
        except IllegalThrow as error:
            raise failure_from(error, self._path) from None

    def _why_it_ended(self, time_waited: float | None) -> Failure:
        self.close()
        facts: dict[str, Any] = {}
        with suppress(ValueError):
            facts = json.loads(self._note(FAILURE))
        if "unstarted" in facts:
            return Failure("could not be started", facts["unstarted"])
        if facts and "late" not in facts:
            return failure_from_facts(facts, self._hint(facts))
        time_waited = facts.get("late", time_waited)
        what = timed_out(time_waited) if time_waited else ending(self._status)
        if isinstance(self._bot, BotFile):
            return failure_from_dump(what, self._note(DUMP), self._path, self._bot.source)
        is_silent_program = time_waited and self._is_program
        hint = "does it end each answer with a newline, and flush?" if is_silent_program else ""
        return Failure(what, hint)

    def _note(self, name: str) -> str:
        """What the guest has left under this name, with the paths as the user knows them."""
        note, mirror = Path(self.place.folder, name), self.place.mirror
        text = note.read_text("utf-8", "replace") if note.exists() else ""
        return text.replace(mirror.root, "") if mirror else text

    def _hint(self, facts: dict[str, Any]) -> str:
        """The flag that may help, if one may."""
        bot, hosting, kinds = self._bot, self._launcher.hosting, set(facts.get("kinds", ()))
        if not isinstance(bot, BotFile):
            return ""
        # From Python 3.14, a debugger with no input exits instead of raising BdbQuit.
        if ("BdbQuit" in kinds or "self.do_quit(" in str(facts)) and not hosting.debug:
            return "match --debug stops at a breakpoint"
        if "'__name__' not in globals" in facts["detail"]:  # Kaggle runs a file as no module
            return "import the files beside it without a leading dot"
        if bot.format in ("kaggle", "fcc") and not hosting.python:
            if "ImportError" in kinds:
                return "--python runs it with another interpreter's packages"
            if kinds & _SIGNS_OF_AGE and _may_lie_in_a_library(facts):
                return "if it was written for older packages, --python runs it with those"
        return ""
