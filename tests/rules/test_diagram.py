import io

import pytest

from janken import Rules
from tests.helpers import cycle_of

pytest.importorskip("matplotlib")
from matplotlib.patches import Circle, Polygon


def texts(figure):
    return [text.get_text() for axes in figure.axes for text in axes.texts]


def test_a_small_game_has_arrows_with_verbs_and_discs_for_shares():
    figure = Rules.parse_text("a pokes b by 3\nb beats c by 6\nc beats a by 6").plot()
    assert {"a", "b", "c", "pokes +3", "+6", "40%", "20%"} <= set(texts(figure))
    a, b, c = figure.findobj(Circle)
    assert [disc.radius**2 / c.radius**2 for disc in (a, b)] == pytest.approx([2, 2])
    thin, wide, _ = (arrow.xy for arrow in figure.findobj(Polygon))
    assert abs(complex(*(thin[0] - thin[-2]))) < abs(complex(*(wide[0] - wide[-2])))
    assert abs(complex(*(thin[3] - b.center))) < b.radius + 0.1  # its tip is at the loser


def test_a_large_game_is_a_heat_map_sorted_best_first():
    names = [str(number) for number in range(9)]
    figure = Rules.from_dict({name: names[:i] for i, name in enumerate(names)}).plot()
    assert texts(figure)[:4] == ["8", "8", "7", "7"]
    assert figure.axes[0].images[0].get_array()[0].tolist() == [0] + [1] * 8


def test_counts_bring_intervals():
    def results(size):
        wins = [[(row - column) % size * 10 for column in range(size)] for row in range(size)]
        return Rules.from_table("abcdefghi"[:size], wins, {"cells": "counts"})

    small, large = results(3), results(9)
    low, high = (small.confidence()["a"][end] for end in ("low", "high"))
    assert f"a\n({100 * low:.3g}% to {100 * high:.3g}%)" in texts(small.plot())
    lines = large.plot().axes[1].collections[0].get_segments()
    expected = [(each["low"], each["high"]) for each in large.confidence().values()]
    assert sorted(tuple(line[:, 0]) for line in lines) == sorted(expected)


@pytest.mark.parametrize("size", [3, 9])
def test_names_stay_text(size):
    names = [r"$\nosuch$ <b>".replace("$", "a$", 1), *map(str, range(size - 1))]
    Rules.from_dict(cycle_of(names, r"$\nosuch$")).plot().savefig(
        svg := io.StringIO(), format="svg"
    )
    assert "<b>" not in svg.getvalue()
    assert "nosuch" in svg.getvalue()
