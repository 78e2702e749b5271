"""A bot in another process, as a `Player` that raises `Failure` where the bot fails."""

import json
import os
import sys
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any, NoReturn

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
from janken.arena.hosting.launching import Bot, Program, set_up
from janken.arena.hosting.processes import Child, Forked, ForkServers, PlainProcess
from janken.arena.hosting.scratch import TEMPORARY, Scratch, Traces, opened_by
from janken.arena.settings import Settings
from janken.errors import JankenError

_LONGEST_ANSWER = 4096
# What code raises when NumPy has changed under it, as by dropping `np.int`.
_SIGNS_OF_AGE = {"AttributeError", "IndexError", "OverflowError", "TypeError", "ValueError"}


class _CannotCopy(JankenError, TypeError):
    """Also a `TypeError`, which is what `copy` and `pickle` raise for such things."""


class Seats:
    """A worker's seats. Nothing is started until a seat needs it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.servers = ForkServers(settings.loading_time)
        # On macOS, a process that forks after the system's libraries have loaded may crash.
        self.forks = hasattr(os, "fork") and sys.platform != "darwin" and not settings.debug
        self._until_closed = ExitStack()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has servers and folders of its own."""
        return Seats, (self.settings,)

    def close(self) -> None:
        self.servers.close()
        self._until_closed.close()
        vars(self).pop("scratch", None)

    def seat(self, bot: Bot, seed: int) -> closing["Seat"]:
        """The bot, afresh for one match."""
        return closing(Seat(self, bot, seed))

    @cached_property
    def scratch(self) -> Scratch:
        folder = TemporaryDirectory(prefix=TEMPORARY, ignore_cleanup_errors=True)
        self._until_closed.enter_context(folder)
        return Scratch(folder.name, is_on=self.settings.scratch, may_trap=self.forks)


class Seat:
    """One match of one bot, which has the same time in either seat, whatever its opponent takes.

    A guest thinks while its opponent does, and times itself; the seat only has to end a hang. A
    program cannot be asked to, so it is prompted just when its answer is awaited. So is a bot that
    is being debugged, or two could want the terminal at once.

    A bot that its guard stops is started again in another place, and told the match so far.
    """

    def __init__(self, seats: Seats, bot: Bot, seed: int) -> None:
        self._seats, self._bot, self._seed = seats, bot, seed
        self._is_program = isinstance(bot, Program)
        self._takes_turns = self._is_program or seats.settings.debug
        self._path = bot.filename if isinstance(bot, BotFile) else ""
        self._shape_of = {shape.encode(): shape for shape in seats.settings.rules.shapes}
        self._seen: list[str] = []
        self._begin()

    def __reduce__(self) -> NoReturn:
        raise _CannotCopy(
            "a game against a file or a program cannot be copied or pickled, because that bot "
            "lives in a process of its own; a built-in player or a class can be"
        )

    def throw(self) -> str:
        missed: list[str] = []
        while True:
            try:
                for opponent in missed:
                    self._answer()
                    self._tell(opponent)
                return self._answer()
            except Failure:
                self._end()
                if not self._seats.scratch.learn(self._bot, self._place):
                    raise
                self.close()
                self._begin()
                missed = self._seen

    def observe(self, opponent: str, you: str) -> None:
        self._seen.append(opponent)
        self._tell(opponent)

    def close(self) -> None:
        """From now on it has its `traces`."""
        self._end()
        opened = opened_by(self._bot, self._place) if isinstance(self._bot, BotFile) else Traces()
        printed = bytes(self._child.printed) if self._child else b""
        discarded = self._seats.scratch.leave(self._place)
        self.traces = opened._replace(printed=printed, discarded=discarded)

    def _begin(self) -> None:
        self._place = self._seats.scratch.place(self._bot)
        self._has_thrown = self._ended = False
        self._prompt, self._unread = b"\n" if self._is_program else b"", b""
        self._status: int | None = None
        self._child: Child | None = None
        if not self._takes_turns:
            with suppress(Failure):  # it will be raised again, at the first throw
                self._child = self._start()
        self._asked_at = monotonic()

    def _start(self) -> Child:
        seats = self._seats
        with ExitStack() as stack:
            terminal: int | str | None = None
            if seats.settings.debug and sys.platform == "win32":
                terminal = "CONIN$"
            elif seats.settings.debug:
                stack.callback(os.close, terminal := os.dup(0))
            setup = set_up(self._bot, self._seed, self._place, seats.settings, terminal)
            self._setup = setup
            return Forked(seats.servers, setup) if seats.forks else PlainProcess(setup)

    def _answer(self) -> str:
        child = self._child = self._child or self._start()
        if self._takes_turns:
            self._ask(child)
        allowed = self._setup["timeout"] if self._has_thrown else self._await_loading(child)
        line = self._read_line(child, allowed)
        return self._shape_of.get(line) or self._parse(line)

    def _tell(self, opponent: str) -> None:
        self._prompt = f"{opponent}\n".encode()
        if self._child and not (self._takes_turns or self._ended):
            self._ask(self._child)

    def _end(self) -> None:
        if self._child and not self._ended:
            self._ended = True
            if not self._is_program:  # which takes every line as a call for another throw
                self._ask(self._child)
            self._status = self._child.finish()

    def _ask(self, child: Child) -> None:
        if self._prompt:
            child.send(self._prompt)
        self._prompt, self._asked_at = b"", monotonic()

    def _await_loading(self, child: Child) -> float:
        """Returns the time for the first throw."""
        self._has_thrown = True
        if not self._is_program:
            if self._read_line(child, self._setup["loading_time"]):
                raise self._why_it_ended(None)
            self._asked_at = monotonic()
        return float(self._setup["first_time"])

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
            return legal_shape(thrown, self._seats.settings.rules)
        except IllegalThrow as error:
            raise failure_from(error, self._path) from None

    def _why_it_ended(self, time_waited: float | None) -> Failure:
        self._end()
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
        note, mirror = Path(self._place.folder, name), self._place.mirror
        text = note.read_text("utf-8", "replace") if note.exists() else ""
        return text.replace(mirror.root, "") if mirror else text

    def _hint(self, facts: dict[str, Any]) -> str:
        """The flag that may help, if one may."""
        bot, settings, kinds = self._bot, self._seats.settings, set(facts.get("kinds", ()))
        if not isinstance(bot, BotFile):
            return ""
        # From Python 3.14, a debugger with no input exits instead of raising BdbQuit.
        if ("BdbQuit" in kinds or "self.do_quit(" in str(facts)) and not settings.debug:
            return "match --debug stops at a breakpoint"
        if bot.format in ("kaggle", "fcc") and not settings.python:
            if "ImportError" in kinds:
                return "--python runs it with another interpreter's packages"
            if kinds & _SIGNS_OF_AGE and "numpy" in bot.source:
                return "if it was written for older packages, --python runs it with those"
        return ""
