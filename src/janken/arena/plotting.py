"""Draws results, at a bounded size. Matplotlib is loaded only when a plot is asked for."""

import math
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from janken.arena.display import unit
from janken.arena.stakes import largest_stake
from janken.errors import InputError
from janken.machine import require_extra
from janken.rules.figures import plain, save
from janken.text import printable

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from janken.arena.results import MatchResult, Rating, TournamentResult

_ROW_HEIGHT = 0.28  # inches
_MOST_ROWS = 50  # beyond this, the figure grows no more and only some rows are named
_LONGEST_LABEL = 40
_MOST_PLAYERS_WITH_NUMBERS = 16
_MOST_POINTS = 2000

_Result = TypeVar("_Result", "MatchResult", "Rating", "TournamentResult")


class PlotError(InputError):
    """The matches were played, but the plot could not be written. `result` is theirs."""

    result: "MatchResult | Rating | TournamentResult"


def plotted(result: _Result, path: str | os.PathLike[str] | None) -> _Result:
    """The result, after its plot is written if one was asked for."""
    if path is None:
        return result
    try:
        save(result.plot(), path)
    except Exception as error:
        cause = error.cause if isinstance(error, InputError) else repr(error)
        failed = PlotError(
            f"the plot could not be written: {printable(cause)}", printable(os.fspath(path))
        )
        failed.result = result
        raise failed from error
    return result


def draw_lead(result: "MatchResult", throws: Sequence[int]) -> "Figure":
    import numpy as np

    figure = _figure(8, 4.5)
    played, stakes = (
        np.asarray(throws, dtype=None if throws else int),
        np.ravel(result.rules.payoffs),
    )
    step = max(1, math.ceil(len(played) / _MOST_POINTS))
    starts = range(0, len(played), step)
    times = [0, *(min(start + step, len(played)) for start in starts)]
    lead = np.cumsum(
        [0, *(stakes[played[start : start + step]].sum(dtype=float) for start in starts)]
    )
    axes = figure.subplots()
    axes.plot(times, lead, color="black", linewidth=1)
    first, second = map(_label, result.players)
    areas: list[Artist] = [
        axes.fill_between(times, lead, where=side, interpolate=True, alpha=0.4, color=colour)
        for side, colour in ((lead >= 0, "tab:blue"), (lead <= 0, "tab:red"))
    ]
    total = sum(result.wins) + result.draws
    names = [f"{first} leads", f"{second} leads"]
    if result.forfeits:
        areas += axes.plot([times[-1], total], [lead[-1], result.net], "k--", linewidth=1)
        names.append("forfeited")
    axes.axhline(0, color="grey", linewidth=0.8)
    chance = math.sqrt(total) * largest_stake(result.rules)  # so that a small lead looks small
    axes.update_datalim([(0, -chance), (0, chance)])
    axes.set(xlim=(0, total), xlabel="throw", ylabel=f"{unit(result.rules)} of {first}")
    figure.legend(areas, names, loc="outside upper center", ncols=len(names))
    return figure


def draw_tournament(result: "TournamentResult") -> "Figure":
    players = [standing.player for standing in result.standings]
    size = len(players)
    side = 0.5 * size if size <= _MOST_PLAYERS_WITH_NUMBERS else _ROW_HEIGHT * min(size, _MOST_ROWS)
    figure = _figure(7 + side, 2.2 + side)
    bars, table = figure.subplots(1, 2, sharey=True, width_ratios=[4, 1 + side])
    _draw_bars(bars, [(s.mean, s.low, s.high) for s in result.standings])
    bars.set_yticks(*_ticks(players))
    bars.set(title="Standings", xlabel=f"{unit(result.rules)} per match, with 95% interval")

    means = [[result.table[row].get(column, 0.0) for column in players] for row in players]
    extreme = max(map(max, means)) or 1
    image = table.imshow(means, cmap="RdBu", vmin=-extreme, vmax=extreme, aspect="auto")
    table.set_xticks(*_ticks(players), rotation=45, ha="right")
    table.set_title("Row against column")
    figure.colorbar(image, ax=table)
    if size <= _MOST_PLAYERS_WITH_NUMBERS:
        for row, column in ((r, c) for r in range(size) for c in range(size) if r != c):
            mean = means[row][column]
            colour = "white" if abs(mean) > extreme / 2 else "black"
            text = f"{mean:z.0f}" if extreme >= 10 else f"{mean:z.2g}"
            table.text(column, row, text, ha="center", va="center", color=colour, size=8)
    return figure


def draw_rating(rating: "Rating") -> "Figure":
    opponents = sorted(rating.opponents, key=rating.opponents.__getitem__, reverse=True)
    height = 1.5 + _ROW_HEIGHT * min(len(opponents), _MOST_ROWS)
    figure = _figure(11 if rating.baseline else 8, height)
    axes, *beside = figure.subplots(1, 2 if rating.baseline else 1, sharey=True, squeeze=False)[0]
    _draw_bars(axes, [(rating.opponents[name], *rating.intervals[name]) for name in opponents])
    axes.set_yticks(*_ticks(opponents))
    axes.set_ylim(len(opponents) - 0.5, -0.5)
    axes.set_xlabel(f"{unit(rating.rules)} per match, with 95% interval")
    if rating.baseline:
        changes = map(rating.baseline.opponents.__getitem__, opponents)
        _draw_bars(beside[0], [(change.difference, change.low, change.high) for change in changes])
        beside[0].set_xlabel(f"difference from {_label(rating.baseline.player)}")
    figure.suptitle(f"{_label(rating.player)}: return {rating.return_:.1f}")
    return figure


def _draw_bars(axes: "Axes", estimates: Sequence[tuple[float, float, float]]) -> None:
    rows = range(len(estimates))
    errors = [
        [max(0, mean - low) for mean, low, _ in estimates],
        [max(0, h - mean) for mean, _, h in estimates],
    ]
    style = {"linewidth": min(1.5, _MOST_ROWS / len(rows))}
    axes.barh(rows, [mean for mean, _, _ in estimates], xerr=errors, error_kw=style)
    axes.axvline(0, color="black", linewidth=0.8)


def _ticks(names: list[str]) -> tuple[range, list[str]]:
    """Where there are too many to name all, each name that is shown has its place."""
    rows = range(0, len(names), math.ceil(len(names) / _MOST_ROWS))
    return rows, [_label(names[r]) + (f" ({r + 1})" if rows.step > 1 else "") for r in rows]


def _label(name: str) -> str:
    return plain(name if len(name) <= _LONGEST_LABEL else f"...{name[-_LONGEST_LABEL:]}")


def _figure(width: float, height: float) -> "Figure":
    require_extra("plot", "matplotlib", "a plot")
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), dpi=100, layout="constrained")
