"""The host process. Its arguments are its socket's descriptor, then modules to load in advance."""

import gc
import json
import os
import resource
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection

from janken.arena.formats.files import compiled
from janken.arena.process import guest
from janken.arena.process.messages import Pipes, Start, Stop
from janken.arena.process.seeding import seed_everything, take_over_entropy
from janken.rules import Rules


class _Host:
    def __init__(self, descriptor: int) -> None:
        self._socket = socket.socket(fileno=descriptor)
        self._socket.set_inheritable(False)
        self._worker = Connection(os.dup(descriptor))
        self._guests: set[int] = set()
        self._rules_path = ""

    def serve(self) -> None:
        """Returns when the worker has gone."""
        try:
            self._worker.send("ready")
            rules: Rules = self._worker.recv()
            while True:
                message = self._worker.recv()
                if isinstance(message, Stop):
                    self._worker.send(self._stop(message.pid))
                else:
                    self._start(message, rules)
        except (EOFError, OSError):
            pass
        finally:
            for pid in list(self._guests):
                self._stop(pid)
            if self._rules_path:
                os.remove(self._rules_path)

    def _start(self, start: Start, rules: Rules) -> None:
        descriptors = socket.recv_fds(self._socket, 1, len(Pipes._fields))[1]
        if not descriptors:
            raise EOFError
        pipes = Pipes(*descriptors)
        if start.entrant.file:
            compiled(start.entrant.file)  # cached, for the guests to inherit
        if start.entrant.command and not self._rules_path:
            descriptor, self._rules_path = tempfile.mkstemp(prefix="janken-", suffix=".json")
            with open(descriptor, "w") as file:
                json.dump(rules.to_dict(), file)
        if pid := os.fork():
            self._guests.add(pid)
            for descriptor in pipes:
                os.close(descriptor)
            self._worker.send(pid)
            return
        try:
            self._become_guest(start, rules, pipes)
        finally:
            os._exit(1)  # whatever happens, a guest never goes on as a second host

    def _become_guest(self, start: Start, rules: Rules, pipes: Pipes) -> None:
        os.setpgid(0, 0)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        self._worker.close()
        self._socket.close()
        for descriptor in pipes:
            os.set_inheritable(descriptor, False)
        if start.entrant.command:
            guest.run_program(start, rules, self._rules_path, pipes)
        guest.run_python(start, rules, pipes)

    def _stop(self, pid: int) -> int:
        self._guests.discard(pid)
        for kill in (os.kill, os.killpg):  # it may not have its own group yet
            with suppress(ProcessLookupError, PermissionError):
                kill(pid, signal.SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def main(descriptor: str, *modules: str) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crashing bot leaves no core files
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    take_over_entropy()
    seed_everything(0)  # for what a library draws as it is imported
    for module in modules:
        with suppress(Exception):  # the bot will meet the same error, at its own line
            import_module(module)
    gc.freeze()  # or each guest's collector would copy all that it inherits
    _Host(int(descriptor)).serve()
    os._exit(0)  # the worker is waiting, and there is nothing left to tidy
