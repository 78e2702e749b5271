"""A bot in another process, as a `Player` that raises `Failure` where the bot fails."""

import json
import os
import select
import signal
import time
from contextlib import ExitStack, suppress

from janken.arena import failures
from janken.arena.entrants import Entrant
from janken.arena.failures import Failure, IllegalThrow
from janken.arena.prints import MOST_PRINTED
from janken.arena.process.cores import sharing_a_core
from janken.arena.process.hosts import Host
from janken.arena.process.messages import Pipes, Start
from janken.arena.settings import Settings
from janken.text import BOM, decode

_TIME_TO_EXIT = 1.0
_RESEND_EVERY = 0.001
_LONGEST_ANSWER = 4096
# If this many throws take less than this long, the sides gain nothing from separate cores.
_TRIAL_THROWS, _TRIAL_TIME = 20, 0.01
_CHUNK = 65_536


class HostedSeat:
    def __init__(self, entrant: Entrant, settings: Settings, seed: int, host: Host) -> None:
        self._entrant, self._settings, self._host = entrant, settings, host
        self._path = entrant.file.path if entrant.file else ""
        self._shape_of = {shape.encode(): shape for shape in settings.rules.shapes}
        self._unsent = bytearray()
        self._unread = b""
        self._thrown = 0
        self._first_throw = 0.0
        self._closed = False
        self._until_closed = ExitStack()
        self._status: int | None = None
        self._report = ""
        self.printed = bytearray()

        (their_prompts, prompts), *outputs = (os.pipe() for _ in Pipes._fields)
        self._pipes = Pipes(prompts, *(ours for ours, _ in outputs))
        theirs = Pipes(their_prompts, *(end for _, end in outputs))
        try:
            self._pid = host.start(Start(entrant, settings.throws, seed), theirs)
        finally:
            for descriptor in theirs:
                os.close(descriptor)
        for descriptor in self._pipes:
            os.set_blocking(descriptor, False)
        for descriptor in self._pipes[1:]:
            self._until_closed.callback(os.close, descriptor)
        self._poller = select.poll()
        self._poller.register(self._pipes.answers, select.POLLIN)
        self._poller.register(self._pipes.prints, select.POLLIN)
        if entrant.command:
            self._send(b"\n")

    def throw(self) -> str:
        time_allowed = self._settings.timeout
        if self._thrown == 0:
            if not self._entrant.command:
                self._read_line(self._settings.loading_time)
            if self._entrant.format in ("cmd", "rpscontest"):  # these load in their first throw
                time_allowed = self._settings.loading_time
        line = self._read_line(time_allowed)
        self._thrown += 1
        if self._thrown == 1:
            self._first_throw = time.monotonic()
        elif self._thrown == _TRIAL_THROWS and time.monotonic() < self._first_throw + _TRIAL_TIME:
            self._until_closed.enter_context(sharing_a_core(self._pid))
        return self._shape_of.get(line) or self._parse(line)

    def observe(self, opponent: str, you: str) -> None:
        # A program takes every line as a call for another throw.
        if self._thrown < self._settings.throws or not self._entrant.command:
            self._send(f"{opponent}\n".encode())

    def close(self) -> None:
        """End the bot's input, give it a moment to exit, and then kill whatever is left."""
        if self._closed:
            return
        self._closed = True
        try:
            os.close(self._pipes.prompts)
            self._poller.unregister(self._pipes.answers)
            deadline = time.monotonic() + _TIME_TO_EXIT
            self._poller.register(self._pipes.prints, select.POLLIN)
            while (left := deadline - time.monotonic()) > 0 and self._poller.poll(left * 1000):
                if not self._take_prints():
                    break
            self._status = self._host.stop(self._pid)
            if self._status is None:
                self._signal(signal.SIGKILL)
            with suppress(BlockingIOError):
                self._report = decode(os.read(self._pipes.report, _CHUNK))
        finally:
            self._until_closed.close()

    def _parse(self, line: bytes) -> str:
        try:
            return failures.legal_shape(decode(line).lstrip(BOM).rstrip("\r"), self._settings.rules)
        except IllegalThrow as error:
            raise failures.failure_from(error, self._path) from None

    def _send(self, data: bytes) -> None:
        """Never blocks: a program is free to leave its input unread."""
        self._unsent += data
        try:
            del self._unsent[: os.write(self._pipes.prompts, self._unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:  # its answers will show whether that is a failure
            self._unsent.clear()

    def _read_line(self, time_allowed: float) -> bytes:
        deadline = time.monotonic() + time_allowed
        while b"\n" not in self._unread and len(self._unread) <= _LONGEST_ANSWER:
            left = deadline - time.monotonic()
            wait = max(left, 0)
            if self._unsent:
                self._send(b"")
                wait = min(wait, _RESEND_EVERY)
            ready = dict(self._poller.poll(wait * 1000))
            if self._pipes.prints in ready and not self._take_prints():
                self._poller.unregister(self._pipes.prints)
            if self._pipes.answers in ready:
                data = os.read(self._pipes.answers, _LONGEST_ANSWER)
                if not data and not self._unread:
                    raise self._failure(None)
                self._unread += data or b"\n"
            elif left <= 0:
                self._signal(signal.SIGTERM)
                raise self._failure(time_allowed)
        line, _, self._unread = self._unread.partition(b"\n")
        return line

    def _take_prints(self) -> bool:
        """Keep what the bot has printed, up to just over the limit. False at the end of it."""
        data = os.read(self._pipes.prints, _CHUNK)
        self.printed += data[: MOST_PRINTED + 1 - len(self.printed)]
        return bool(data)

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._pid, number)

    def _failure(self, time_waited: float | None) -> Failure:
        self.close()
        if given := [line for line in self._report.splitlines() if line.startswith('["')]:
            return Failure(*json.loads(given[0]))
        what = failures.timed_out(time_waited) if time_waited else failures.ending(self._status)
        is_silent_program = time_waited and self._entrant.command
        hint = "does it end each answer with a newline, and flush?" if is_silent_program else ""
        return failures.failure_from_dump(what, self._report, self._path, hint)
