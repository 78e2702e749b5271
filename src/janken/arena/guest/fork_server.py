"""The fork server's own process. `hosting/processes.py` is the worker's end of it.

A request is a seat's folder with three streams, and is answered with the id of a new process. Or it
is such an id, and is answered with the status of that process once it has been stopped.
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
from contextlib import suppress
from functools import cache
from types import CodeType
from typing import Any, NoReturn

from . import adapters, playing, trapping, watching

_STREAMS = 3
_LONGEST_REQUEST = 4096
_MOST_PREPARED = 64

_trap = cache(trapping.Trap)


class _ForkServer:
    """Starts and stops bots' processes for one worker, and guards those that are trapped."""

    def __init__(self, descriptor: int) -> None:
        self._socket = socket.socket(fileno=descriptor)
        self._setups: dict[int, dict[str, Any]] = {}  # of the children, by their process ids
        self._trapped: dict[int, int] = {}  # those ids, by their listeners
        self._poller = select.poll()
        self._poller.register(self._socket, select.POLLIN)
        self._prepared: dict[tuple[str, ...], CodeType] = {}

    def serve(self) -> None:
        """Returns when the worker has gone."""
        try:
            self._socket.send(b"0")
            while True:
                self._guard_until_asked()
                request, streams, *_ = socket.recv_fds(self._socket, _LONGEST_REQUEST, _STREAMS)
                if not request:
                    return
                if streams:
                    self._start(request, streams)
                else:
                    self._socket.send(b"%d" % self._stop(int(request)))
        finally:
            for pid, setup in list(self._setups.items()):
                import shutil

                self._stop(pid)
                shutil.rmtree(os.path.dirname(setup["folder"]), ignore_errors=True)  # the worker's

    def _guard_until_asked(self) -> None:
        while True:
            for ready, events in self._poller.poll():
                if ready not in self._trapped:
                    return
                pid = self._trapped[ready]
                if pid in self._setups and events & select.POLLIN:
                    if _trap().answer(ready, self._setups[pid]["guard"]):
                        continue
                    _kill(pid)
                self._poller.unregister(ready)
                del self._trapped[ready]
                os.close(ready)  # from now on, every write fails in whatever is left of that bot

    def _start(self, folder: bytes, streams: list[int]) -> None:
        setup, code = playing.read_setup(os.fsdecode(folder)), None
        with suppress(Exception):  # the child will meet the same error, and report it
            code = None if setup["command"] else self._prepare(setup)
            _trap()
        ours, theirs = socket.socketpair()
        if not (pid := os.fork()):
            try:
                self._become_child(streams, setup)
                if setup["command"]:
                    _set_the_trap(setup, theirs)
                    _become_program(setup)
                else:
                    playing.play(setup, code, lambda: _set_the_trap(setup, theirs))
            finally:
                _exit_tidily()  # whatever happens, a child never goes on as a second server
        self._setups[pid] = setup
        self._socket.send(b"%d" % pid)
        for stream in (*streams, theirs.detach()):
            os.close(stream)
        with ours:
            for listener in socket.recv_fds(ours, 1, 1)[1]:
                self._trapped[listener] = pid
                self._poller.register(listener, select.POLLIN)

    def _prepare(self, setup: dict[str, Any]) -> CodeType:
        key = (setup["adapter"], setup["filename"], setup["source"])
        if key not in self._prepared:
            if len(self._prepared) == _MOST_PREPARED:
                del self._prepared[next(iter(self._prepared))]
            self._prepared[key] = adapters.prepare(setup)
            gc.freeze()  # or each guest's collector would copy all that it inherits
        return self._prepared[key]

    def _become_child(self, streams: list[int], setup: dict[str, Any]) -> None:
        os.setpgid(0, 0)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.environ.update(setup["environment"])
        for standard, stream in enumerate(streams):
            os.dup2(stream, standard)
        for spare in (*streams, *self._trapped, self._socket.detach()):
            os.close(spare)

    def _stop(self, pid: int) -> int:
        del self._setups[pid]
        _kill(pid)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _kill(pid: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.kill(pid, signal.SIGKILL)
        os.killpg(pid, signal.SIGKILL)


def _set_the_trap(setup: dict[str, Any], server: socket.socket) -> None:
    with server:
        try:
            if setup["is_trapped"]:
                socket.send_fds(server, [b"."], [listener := _trap().set()])
                os.close(listener)
        except OSError:
            watching.stop(b"", setup["guard"])
            os._exit(0)


def _become_program(setup: dict[str, Any]) -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that is inherited
    try:
        os.chdir(setup["working_folder"])
        os.execvp(setup["command"][0], setup["command"])
    except OSError as error:
        playing.give_up({"unstarted": error.strerror}, setup["folder"], 1)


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
