"""A log that a run has open. Nothing is written until all of it is read and found to fit."""

import json
import os
import shutil
import sys
from collections.abc import Collection, Mapping
from contextlib import ExitStack
from glob import escape, glob
from itertools import count
from typing import Any, Self

from janken.arena.log import version_1
from janken.arena.log.contents import contents_of, header, match_record
from janken.arena.log.review import Review
from janken.arena.outputs import notice
from janken.arena.results import MatchResult
from janken.arena.runners import Pairing, Runner, Work
from janken.arena.settings import FileName
from janken.errors import InputError
from janken.text import BOM, listing, printable, quote, using_file

_LOCKED_BYTE = 2**31 - 2  # past the end, since Windows lets nobody else read a locked byte


class Log:
    """Use it in order: `review`, then its `contents`, then `begin`, and `append` for each match."""

    def __init__(self, path: FileName, work: Work) -> None:
        self._path, self._work = path, work
        self._open()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._until_closed.close()

    def review(self, runner: Runner, *, run_here: bool, redo: bool) -> None:
        """Refuse other settings. To `redo`, take out each changed player, after a backup."""
        entrants = self._work.entrants
        is_loose = any(entrant.is_loose for entrant in entrants.values())
        self.contents.refuse_other(self._work.settings, scratch_matters=is_loose)
        self._review = Review(self.contents, self._work, runner, run_here)
        if not (redo and (labels := self._review.forget_changed())):
            return
        names = {entrants[label].name for label in labels}
        if self.contents.version == 1:
            labels |= version_1.copies(names, self.contents.matches)
        paths = (f"{os.fspath(self._path)}.{number}" for number in count(1))
        backup = next(path for path in paths if not os.path.lexists(path))
        kept = self.contents.without(labels, names)
        self._replace(backup, "".join(f"{json.dumps(record)}\n" for record in kept).encode())
        who = listing(map(quote, sorted(labels)), "and")
        notice(f"playing the matches of {who} again; the old log is {printable(backup)}")

    def begin(self, logged: Collection[str], playing: Collection[str]) -> None:
        """Refuse a run with a changed player, or get ready for its matches.

        The labels in `logged` have matches here that the run uses. Those in `playing` lack some.
        """
        if differences := self._review.differences(playing):
            advice = "--redo plays a changed player's matches again, and keeps the others"
            raise InputError(f"{'; '.join(differences)}; {advice}", self.contents.name)
        for doubt in self._review.doubts(logged):
            notice(f"{self.contents.name}: {doubt}")
        players = self._review.record_of(playing, self.contents)
        if self.contents.size < self._file.tell():
            self._file.truncate(self.contents.size)
        if self.contents.settings is None:
            self._write(header(self._work.settings) | players)
        elif players:
            self._write(players)

    def append(self, pairing: Pairing, result: MatchResult, opened: Mapping[str, Any]) -> None:
        """`opened` has the files that its players had not been seen to open before."""
        record = match_record(pairing, result)
        if opened:
            record["opened"] = opened
        if any(self._work.entrants[label].is_loose for label in pairing[:2]):
            record["scratch"] = self._work.settings.hosting.scratch
        self._write(record)

    def _open(self) -> None:
        name = printable(os.fspath(self._path))
        with ExitStack() as stack:
            with using_file(self._path):
                self._file = stack.enter_context(open(self._path, "a+b", buffering=0))
            self._lock(stack, name)
            self.contents = contents_of(self._path)
            self._file.seek(0, os.SEEK_END)
            self._until_closed = stack.pop_all()
        is_ended = self.contents.text.lstrip(BOM)[-1:] in ("", "\n", "\r")
        self._missing_line_end = "" if is_ended else "\n"

    def _lock(self, stack: ExitStack, name: str) -> None:
        """The lock belongs to this opening of the file, so it keeps out other threads too."""
        try:
            if sys.platform == "win32":
                import msvcrt

                self._file.seek(_LOCKED_BYTE)
                msvcrt.locking(self._file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                stack.callback(fcntl.flock, self._file, fcntl.LOCK_UN)  # a forked worker has a copy
        except (BlockingIOError, PermissionError):
            raise InputError("another run is writing to this log", name) from None
        except OSError:  # this file system has no locks
            return

    def _write(self, record: object) -> None:
        data = f"{self._missing_line_end}{json.dumps(record)}\n".encode(self.contents.encoding)
        self._missing_line_end = ""
        with using_file(self._path):
            while data:
                data = data[self._file.write(data) :]

    def _replace(self, backup: str, new: bytes) -> None:
        """Wherever this is stopped, the log is whole: either as it was, or as it is to be."""
        log = os.path.realpath(self._path)
        fresh = os.path.join(os.path.dirname(log), f".{os.path.basename(log)}.new")
        self._file.seek(0)
        for path, data in ((backup, self._file.readall()), (fresh, new)):
            with using_file(path), open(path, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
                shutil.copymode(log, path)
        with self._until_closed, using_file(self._path):
            if sys.platform == "win32":  # which replaces no open file
                self._until_closed.close()
            os.replace(fresh, log)
        self._open()


def files_of_log(path: FileName | None) -> list[FileName]:
    """A log and its backups, which are no hand-ins if they lie among those."""
    if path is None:
        return []
    return [path, *glob(f"{escape(os.fspath(path))}.[0-9]*")]
