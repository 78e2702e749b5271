"""Runs edited programs under the guard: many in one process, or each in a real one."""

import json
import os
import re
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

import psutil

from janken.check.case import Case
from janken.check.languages import Start
from janken.check.probes import Probe
from janken.check.running import Run

INTERPRETER = re.compile(r"(?i)(?:(?P<python>python[\d.]*|pypy[\d.]*|py)|node(js)?)(\.exe)?")

_INSIDE = Path(__file__).parent / "inside"
_MOST_MEGABYTES = 500
_GLANCE = 0.02  # seconds between looks at a run that has not ended


class Guarded:
    """Runs the copy as it then is. The process that `quickly` uses is replaced if it overruns."""

    def __init__(self, case: Case, is_python: bool, deadline: float) -> None:
        self._case, self.is_python, self.deadline = case, is_python, deadline
        self._scratch, self._clean = case.subject.scratch, case.subject.scratch.state()
        self._process: Any = None
        self._reader = ThreadPoolExecutor(1)
        self._fed: Probe | None = None
        self._usual: dict[bool, float] = {}  # processor time of a process's first run, and a later
        self.loaded: list[str] = []  # the copy's source files in the last run

    def start(self, stdin: str = "") -> Start:
        """For one run or, given a file to take for its standard input, for many."""
        (interpreter, *words), environment = self._case.setup.start
        if self.is_python:
            words = [str(_INSIDE / "guard.py"), *words[words[:1] == ["-u"] :]]
        else:
            flag = "--experimental-vm-modules" if stdin else "--require"
            words = ["--no-warnings", flag, str(_INSIDE / "guard.cjs"), *words]
        own = {"JANKEN_COPY": f"{self._scratch.top}{os.sep}", "JANKEN_STDIN": stdin}
        return Start((interpreter, *words), (*environment, *own.items()))

    def quickly(self, probe: Probe) -> Run:
        subject, scratch, is_first = self._case.subject, self._scratch, not self._process
        if probe != self._fed:
            setup = self._case.setup._replace(start=self.start(str(scratch.own / "mend-input")))
            (command, given), self._fed = subject.feed(setup, probe), probe
            scratch.write(scratch.own / "mend-input", given)
            folder = scratch.path(setup.folder)
            variables = subject.environment | dict(setup.start.environment, PWD=str(folder))
            self._process = self._process or psutil.Popen(
                command, cwd=folder, env=variables, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
            )
        reply = self._reply(is_first, size=1 + len(probe.rounds) / 500)
        if reply["wrote"]:
            scratch.undo(scratch.changes_since(self._clean), self._clean)
            self._clean, self._fed = scratch.state(), None
        self.loaded = reply["sources"]
        return Run(reply["out"], reply["err"], reply["status"], stopped=reply.get("stopped"))

    def close(self) -> None:
        if process := self._process:
            with suppress(psutil.Error):
                process.kill()
            self._reader.submit(process.communicate).result()  # once the reader is free
            self._process = self._fed = None

    def _reply(self, is_first: bool, size: float) -> Any:
        """It is killed if it overruns in processor time or, with far more leeway, by the clock."""
        allowed = (0.05 + 3 * self._usual.get(is_first, 1)) * size
        with suppress(psutil.Error, OSError, TypeError, ValueError):
            before, until = self._used()[0], time.monotonic() + (10 if is_first else 2 * size)
            os.write(self._process.stdin.fileno(), b"\n")
            line = self._reader.submit(self._process.stdout.readline)
            while not wait([line], _GLANCE).done:
                seconds, megabytes = self._used()
                is_late = seconds - before > allowed or time.monotonic() > min(until, self.deadline)
                if is_late or megabytes > _MOST_MEGABYTES:
                    raise TimeoutError
            self._usual.setdefault(is_first, self._used()[0] - before)
            return dict(json.loads(line.result()))
        self.close()
        return {"status": 1, "out": "", "err": "", "sources": [], "wrote": True, "stopped": "died"}

    def _used(self) -> tuple[float, float]:
        """Processor time and memory. On Windows, the interpreter may be a launcher's child."""
        process = [self._process, *(self._process.children() if os.name == "nt" else ())][-1]
        return sum(process.cpu_times()[:2]), process.memory_info().rss / 1e6
