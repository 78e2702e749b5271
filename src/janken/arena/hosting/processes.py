"""A bot's process as its seat sees it, and the two ways to start one: plainly, or by a fork."""

import json
import os
import select
import signal
import socket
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
from janken.errors import JankenError

Setup = dict[str, Any]  # all about one process of a bot; `launching.py` makes it

MOST_PRINTED = 32_768  # bytes, for each bot in a run
_TIME_TO_EXIT = 1.0
_CHUNK = 65_536

BOOT = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "guest", "boot.py")
# A library's pool of threads would not survive a fork, and the workers use all cores anyway.
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}

_MOST_SERVERS = 8  # for each worker; each may hold large libraries
_STARTING_TIME = 60
_CLOSING_TIME = 2
_RESEND_EVERY = 0.001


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
            while printed := prints.read(_CHUNK):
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
                env=os.environ | ONE_THREAD | _ENVIRONMENT | setup["environment"],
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
                self._process.wait(_TIME_TO_EXIT)
        finally:
            self._process.kill()
            if self._has_a_group:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.pid, signal.SIGKILL)
        self._finished = True
        self._wanted.release()
        deadline = time.monotonic() + _TIME_TO_EXIT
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
                self._answers.put(pipe.read(_CHUNK))
                self._wanted.acquire()


class _ForkServer:
    """A process that has loaded some libraries, and forks a bot's process when it is asked."""

    def __init__(self, libraries: tuple[str, ...]) -> None:
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        arguments = [str(theirs.fileno()), json.dumps(import_path()), *libraries]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, BOOT, "fork_server", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=os.environ | ONE_THREAD | _ENVIRONMENT,
                start_new_session=True,
            )

    def has_spoken(self, seconds: float) -> bool:
        """Unasked, it does so only when it is ready, and by ending."""
        poller = select.poll()
        poller.register(self._socket, select.POLLIN)
        return bool(poller.poll(seconds * 1000))

    def ask(self, request: str = "", *streams: int) -> int | None:
        """The answer, or None if the server is gone."""
        with suppress(OSError, ValueError):
            if request:
                socket.send_fds(self._socket, [os.fsencode(request)], streams)
            return int(self._socket.recv(_CHUNK))
        return None

    def close(self) -> None:
        with suppress(OSError):  # a fork of this process may hold the socket open
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()
        try:
            self._process.wait(_CLOSING_TIME)
        except subprocess.TimeoutExpired:  # stuck in an import, so it has no children
            self._process.kill()
            self._process.wait()


class ForkServers:
    """Starts servers as they are needed. Bots that import the same libraries share one."""

    def __init__(self, loading_time: float) -> None:
        self._patience = max(_STARTING_TIME, loading_time)
        self._servers: dict[tuple[str, ...], _ForkServer] = {}  # the least recently used first

    @property
    def running(self) -> list[tuple[str, ...]]:
        """The libraries of each."""
        return list(self._servers)

    def close(self) -> None:
        while self._servers:
            self._servers.popitem()[1].close()

    def server_with(self, libraries: tuple[str, ...]) -> _ForkServer:
        server = self._servers.pop(libraries, None)
        if server and not server.has_spoken(0):
            self._servers[libraries] = server
            return server
        if server:
            server.close()
        if len(self._servers) == _MOST_SERVERS:
            self._servers.pop(next(iter(self._servers))).close()
        # If an import hangs or crashes, it is left to the bot, which then forfeits by it.
        for preloaded in (libraries, ()):
            server = self._servers[libraries] = _ForkServer(preloaded)
            if server.has_spoken(self._patience) and server.ask() is not None:
                return server
            server.close()
        raise JankenError(f"could not start a process for bots with {sys.executable}")


class Forked(Child):
    """A bot's process that a fork server has started."""

    def __init__(self, servers: ForkServers, setup: Setup) -> None:
        self._server = servers.server_with(() if setup["command"] else setup["libraries"])
        self._unsent = bytearray()
        prompts, self._prompts = os.pipe()
        self._answers, answers = os.pipe()
        listened, prints = os.pipe()
        try:
            pid = self._server.ask(setup["folder"], prompts, answers, prints)
        finally:
            _close(prompts, answers, prints)
        if pid is None:
            _close(self._prompts, self._answers, listened)
            raise JankenError("the process that starts the bots has died")
        self._pid = pid
        os.set_blocking(self._prompts, False)
        self._poller = select.poll()
        self._poller.register(self._answers, select.POLLIN)
        super().__init__(os.fdopen(listened, "rb", buffering=0))

    def send(self, data: bytes) -> None:
        self._unsent += data
        try:
            del self._unsent[: os.write(self._prompts, self._unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:  # its answers will show whether that is a failure
            self._unsent.clear()

    def receive(self, deadline: float) -> bytes | None:
        while True:
            left = deadline - time.monotonic()
            wait = max(left, 0)
            if self._unsent:
                self.send(b"")
                wait = min(wait, _RESEND_EVERY)
            if self._poller.poll(wait * 1000):
                return os.read(self._answers, _CHUNK)
            if left <= 0:
                return None

    def interrupt(self) -> None:
        self._signal(signal.SIGTERM)

    def finish(self) -> int | None:
        try:
            os.close(self._prompts)
            self._listener.join(_TIME_TO_EXIT)  # its prints end when it does
            status = self._server.ask(str(self._pid))
            if status is None:
                self._signal(signal.SIGKILL)
            return status
        finally:
            os.close(self._answers)

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._pid, number)


def _close(*descriptors: int) -> None:
    for descriptor in descriptors:
        os.close(descriptor)
