"""What a run writes: notices, bots' prints, a trace, a CSV and a plot, and the checks before it."""

import codecs
import csv
import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import repeat
from typing import IO, TypeVar

from janken import outputs
from janken.arena.entrants import Entrant
from janken.arena.hosting.opened import Opened
from janken.arena.hosting.processes import MOST_PRINTED
from janken.arena.results import (
    SHEET_COLUMNS,
    MatchResult,
    Rating,
    TournamentResult,
    standings_sheet,
)
from janken.arena.settings import FileName, Settings
from janken.arena.stakes import Exact, exact, forfeited_stake, plain, shapes_of, stake_of
from janken.errors import InputError
from janken.rules import Rules
from janken.rules.figures import output, save
from janken.text import as_cell, printable, quote, using_file

logger = logging.getLogger("janken.arena")

_TRACE_COLUMNS = ("throw", "first", "second", "winner", "net")
_OUTPUTS: dict[str, Callable[[FileName], outputs.Output]] = {
    "trace": lambda path: outputs.sheet("trace", path, _TRACE_COLUMNS),
    "csv": lambda path: outputs.sheet("sheet of standings", path, SHEET_COLUMNS),
    "plot": output,
    # A log is added to and never replaced, and whatever is no log is refused as it is opened.
    "log": lambda path: outputs.Output("log", path, lambda file: True),
}
_WINNER = {1: "first", 0: "draw", -1: "second"}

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

    def show(self, player: str, printed: bytes, opened: Opened) -> None:
        if opened.discarded and not self._has_told_of_writes:
            self._has_told_of_writes = True
            notice(
                f"{quote(player)} wrote {quote(opened.discarded)}; what bots write is thrown away "
                "after each match, unless you give --no-scratch"
            )
        room = MOST_PRINTED - self._used[player]
        if room < 0 or not printed:
            return
        self._used[player] += len(printed)
        name = printable(player)
        for line in printed[:room].decode(errors="replace").splitlines():
            logger.warning("[%s] %s", name, printable(line.expandtabs()))
        if len(printed) > room:
            logger.warning("[%s] ... the rest of its output is not shown", name)


def check_outputs(
    settings: Settings,
    entrants: Iterable[Entrant],
    hand_ins: FileName | None = None,
    **given: FileName | None,
) -> None:
    """Refuse before the matches what should not be written, or could not be after them."""
    wanted = [_OUTPUTS[name](path) for name, path in given.items() if path is not None]
    if not wanted:
        return
    inputs: dict[FileName | None, str] = {
        **{path: "a player's file" for entrant in entrants for path in entrant.files()},
        settings.hosting.python: "an interpreter",
        settings.hosting.python2: "an interpreter",
        settings.rules.path: "the rule file",
        hand_ins: "the class's folder",
    }
    outputs.check(wanted, inputs)


class Trace:
    """Writes a match as CSV, a row for each throw, to a file from `outputs.writing`."""

    def __init__(self, file: IO[bytes], path: FileName, rules: Rules) -> None:
        self._path, self._rules = path, rules
        self._thrown = 0
        self._net: Exact = 0
        self._cells = {shape: as_cell(shape) for shape in ("", *rules.shapes)}
        self._rows = csv.writer(codecs.getwriter("utf-8")(file), lineterminator="\n")
        self._rows.writerow(_TRACE_COLUMNS)

    def add(self, throws: Iterable[int]) -> None:
        rules = self._rules
        self._write((*shapes_of(throw, rules), stake_of(throw, rules)) for throw in throws)

    def add_forfeited(self, result: MatchResult) -> None:
        """The throws after a forfeit, which have no shapes."""
        if rest := sum(result.wins) + result.draws - self._thrown:
            failed = [result.players.index(forfeit.player) for forfeit in result.forfeits]
            self._write(repeat(("", "", forfeited_stake(failed, self._rules)), rest))

    def _write(self, throws: Iterable[tuple[str, str, float]]) -> None:
        with using_file(self._path):
            for first, second, stake in throws:
                self._thrown += 1
                self._net += exact(stake)
                winner = _WINNER[(stake > 0) - (stake < 0)]
                shapes = self._cells[first], self._cells[second]
                self._rows.writerow([self._thrown, *shapes, winner, plain(self._net)])


class PlotError(InputError):
    """The matches were played, but the plot or the CSV could not be written. `result` is theirs."""

    result: MatchResult | Rating | TournamentResult


def delivered(
    result: _Result,
    on_result: Callable[[_Result], object] | None,
    plot: FileName | None,
    sheet: FileName | None = None,
) -> _Result:
    """The result, shown first and then written, so that no trouble with a file can lose it."""
    if on_result:
        on_result(result)
    if sheet is not None and isinstance(result, TournamentResult):
        with _writing("CSV", sheet, result):
            outputs.write_sheet(sheet, SHEET_COLUMNS, standings_sheet(result))
    if plot is not None:
        with _writing("plot", plot, result):
            save(result.plot(), plot)
    return result


@contextmanager
def _writing(what: str, path: FileName, result: _Result) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except Exception as error:
        cause = printable(error.cause if isinstance(error, InputError) else repr(error))
        failed = PlotError(f"the {what} could not be written: {cause}", printable(os.fspath(path)))
        failed.result = result
        raise failed from error
