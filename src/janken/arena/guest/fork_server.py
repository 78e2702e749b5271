"""The fork server's own process. `hosting/forking.py` is the worker's end of it.

A request is a line of JSON on the socket, and its answer is a line with a number.
"""

import atexit
import gc
import io
import json
import os
import resource
import select
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NoReturn

from . import playing
from .guard import Guard
from .trapping import trap

if TYPE_CHECKING:
    from .adapters import Setup

_STREAMS = 3
_CHUNK = 65_536
_MOST_PREPARED = 64


class _ForkServer:
    """Starts and stops bots' processes for one worker."""

    def __init__(self, descriptor: int) -> None:
        self._socket = socket.socket(fileno=descriptor)
        self._socket.set_inheritable(False)
        self._folders: dict[int, str] = {}  # of the children, by their process ids
        self._guards: dict[int, tuple[int, Guard]] = {}  # with those ids, by their listeners
        self._poller = select.poll()
        self._poller.register(self._socket, select.POLLIN)
        self._prepared: dict[tuple[object, ...], Callable[[Setup], Any]] = {}

    def serve(self) -> None:
        """Returns when the worker has gone."""
        try:
            self._answer(0)
            while True:
                self._guard_until_asked()
                request, streams = self._receive()
                if "stop" in request:
                    self._answer(self._stop(request["stop"]))
                else:
                    self._start(request, streams)
        except (EOFError, OSError):
            pass
        finally:
            for pid, folder in list(self._folders.items()):
                import shutil

                self._stop(pid)
                shutil.rmtree(os.path.dirname(folder), ignore_errors=True)  # with the mirrors

    def _guard_until_asked(self) -> None:
        while True:
            for ready, events in self._poller.poll():
                if ready not in self._guards:
                    return
                pid, guard = self._guards[ready]
                if not events & select.POLLIN:  # all its processes have ended
                    self._poller.unregister(ready)
                elif not trap().answer(ready, guard):
                    _kill(pid)

    def _receive(self) -> tuple[dict[str, Any], list[int]]:
        line, streams, *_ = socket.recv_fds(self._socket, _CHUNK, _STREAMS)
        while not line.endswith(b"\n"):
            if not (more := self._socket.recv(_CHUNK)):
                raise EOFError
            line += more
        return json.loads(line), streams

    def _answer(self, number: int) -> None:
        self._socket.sendall(b"%d\n" % number)

    def _start(self, launch: dict[str, Any], streams: list[int]) -> None:
        setup = {} if launch["command"] else playing.read_setup(launch["folder"])
        if setup:
            with suppress(Exception):  # the guest will meet the same error, and report it
                self._prepare(setup)
        with suppress(OSError):  # so will the child
            trap()
        ours, theirs = socket.socketpair()
        if pid := os.fork():
            self._folders[pid] = launch["folder"]
            for stream in (*streams, theirs.detach()):
                os.close(stream)
            self._answer(pid)
            with ours:
                for listener in socket.recv_fds(ours, 1, 1)[1] if launch["trap"] else ():
                    self._guards[listener] = pid, Guard(launch["trap"], launch["folder"])
                    self._poller.register(listener, select.POLLIN)
            return
        try:
            self._become_child(streams)
            os.environ.update(launch["environment"])
            with ours, theirs:
                if launch["trap"]:
                    _be_trapped(theirs, launch)
            if setup:
                playing.play(setup, launch["folder"], self._prepare)
            else:
                _become_program(launch)
        finally:
            _exit_tidily()  # whatever happens, a child never goes on as a second server

    def _prepare(self, setup: "Setup") -> Callable[["Setup"], Any]:
        key = (setup["adapter"], setup["filename"], setup["source"])
        if key not in self._prepared:
            if len(self._prepared) == _MOST_PREPARED:
                del self._prepared[next(iter(self._prepared))]
            self._prepared[key] = playing.prepare(setup)
            gc.freeze()  # or each guest's collector would copy all that it inherits
        return self._prepared[key]

    def _become_child(self, streams: list[int]) -> None:
        os.setpgid(0, 0)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        self._socket.close()
        for listener in self._guards:
            os.close(listener)
        for standard, stream in enumerate(streams):
            os.dup2(stream, standard)
            os.close(stream)

    def _stop(self, pid: int) -> int:
        del self._folders[pid]
        _kill(pid)
        for listener in [fd for fd, (owner, _) in self._guards.items() if owner == pid]:
            with suppress(KeyError):
                self._poller.unregister(listener)
            del self._guards[listener]
            os.close(listener)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _kill(pid: int) -> None:
    for kill in (os.kill, os.killpg):  # it may not have its own group yet
        with suppress(ProcessLookupError, PermissionError):
            kill(pid, signal.SIGKILL)


def _be_trapped(server: socket.socket, launch: dict[str, Any]) -> None:
    try:
        listener = trap().set()
    except OSError:
        Guard(launch["trap"], launch["folder"]).stop(None)
        os._exit(0)
    socket.send_fds(server, [b"."], [listener])
    os.close(listener)


def _become_program(launch: dict[str, Any]) -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that is inherited
    try:
        if launch["working_folder"]:
            os.chdir(launch["working_folder"])
        os.execvp(launch["command"][0], launch["command"])
    except OSError as error:
        playing.give_up({"unstarted": error.strerror}, launch["folder"], 1)


def _exit_tidily() -> NoReturn:
    """Run exit handlers and flush files. Python's own exit would take a third of a match longer."""
    try:
        atexit._run_exitfuncs()
        for thing in gc.get_objects():  # only the bot's, since the server froze its own
            if issubclass(type(thing), io.BufferedIOBase | io.TextIOBase):
                with suppress(OSError, ValueError):
                    thing.flush()
    finally:
        playing.exit_at_once(0)


def main(descriptor: str, import_path: str, *libraries: str) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crashing bot leaves no core files
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    sys.path[:] = json.loads(import_path)
    playing.preload(libraries)
    _ForkServer(int(descriptor)).serve()
    os._exit(0)  # the worker is waiting, and there is nothing left to tidy
