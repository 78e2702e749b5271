"""Draws a game: arrows round a circle for a small one, and a sorted heat map for a large one.

Everything is placed by hand, in inches, since a layout engine would take longer than the drawing.
"""

import cmath
import math
import textwrap
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.patches import Circle, Polygon
from matplotlib.text import Text
from numpy.typing import NDArray

from janken.rules.advice import Standing, amount, percent, span
from janken.rules.figures import plain
from janken.rules.schema import PLAIN_VERB

_MOST_IN_A_CIRCLE = 7
_MOST_WITH_NUMBERS = 20
_MOST_WITH_NAMES = 110
_LONGEST_NAME = 24
_DPI = 120

_INK, _FAINT, _DEAD = "#1f2933", "#66727f", "#c3c9d0"
_COLOURS = ("#2f6fb3", "#d9662b", "#2e8b62", "#b8407f", "#7a5cc0", "#a67c00", "#178c9e")
_OTHER_SCRIPTS = (
    "Noto Sans CJK JP",
    "Hiragino Sans",
    "Yu Gothic",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Arial Unicode MS",
    "Segoe UI Emoji",
    "Noto Emoji",
    "Symbola",
)

Points = NDArray[np.complex128]
Verbs = Mapping[str, Mapping[str, str]]  # by winner, and then by loser


class _Arrow(NamedTuple):
    tail: complex
    tip: complex
    width: float
    colour: str
    words: str

    def at(self, steps: NDArray[Any]) -> Points:
        """Points from the tail, at 0, to the tip, at 1. An imaginary step goes sideways."""
        return np.asarray(self.tail + steps * (self.tip - self.tail))


def draw(game: Standing, verbs: Verbs) -> Figure:
    figure = _circle(game, verbs) if len(game.mix) <= _MOST_IN_A_CIRCLE else _heat_map(game)
    if not "".join(text.get_text() for text in figure.findobj(Text)).isascii():
        installed = get_font_names()
        families = [*rcParams["font.family"], *(f for f in _OTHER_SCRIPTS if f in installed)]
        for text in figure.findobj(Text):
            text.set_fontfamily(families)
    return figure


def _cut(text: str) -> str:
    """Long names that are alike often differ at the end, so it is the middle that goes."""
    half = _LONGEST_NAME // 2
    return text if len(text) <= _LONGEST_NAME else f"{text[: half - 1]}...{text[2 - half :]}"


def _circle(game: Standing, verbs: Verbs) -> Figure:
    mix, dead, intervals, size = game.mix, game.dead, game.intervals, len(game.mix)
    radius = 0.8 + 0.35 * size
    centres = {
        shape: radius * 1j * cmath.exp(-2j * math.pi * (position - (size % 2 == 0) / 2) / size)
        for position, shape in enumerate(mix)
    }
    # A disc's area is its share, as far as it can still be seen.
    discs = {s: max(0.52 * math.sqrt(share / max(mix.values())), 0.12) for s, share in mix.items()}
    colours = {s: _DEAD if s in dead else c for s, c in zip(mix, _COLOURS, strict=False)}

    half_width = radius + 1.5
    top = max(centre.imag for centre in centres.values()) + (1.4 if intervals else 1.15)
    bottom = min(centre.imag for centre in centres.values()) - (2 if intervals else 1.6)
    figure = Figure(figsize=(2 * half_width, top - bottom), dpi=_DPI)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-half_width, half_width), ylim=(bottom, top))
    axes.set_axis_off()

    stakes = np.array(game.table.stakes())
    has_stakes, arrows = not np.isin(stakes, (-1, 0, 1)).all(), []
    for place in np.argwhere(stakes > 0):
        winner, loser = (game.table.shapes[position] for position in place)
        stake, verb = stakes[*place], verbs[winner][loser]
        words = [] if verb == PLAIN_VERB else [_cut(verb)]
        heading = (centres[loser] - centres[winner]) / abs(centres[loser] - centres[winner])
        arrow = _Arrow(
            tail=centres[winner] + heading * (discs[winner] + 0.06),
            tip=centres[loser] - heading * (discs[loser] + 0.06),
            width=0.008 + 0.06 * (stake / stakes.max()) if has_stakes else 0.028,
            colour=colours[winner],
            words=" ".join([*words, f"+{amount(stake)}"] if has_stakes else words),
        )
        arrows.append(arrow)
        _shaft(axes, arrow)
    _captions(axes, arrows)
    for shape, centre in centres.items():
        _disc(axes, centre, discs[shape], colours[shape], game, shape)

    key = "An arrow points at the loser" + (", and is as wide as its stake" if has_stakes else "")
    key += ".\nA disc shows a share of the unbeatable mix"
    key += "; grey is never worth throwing." if dead else "."
    key += "\nIn brackets is a 90% interval for the true share." if intervals else ""
    axes.text(0, bottom + 0.12, key, ha="center", va="bottom", size=9, color=_FAINT)
    return figure


def _shaft(axes: Axes, arrow: _Arrow) -> None:
    length, width = abs(arrow.tip - arrow.tail), arrow.width
    neck, barb = length - 0.14 - 1.5 * width, 0.05 + width
    side = np.array([width / 2 * 1j, neck + width / 2 * 1j, neck + barb * 1j])
    outline = arrow.at(np.array([*side, length, *side[::-1].conj()]) / length)
    axes.add_artist(Polygon(np.column_stack([outline.real, outline.imag]), facecolor=arrow.colour))


def _captions(axes: Axes, arrows: list[_Arrow]) -> None:
    """Each arrow's words, as near its middle as keeps them clear of other words and arrows."""
    written = np.array([np.inf], dtype=complex)
    for arrow in (arrow for arrow in arrows if arrow.words):
        length = abs(arrow.tip - arrow.tail)
        reach = 0.04 * len(arrow.words) / length
        slack = max(0.5 - reach - 0.2 / length, 0)
        middles = 0.5 - 0.08 / length + np.linspace(-slack, slack, 21)
        places = arrow.at(middles[:, None] + np.linspace(-reach, reach, 9))
        crossing = [other.at(np.linspace(0, 1, 40)) for other in arrows if other is not arrow]
        cost = abs(middles - 0.5) + 5 * _touches(places, written)
        best = (cost + _touches(places, np.ravel(crossing))).argmin()
        written = np.append(written, places[best])
        middle = places[best].mean()
        axes.text(
            middle.real,
            middle.imag,
            plain(arrow.words),
            rotation=(math.degrees(cmath.phase(arrow.tip - arrow.tail)) + 90) % 180 - 90,
            rotation_mode="anchor",
            ha="center",
            va="center",
            size=10,
            color=_FAINT if arrow.colour == _DEAD else arrow.colour,
            bbox={"boxstyle": "round,pad=0.15", "facecolor": "white", "edgecolor": "none"},
        )


def _touches(places: Points, others: Points) -> NDArray[np.float64]:
    """For each place, a row of points, the share of them that lie close to one of the others."""
    return np.asarray((abs(places[..., None] - others) < 0.17).any(axis=2).mean(axis=1))


def _disc(axes: Axes, centre: complex, radius: float, ink: str, game: Standing, shape: str) -> None:
    axes.add_artist(Circle((centre.real, centre.imag), radius, facecolor=ink))
    lines, share = textwrap.wrap(_cut(shape), 13), percent(game.mix[shape])
    if radius > 0.27:
        style = {"size": 9 + 5 * (radius - 0.27) / 0.25, "color": "white"}
        axes.text(centre.real, centre.imag, share, style, ha="center", va="center_baseline")
    else:
        lines.append(share)
    lines += [f"({span(*game.intervals[shape])})"] if game.intervals else []
    side = 1 if centre.imag > 0 else -1
    outwards = 0.45 * centre.real / abs(centre)
    axes.text(
        centre.real + outwards,
        centre.imag + side * (radius + 0.05),
        "\n".join(map(plain, lines)),
        ha="center",
        va="bottom" if side > 0 else "top",
        size=12,
        weight="bold",
        color=_INK,
    )


def _heat_map(game: Standing) -> Figure:
    stakes, size = np.array(game.table.stakes()), len(game.mix)
    is_level = not game.target and not any(game.strength.values())
    order = _like_beside_like(stakes) if is_level else _best_first(game)
    stakes, shapes = stakes[np.ix_(order, order)], [game.table.shapes[place] for place in order]
    names, shares = list(map(_cut, shapes)), np.array([game.mix[shape] for shape in shapes])

    side = min(max(0.38 * size, 4.5), 7.5 if size <= 60 else 11)
    points = min(10, 0.85 * 72 * side / size)
    margin = 0.25 + (size <= _MOST_WITH_NAMES) * max(map(len, names)) * points * 0.66 / 72
    width, height = margin + side + 1.9, 0.85 + side + margin + 0.4
    figure = Figure(figsize=(width, height), dpi=_DPI)

    def place(left: float, bottom: float, across: float, up: float) -> Axes:
        return figure.add_axes((left / width, bottom / height, across / width, up / height))

    table, bars = place(margin, 0.85, side, side), place(margin + side + 0.1, 0.85, 1.2, side)
    largest = stakes.max() or 1
    image = table.imshow(stakes / largest, cmap="RdBu", vmin=-1.35, vmax=1.35, aspect="auto")
    key = place(margin + side / 4, 0.5, side / 2, 0.12)
    figure.colorbar(image, key, orientation="horizontal").outline.set_visible(False)
    key.set_xlim(-1, 1)
    key.set_xticks([-1, 0, 1], [f"loses {amount(largest)}", "draws", f"wins {amount(largest)}"])
    key.tick_params(length=0, labelsize=9, labelcolor=_FAINT)
    by = "with like beside like" if is_level else "sorted by share of the unbeatable mix"
    title = f"Row against column, {by}"
    figure.text(0.5, 1 - 0.12 / height, title, ha="center", va="top", size=12, color=_INK)

    bars.stairs(shares, np.arange(size + 1) - 0.5, orientation="horizontal", fill=True, color=_DEAD)
    reaches, heading = shares, "mix"
    if game.intervals:
        lows, highs = np.array([game.intervals[shape] for shape in shapes]).T
        bars.hlines(np.arange(size), lows, highs, color=_INK, linewidth=points / 8)
        reaches, heading = np.maximum(shares, highs), "mix, 90% interval"
    bars.set(xlim=(0, reaches.max()), ylim=(size - 0.5, -0.5))
    bars.text(0, -0.5 - 0.05 * size / side, heading, size=10, color=_INK)
    table.set_axis_off()
    bars.set_axis_off()
    if size <= _MOST_WITH_NAMES:
        # Plain texts take a fraction of the time that ticks do.
        edge = -0.5 - size / 120
        for row, (shape, name) in enumerate(zip(shapes, names, strict=True)):
            style = {"size": points, "color": _FAINT if shape in game.dead else _INK}
            table.text(edge, row, plain(name), style, ha="right", va="center")
            table.text(row, edge, plain(name), style, ha="center", va="bottom", rotation=90)
            bars.text(reaches[row], row, f" {percent(shares[row])}", style, va="center")
    if size <= _MOST_WITH_NUMBERS and len(np.unique(stakes[stakes > 0])) > 1:
        for row, column in np.argwhere(stakes):
            is_dark, text = abs(stakes[row, column]) > 0.8 * largest, amount(stakes[row, column])
            style = {"size": min(7, 40 / len(text)), "color": "white" if is_dark else _INK}
            table.text(column, row, text, style, ha="center", va="center")
    return figure


def _best_first(game: Standing) -> list[int]:
    """Positions by share, then by shortfall and by strength."""
    figures = (game.mix, game.against_mix, game.strength)
    keys = [[-float(f"{figure[shape]:.6g}") for figure in figures] for shape in game.mix]
    return sorted(range(len(keys)), key=keys.__getitem__)


def _like_beside_like(stakes: NDArray[np.float64]) -> list[int]:
    """Where all shapes are level, each goes beside the one most like it, which shows a cycle."""
    stakes, order = stakes / (stakes.max() or 1), [0]
    likeness = stakes @ stakes.T
    while len(order) < len(stakes):
        likeness[:, order[-1]] = -np.inf
        order.append(int(likeness[order[-1]].argmax()))
    return order
