"""Draws a game: arrows round a circle for a small one, and a sorted heat map for a large one.

Everything is placed by hand, in inches, since a layout engine would take longer than the drawing.
"""

import cmath
import math
import textwrap
from itertools import permutations
from typing import Any, NamedTuple, Protocol

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.patches import Circle, Polygon
from matplotlib.text import Text
from numpy.typing import NDArray

from janken.rules.advice import amount, percent, span
from janken.rules.confidence import Confidence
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


class Game(Protocol):
    """What a picture needs of `Rules`."""

    @property
    def shapes(self) -> tuple[str, ...]: ...
    @property
    def payoffs(self) -> tuple[tuple[float, ...], ...]: ...
    @property
    def balanced(self) -> bool: ...
    def stake(self, opponent: str, you: str) -> float: ...
    def verb(self, winner: str, loser: str) -> str | None: ...
    def strength(self) -> dict[str, float]: ...
    def confidence(self) -> dict[str, Confidence] | None: ...
    def against_mix(self) -> dict[str, float]: ...
    def never_worth_throwing(self) -> tuple[str, ...]: ...


class _Arrow(NamedTuple):
    tail: complex
    tip: complex
    width: float
    colour: str
    words: str

    def at(self, steps: NDArray[Any]) -> Points:
        """Points from the tail, at 0, to the tip, at 1. An imaginary step goes sideways."""
        return np.asarray(self.tail + steps * (self.tip - self.tail))


def draw(rules: Game, mix: dict[str, float]) -> Figure:
    figure = _circle(rules, mix) if len(mix) <= _MOST_IN_A_CIRCLE else _heat_map(rules, mix)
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


def _circle(rules: Game, mix: dict[str, float]) -> Figure:
    dead, confidence = rules.never_worth_throwing(), rules.confidence()
    size = len(mix)
    radius = 0.8 + 0.35 * size
    centres = {
        shape: radius * 1j * cmath.exp(-2j * math.pi * (position - (size % 2 == 0) / 2) / size)
        for position, shape in enumerate(rules.shapes)
    }
    # A disc's area is its share, as far as it can still be seen.
    discs = {s: max(0.52 * math.sqrt(share / max(mix.values())), 0.12) for s, share in mix.items()}
    colours = {s: _DEAD if s in dead else c for s, c in zip(mix, _COLOURS, strict=False)}

    half_width = radius + 1.5
    top = max(centre.imag for centre in centres.values()) + (1.4 if confidence else 1.15)
    bottom = min(centre.imag for centre in centres.values()) - (2 if confidence else 1.6)
    figure = Figure(figsize=(2 * half_width, top - bottom), dpi=_DPI)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-half_width, half_width), ylim=(bottom, top))
    axes.set_axis_off()

    largest = max(map(max, rules.payoffs))
    has_stakes = any(stake not in (-1, 0, 1) for row in rules.payoffs for stake in row)
    arrows = []
    for winner, loser in permutations(rules.shapes, 2):
        if verb := rules.verb(winner, loser):
            stake = rules.stake(loser, winner)
            words = [] if verb == PLAIN_VERB else [_cut(verb)]
            heading = (centres[loser] - centres[winner]) / abs(centres[loser] - centres[winner])
            arrow = _Arrow(
                tail=centres[winner] + heading * (discs[winner] + 0.06),
                tip=centres[loser] - heading * (discs[loser] + 0.06),
                width=0.008 + 0.06 * (stake / largest) if has_stakes else 0.028,
                colour=colours[winner],
                words=" ".join([*words, f"+{amount(stake)}"] if has_stakes else words),
            )
            arrows.append(arrow)
            _shaft(axes, arrow)
    _captions(axes, [arrow for arrow in arrows if arrow.words], arrows)
    for shape, centre in centres.items():
        interval = confidence and span(confidence[shape]["low"], confidence[shape]["high"])
        _disc(axes, centre, discs[shape], colours[shape], shape, mix[shape], interval or None)

    key = "An arrow points at the loser" + (", and is as wide as its stake" if has_stakes else "")
    key += ".\nA disc shows a share of the unbeatable mix"
    key += "; grey is never worth throwing." if dead else "."
    key += "\nIn brackets is a 90% interval for the true share." if confidence else ""
    axes.text(0, bottom + 0.12, key, ha="center", va="bottom", size=9, color=_FAINT)
    return figure


def _shaft(axes: Axes, arrow: _Arrow) -> None:
    length, width = abs(arrow.tip - arrow.tail), arrow.width
    neck, barb = length - 0.14 - 1.5 * width, 0.05 + width
    side = np.array([width / 2 * 1j, neck + width / 2 * 1j, neck + barb * 1j])
    outline = arrow.at(np.array([*side, length, *side[::-1].conj()]) / length)
    axes.add_artist(Polygon(np.column_stack([outline.real, outline.imag]), facecolor=arrow.colour))


def _captions(axes: Axes, captioned: list[_Arrow], arrows: list[_Arrow]) -> None:
    """Each arrow's words, as near its middle as keeps them clear of other words and arrows."""
    written = np.array([np.inf], dtype=complex)
    for arrow in captioned:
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


def _disc(
    axes: Axes,
    centre: complex,
    radius: float,
    colour: str,
    name: str,
    share: float,
    interval: str | None,
) -> None:
    axes.add_artist(Circle((centre.real, centre.imag), radius, facecolor=colour))
    lines = textwrap.wrap(_cut(name), 13)
    if radius > 0.27:
        style = {"size": 9 + 5 * (radius - 0.27) / 0.25, "color": "white"}
        axes.text(
            centre.real, centre.imag, percent(share), style, ha="center", va="center_baseline"
        )
    else:
        lines.append(percent(share))
    lines += [f"({interval})"] if interval else []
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


def _heat_map(rules: Game, mix: dict[str, float]) -> Figure:
    size = len(rules.shapes)
    order = _sorted(rules, mix)
    stakes = np.array(rules.payoffs, dtype=float).T[np.ix_(order, order)]
    names = [_cut(rules.shapes[position]) for position in order]
    shares = np.array(list(mix.values()))[order]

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
    by = "with like beside like" if rules.balanced else "sorted by share of the unbeatable mix"
    title = f"Row against column, {by}"
    figure.text(0.5, 1 - 0.12 / height, title, ha="center", va="top", size=12, color=_INK)

    bars.stairs(shares, np.arange(size + 1) - 0.5, orientation="horizontal", fill=True, color=_DEAD)
    reaches, heading = shares, "mix"
    if confidence := rules.confidence():
        lows, highs = np.array([[each["low"], each["high"]] for each in confidence.values()])[
            order
        ].T
        bars.hlines(np.arange(size), lows, highs, color=_INK, linewidth=points / 8)
        reaches, heading = np.maximum(shares, highs), "mix, 90% interval"
    bars.set(xlim=(0, reaches.max()), ylim=(size - 0.5, -0.5))
    bars.text(0, -0.5 - 0.05 * size / side, heading, size=10, color=_INK)
    table.set_axis_off()
    bars.set_axis_off()
    if size <= _MOST_WITH_NAMES:
        # Plain texts take a fraction of the time that ticks do.
        edge, dead = -0.5 - size / 120, rules.never_worth_throwing()
        for row, (position, name) in enumerate(zip(order, names, strict=True)):
            style = {"size": points, "color": _FAINT if rules.shapes[position] in dead else _INK}
            table.text(edge, row, plain(name), style, ha="right", va="center")
            table.text(row, edge, plain(name), style, ha="center", va="bottom", rotation=90)
            bars.text(reaches[row], row, f" {percent(shares[row])}", style, va="center")
    if size <= _MOST_WITH_NUMBERS and len(np.unique(stakes[stakes > 0])) > 1:
        for row, column in np.argwhere(stakes):
            stake = stakes[row, column]
            style = {"size": 7, "color": "white" if abs(stake) > 0.8 * largest else _INK}
            table.text(column, row, amount(stake), style, ha="center", va="center")
    return figure


def _sorted(rules: Game, mix: dict[str, float]) -> list[int]:
    """Positions by share, then by shortfall and by strength."""
    figures = (mix, rules.against_mix(), rules.strength())
    keys = [[-float(f"{figure[shape]:.6g}") for figure in figures] for shape in rules.shapes]
    order = sorted(range(len(keys)), key=keys.__getitem__)
    if rules.balanced:  # all are level, so put each beside the one most like it, to show a cycle
        stakes = np.array(rules.payoffs, dtype=float)
        stakes /= stakes.max() or 1
        likeness = stakes @ stakes.T
        for position in range(1, len(order)):
            likeness[:, order[position - 1]] = -np.inf
            order[position] = int(likeness[order[position - 1]].argmax())
    return order
