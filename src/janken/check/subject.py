"""A solution under test: gives it probes, and keeps what it printed."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from janken.check.languages import Start
from janken.check.probes import Probe
from janken.check.program import PLACEHOLDER, Program
from janken.check.running import Run, Runner
from janken.check.scratch import Scratch

MOST_RUNS = 60
MOST_STOPS = 3
BUILD_TIMEOUT = 300

_BUILD_ERROR = re.compile(r"\berror\b|undefined reference")


class Setup(NamedTuple):
    """A way to give a solution a probe: in `files`, on standard input, and perhaps by its path."""

    start: Start
    folder: Path
    files: tuple[Path, ...] = ()
    path_given: Literal["as an argument", "on standard input"] | None = None


class Spent(Exception):
    """The solution has been run, or has had to be stopped, as often as it may be."""


class Subject:
    def __init__(self, program: Program, scratch: Scratch, runner: Runner, timeout: float) -> None:
        self.program, self.scratch, self.timeout = program, scratch, timeout
        self.count = self.stops = 0
        self._runner = runner
        self._built = False
        self._saved: dict[Path, bytes | None] = {}

    def run(self, setup: Setup, probe: Probe | None) -> Run:
        """With no probe, the setup's files are taken away."""
        if self.count == MOST_RUNS or self.stops == MOST_STOPS:
            raise Spent
        self.count += 1
        data = probe.data if probe else None
        by_path = self.scratch.own / "input.txt"
        self._place(data, [by_path, *map(self.scratch.path, setup.files)])
        folder = self.scratch.path(setup.folder)
        if failure := self._build(folder):
            return failure

        command = [word.replace(PLACEHOLDER, str(by_path)) for word in setup.start.command]
        if setup.path_given == "as an argument":
            command.append(str(by_path))
        elif setup.path_given == "on standard input":
            data = os.fsencode(f"{by_path}\n")
        is_build = self.program.builds_itself and self.count == 1
        timeout = max(self.timeout, BUILD_TIMEOUT) if is_build else self.timeout
        before = dict(_change_times(folder))
        run = self._runner.run(command, folder, timeout, data or b"", dict(setup.start.environment))
        self.stops += bool(run.stopped)
        if not run.stopped and not any(map(str.isdigit, run.out)):  # it may write to a file
            written = (path for path, time in _change_times(folder) if before.get(path) != time)
            run = run._replace(out=run.out + "".join(map(_short_text, written)))
        return run

    def _place(self, data: bytes | None, paths: list[Path]) -> None:
        for path in self._saved.keys() - paths:
            self.scratch.write(path, self._saved.pop(path))
        for path in paths:
            if path not in self._saved:
                self._saved[path] = path.read_bytes() if os.path.isfile(path) else None
        for path in paths:
            self.scratch.write(path, data)

    def _build(self, folder: Path) -> Run | None:
        """The failure of the likeliest build, if all fail."""
        if self._built and not self.program.embeds_its_input:
            return None
        failures = []
        for command in self.program.recipe.builds:
            build = self._runner.run(command, folder, max(self.timeout, BUILD_TIMEOUT))
            if build.status == 0:
                break
            failures.append(build)
        else:
            if failures:
                lines = (failures[0].err or failures[0].out).splitlines()
                first = next((n for n, line in enumerate(lines) if _BUILD_ERROR.search(line)), 0)
                return Run("", "\n".join(lines[first : first + 5]), 1, stopped="does not compile")
        self._built = True
        return None


def _change_times(folder: Path) -> Iterator[tuple[Path, int]]:
    with suppress(OSError):
        for path in sorted(folder.iterdir()):
            yield path, path.lstat().st_mtime_ns


def _short_text(path: Path) -> str:
    with suppress(OSError, UnicodeError):
        if path.is_file() and path.stat().st_size < 1000:
            return f"\n{path.read_text(encoding='utf-8')}"
    return ""
