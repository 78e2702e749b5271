"""Runs a solution on a probe, under limits of time and output, and undoes all that it did."""

import copy
import os
import re
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import IO, Literal, NamedTuple

import psutil

from janken.check.inside import janitor
from janken.check.languages import Start, is_source
from janken.check.probes import EXAMPLE, Form, Probe
from janken.check.programs import PLACEHOLDER, Program
from janken.check.workspace import Scratch
from janken.text import file_trouble, printable

MOST_MEGABYTES_PRINTED = 8
MOST_RUNS = 60
MOST_STOPS = 3
BUILD_TIMEOUT = 300

_STYLE = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
_NOISE = re.compile(r"\s*(at\s|from\s\S+:\d|Node\.js v|[\^~{}]+$|(errno|code|syscall|path):|$)")
_NO_KEYBOARD = re.compile("EOFError|/dev/tty|ioctl for device|setRawMode|Cannot read keys")
_ERROR = re.compile(r"(Error|Exception)\b|panicked|^panic:")
_BUILD_ERROR = re.compile(r"\berror\b|undefined reference")
_AT_LINE = r"""["']?(?:, line |: line | on line | line |:line |:|\()(\d+)"""
_LAST_LINES, _LONGEST_LINE = 5, 200
_GLANCE = 0.05  # seconds between looks at a process


class Run(NamedTuple):
    """What a command did. `stopped` says why janken ended it or could not start it, if so.

    `is_slow` is whether it came near its timeout, and `crash_place` is such as "day2.py:14".
    """

    out: str
    err: str
    status: int
    seconds: float = 0
    stopped: str | None = None
    drained_input: bool = False
    is_slow: bool = False
    crash_place: str = ""

    @property
    def crashed(self) -> bool:
        """A status alone says little: C's `void main` leaves any."""
        return self.status < 0 or (self.status > 0 and bool(self.err.strip()))

    @property
    def waits(self) -> bool:
        """Whether it ended for want of a keyboard."""
        return bool(_NO_KEYBOARD.search(self.err))

    @property
    def trouble(self) -> str:
        """Why there is no answer, as the end of a sentence that starts with "it"."""
        if self.stopped:
            return self.stopped
        if self.waits:
            return "waits for a key or for typed input"
        if self.status < 0:
            return f"crashes ({(signal.strsignal(-self.status) or 'by a signal').lower()})"
        return f"crashes (exit status {self.status})" if self.status else "prints no number"

    @property
    def last_act(self) -> str:
        """As `trouble`, with the line and the message of a crash."""
        lines = self.last_lines if self.err.strip() else []
        message = f" with '{lines[-1].strip()}'" if lines else ""
        where = f" at {self.crash_place}" if self.crash_place else ""
        return f"crashes{where}{message}" if self.status > 0 and lines else self.trouble + message

    @property
    def last_lines(self) -> list[str]:
        """Its last words, without the frames of a stack."""
        lines = (self.err.strip() or self.out)[-100_000:].splitlines()
        lines = [line[:_LONGEST_LINE] for line in lines]
        telling = [line.rstrip() for line in lines if not _NOISE.match(line)]
        errors = [number for number, line in enumerate(telling) if _ERROR.search(line)]
        if errors and self.err.strip():  # some go on to list what the error holds
            telling = telling[: errors[-1] + 1 + telling[errors[-1]].endswith(":")]
        return [printable(line.expandtabs(4)) for line in telling[-_LAST_LINES:]]


Runner = Callable[[Probe], Run]  # a solution, as those who judge it see it; it may raise `Spent`


class Setup(NamedTuple):
    """A way to give a solution a probe: in `files`, on standard input, and perhaps by its path.

    `examples` are absent files that it opens too, which are given the puzzle's example.
    """

    start: Start
    folder: Path
    files: tuple[Path, ...] = ()
    path_given: Literal["as an argument", "on standard input"] | None = None
    examples: tuple[Path, ...] = ()


class Spent(Exception):
    """The solution has been run, or has had to be stopped, as often as it may be."""


class Subject:
    """A solution under test. Setting `cancelled` interrupts it from another thread."""

    def __init__(
        self, program: Program, scratch: Scratch, timeout: float, cancelled: Event
    ) -> None:
        self.program, self.scratch, self.timeout = program, scratch, timeout
        self.count = self.stops = 0
        self.cancelled = cancelled
        self._built = False
        self._saved: dict[Path, bytes | None] = {}
        self.environment = os.environ | {
            janitor.MARK: str(scratch.top),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch.temporary)),
            "CARGO_TARGET_DIR": str(scratch.own / "target"),
            "IPYTHONDIR": str(scratch.own / "ipython"),
            "MPLBACKEND": "Agg",
            "NO_COLOR": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONIOENCODING": "utf-8",
            "PYTHONUNBUFFERED": "1",
            "RUST_BACKTRACE": "0",
        }

    def run(self, setup: Setup, probe: Probe | None) -> Run:
        """Each run starts from a clean folder. With no probe, the setup's files are taken away."""
        if self.count == MOST_RUNS or self.stops == MOST_STOPS:
            raise Spent
        self.count += 1
        command, given = self.feed(setup, probe)
        folder = self.scratch.path(setup.folder)
        if failure := self._build(folder):
            return failure

        is_build = self.program.builds_itself and self.count == 1
        timeout = max(self.timeout, BUILD_TIMEOUT) if is_build else self.timeout
        before = self.scratch.state()
        run = self.execute(command, folder, timeout, given, dict(setup.start.environment))
        self.stops += bool(run.stopped)
        changes = self.scratch.changes_since(before)
        if not run.stopped and not re.search(r"\d", run.out):  # it may write its answer to a file
            written = (path for path in changes if path.parent == folder)
            run = run._replace(out=run.out + "".join(map(_short_text, written)))
        if self.program.builds_itself:
            changes = [path for path in changes if not _is_built(path, folder)]
        self.scratch.undo(changes, before)
        place = self._crash_place(run.err[-20_000:]) if run.crashed else ""
        return run._replace(is_slow=run.seconds > self.timeout / 5, crash_place=place)

    def afresh(self) -> "Subject":
        """The same solution in the same copy, with none of its runs spent."""
        twin = copy.copy(self)
        twin.count = twin.stops = 0
        return twin

    def probe_files(self, setup: Setup) -> list[Path]:
        """Where in the copy a probe is put. The first is for those who are given its path."""
        return [self.scratch.own / "input.txt", *map(self.scratch.path, setup.files)]

    def feed(self, setup: Setup, probe: Probe | None) -> tuple[list[str], bytes]:
        """Put a probe in its files, and return the command and its standard input."""
        data, files = probe.data if probe else None, self.probe_files(setup)
        example = Probe(EXAMPLE, probe.form if probe else Form()).data
        examples = dict.fromkeys(map(self.scratch.path, setup.examples), example)
        self._place(examples | dict.fromkeys(files, data))
        command = [word.replace(PLACEHOLDER, str(files[0])) for word in setup.start.command]
        if setup.path_given == "as an argument":
            command.append(str(files[0]))
        elif setup.path_given == "on standard input":
            data = os.fsencode(f"{files[0]}\n")
        return command, data or b""

    def _place(self, contents: dict[Path, bytes | None]) -> None:
        for path in self._saved.keys() - contents:
            self.scratch.write(path, self._saved.pop(path))
        for path in contents.keys() - self._saved:
            self._saved[path] = path.read_bytes() if os.path.isfile(path) else None
        for path, data in contents.items():
            self.scratch.write(path, data)

    def _crash_place(self, message: str) -> str:
        """The innermost line of the user's that a crash's message names."""
        files = [file for file in self.scratch.files if is_source(file) and file.name in message]
        files.sort(key=lambda file: (str(file) in message, file in self.program.sources))
        lines = [
            (match.start(), f"{self.program.shown(file)}:{match[1]}")
            for name, file in {file.name: file for file in files}.items()
            for match in re.finditer(rf"(?<![\w.-]){re.escape(name)}{_AT_LINE}", message)
        ]
        innermost = max if "most recent call last" in message else min
        return innermost(lines)[1] if lines else ""

    def _build(self, folder: Path) -> Run | None:
        """The failure of the likeliest build, if all fail."""
        if self._built and not self.program.embeds_its_input:
            return None
        failures = []
        for command in self.program.recipe.builds:
            build = self.execute(command, folder, max(self.timeout, BUILD_TIMEOUT), b"", {})
            if build.status == 0:
                break
            failures.append(build)
        else:
            if failures:
                lines = f"{failures[0].err}\n{failures[0].out}".strip().splitlines()
                first = next((n for n, line in enumerate(lines) if _BUILD_ERROR.search(line)), 0)
                return Run("", "\n".join(lines[first : first + 5]), 1, stopped="does not compile")
        self._built = True
        return None

    def execute(
        self,
        command: Sequence[str],
        folder: Path,
        timeout: float,
        given: bytes,
        environment: Mapping[str, str],
    ) -> Run:
        """One process and all that it starts. What it changes in the copy stays."""
        # A file, as with `< input.txt`: its position then tells how far it was read.
        standard_input = self.scratch.own / "standard-input"
        standard_input.write_bytes(given)
        start = time.monotonic()
        variables = {**self.environment, "PWD": str(folder), **environment}
        with standard_input.open("rb", buffering=0) as file:
            try:
                family = _Family(command, folder, variables, file)
            except OSError as error:
                name = printable(self.scratch.with_original_paths(command[0]))
                return Run("", "", 127, stopped=f"cannot be started: {name}: {file_trouble(error)}")
            try:
                stopped = family.wait(timeout, self.cancelled)
            finally:
                status = family.end(str(self.scratch.top))
            drained = 0 < len(given) <= file.tell()
        texts = (_STYLE.sub("", data.decode(errors="replace")) for data in family.printed)
        out, err = map(self.scratch.with_original_paths, texts)
        return Run(out, err, status, time.monotonic() - start, stopped, drained)


class _Family:
    """A process, all that it starts, and what they print on standard output and standard error."""

    def __init__(
        self, command: Sequence[str], folder: Path, environment: Mapping[str, str], given: IO[bytes]
    ) -> None:
        self._strangers = set(psutil.pids())
        self._process = subprocess.Popen(
            # A line for Windows' shell is passed on as it was typed.
            " ".join(command) if command[0] == "cmd" and os.name == "nt" else command,
            bufsize=0,
            cwd=folder,
            env=environment,
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        self.printed = bytearray(), bytearray()
        self._children: set[psutil.Process] = set()
        pipes = zip((self._process.stdout, self._process.stderr), self.printed, strict=True)
        self._readers = [Thread(target=self._read, args=pipe, daemon=True) for pipe in pipes]
        for reader in self._readers:
            reader.start()

    def wait(self, timeout: float, cancelled: Event) -> str | None:
        """Why it has to be stopped, if it does not end by itself."""
        deadline = time.monotonic() + timeout
        while True:
            self._readers[0].join(_GLANCE)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(0 if self._readers[0].is_alive() else _GLANCE)
            if cancelled.is_set():
                raise KeyboardInterrupt
            if self._floods():
                return f"floods its output (more than {MOST_MEGABYTES_PRINTED} MB)"
            if self._process.returncode is not None:
                return None
            if time.monotonic() > deadline:
                return f"hangs, or needs more than the timeout of {timeout:g} s"
            with suppress(psutil.Error):
                self._children.update(psutil.Process(self._process.pid).children(recursive=True))

    def end(self, scratch: str) -> int:
        """Kill whatever is left, and return the first process's status."""
        if hasattr(os, "killpg"):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for child in self._children:
            with suppress(psutil.Error):
                child.kill()
        janitor.end_processes(scratch, set(psutil.pids()) - self._strangers)
        self._process.kill()
        for reader in self._readers:
            reader.join(1)
        return self._process.wait()

    def _floods(self) -> bool:
        return sum(map(len, self.printed)) > MOST_MEGABYTES_PRINTED * 1e6

    def _read(self, pipe: IO[bytes], data: bytearray) -> None:
        with pipe:
            while not self._floods() and (more := pipe.read(1 << 16)):
                data += more


def _short_text(path: Path) -> str:
    with suppress(OSError, UnicodeError):
        if path.is_file() and path.stat().st_size < 1000:
            return f"\n{path.read_text(encoding='utf-8')}"
    return ""


def _is_built(path: Path, folder: Path) -> bool:
    """Whether a build tool may have made it: all but a short text file in the folder of the run."""
    is_text = "\0" not in (_short_text(path) or "\0")
    return not (is_text and path.parent == folder)
