"""A bot in a plain process. It takes only what every system has: `subprocess`, and threads."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from janken.arena.process.child import (
    BOOT,
    CHUNK,
    ENVIRONMENT,
    TIME_TO_EXIT,
    Child,
    Launch,
    started,
)


class PlainProcess(Child):
    """Raises `OSError` if it cannot be started.

    With a `terminal` to read from, it also shares this process's standard error and its Ctrl-C.
    """

    def __init__(self, launch: Launch, terminal: int | str | None) -> None:
        self._has_a_group = terminal is None and hasattr(os, "killpg")
        self._process: Any = subprocess.Popen(
            launch.command or [sys.executable, BOOT, "guest", launch.folder],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if terminal is None else None,
            cwd=launch.working_folder,
            env=os.environ | ENVIRONMENT | launch.environment,
            pass_fds=[terminal] if isinstance(terminal, int) else [],
            start_new_session=self._has_a_group,
        )
        self._prompts: SimpleQueue[bytes] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self._wanted = threading.Semaphore(0)  # so that a program cannot flood this process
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
