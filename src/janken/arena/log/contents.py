"""What a log holds: a header, then a JSON line for each finished match and for new players."""

import json
import os
import sys
from collections.abc import Collection, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from janken.arena.log.identity import Fingerprint, OpenedFiles
from janken.arena.results import Forfeit, MatchResult
from janken.arena.runners import Pairing
from janken.arena.settings import FileName, Settings
from janken.arena.stakes import exact, has_stakes, largest_stake, same_game
from janken.errors import InputError
from janken.rules import Rules
from janken.text import BOM, printable, quote, stream_encoding, using_file

FORMAT = "janken-log"
VERSION = 2

_HEADER_START = json.dumps({"format": FORMAT})[:-1]
_NOT_A_LOG = "this is not a janken log, so it is left as it is"


class Logged(NamedTuple):
    """How a match ended. A log may hold millions."""

    wins: tuple[int, int]
    net: float
    forfeits: tuple[Forfeit, ...]

    def result(self, pairing: Pairing, settings: Settings, formats: tuple[str, str]) -> MatchResult:
        draws = settings.throws - sum(self.wins)
        figures = self.wins, draws, settings.seed, self.forfeits, formats, self.net
        return MatchResult(pairing[:2], *figures, settings=settings)


class Contents:
    """A log's bytes, read and checked. `settings` is None if it is empty."""

    def __init__(self, data: bytes, name: str, *, only_settings: bool = False) -> None:
        self.name = name
        self.settings: Settings | None = None
        self.version = VERSION
        self.scratch: bool | None = None  # which only the matches of files and programs state
        self.matches: dict[Pairing, Logged] = {}
        self.sources: dict[str, str] = {}  # by name
        self.fingerprints: dict[str, Fingerprint] = {}  # by label
        self.opened = OpenedFiles()
        self.encoding = stream_encoding(data)
        errors = "surrogateescape" if self.encoding == "utf-8" else "ignore"
        self.text = self._read(data.decode(self.encoding, errors), only_settings)
        self.size = len(self.text.encode(self.encoding, errors))

    def refuse_other(self, settings: Settings, *, scratch_matters: bool) -> None:
        if self.settings is None:
            return
        differences = [] if same_game(self.settings.rules, settings.rules) else ["other rules"]
        for name in ("throws", "seed", "timeout"):
            logged, now = getattr(self.settings, name), getattr(settings, name)
            if logged != now:
                differences.append(f"--{name} {logged}, and this run {now}")
        if scratch_matters and self.scratch not in (None, settings.hosting.scratch):
            then, now = ("", "no-") if self.scratch else ("no-", "")
            differences.append(f"--{then}scratch, and this run --{now}scratch")
        if differences:
            cause = "; ".join(f"the log has {difference}" for difference in differences)
            advice = "it is left as it is, so use another log for this run"
            raise InputError(f"{cause}; {advice}", self.name)

    def without(self, labels: Collection[str], names: Collection[str]) -> Iterator[dict[str, Any]]:
        """Its lines without these players. What the others opened is gathered in the last."""
        lines = (line.lstrip(BOM) for line in self.text.splitlines())
        for record in map(json.loads, filter(str.strip, lines)):
            if "bots" in record:
                record.pop("opened", None)
                for key, gone in (("bots", names), ("fingerprints", labels)):
                    record[key] = {k: v for k, v in record.get(key, {}).items() if k not in gone}
                if "format" in record or record["bots"] or record["fingerprints"]:
                    yield record
            elif not any(player in labels for player in record["players"]):
                yield record | ({"opened": {}} if "opened" in record else {})
        if opened := self.opened.record(without=labels):
            yield {"bots": {}, "opened": opened}

    def _read(self, text: str, only_settings: bool) -> str:
        """Returns the text, less a last line that was torn."""
        lines = text.splitlines(keepends=True)
        last = max((n for n, line in enumerate(lines, start=1) if line.strip()), default=0)
        for number, line in enumerate(lines[:last], start=1):
            if only_settings and self.settings and (self.matches or '"scratch"' not in line):
                continue
            if not (line := line.lstrip(BOM).strip()):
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
        if self.settings is None:
            self._take_header(record)
        elif "format" in record:
            raise InputError("a second header stands here: two logs cannot be joined")
        elif "bots" in record:
            self._take_players(record)
        else:
            self._take_match(record, self.settings.throws)
        self.opened.take(record.get("opened", {}))

    def _take_header(self, record: dict[str, Any]) -> None:
        if record["format"] != FORMAT or not isinstance(record["version"], int):
            raise ValueError
        if record["version"] not in (1, VERSION):
            raise InputError(f"its format version, {record['version']!r}, needs a newer janken")
        rules = Rules.from_dict(record["rules"])
        self._take_players(record)
        self.settings = Settings(rules, record["throws"], record["seed"], record["timeout"])
        self.version = record["version"]
        self._has_stakes, self._largest_stake = has_stakes(rules), exact(largest_stake(rules))

    def _take_players(self, record: dict[str, Any]) -> None:
        self.sources |= record["bots"].items()
        for label, parts in record.get("fingerprints", {}).items():
            self.fingerprints[label] = Fingerprint.from_record(parts)

    def _take_match(self, record: dict[str, Any], throws: int) -> None:
        (first, second), (won, lost) = map(sys.intern, record["players"]), record["wins"]
        numbers = (won, lost, record["draws"], record["repetition"])
        if any(type(n) is not int or n < 0 for n in numbers) or not first < second:
            raise ValueError
        if self._has_stakes:
            net = record["net"]
            possible = -float(lost * self._largest_stake) <= net <= float(won * self._largest_stake)
        else:
            net = won - lost
            possible = record.get("net", net) == net
        of_match = {"repetition": record["repetition"]}
        forfeits = tuple(Forfeit(**forfeit | of_match) for forfeit in record["forfeits"])
        are_theirs = all({f.player, f.opponent} == {first, second} for f in forfeits)
        if won + lost + record["draws"] != throws or not possible or not are_theirs:
            raise ValueError
        pairing = Pairing(first, second, record["repetition"])
        self.matches.setdefault(pairing, Logged((won, lost), net, forfeits))
        if "scratch" in record:
            self.scratch = bool(record["scratch"])


def contents_of(path: FileName, *, only_settings: bool = False) -> Contents:
    """It takes no lock, so a run may be writing to the log."""
    name = printable(os.fspath(path))
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError("a log must be a regular file", name)
    with using_file(path):
        return Contents(Path(path).read_bytes(), name, only_settings=only_settings)


def with_logs_settings(settings: Settings, path: FileName | None) -> Settings:
    """Whatever the caller did not state is as the log has it, if there is one."""
    if path is None or not os.path.isfile(path):
        return settings
    log = contents_of(path, only_settings=True)
    if not (old := log.settings):
        return settings
    return settings.or_from_log(
        throws=old.throws, seed=old.seed, timeout=old.timeout, scratch=log.scratch
    )


def header(settings: Settings) -> dict[str, Any]:
    record = {"format": FORMAT, "version": VERSION, "rules": settings.rules.to_dict()}
    return record | {"throws": settings.throws, "seed": settings.seed, "timeout": settings.timeout}


def match_record(pairing: Pairing, result: MatchResult) -> dict[str, Any]:
    record: dict[str, Any] = {"players": pairing[:2], "repetition": pairing.repetition}
    record |= {"wins": result.wins, "draws": result.draws, "net": result.net}
    return record | {"forfeits": list(map(asdict, result.forfeits))}
