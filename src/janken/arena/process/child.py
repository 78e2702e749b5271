"""A bot's process as its seat sees it, however it was started."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from threading import Thread
from typing import IO, NamedTuple

MOST_PRINTED = 32_768  # bytes, for each bot in a run
TIME_TO_EXIT = 1.0
CHUNK = 65_536

BOOT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "boot.py")
ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}
# A library's pool of threads would not survive a fork, and the workers use all cores anyway.
ENVIRONMENT |= {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


class Launch(NamedTuple):
    """What to start. With no command, it is a guest under janken's own interpreter."""

    folder: str  # the seat's
    command: tuple[str, ...]
    working_folder: str | None
    environment: dict[str, str]
    libraries: tuple[str, ...]  # worth loading before the first match


class Child(ABC):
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
