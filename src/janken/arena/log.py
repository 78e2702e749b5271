"""The log of a run: a header, then a JSON line for each finished match. docs/tournaments.md has
the format. Nothing is written until the whole file has been read and found to fit the run.
"""

import json
import os
import sys
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, Self

from janken.arena.engine import Pairing, Played
from janken.arena.entrants import Entrant
from janken.arena.results import Forfeit
from janken.arena.settings import Settings, same_game
from janken.errors import InputError
from janken.rules import Rules
from janken.text import BOM, printable, quote, using_file, wide_encoding

FORMAT = "janken-log"
VERSION = 1

_HEADER_START = json.dumps({"format": FORMAT})[:-1]
_NOT_A_LOG = "this is not a janken log, so it is left as it is"


class Log:
    """An open log. `settings` is None for a new one."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._name = printable(os.fspath(path))
        self.settings: Settings | None = None
        self.matches: dict[Pairing, Played] = {}
        self._bots: dict[str, str] = {}
        self._missing_line_end = ""
        with using_file(path):
            self._file = open(path, "a+b", buffering=0)  # noqa: SIM115
        try:
            self._lock()
            self._read()
        except BaseException:
            self._file.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def begin(self, settings: Settings, entrants: Iterable[Entrant]) -> None:
        """Refuse a run that the log does not fit, or get ready for its matches."""
        bots = {entrant.name: entrant.fingerprint for entrant in entrants if entrant.fingerprint}
        if differences := self._differences(settings, bots):
            advice = "it is left as it is, so use another log for this run"
            raise InputError(f"{'; '.join(differences)}; {advice}", self._name)
        if self._whole_size < self._file.tell():
            self._file.truncate(self._whole_size)
        if self.settings is None:
            header = {"format": FORMAT, "version": VERSION, "rules": settings.rules.to_dict()}
            header |= {"throws": settings.throws, "seed": settings.seed}
            self._write(header | {"timeout": settings.timeout, "bots": bots})
        elif new := {name: bots[name] for name in bots if name not in self._bots}:
            self._write({"bots": new})
        self._throws = settings.throws

    def append(self, played: Played) -> None:
        *players, repetition = played.pairing
        record: dict[str, object] = {"players": players, "repetition": repetition}
        record |= {"wins": played.wins, "draws": self._throws - sum(played.wins)}
        self._write(record | {"forfeits": list(map(asdict, played.forfeits))})

    def _differences(self, settings: Settings, bots: dict[str, str]) -> list[str]:
        if self.settings is None:
            return []
        same_rules = same_game(self.settings.rules, settings.rules)
        found = [] if same_rules else ["the log has other rules"]
        for name in ("throws", "seed", "timeout"):
            logged, now = getattr(self.settings, name), getattr(settings, name)
            if logged != now:
                found.append(f"the log has --{name} {logged}, and this run {now}")
        changed = (name for name, code in bots.items() if self._bots.get(name, code) != code)
        return found + [f"{quote(name)} has changed since it was logged" for name in changed]

    def _write(self, record: object) -> None:
        data = f"{self._missing_line_end}{json.dumps(record)}\n".encode(self._encoding)
        self._missing_line_end = ""
        with using_file(self._file.name):
            while data:
                data = data[self._file.write(data) :]

    def _lock(self) -> None:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                raise InputError("another run is writing to this log", self._name) from None
            except OSError:  # this file system has no locks
                pass

    def _read(self) -> None:
        if not os.path.isfile(self._file.name):
            raise InputError("a log must be a regular file", self._name)
        self._file.seek(0)
        data = self._file.readall()
        wide = wide_encoding(data)
        self._encoding, errors = (wide, "ignore") if wide else ("utf-8", "surrogateescape")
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
            if record["format"] != FORMAT:
                raise ValueError
            if record["version"] != VERSION:
                raise InputError(f"its format version, {record['version']!r}, needs a newer janken")
            rules = Rules.from_dict(record["rules"])
            self.settings = Settings(rules, record["throws"], record["seed"], record["timeout"])
        elif "format" in record:
            raise InputError("a second header stands here: two logs cannot be joined")
        if "bots" in record:
            self._bots |= dict(record["bots"].items())
            return
        (first, second), (won, lost) = record["players"], record["wins"]
        numbers = (won, lost, record["draws"], record["repetition"])
        if any(type(n) is not int or n < 0 for n in numbers) or not first < second:
            raise ValueError
        if won + lost + record["draws"] != self.settings.throws:
            raise ValueError
        pairing = Pairing(first, second, record["repetition"])
        forfeits = tuple(Forfeit(**forfeit) for forfeit in record["forfeits"])
        self.matches.setdefault(pairing, Played(pairing, (won, lost), forfeits))
