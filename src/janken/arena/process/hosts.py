"""A worker's handles on its host processes."""

import os
import socket
import subprocess
import sys
from contextlib import suppress
from importlib.machinery import PathFinder
from multiprocessing.connection import Connection
from typing import Self

from janken.arena.entrants import Entrant
from janken.arena.formats import kaggle
from janken.arena.process.messages import Pipes, Start, Stop
from janken.arena.settings import Settings
from janken.errors import JankenError

MOST_HOSTS = 8  # for each worker; each may hold large libraries
_STARTING_TIME = 60
_CLOSING_TIME = 2

_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}
# A library's pool of threads would not survive a fork, and the workers use all cores anyway.
_ENVIRONMENT |= {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


class Host:
    def __init__(self, modules: tuple[str, ...]) -> None:
        self._socket, theirs = socket.socketpair()
        self._socket.setblocking(True)
        self._channel = Connection(os.dup(self._socket.fileno()))
        # The host imports from where this process does, be that an installation or a checkout.
        launch = f"import sys; sys.path[:] = {list(map(os.path.abspath, sys.path))!a}; "
        launch += "from janken.arena.process.host import main; main(*sys.argv[1:])"
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", launch, str(theirs.fileno()), *modules],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=os.environ | _ENVIRONMENT,
                start_new_session=True,
            )

    def greet(self, settings: Settings, patience: float) -> bool:
        """Whether the host came up in time."""
        with suppress(EOFError, OSError):
            if self._channel.poll(patience):
                self._channel.recv()
                self._channel.send(settings.rules)
                return True
        return False

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def start(self, message: Start, pipes: Pipes) -> int:
        try:
            self._channel.send(message)
            socket.send_fds(self._socket, [b"."], pipes)
            return int(self._channel.recv())
        except (EOFError, OSError):
            raise JankenError("the process that starts the bots has died") from None

    def stop(self, pid: int) -> int | None:
        """The guest's exit status, or None if the host is gone."""
        try:
            self._channel.send(Stop(pid))
            return int(self._channel.recv())
        except (EOFError, OSError):
            return None

    def close(self) -> None:
        self._channel.close()
        self._socket.close()
        try:
            self._process.wait(_CLOSING_TIME)
        except subprocess.TimeoutExpired:  # stuck in an import, so it has no guests
            self._process.kill()
            self._process.wait()


class Hosts:
    """Starts hosts as they are needed. Bots that import the same libraries share one."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._by_modules: dict[tuple[str, ...], Host] = {}  # the least recently used first

    def host_for(self, entrant: Entrant) -> Host:
        modules = _libraries(entrant)
        host = self._by_modules.pop(modules, None)
        if host and host.alive:
            self._by_modules[modules] = host
            return host
        if host:
            host.close()
        if len(self._by_modules) == MOST_HOSTS:
            self._by_modules.pop(next(iter(self._by_modules))).close()
        # If an import hangs or crashes, it is left to the bot, which then forfeits by it.
        for preloaded in (modules, ()):
            host = self._by_modules[modules] = Host(preloaded)
            if host.greet(self._settings, max(_STARTING_TIME, self._settings.loading_time)):
                return host
            host.close()
        raise JankenError(f"could not start a process for bots with {sys.executable}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for host in self._by_modules.values():
            host.close()


def _libraries(entrant: Entrant) -> tuple[str, ...]:
    """The imports worth loading in advance. The author's own modules must start afresh."""
    if entrant.format == "openspiel":
        return ("pyspiel",)
    if entrant.file is None:
        return ()
    beside_the_bot = [os.path.dirname(entrant.file.path)]
    installed = [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    libraries = [
        module
        for module in entrant.file.imports
        if (package := module.partition(".")[0]) != kaggle.PACKAGE
        and PathFinder.find_spec(package, installed)
        and not PathFinder.find_spec(package, beside_the_bot)
    ]
    return (*libraries, "numpy.random") if "numpy" in libraries else tuple(libraries)
