"""Runs one command under limits of time and output, and leaves none of its processes behind."""

import os
import re
import selectors
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import IO, NamedTuple

from janken.check.scratch import Scratch
from janken.text import file_trouble, printable

MOST_MEGABYTES_PRINTED = 8

_MARK = "JANKEN_CHECK"
_STYLE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_NOISE = re.compile(r"\s*(at\s|from\s\S+:\d|Node\.js v|[\^~{}]+$|(errno|code|syscall|path):|$)")
_NO_KEYBOARD = re.compile("EOFError|/dev/tty|ioctl for device|setRawMode|Cannot read keys")
_ERROR = re.compile(r"(Error|Exception)\b|panicked|^panic:")
_LAST_LINES, _LONGEST_LINE = 5, 200


class Run(NamedTuple):
    """What a command did. `stopped` says why janken ended it or could not start it, if so."""

    out: str
    err: str
    status: int
    seconds: float = 0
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
    def last_lines(self) -> list[str]:
        """Its last words, without the frames of a stack."""
        lines = (self.err.strip() or self.out)[-100_000:].splitlines()
        telling = [line.rstrip() for line in lines if not _NOISE.match(line)]
        errors = [number for number, line in enumerate(telling) if _ERROR.search(line)]
        if errors and self.err.strip():  # some go on to list what the error holds
            telling = telling[: errors[-1] + 1 + telling[errors[-1]].endswith(":")]
        return [printable(line[:_LONGEST_LINE].expandtabs(4)) for line in telling[-_LAST_LINES:]]


class Runner:
    """Runs commands in a scratch copy. Setting `cancelled` interrupts it from another thread."""

    def __init__(self, scratch: Scratch, cancelled: Event) -> None:
        self._scratch, self._cancelled = scratch, cancelled
        (scratch.own / "tmp").mkdir()
        self._environment = os.environ | {
            _MARK: str(scratch.top),
            "TMPDIR": str(scratch.own / "tmp"),
            "CARGO_TARGET_DIR": str(scratch.own / "target"),
            "MPLBACKEND": "Agg",
            "NO_COLOR": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONUNBUFFERED": "1",
            "RUST_BACKTRACE": "0",
        }

    def run(
        self,
        command: Sequence[str],
        folder: Path,
        timeout: float,
        given: bytes = b"",
        environment: Mapping[str, str] | None = None,
    ) -> Run:
        # A file, as with `< input.txt`: its position then tells how far it was read.
        standard_input = self._scratch.own / "standard-input"
        standard_input.write_bytes(given)
        start = time.monotonic()
        with standard_input.open("rb", buffering=0) as file:
            try:
                process = subprocess.Popen(
                    command,
                    cwd=folder,
                    env={**self._environment, "PWD": str(folder), **(environment or {})},
                    stdin=file,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    start_new_session=True,
                )
            except OSError as error:
                name = printable(self._scratch.with_original_paths(command[0]))
                return Run("", "", 127, stopped=f"cannot be started: {name}: {file_trouble(error)}")
            with process:
                try:
                    self._scratch.watch(process.pid)
                    out, err, stopped = self._collect(process, timeout)
                finally:
                    _kill_group(process.pid)
                    self._scratch.watch(None)
            drained = 0 < len(given) <= file.tell()
        return Run(out, err, process.returncode, time.monotonic() - start, stopped, drained)

    def kill_strays(self) -> None:
        """End those that left their process group. Only Linux can tell which they are."""
        mark = os.fsencode(f"{_MARK}={self._scratch.top}")
        for path in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if mark in (path / "environ").read_bytes().split(b"\0"):
                    os.kill(int(path.name), signal.SIGKILL)

    def _collect(
        self, process: subprocess.Popen[bytes], timeout: float
    ) -> tuple[str, str, str | None]:
        assert process.stdout and process.stderr
        printed: dict[IO[bytes], bytearray] = {process.stdout: bytearray()}
        printed[process.stderr] = bytearray()
        deadline, stopped = time.monotonic() + timeout, None
        with selectors.DefaultSelector() as selector:
            for pipe, data in printed.items():
                selector.register(pipe, selectors.EVENT_READ, data)
            while not stopped:
                if self._cancelled.is_set():
                    raise KeyboardInterrupt
                ended = process.poll() is not None
                ready = selector.select(0.1 if selector.get_map() else 0.001)
                if ended and not ready:  # a child of its may keep the pipes open for ever
                    break
                for key, _ in ready:
                    if more := os.read(key.fd, 1 << 16):
                        key.data.extend(more)
                    else:
                        selector.unregister(key.fd)
                if sum(map(len, printed.values())) > MOST_MEGABYTES_PRINTED * 1e6:
                    stopped = f"floods its output (more than {MOST_MEGABYTES_PRINTED} MB)"
                elif time.monotonic() > deadline:
                    if ended:
                        break
                    stopped = f"hangs, or needs more than the timeout of {timeout:g} s"
        out, err = (_STYLE.sub("", data.decode(errors="replace")) for data in printed.values())
        original = self._scratch.with_original_paths
        return original(out), original(err), stopped


def _kill_group(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
