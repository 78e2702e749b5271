"""A bot's process as its seat sees it, and the plain way to start one."""

import os
import signal
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread
from typing import IO, Any

from janken.arena.hosting.failures import Failure

Setup = dict[str, Any]  # all about one process of a bot; `launching.py` makes it

MOST_PRINTED = 32_768  # bytes, for each bot in a run
TIME_TO_EXIT = 1.0
CHUNK = 65_536

BOOT = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "guest", "boot.py")
# A library's pool of threads would not survive a fork, and the workers use all cores anyway.
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}


class Child(ABC):
    """A bot's process, however it was started."""

    def __init__(self, prints: IO[bytes] | None) -> None:
        self.printed = bytearray()
        # A thread, so that a bot never waits to print while the worker waits for its opponent.
        self._listener = started(lambda: self._keep(prints) if prints else None)

    @abstractmethod
    def send(self, data: bytes) -> None:
        """Never blocks and never fails: a program is free to leave its input unread."""

    @abstractmethod
    def receive(self, deadline: float) -> bytes | None:
        """Some of its output; b"" at the end of it; or None if there is none by the deadline."""

    @abstractmethod
    def interrupt(self) -> None:
        """Ask it to end now, so that a guest can say where it was."""

    @abstractmethod
    def finish(self) -> int | None:
        """End its input, give it a moment to exit, and kill what is left. Returns its status."""

    def _keep(self, prints: IO[bytes]) -> None:
        with prints:
            while printed := prints.read(CHUNK):
                self.printed += printed[: MOST_PRINTED + 1 - len(self.printed)]


def started(job: Callable[[], None]) -> Thread:
    thread = Thread(target=job, daemon=True)
    thread.start()
    return thread


def import_path() -> list[str]:
    """Where this process imports from, be that an installation or a checkout.

    The working folder goes last, since a bot in it may have a library's name.
    """
    return sorted(map(os.path.abspath, sys.path), key=os.getcwd().__eq__)


class PlainProcess(Child):
    """With a `terminal` to read from, it shares this process's standard error and its Ctrl-C."""

    def __init__(self, setup: Setup) -> None:
        terminal = setup["terminal"]
        self._has_a_group = terminal is None and hasattr(os, "killpg")
        try:
            self._process: Any = subprocess.Popen(
                setup["command"] or [sys.executable, BOOT, "playing", setup["folder"]],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if terminal is None else None,
                cwd=setup["working_folder"],
                env=os.environ | ONE_THREAD | ENVIRONMENT | setup["environment"],
                pass_fds=[terminal] if isinstance(terminal, int) else [],
                start_new_session=self._has_a_group,
            )
        except OSError as error:
            raise Failure("could not be started", error.strerror or "") from None
        self._prompts: SimpleQueue[bytes] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self._wanted = Semaphore(0)  # so that a program cannot flood this process
        self._finished = False
        super().__init__(self._process.stderr)
        self._threads = [started(self._write_prompts), started(self._read_answers), self._listener]

    def send(self, data: bytes) -> None:
        self._prompts.put(data)

    def receive(self, deadline: float) -> bytes | None:
        try:
            answer = self._answers.get(timeout=max(deadline - time.monotonic(), 0))
        except Empty:
            return None
        self._wanted.release()
        return answer

    def interrupt(self) -> None:
        self._process.terminate()

    def finish(self) -> int | None:
        self._prompts.put(b"")
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(TIME_TO_EXIT)
        finally:
            self._process.kill()
            if self._has_a_group:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.pid, signal.SIGKILL)
        self._finished = True
        self._wanted.release()
        deadline = time.monotonic() + TIME_TO_EXIT
        for thread in self._threads:  # a child of the bot's may still hold a pipe open
            thread.join(max(deadline - time.monotonic(), 0))
        return int(self._process.wait())

    def _write_prompts(self) -> None:
        with suppress(OSError), self._process.stdin as pipe:
            while data := self._prompts.get():
                pipe.write(data)

    def _read_answers(self) -> None:
        with self._process.stdout as pipe:
            while not self._finished:
                self._answers.put(pipe.read(CHUNK))
                self._wanted.acquire()
