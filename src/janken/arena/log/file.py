"""The log of a run: a header, then a JSON line for each finished match. docs/tournaments.md has
the format. Nothing is written until the whole file has been read and found to fit the run.
"""

import json
import os
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import asdict
from glob import escape, glob
from itertools import chain, count
from typing import Any, Self

from janken.arena.entrants import Entrant, Fingerprint
from janken.arena.log.review import OpenedFiles, Register, Review, after_playing
from janken.arena.outputs import notice
from janken.arena.results import Forfeit, MatchResult
from janken.arena.runners import Pairing
from janken.arena.settings import FileName, Settings
from janken.arena.stakes import exact, has_stakes, largest_stake, same_game
from janken.errors import InputError
from janken.rules import Rules
from janken.text import BOM, listing, printable, quote, stream_encoding, using_file

FORMAT = "janken-log"
VERSION = 2

_HEADER_START = json.dumps({"format": FORMAT})[:-1]
_LOCKED_BYTE = 2**31 - 2  # past the end, since Windows lets nobody else read a locked byte
_NOT_A_LOG = "this is not a janken log, so it is left as it is"


class Log:
    """An open log. `settings` is None for a new one. An old one is extended in its own version."""

    def __init__(self, path: FileName, *, run_here: bool) -> None:
        self._path, self._name, self._run_here = path, printable(os.fspath(path)), run_here
        self._playing: list[tuple[Entrant, Fingerprint]] = []
        self._open()

    def _open(self) -> None:
        self.settings: Settings | None = None
        self._version = VERSION
        self._matches: dict[Pairing, tuple[int, int, float, tuple[Forfeit, ...]]] = {}
        self._register = Register()
        self._scratch: set[bool] = set()  # whether --scratch was given, in the matches that say
        self._unwatched: set[str] = set()  # the players of the matches that name no opened files
        self._missing_line_end = ""
        with ExitStack() as stack:
            with using_file(self._path):
                self._file = stack.enter_context(open(self._path, "a+b", buffering=0))
            self._lock(stack)
            self._read()
            self._until_closed = stack.pop_all()

    @property
    def opened(self) -> OpenedFiles:
        return self._register.opened

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._until_closed:
            if record := after_playing(self._playing):
                self._write(record)

    def drop_changed(self, settings: Settings, entrants: Mapping[str, Entrant]) -> None:
        """Take out all that the log has of the players that have changed, after a backup."""
        self._refuse_other_settings(settings, entrants)
        if not (changed := set(self._review(settings, entrants, (), entrants).changed)):
            return
        names = {entrants[label].name for label in changed}
        if self._version == 1:  # which knows a player's copies by one name
            labels = {label for pairing in self._matches for label in pairing[:2]}
            changed |= {label for label in labels if label.rpartition("#")[0] in names}
        self._file.seek(0)
        data = self._file.readall()
        lines = data[: self._whole_size].decode(self._encoding, "replace").splitlines()
        records = (json.loads(line.lstrip(BOM)) for line in lines if line.lstrip(BOM).strip())
        kept = [*_without(records, changed, names)]
        if opened := self.opened.record(without=changed):
            kept.append({"bots": {}, "opened": opened})
        backup = next(path for path in _backups_of(self._path) if not os.path.lexists(path))
        self._replace(backup, data, "".join(f"{json.dumps(record)}\n" for record in kept).encode())
        who = listing(map(quote, sorted(changed)), "and")
        notice(f"playing the matches of {who} again; the old log is {printable(backup)}")

    def matches(self, entrants: Mapping[str, Entrant]) -> Iterator[tuple[Pairing, MatchResult]]:
        """Hand over the logged matches between these entrants."""
        while self.settings and self._matches:
            pairing, (won, lost, net, forfeits) = self._matches.popitem()
            if pairing.first in entrants and pairing.second in entrants:
                draws, seed = self.settings.throws - won - lost, self.settings.seed
                formats = entrants[pairing.first].format, entrants[pairing.second].format
                yield (
                    pairing,
                    MatchResult(pairing[:2], (won, lost), draws, seed, forfeits, formats, net),
                )

    def begin(
        self,
        settings: Settings,
        entrants: Mapping[str, Entrant],
        logged: Collection[str],
        playing: Collection[str],
    ) -> None:
        """Refuse a run that the log does not fit, or get ready for its matches.

        The labels in `logged` have matches here that the run uses. Those in `playing` lack some.
        """
        self._refuse_other_settings(settings, entrants)
        review = self._review(settings, entrants, logged, playing)
        if differences := dict.fromkeys(chain.from_iterable(review.changed.values())):
            advice = "--redo plays a changed player's matches again, and keeps the others"
            raise InputError(f"{'; '.join(differences)}; {advice}", self._name)
        for doubt in [*review.doubts, *self._doubts(settings, entrants, logged)]:
            notice(f"{self._name}: {doubt}")
        if self._whole_size < self._file.tell():
            self._file.truncate(self._whole_size)
        if self.settings is None:
            header = {"format": FORMAT, "version": VERSION, "rules": settings.rules.to_dict()}
            header |= {"throws": settings.throws, "seed": settings.seed}
            self._write(header | {"timeout": settings.timeout} | review.record)
        elif review.record:
            self._write(review.record)
        self._entrants, self._uses_scratch = entrants, settings.hosting.scratch
        self._playing = [(entrants[label], review.now[label]) for label in playing]

    def append(self, pairing: Pairing, result: MatchResult, opened: Mapping[str, Any]) -> None:
        """`opened` has the files that its players had not been seen to open before."""
        record: dict[str, object] = {"players": pairing[:2], "repetition": pairing.repetition}
        record |= {"wins": result.wins, "draws": result.draws}
        if self._version > 1:
            record["net"] = result.net
        record["forfeits"] = list(map(asdict, result.forfeits))
        players = [self._entrants[label] for label in pairing[:2]]
        if any(player.is_watched for player in players):
            record["opened"] = opened
        if any(player.is_loose for player in players):
            record["scratch"] = self._uses_scratch
        self._write(record)

    def _review(
        self,
        settings: Settings,
        entrants: Mapping[str, Entrant],
        logged: Collection[str],
        playing: Collection[str],
    ) -> Review:
        terms = self._version, self._run_here
        return self._register.review(entrants, settings.hosting, logged, playing, *terms)

    def _refuse_other_settings(self, settings: Settings, entrants: Mapping[str, Entrant]) -> None:
        differences = [*self._differences(settings)]
        scratch = settings.hosting.scratch
        if self._scratch - {scratch} and any(one.is_loose for one in entrants.values()):
            then, now = ("without", "with") if scratch else ("with", "without")
            differences.append(f"the log was played {then} --scratch, and this run is {now} it")
        if differences:
            advice = "it is left as it is, so use another log for this run"
            raise InputError(f"{'; '.join(differences)}; {advice}", self._name)

    def _doubts(
        self, settings: Settings, entrants: Mapping[str, Entrant], logged: Collection[str]
    ) -> Iterator[str]:
        """Version 1 is older than --scratch, and says by itself what it cannot vouch for."""
        has_old_matches = any(entrants[name].is_watched for name in self._unwatched & {*logged})
        if has_old_matches and (self._version > 1 or settings.hosting.scratch):
            yield (
                "its older matches do not say whether --scratch was given, or which other files "
                "the bots read, so janken cannot tell whether those have changed"
            )

    def _replace(self, backup: str, old: bytes, new: bytes) -> None:
        """Wherever this is stopped, the log is whole: either as it was, or as it is to be."""
        log = os.path.realpath(self._path)
        fresh = os.path.join(os.path.dirname(log), f".{os.path.basename(log)}.new")
        for path, data in ((backup, old), (fresh, new)):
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

    def _differences(self, settings: Settings) -> Iterator[str]:
        if self.settings is None:
            return
        if not same_game(self.settings.rules, settings.rules):
            yield "the log has other rules"
        for name in ("throws", "seed", "timeout"):
            logged, now = getattr(self.settings, name), getattr(settings, name)
            if logged != now:
                yield f"the log has --{name} {logged}, and this run {now}"

    def _write(self, record: object) -> None:
        data = f"{self._missing_line_end}{json.dumps(record)}\n".encode(self._encoding)
        self._missing_line_end = ""
        with using_file(self._file.name):
            while data:
                data = data[self._file.write(data) :]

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
            raise InputError("another run is writing to this log", self._name) from None
        except OSError:  # this file system has no locks
            return

    def _read(self) -> None:
        if not os.path.isfile(self._file.name):
            raise InputError("a log must be a regular file", self._name)
        self._file.seek(0)
        data = self._file.readall()
        self._encoding = stream_encoding(data)
        errors = "surrogateescape" if self._encoding == "utf-8" else "ignore"
        text = data.decode(self._encoding, errors)
        lines = text.splitlines(keepends=True)
        last = max((n for n, line in enumerate(lines, start=1) if line.strip()), default=0)
        for number, line in enumerate(lines[:last], start=1):
            if not (line := line.lstrip(BOM).strip()):
                continue
            try:
                self._take(json.loads(line))
            except InputError as error:
                raise InputError(error.cause, self._name, number) from None
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                if number == last and isinstance(error, json.JSONDecodeError) and self._torn(line):
                    text = "".join(lines[: number - 1])
                    break
                cause = f"this line is damaged: {quote(line)}" if self.settings else _NOT_A_LOG
                raise InputError(cause, self._name, number) from None
        self._whole_size = len(text.encode(self._encoding, errors))
        self._missing_line_end = "" if text.lstrip(BOM)[-1:] in ("", "\n", "\r") else "\n"

    def _torn(self, line: str) -> bool:
        """Whether a line may be the start of one that janken wrote. A power cut may leave NULs."""
        start = "{" if self.settings else _HEADER_START
        written = line.rstrip("\0")[: len(start)]
        return start.startswith(written) and bool(written or self.settings)

    def _take(self, record: dict[str, Any]) -> None:
        if self.settings is None:
            self._take_header(record)
        elif "format" in record:
            raise InputError("a second header stands here: two logs cannot be joined")
        elif "bots" in record:
            self._register.take(record)
        else:
            self._take_match(record, self.settings.throws)

    def _take_header(self, record: dict[str, Any]) -> None:
        if record["format"] != FORMAT or not isinstance(record["version"], int):
            raise ValueError
        if record["version"] not in (1, VERSION):
            raise InputError(f"its format version, {record['version']!r}, needs a newer janken")
        rules = Rules.from_dict(record["rules"])
        self._register.take(record)
        self.settings = Settings(rules, record["throws"], record["seed"], record["timeout"])
        self._version = record["version"]
        self._has_stakes, self._largest_stake = has_stakes(rules), exact(largest_stake(rules))

    def _take_match(self, record: dict[str, Any], throws: int) -> None:
        (first, second), (won, lost) = map(sys.intern, record["players"]), record["wins"]
        numbers = (won, lost, record["draws"], record["repetition"])
        if any(type(n) is not int or n < 0 for n in numbers) or not first < second:
            raise ValueError
        net = won - lost if self._version == 1 else record["net"]
        if self._has_stakes:
            possible = -float(lost * self._largest_stake) <= net <= float(won * self._largest_stake)
        else:
            possible = net == won - lost
        of_match = {"repetition": record["repetition"]}
        forfeits = tuple(Forfeit(**forfeit | of_match) for forfeit in record["forfeits"])
        are_theirs = all({f.player, f.opponent} == {first, second} for f in forfeits)
        if won + lost + record["draws"] != throws or not possible or not are_theirs:
            raise ValueError
        pairing = Pairing(first, second, record["repetition"])
        self._matches.setdefault(pairing, (won, lost, net, forfeits))
        self.opened.take(record.get("opened", {}))
        if "opened" not in record:
            self._unwatched |= {first, second}
        if "scratch" in record:
            self._scratch.add(bool(record["scratch"]))


def files_of_log(path: FileName | None) -> list[FileName]:
    """A log and its backups, which are no hand-ins if they lie among those."""
    if path is None:
        return []
    return [path, *glob(f"{escape(os.fspath(path))}.[0-9]*")]


def _backups_of(path: FileName) -> Iterator[str]:
    return (f"{os.fspath(path)}.{number}" for number in count(1))


def _without(
    records: Iterable[dict[str, Any]], labels: set[str], names: set[str]
) -> Iterator[dict[str, Any]]:
    """The lines without these players. Opened files are taken out too, to be listed in one line."""
    for record in records:
        if "bots" in record:
            record.pop("opened", None)
            for key, gone in (("bots", names), ("fingerprints", labels)):
                record[key] = {k: v for k, v in record.get(key, {}).items() if k not in gone}
            if "format" in record or record["bots"] or record["fingerprints"]:
                yield record
        elif labels.isdisjoint(record["players"]):
            yield record | ({"opened": {}} if "opened" in record else {})
