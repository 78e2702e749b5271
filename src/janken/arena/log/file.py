"""A log that a run has open. Nothing is written until all of it is read and found to fit."""

import json
import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from itertools import count
from typing import Any

from janken import outputs
from janken.arena.entrants import Hosted
from janken.arena.log.contents import FORMAT, TERMS, VERSION, Contents
from janken.arena.log.review import Review
from janken.arena.outputs import notice
from janken.arena.results import MatchResult
from janken.arena.runners import Pairing, Runner, Work
from janken.errors import InputError
from janken.text import BOM, listing, printable, quote, using_file

_LOCKED_BYTE = 2**31 - 2  # past the end, since Windows lets nobody else read a locked byte


class Log:
    """Use it in order: `resume`, then `append` for each match, and `close`."""

    def __init__(self, path: outputs.FileName, work: Work) -> None:
        self._path, self._work = path, work
        self._hosted = {label for label, one in work.entrants.items() if isinstance(one, Hosted)}
        self._open()

    def resume(
        self, wanted: Sequence[Pairing], runner: Runner, redo: bool
    ) -> dict[Pairing, MatchResult]:
        """The wanted matches that it has. A changed player is refused, or to `redo` taken out."""
        entrants, settings = self._work.entrants, self._work.settings
        self.contents.refuse_other(settings, scratch_matters=bool(self._hosted))
        review = Review(self.contents, self._work, runner)
        if redo and review.stale():
            self._take_out(review.stale())
            review = Review(self.contents, self._work, runner)
        done, logged, playing = {}, set[str](), set[str]()
        for pairing in wanted:
            if result := self.contents.matches.get(pairing):
                formats = entrants[pairing.first].format, entrants[pairing.second].format
                done[pairing] = replace(result, formats=formats, settings=settings)
            (logged if result else playing).update(pairing[:2])
        players = review.settle(logged, playing)
        if self.contents.size < self._file.seek(0, os.SEEK_END):
            self._file.truncate(self.contents.size)
        if self.contents.settings is None:
            header = {"format": FORMAT, "version": VERSION, "rules": settings.rules.to_dict()}
            self._write(header | {name: getattr(settings, name) for name in TERMS} | players)
        elif players:
            self._write(players)
        return done

    def append(self, pairing: Pairing, result: MatchResult, opened: Mapping[str, Any]) -> None:
        """`opened` has the files that its players had not been seen to open before."""
        record: dict[str, Any] = {"players": pairing[:2], "repetition": pairing.repetition}
        record |= {"wins": result.wins, "draws": result.draws, "net": result.net}
        record["forfeits"] = list(map(asdict, result.forfeits))
        if opened:
            record["opened"] = opened
        if self._hosted.intersection(pairing[:2]):
            record["scratch"] = self._work.settings.scratch
        self._write(record)

    def close(self) -> None:
        self._until_closed.close()

    def _open(self) -> None:
        with ExitStack() as stack, using_file(self._path):
            self._file = stack.enter_context(open(self._path, "a+b", buffering=0))
            self._lock(stack)
            self.contents = Contents(self._path)
            self._until_closed = stack.pop_all()
        self._is_mid_line = self.contents.text.lstrip(BOM)[-1:] not in ("", "\n", "\r")

    def _lock(self, stack: ExitStack) -> None:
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
            name = printable(os.fspath(self._path))
            raise InputError("another run is writing to this log", name) from None
        except OSError:  # this file system has no locks
            return

    def _write(self, record: object) -> None:
        data = ("\n" * self._is_mid_line + f"{json.dumps(record)}\n").encode(self.contents.encoding)
        self._is_mid_line = False
        with using_file(self._path):
            while data:
                data = data[self._file.write(data) :]

    def _take_out(self, labels: set[str]) -> None:
        """Wherever this is stopped, the log is whole: either as it was, or as it is to be."""
        paths = (f"{os.fspath(self._path)}.{number}" for number in count(1))
        backup = next(path for path in paths if not os.path.lexists(path))
        kept = "".join(f"{json.dumps(line)}\n" for line in self.contents.without(labels))
        with self._until_closed, using_file(backup):
            self._file.seek(0)
            outputs.write(backup, self._file.readall())
            shutil.copymode(self._path, backup)
            if sys.platform == "win32":  # which replaces no open file
                self.close()
            outputs.write(self._path, kept.encode())
        self._open()
        who = listing(map(quote, sorted(labels)), "and")
        notice(f"playing the matches of {who} again; the old log is {printable(backup)}")
