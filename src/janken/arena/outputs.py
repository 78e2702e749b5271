"""What a run writes: notices, bots' prints, a trace, a CSV and a plot, and the checks before it."""

import codecs
import csv
import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable
from glob import escape, glob
from itertools import chain, repeat
from typing import Any, TypeVar

from janken import outputs
from janken.arena.entrants import Entrant
from janken.arena.hosting.processes import MOST_PRINTED
from janken.arena.hosting.scratch import Traces
from janken.arena.matches import Played
from janken.arena.results import MatchResult, Rating, TournamentResult, forfeit_line
from janken.arena.settings import Settings
from janken.arena.stakes import Exact, exact, forfeited_stake, plain, shapes_of, stake_of
from janken.errors import InputError
from janken.outputs import FileName
from janken.rules import figures
from janken.text import as_cell, printable, quote, using_file

logger = logging.getLogger("janken.arena")

_TRACE = ("throw", "first", "second", "winner", "net")
_SHEET = ("place", "name", "mean", "low", "high", "won", "drawn", "lost", "forfeits", "problem")
_KINDS: dict[str, Callable[[FileName], outputs.Output]] = {
    "trace": lambda path: outputs.sheet("trace", path, _TRACE),
    "csv": lambda path: outputs.sheet("sheet of standings", path, _SHEET),
    "plot": figures.output,
    # A log is added to and never replaced, and whatever is no log is refused as it is opened.
    "log": lambda path: outputs.Output("log", path, lambda file: True),
}

_Result = TypeVar("_Result", MatchResult, Rating, TournamentResult)


def notice(sentence: str) -> None:
    logger.warning("janken: %s", sentence)


class Prints:
    """Shows each bot's prints under its name, up to a limit for the whole run.

    It also says, once, that what they wrote was thrown away.
    """

    def __init__(self) -> None:
        self._used: Counter[str] = Counter()
        self._has_told_of_writes = False

    def show_match(self, played: Played) -> None:
        for shown in zip(played.result.players, played.traces, strict=True):
            self.show(*shown)

    def show(self, player: str, traces: Traces) -> None:
        if traces.discarded and not self._has_told_of_writes:
            self._has_told_of_writes = True
            notice(
                f"{quote(player)} wrote {quote(traces.discarded)}; what bots write is thrown away "
                "after each match, unless you give --no-scratch"
            )
        printed, room = traces.printed, MOST_PRINTED - self._used[player]
        if room < 0 or not printed:
            return
        self._used[player] += len(printed)
        for line in printed[:room].decode(errors="replace").splitlines():
            logger.warning("[%s] %s", printable(player), printable(line.expandtabs()))
        if len(printed) > room:
            logger.warning("[%s] ... the rest of its output is not shown", printable(player))


class PlotError(InputError):
    """The matches were played, but a plot or a CSV could not be written. `result` is theirs."""

    result: MatchResult | Rating | TournamentResult


class Outputs:
    """The files that a run is to write, by their flags: `trace`, `csv`, `plot` and `log`."""

    def __init__(self, **paths: FileName | None) -> None:
        self._files = {flag: _KINDS[flag](path) for flag, path in paths.items() if path is not None}

    def paths(self) -> list[FileName]:
        """With the log's backups."""
        log = self._files.get("log")
        backups = glob(f"{escape(os.fspath(log.path))}.[0-9]*") if log else []
        return [*(file.path for file in self._files.values()), *backups]

    def check(
        self, settings: Settings, entrants: Iterable[Entrant], hand_ins: FileName | None = None
    ) -> None:
        """Refuse before the matches what should not be written, or could not be after them."""
        needed = (path for entrant in entrants if self._files for path in entrant.files())
        inputs: dict[FileName | None, str] = dict.fromkeys(needed, "a player's file")
        inputs |= dict.fromkeys([settings.python, settings.python2], "a Python")
        inputs |= {settings.rules.path: "the rule file", hand_ins: "the class's folder"}
        outputs.check(self._files.values(), inputs)

    def deliver(
        self, result: _Result, show: Callable[[_Result], object] | None, read: Iterable[str]
    ) -> _Result:
        """Show the result, whatever becomes of its files. None replaces one that a bot `read`."""
        inputs: dict[Any, str] = dict.fromkeys(filter(os.path.isfile, read), "a player's file")

        def write(flag: str, writer: Callable[[Any, FileName], object]) -> None:
            if not (file := self._files.get(flag)):
                return
            try:
                outputs.check([file], inputs)
                writer(result, file.path)
            except BrokenPipeError:
                raise
            except Exception as error:
                cause = printable(error.cause if isinstance(error, InputError) else repr(error))
                cause = f"the {file.what} could not be written: {cause}"
                failed = PlotError(cause, printable(os.fspath(file.path)))
                failed.result = result
                raise failed from error

        try:
            write("trace", _write_trace)
        finally:
            if show:
                show(result)
        write("csv", _write_standings)
        write("plot", lambda result, path: figures.save(result.plot(), path))
        return result


def _write_trace(result: MatchResult, path: FileName) -> None:
    """A row for each throw. Those after a forfeit have no shapes."""
    rules, played = result.rules, result.throws or ()
    cells = {shape: as_cell(shape) for shape in ("", *rules.shapes)}
    lost = forfeited_stake([result.players.index(one.player) for one in result.forfeits], rules)
    throws = chain(
        ((*shapes_of(throw, rules), stake_of(throw, rules)) for throw in played),
        repeat(("", "", lost), sum(result.wins) + result.draws - len(played)),
    )
    net: Exact = 0
    with outputs.writing(path) as file, using_file(path):
        rows = csv.writer(codecs.getwriter("utf-8")(file), lineterminator="\n")
        rows.writerow(_TRACE)
        for number, (first, second, stake) in enumerate(throws, start=1):
            net += exact(stake)
            winner = "first" if stake > 0 else "second" if stake < 0 else "draw"
            rows.writerow([number, cells[first], cells[second], winner, plain(net)])


def _write_standings(result: TournamentResult, path: FileName) -> None:
    """A row for each player, and for each that could not play."""
    first = {forfeit.player: forfeit for forfeit in reversed(result.forfeits)}
    rows: list[list[object]] = []
    for place, row in enumerate(result.standings, start=1):
        forfeit, record = first.get(row.player), vars(row.record).values()
        problem = forfeit_line(forfeit, f" against {forfeit.opponent}") if forfeit else ""
        rows.append(
            [place, row.player, row.mean, row.low, row.high, *record, row.forfeits, problem]
        )
    rows += [["", name, *[""] * 7, entry.reason] for name, entry in result.unplayed.items()]
    outputs.write_sheet(path, _SHEET, rows)
