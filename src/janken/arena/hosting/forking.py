"""A worker's handles on its fork servers, and on the processes that they fork."""

import json
import os
import select
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

from janken.arena.hosting.processes import (
    BOOT,
    CHUNK,
    ENVIRONMENT,
    ONE_THREAD,
    TIME_TO_EXIT,
    Child,
    Setup,
    import_path,
)
from janken.errors import JankenError

MOST_SERVERS = 8  # for each worker; each may hold large libraries
_STARTING_TIME = 60
_CLOSING_TIME = 2
_RESEND_EVERY = 0.001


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
                env=os.environ | ONE_THREAD | ENVIRONMENT,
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
            return int(self._socket.recv(CHUNK))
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
        if len(self._servers) == MOST_SERVERS:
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
                return os.read(self._answers, CHUNK)
            if left <= 0:
                return None

    def interrupt(self) -> None:
        self._signal(signal.SIGTERM)

    def finish(self) -> int | None:
        try:
            os.close(self._prompts)
            self._listener.join(TIME_TO_EXIT)  # its prints end when it does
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
