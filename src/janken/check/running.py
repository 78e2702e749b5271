"""Runs a solution on a probe, under limits of time and output, and undoes all that it did."""

import copy
import os
import re
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from subprocess import Popen
from threading import Event, Thread
from typing import NamedTuple

import psutil

from janken.check.inside import janitor
from janken.check.languages import Start, read_source
from janken.check.probes import Probe
from janken.check.programs import PLACEHOLDER, Program
from janken.check.report import Unchecked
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
_EMBEDS = re.compile(r"include_(str|bytes)!|go:embed|#\s*(embed|include) *\".*(txt|input)")
_LAST_LINES, _LONGEST_LINE = 5, 200
_GLANCE = 0.05  # seconds between looks at a process


class Run(NamedTuple):
    """What a command did. `stopped` says why janken ended it or could not start it, if so."""

    out: str
    err: str
    status: int
    stopped: str | None = None
    drained_input: bool = False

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
    def why_no_answer(self) -> str:
        """The reason for a run with no number in it, and then its last words."""
        cause = f"it {self.trouble}"
        if self.drained_input and not self.stopped and re.search(r"(\?|[:>] ) ?\Z", self.out):
            cause = "it asks a question; answer it in a command, as in 'echo 1 | python day2.py'"
        elif not (self.status or self.stopped or self.out.strip() or self.err.strip()):
            cause = (
                "it prints nothing; print the answer or, if another program calls this one, "
                "give that command, as in janken check 'python main.py 2'"
            )
        return "\n".join([cause, *self.last_lines])

    @property
    def last_act(self) -> str:
        """As `trouble`, with the message of a crash."""
        if self.status > 0 and self.err.strip() and self.last_lines:
            return f"crashes with '{self.last_lines[-1].strip()}'"
        return self.trouble

    @property
    def last_lines(self) -> list[str]:
        """Its last words, without the frames of a stack."""
        lines = (self.err.strip() or self.out)[-100_000:].splitlines()
        telling = [line[:_LONGEST_LINE].rstrip() for line in lines if not _NOISE.match(line)]
        errors = [number for number, line in enumerate(telling) if _ERROR.search(line)]
        if errors and self.err.strip():  # some go on to list what the error holds
            telling = telling[: errors[-1] + 1 + telling[errors[-1]].endswith(":")]
        return [printable(line.expandtabs(4)) for line in telling[-_LAST_LINES:]]


Runner = Callable[[Probe], Run]  # a solution, as those who judge it see it; it may raise `Spent`


class Setup(NamedTuple):
    """A way to give a solution a probe: in `files`, on standard input, and perhaps as a path."""

    start: Start
    folder: Path
    files: tuple[Path, ...] = ()
    as_an_argument: bool = False


class Spent(Unchecked):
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
            raise Spent("it hangs too often, or needs too many runs")
        self.count += 1
        command, given = self.feed(setup, probe)
        folder = self.scratch.path(setup.folder)
        if failure := self._build(folder):
            return failure

        is_build = self.program.builds_itself and self.count == 1
        timeout = max(self.timeout, BUILD_TIMEOUT) if is_build else self.timeout
        before = self.scratch.state()
        run = self._execute(Start(tuple(command), setup.start.environment), folder, timeout, given)
        self.stops += bool(run.stopped)
        changes = self.scratch.changes_since(before)
        for path in changes if not (run.stopped or re.search(r"\d", run.out)) else ():
            if path.parent == folder and path.is_file() and path.stat().st_size < 1000:
                run = run._replace(out=f"{run.out}\n{read_source(path)}")  # it may be the answer
        if not is_build:  # what a build tool made in the first run, the others need
            self.scratch.undo(changes, before)
        return run

    def afresh(self) -> "Subject":
        """The same solution in the same copy, with none of its runs spent."""
        twin = copy.copy(self)
        twin.count = twin.stops = 0
        return twin

    def feed(self, setup: Setup, probe: Probe | None) -> tuple[list[str], bytes]:
        """Put a probe in its files, and return the command and its standard input."""
        data, own = probe.data if probe else None, self.scratch.own / "input.txt"
        contents = dict.fromkeys([own, *map(self.scratch.path, setup.files)], data)
        for path in contents.keys() - self._saved:
            self._saved[path] = path.read_bytes() if os.path.isfile(path) else None
        for path, content in (self._saved | contents).items():
            self.scratch.write(path, content)
        command = [word.replace(PLACEHOLDER, str(own)) for word in setup.start.command]
        return command + [str(own)] * setup.as_an_argument, data or b""

    def _build(self, folder: Path) -> Run | None:
        """The failure of the likeliest build, if all fail."""
        if self._built and not _EMBEDS.search(self.program.source):
            return None
        said: list[str] = []
        for command in self.program.builds:
            build = self._execute(Start(command), folder, max(self.timeout, BUILD_TIMEOUT), b"")
            if build.status == 0:
                self._built = True
                return None
            said = said or f"{build.err}\n{build.out}".strip().split("\n")
        first = next((n for n, line in enumerate(said) if _BUILD_ERROR.search(line)), 0)
        return Run("", "\n".join(said[first:][:5]), 1, stopped="does not compile") if said else None

    def _execute(self, start: Start, folder: Path, timeout: float, given: bytes) -> Run:
        """One process and all that it starts. What it changes in the copy stays."""
        # Standard input is a file, as with `< input.txt`: its position tells how far it was read.
        command, paths = start.command, [self.scratch.own / name for name in ("in", "out", "err")]
        paths[0].write_bytes(given)
        strangers = set(psutil.pids())
        with paths[0].open("rb") as stdin, paths[1].open("wb") as out, paths[2].open("wb") as err:
            try:
                process = Popen(
                    # A line for Windows' shell is passed on as it was typed.
                    " ".join(command) if command[0] == "cmd" and os.name == "nt" else command,
                    cwd=folder,
                    env=self.environment | dict(start.environment, PWD=str(folder)),
                    stdin=stdin,
                    stdout=out,
                    stderr=err,
                    start_new_session=True,
                )
            except OSError as error:
                name = printable(self.scratch.with_original_paths(command[0]))
                return Run("", "", 127, f"cannot be started: {name}: {file_trouble(error)}")
            try:
                stopped = self._wait(process, timeout, paths[1:])
            finally:
                janitor.end_processes(str(self.scratch.top), set(psutil.pids()) - strangers)
                with suppress(OSError, AttributeError):  # Windows has no groups
                    os.killpg(process.pid, signal.SIGKILL)
                process.kill()
            drained = 0 < len(given) <= stdin.tell()
        return Run(self._text(paths[1]), self._text(paths[2]), process.wait(), stopped, drained)

    def _wait(self, process: Popen[bytes], timeout: float, printed: list[Path]) -> str | None:
        """Why it has to be stopped, if it does not end by itself."""
        deadline = time.monotonic() + timeout
        (waiter := Thread(target=process.wait, daemon=True)).start()
        while not self.cancelled.is_set():
            waiter.join(_GLANCE)
            if sum(map(os.path.getsize, printed)) > MOST_MEGABYTES_PRINTED * 10**6:
                return f"floods its output (more than {MOST_MEGABYTES_PRINTED} MB)"
            if not waiter.is_alive():
                return None
            if time.monotonic() > deadline:
                return f"hangs, or needs more than the timeout of {timeout:g} s"
        raise KeyboardInterrupt

    def _text(self, printed: Path) -> str:
        with printed.open("rb") as file:
            text = file.read(MOST_MEGABYTES_PRINTED * 10**6).decode(errors="replace")
        return self.scratch.with_original_paths(_STYLE.sub("", text))
