"""A table keeps its designer's units and direction, through a change and through a file."""

import io
import json
import random
from itertools import combinations
from pathlib import Path

import pytest

from janken import Rules
from janken.rules import Table
from janken.rules.formats.writing import is_table_of
from tests.helpers import EXAMPLES

FROZEN = Path(__file__).parents[1] / "frozen" / "balanced"
MEANINGS = json.loads((FROZEN / "meanings.json").read_bytes())


@pytest.mark.parametrize("name", MEANINGS)
def test_a_table_that_a_released_balance_wrote_means_the_same(name):
    rules, meant = Rules.load(FROZEN / name), MEANINGS[name]
    assert (list(rules.shapes), list(map(list, rules.payoffs))) == (
        meant["shapes"],
        meant["payoffs"],
    )
    assert (rules.table.kind, rules.table.is_turned) == (meant["units"], meant["is_turned"])
    table = rules.table
    assert Rules.from_table(table.shapes, table.texts(), table.reading).table == table
    with (FROZEN / name).open("rb") as file:
        assert is_table_of(rules.shapes, file)


def tiny_table(chance):
    size = chance.randint(2, 3)
    shapes = tuple(chance.sample(["a", "b", "1", "2", "0", "x", "Total", "W", "-1"], size))
    kind = chance.choice(["stakes", "multipliers", "win rates", "counts"])
    whole, in_percent = chance.choice(
        [(1, True), (1, False), (5, False), (10, False), (100, False)]
    )
    even = {"stakes": 0, "multipliers": chance.choice([0, 0.5, 1, 5])}.get(kind, whole / 2)
    cells, wins, draws = ([[x] * size for _ in shapes] for x in (even, 0, 0))
    for a, b in combinations(range(size), 2):
        one, other = chance.choices([0, 0.25, 0.5, 0.75, 1, 2, 4, 6], k=2)
        if kind == "counts":
            wins[a][b], wins[b][a], draws[a][b] = int(4 * one), int(4 * other), 8
            draws[b][a], games = 8, 4 * (one + other) + 8
            cells[a][a] = cells[b][b] = 0.5
            one, other = 4 * one / games, 4 * other / games
        elif kind == "win rates":
            one, other = whole * min(one, 1), whole * (1 - min(one, 1))
        cells[a][b], cells[b][a] = one, -one if kind == "stakes" else other
    cells, wins, draws = (tuple(map(tuple, rows)) for rows in (cells, wins, draws))
    is_turned = chance.random() < 0.3
    if kind == "counts":
        return Table(shapes, "win rates", cells, 1, True, is_turned, wins, draws)
    in_percent &= kind != "stakes"
    return Table(shapes, kind, cells, whole if kind == "win rates" else 1, in_percent, is_turned)


@pytest.mark.parametrize("start", range(0, 1000, 200))
def test_a_table_reads_back_in_its_units_with_no_flag(start):
    for seed in range(start, start + 200):
        table = tiny_table(random.Random(seed))
        data = table.to_csv().encode("utf-8-sig")
        assert Rules.parse_text(table.to_csv()).table == table, table.to_csv()
        assert Rules.from_table(table.shapes, table.texts(), table.reading).table == table
        assert is_table_of(table.shapes, io.BytesIO(data))


def test_the_corner_names_the_units_only_where_the_figures_would_mislead():
    army = Rules.load(EXAMPLES / "army.csv").table
    assert army.to_csv().startswith("you \\ opponent,Pikes,Knights")
    table = Table(("a", "b"), "multipliers", ((0.5, 0.75), (0.25, 0.5)))
    assert table.to_csv() == "you \\ opponent (multipliers),a,b\na,0.5,0.75\nb,0.25,0.5\n"


def test_other_cells_keep_the_units_the_direction_the_aliases_and_the_verbs():
    turned = Rules.parse_text("opponent \\ you,a,b\na,,4-6-0\nb,,")
    assert turned.table.texts() == [["0-0-0", "4-6-0"], ["6-4-0", "0-0-0"]]
    changed = turned.with_cells([[0.5, 0.25], [0.75, 0.5]])
    assert changed.table.to_csv() == "opponent \\ you,a,b\na,50%,75%\nb,25%,50%\n"
    assert (changed.stake("a", "b"), changed.table.wins) == (0.5, None)
    rules = Rules.load("classic").with_cells([[0, 1, 3], [-1, 0, -1], [-3, 1, 0]])
    assert [rules.why("👊", other) for other in ("paper", "scissors")] == [
        "rock beats paper",
        "rock crushes scissors",
    ]
