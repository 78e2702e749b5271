"""Draws standings, cross-tables and ratings. Matplotlib is loaded only when one is asked for."""

import os
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING

from janken.arena.results import Rating, TournamentResult
from janken.errors import InputError
from janken.machine import require_extra
from janken.text import listing, printable, using_file

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
_ROW_HEIGHT = 0.28  # inches
_LONGEST_LABEL = 40
_MOST_PLAYERS_WITH_NUMBERS = 16
_UNIT = "net wins per match, with 95% interval"


def check_target(path: str | os.PathLike[str]) -> None:
    """Refuse before the matches what could not be written after them."""
    require_extra("plot", "matplotlib", "a plot")
    name = os.fspath(path)
    if not name.lower().endswith(SUFFIXES):
        raise InputError(f"a plot's name must end in {listing(SUFFIXES)}", printable(name))
    folder = os.path.dirname(name) or "."
    if not os.path.isdir(folder):
        raise InputError("no such folder", printable(folder))
    if os.path.isdir(name) or not os.access(name if os.path.exists(name) else folder, os.W_OK):
        raise InputError("a plot cannot be written there", printable(name))


def plot_tournament(result: TournamentResult, path: str | os.PathLike[str]) -> None:
    players = [standing.player for standing in result.standings]
    size = len(players)
    cell = 0.5 if size <= _MOST_PLAYERS_WITH_NUMBERS else _ROW_HEIGHT
    figure = _figure(7 + cell * size, 2.2 + cell * size)
    bars, table = figure.subplots(1, 2, sharey=True, width_ratios=[4, 1 + cell * size])
    _draw_bars(bars, [(s.mean, s.low, s.high) for s in result.standings])
    bars.set_yticks(range(size), map(_label, players))
    bars.set(title="Standings", xlabel=_UNIT)

    means = [[result.table[row].get(column, 0.0) for column in players] for row in players]
    extreme = max(1, *map(max, means))
    image = table.imshow(means, cmap="RdBu", vmin=-extreme, vmax=extreme, aspect="auto")
    table.set_xticks(range(size), map(_label, players), rotation=45, ha="right")
    table.set_title("Row against column")
    figure.colorbar(image, ax=table)
    if size <= _MOST_PLAYERS_WITH_NUMBERS:
        for row, column in ((r, c) for r in range(size) for c in range(size) if r != c):
            mean = means[row][column]
            colour = "white" if abs(mean) > extreme / 2 else "black"
            table.text(column, row, round(mean), ha="center", va="center", color=colour, size=8)
    _save(figure, path)


def plot_ratings(ratings: Sequence[Rating], path: str | os.PathLike[str]) -> None:
    """One or more players against the same opponents, in the first one's order."""
    opponents = sorted(ratings[0].opponents, key=ratings[0].opponents.__getitem__, reverse=True)
    figure = _figure(8, 1.5 + _ROW_HEIGHT * len(opponents))
    axes = figure.subplots()
    for position, rating in enumerate(ratings):
        estimates = [(rating.opponents[name], *rating.intervals[name]) for name in opponents]
        _draw_bars(axes, estimates, position, len(ratings))
    axes.set_yticks(range(len(opponents)), map(_label, opponents))
    axes.set_ylim(len(opponents) - 0.5, -0.5)
    axes.set_xlabel(_UNIT)
    bars = axes.patches[:: len(opponents)]
    titles = [f"{_label(rating.player)}: return {rating.return_:.1f}" for rating in ratings]
    figure.legend(bars, titles, loc="outside upper center", ncols=len(ratings))
    _save(figure, path)


def _draw_bars(
    axes: "Axes", estimates: Sequence[tuple[float, float, float]], position: int = 0, of: int = 1
) -> None:
    height = 0.8 / of
    rows = [row + (position - (of - 1) / 2) * height for row in range(len(estimates))]
    errors = [[mean - low for mean, low, _ in estimates], [h - mean for mean, _, h in estimates]]
    axes.barh(rows, [mean for mean, _, _ in estimates], height, xerr=errors)
    axes.axvline(0, color="black", linewidth=0.8)


def _label(name: str) -> str:
    """A name as plain text: between dollar signs, Matplotlib would read a formula."""
    shown = printable(name)
    if len(shown) > _LONGEST_LABEL:
        shown = f"...{shown[-_LONGEST_LABEL:]}"
    return shown.replace("$", r"\$")


def _figure(width: float, height: float) -> "Figure":
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def _save(figure: "Figure", path: str | os.PathLike[str]) -> None:
    with using_file(path), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # an emoji as a player
        figure.savefig(path, dpi=100)
