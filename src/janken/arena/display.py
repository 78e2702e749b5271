"""Lays results out as grids, for the command line and notebooks alike, and as plots.

A plot has a bounded size, and Matplotlib is loaded only when one is asked for.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import pairwise, permutations
from typing import TYPE_CHECKING, NamedTuple

from janken.arena.stakes import has_stakes, largest_stake
from janken.machine import require_extra
from janken.rules import Rules
from janken.rules.figures import plain
from janken.text import printable

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_IN_A_NOTEBOOK = 60  # rows or columns
_ROW_HEIGHT = 0.28  # inches
_MOST_ROWS = 50  # beyond this, the figure grows no more and only some rows are named
_LONGEST_LABEL = 40
_MOST_PLAYERS_WITH_NUMBERS = 16
_MOST_POINTS = 2000

Bars = Mapping[str, tuple[float, float, float]]  # by name: a mean, and the ends of its interval


class Grid(NamedTuple):
    """Rows of text under a header. `align` has "l" or "r" for each column."""

    header: list[str]
    rows: list[list[str]]
    align: str

    def with_column(self, place: int, title: str, cells: Sequence[str]) -> "Grid":
        """The grid with one more column of text, unless that would be empty."""
        if not any(cells):
            return self
        pairs = zip([self.header, *self.rows], [title, *cells], strict=True)
        header, *rows = ([*row[:place], cell, *row[place:]] for row, cell in pairs)
        return Grid(header, rows, f"{self.align[:place]}l{self.align[place:]}")


class Numbers:
    """Shows a mean to a tenth, or to a tenth of the largest stake where that is small."""

    def __init__(self, rules: Rules) -> None:
        self._digits = 1 + max(0, -math.floor(math.log10(largest_stake(rules))))

    def __call__(self, number: float, sign: str = "") -> str:
        return f"{number:{sign}z.{self._digits}f}"

    def between(self, low: float, high: float) -> str:
        return f"{self(low)} to {self(high)}"


def unit(rules: Rules) -> str:
    return "net stakes" if has_stakes(rules) else "net wins"


def html(grids: Iterable[Grid], lines: Iterable[str]) -> str:
    parts = []
    for header, rows, align in grids:
        shown = [_html_row("td", row, align) for row in rows[:_MOST_IN_A_NOTEBOOK]]
        head = _html_row("th", header, align)
        parts.append(f"<table><thead>{head}</thead><tbody>{''.join(shown)}</tbody></table>")
        if len(rows) > len(shown):
            parts.append(f"<p>The first {len(shown)} of {len(rows):,} are shown.</p>")
    parts += [f"<p>{escape(printable(line))}</p>" for line in lines]
    return "\n".join(parts)


def _html_row(tag: str, cells: list[str], align: str) -> str:
    styles = {"l": "text-align: left", "r": "text-align: right"}
    shown = zip(cells[: _MOST_IN_A_NOTEBOOK + 1], align, strict=False)
    inner = (f'<{tag} style="{styles[side]}">{escape(printable(c))}</{tag}>' for c, side in shown)
    return f"<tr>{''.join(inner)}</tr>"


def draw_lead(
    rules: Rules, players: tuple[str, str], throws: Sequence[int], total: int, net: float
) -> "Figure":
    """The lead over a match of `total` throws, of which any after `throws` were forfeited."""
    import numpy as np

    figure, stakes = _figure(8, 4.5), np.ravel(rules.payoffs)
    times = [*range(0, len(throws), math.ceil(len(throws) / _MOST_POINTS) or 1), len(throws)]
    gains = (stakes[np.asarray(throws[a:b])].sum(dtype=float) for a, b in pairwise(times))
    lead = np.cumsum([0, *gains])
    axes = figure.subplots()
    axes.plot(times, lead, color="black", linewidth=1)
    first, second = map(_label, players)
    areas: list[Artist] = [
        axes.fill_between(times, lead, where=side, interpolate=True, alpha=0.4, color=colour)
        for side, colour in ((lead >= 0, "tab:blue"), (lead <= 0, "tab:red"))
    ]
    names = [f"{first} leads", f"{second} leads"]
    if len(throws) < total:
        areas += axes.plot([times[-1], total], [lead[-1], net], "k--", linewidth=1)
        names.append("forfeited")
    axes.axhline(0, color="grey", linewidth=0.8)
    chance = math.sqrt(total) * largest_stake(rules)  # so that a small lead looks small
    axes.update_datalim([(0, -chance), (0, chance)])
    axes.set(xlim=(0, total), xlabel="throw", ylabel=f"{unit(rules)} of {first}")
    figure.legend(areas, names, loc="outside upper center", ncols=len(names))
    return figure


def draw_tournament(
    rules: Rules, standings: Bars, against: Mapping[str, Mapping[str, float]]
) -> "Figure":
    players, size = list(standings), len(standings)
    side = 0.5 * size if size <= _MOST_PLAYERS_WITH_NUMBERS else _ROW_HEIGHT * min(size, _MOST_ROWS)
    figure = _figure(7 + side, 2.2 + side)
    bars, table = figure.subplots(1, 2, sharey=True, width_ratios=[4, 1 + side])
    _draw_bars(bars, rules, standings)
    bars.set_title("Standings")

    means = [[against[row].get(column, 0.0) for column in players] for row in players]
    extreme = max(map(max, means)) or 1
    image = table.imshow(means, cmap="RdBu", vmin=-extreme, vmax=extreme, aspect="auto")
    table.set_xticks(*_ticks(players), rotation=45, ha="right")
    table.set_title("Row against column")
    figure.colorbar(image, ax=table)
    if size <= _MOST_PLAYERS_WITH_NUMBERS:
        for row, column in permutations(range(size), 2):
            mean = means[row][column]
            colour = "white" if abs(mean) > extreme / 2 else "black"
            text = f"{mean:z.0f}" if extreme >= 10 else f"{mean:z.2g}"
            table.text(column, row, text, ha="center", va="center", color=colour, size=8)
    return figure


def draw_rating(rules: Rules, player: str, return_: float, panels: dict[str, Bars]) -> "Figure":
    """The means are under "", and any differences from a baseline under its name."""
    opponents = sorted(panels[""], key=lambda name: -panels[""][name][0])
    figure = _figure(5 + 3 * len(panels), 1.5 + _ROW_HEIGHT * min(len(opponents), _MOST_ROWS))
    row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (old, bars) in zip(row, panels.items(), strict=True):
        _draw_bars(axes, rules, {name: bars[name] for name in opponents})
        if old:
            axes.set_xlabel(f"difference from {_label(old)}")
    figure.suptitle(f"{_label(player)}: return {return_:.1f}")
    return figure


def _draw_bars(axes: "Axes", rules: Rules, bars: Bars) -> None:
    means, lows, highs = zip(*bars.values(), strict=True)
    axes.barh(rows := range(len(bars)), means)
    axes.hlines(rows, lows, highs, color="black", linewidth=min(1.5, _MOST_ROWS / len(bars)))
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_yticks(*_ticks(list(bars)))
    axes.set(xlabel=f"{unit(rules)} per match, with 95% interval", ylim=(len(bars) - 0.5, -0.5))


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
