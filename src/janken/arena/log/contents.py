"""What a log holds: a header, then a JSON line for each finished match and for new players."""

import json
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from janken.arena.log.identity import Fingerprint, OpenedFiles
from janken.arena.results import Forfeit, MatchResult
from janken.arena.runners import Pairing
from janken.arena.settings import Options, Settings
from janken.arena.stakes import exact, has_stakes, largest_stake, same_game
from janken.errors import InputError
from janken.outputs import FileName
from janken.rules import Rules
from janken.text import BOM, printable, quote, stream_encoding, using_file

FORMAT = "janken-log"
VERSION = 2
TERMS = ("throws", "seed", "timeout")  # the settings in the header, beside the rules

_HEADER_START = json.dumps({"format": FORMAT})[:-1]
_NOT_A_LOG = "this is not a janken log, so it is left as it is"


class Contents:
    """A log, read and checked, but not locked. `settings` is None if it is empty."""

    def __init__(self, path: FileName, *, only_settings: bool = False) -> None:
        self.name = printable(os.fspath(path))
        self.settings: Settings | None = None
        self.version = VERSION
        self.scratch: bool | None = None  # which only the matches of files and programs state
        self.matches: dict[Pairing, MatchResult] = {}
        self.sources: dict[str, str] = {}  # by name, as it was first logged
        self.fingerprints: dict[str, Fingerprint] = {}  # by label
        self.opened = OpenedFiles()
        if os.path.exists(path) and not os.path.isfile(path):
            raise InputError("a log must be a regular file", self.name)
        with using_file(path):
            data = Path(path).read_bytes()
        self.encoding = stream_encoding(data)
        errors = "surrogateescape" if self.encoding == "utf-8" else "ignore"
        self.text = self._read(data.decode(self.encoding, errors), only_settings)
        self.size = len(self.text.encode(self.encoding, errors))

    def refuse_other(self, settings: Settings, *, scratch_matters: bool) -> None:
        if self.settings is None:
            return
        differences = [] if same_game(self.settings.rules, settings.rules) else ["other rules"]
        for name in TERMS:
            if (logged := getattr(self.settings, name)) != (now := getattr(settings, name)):
                differences.append(f"--{name} {logged}, and this run {now}")
        if scratch_matters and self.scratch not in (None, settings.scratch):
            then, now = ("", "no-") if self.scratch else ("no-", "")
            differences.append(f"--{then}scratch, and this run --{now}scratch")
        if differences:
            cause = "; ".join(f"the log has {difference}" for difference in differences)
            advice = "it is left as it is, so use another log for this run"
            raise InputError(f"{cause}; {advice}", self.name)

    def without(self, labels: Collection[str]) -> Iterator[dict[str, Any]]:
        """Its lines without these players, but with what their opponents read and anyone wrote."""
        lines = (line.lstrip(BOM) for line in self.text.splitlines())
        for record in map(json.loads, filter(str.strip, lines)):
            if any(player in labels for player in record.get("players", ())):
                record = {"bots": {}, "opened": record.get("opened", {})}
            for label in labels:
                record.get("fingerprints", {}).pop(label, None)
                if wrote := record.get("opened", {}).pop(label, {}).get("wrote"):
                    record["opened"][label] = {"read": [], "wrote": wrote}
            if any(record.values()):
                yield record

    def _read(self, text: str, only_settings: bool) -> str:
        """Returns the text, less a last line that was torn."""
        lines = text.splitlines(keepends=True)
        last = max((n for n, line in enumerate(lines, start=1) if line.strip()), default=0)
        for number, line in enumerate(lines[:last], start=1):
            is_needless = (
                only_settings and self.settings and (self.matches or '"scratch"' not in line)
            )
            if is_needless or not (line := line.lstrip(BOM).strip()):
                continue
            try:
                self._take(json.loads(line))
            except InputError as error:
                raise InputError(error.cause, self.name, number) from None
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                if number == last and isinstance(error, json.JSONDecodeError) and self._torn(line):
                    return "".join(lines[: number - 1])
                cause = f"this line is damaged: {quote(line)}" if self.settings else _NOT_A_LOG
                raise InputError(cause, self.name, number) from None
        return text

    def _torn(self, line: str) -> bool:
        """Whether a line may be the start of one that janken wrote. A power cut may leave NULs."""
        start = "{" if self.settings else _HEADER_START
        written = line.rstrip("\0")[: len(start)]
        return start.startswith(written) and bool(written or self.settings)

    def _take(self, record: dict[str, Any]) -> None:
        if self.settings and "format" in record:
            raise InputError("a second header stands here: two logs cannot be joined")
        settings = self.settings or self._take_header(record)
        if "bots" in record or not self.settings:
            self.sources = record["bots"] | self.sources
            for label, parts in record.get("fingerprints", {}).items():
                self.fingerprints[label] = Fingerprint.from_record(parts)
        else:
            self._take_match(record, settings)
        self.opened.take(record.get("opened", {}))
        self.settings = settings

    def _take_header(self, record: dict[str, Any]) -> Settings:
        if record["format"] != FORMAT or not isinstance(record["version"], int):
            raise ValueError
        if record["version"] not in (1, VERSION):
            raise InputError(f"its format version, {record['version']!r}, needs a newer janken")
        rules, self.version = Rules.from_dict(record["rules"]), record["version"]
        self._has_stakes, self._largest_stake = has_stakes(rules), exact(largest_stake(rules))
        return Settings(rules, **{name: record[name] for name in TERMS})

    def _take_match(self, record: dict[str, Any], settings: Settings) -> None:
        (first, second), (won, lost) = map(sys.intern, record["players"]), record["wins"]
        draws, repetition = record["draws"], record["repetition"]
        if any(type(n) is not int or n < 0 for n in (won, lost, draws, repetition)):
            raise ValueError
        if self._has_stakes:
            net = record["net"]
            possible = -float(lost * self._largest_stake) <= net <= float(won * self._largest_stake)
        else:
            net = won - lost
            possible = record.get("net", net) == net
        forfeits = tuple(Forfeit(**one | {"repetition": repetition}) for one in record["forfeits"])
        are_theirs = all({f.player, f.opponent} == {first, second} for f in forfeits)
        if not (
            won + lost + draws == settings.throws and possible and are_theirs and first < second
        ):
            raise ValueError
        figures = (won, lost), draws, settings.seed, forfeits, ("", ""), net
        result = MatchResult((first, second), *figures, settings=settings)
        self.matches.setdefault(Pairing(first, second, repetition), result)
        self.scratch = bool(record["scratch"]) if "scratch" in record else self.scratch


def options_of(path: FileName | None) -> Options:
    """The settings that a run takes from its log. A bad one is refused when it is opened."""
    with suppress(InputError):
        if path and (old := (log := Contents(path, only_settings=True)).settings):
            return Options(
                throws=old.throws, seed=old.seed, timeout=old.timeout, scratch=log.scratch
            )
    return {}
