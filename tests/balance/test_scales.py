import random
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest

from janken import InputError, Rules
from janken.balance import balance, scale_of, scales
from tests.helpers import EXAMPLES, janken, janken_json, write

ARMY = EXAMPLES / "army.csv"
SCALES = {
    "multipliers": [[0.5, 1, 2], [0.5, 1, 1.5, 2], [0.8, 1, 1.2], [0.25, 0.5, 1, 2, 4]],
    "rates": [[40, 50, 60], [30, 45, 50, 55, 70], [0, 25, 50, 75, 100]],
    "stakes": [[-1, 0, 1], [-3, -1, 0, 1, 3], [-0.3, -0.1, 0, 0.1, 0.3]],
}


def random_game(chance, kind, size, scale):
    even = {"multipliers": 1, "rates": 50, "stakes": 0}[kind]
    cells = np.full((size, size), float(even))
    for row, column in combinations(range(size), 2):
        cell, mirror = chance.choices(scale, k=2)
        if kind != "multipliers":
            mirror = 2 * even - cell
        elif chance.random() < 0.1:
            cell = 0
        cells[row, column], cells[column, row] = cell, mirror
    return Rules.from_table("abcdefghi"[:size], cells, {"cells": kind})


def cells_of(rules):
    return np.array(rules.table.cells)


def off_the_diagonal(rules):
    return set(cells_of(rules)[~np.eye(len(rules.shapes), dtype=bool)])


@pytest.mark.slow
@pytest.mark.parametrize("kind", SCALES)
def test_random_tables_stay_on_their_scales(folder, kind):
    chance, on_the_scale = random.Random(kind), 0
    for _ in range(20):
        scale, other = chance.choices(SCALES[kind], k=2)
        write("in.csv", random_game(chance, kind, chance.randint(6, 9), scale).table.to_csv())
        old = Rules.load("in.csv")
        flags = chance.choice([[], [f"--values={','.join(map(str, other))}"]])
        allowed = {*other} if flags else off_the_diagonal(old) | {scale[len(scale) // 2]}
        Path("out.csv").unlink(missing_ok=True)
        try:
            balance(old, values=other if flags else None, keep_pairs=[("a", "b")])
        except InputError as error:
            assert flags and "Give more values" in str(error)
            continue
        report = janken_json(
            "balance", "in.csv", "--keep-pair", "b", "a", "--out", "out.csv", *flags
        )
        before, after = cells_of(old), cells_of(new := Rules.load("out.csv"))
        assert np.sum(new.payoffs, axis=0) == pytest.approx(0, abs=1e-9)
        assert (after[:2, :2] == before[:2, :2]).all()
        assert (after.diagonal() == before.diagonal()).all()
        if any("free values" in notice for notice in report["notices"]):
            continue
        on_the_scale += 1
        may_change = ~np.eye(len(after), dtype=bool)
        may_change[:2, :2] = False
        if kind == "multipliers":
            assert ((after == 0) == (before == 0)).all()
            may_change &= before != 0
        assert set(after[may_change]) <= allowed
    assert on_the_scale >= 15


def by_brute_force(cells, kind, scale):
    """The least total and cells, of the balanced tables that reverse fewest. None if all draw."""
    pairs = list(combinations(range(4), 2))
    ways = []
    for row, column in pairs:
        old = cells[row, column], cells[column, row]
        news = list(product(*(scale if cell else [0] for cell in old)))
        if kind != "multipliers":
            news = [(cell, sum(old) - cell) for cell in scale]
        ways.append(np.array(news, dtype=float))
    each = np.ix_(*(way[:, 0] - way[:, 1] for way in ways))
    fits = True
    for shape in range(3):  # the fourth follows
        gains = (
            x if shape == pair[0] else -x
            for pair, x in zip(pairs, each, strict=True)
            if shape in pair
        )
        fits = fits & (abs(sum(gains)) < 1e-9)
    new = np.stack(
        [way[choice] for way, choice in zip(ways, np.nonzero(fits), strict=True)], axis=1
    )
    old = np.array([(cells[row, column], cells[column, row]) for row, column in pairs])
    stakes = new[..., 0] - new[..., 1]
    reversals = (stakes * (old[:, 0] - old[:, 1]) < 0).sum(axis=1)
    totals, changed = np.abs(new - old).sum(axis=(1, 2)).round(9), (new != old).sum(axis=(1, 2))
    found = zip(reversals, ~stakes.any(axis=1), totals, changed, strict=True)
    _, all_draws, *least = min(found, default=(0, True))
    return None if all_draws else tuple(least)


@pytest.mark.slow
@pytest.mark.parametrize("kind", SCALES)
def test_brute_force_agrees_for_four_shapes(kind):
    chance, patches = random.Random(kind), 0
    for _ in range(30):
        scale = chance.choice([s for s in SCALES[kind] if kind != "multipliers" or len(s) == 3])
        rules = random_game(chance, kind, 4, scale)
        least = by_brute_force(cells_of(rules), kind, scale)
        if least is None:
            with pytest.raises(InputError, match="Give more values"):
                balance(rules, values=scale)
        else:
            sizes = np.abs(cells_of(balance(rules, values=scale).rules) - cells_of(rules))
            assert (sizes.sum(), np.count_nonzero(sizes)) == pytest.approx(least)
            patches += 1
    assert patches >= 8


def test_a_scale_has_few_values_for_its_cells():
    assert scale_of(Rules.load(ARMY)) == (0.5, 1, 1.5, 2)
    assert scale_of(Rules.load("classic")) == (-1, 1)
    assert scale_of(Rules.parse_text("a beats b by 2\nb beats c\nc beats a")) is None
    for most, size in [(10, 20), (11, 0)]:
        upper = np.triu(np.arange(400).reshape(20, 20) // 3 % most + 1, 1)
        assert len(scale_of(Rules.from_table(map(str, range(20)), upper - upper.T)) or ()) == size


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unit", [1e-200, 1 / 3, 1e300])
def test_the_unit_of_a_scale_does_not_matter(unit):
    army = Rules.load(ARMY)
    changes = balance(army.with_cells(unit * cells_of(army))).changes
    assert [(c.column, c.new / unit) for c in changes] == [("Catapults", 1), ("Militia", 0.5)]


def test_a_kept_pair_sends_the_change_elsewhere():
    changes = janken_json("balance", ARMY, "--keep-pair", "catapults", "knights")["changes"]
    assert not any({"Knights", "Catapults"} == {c["row"], c["column"]} for c in changes)
    free = balance(Rules.load(ARMY), values="any", keep_pairs=[("Catapults", "Knights")]).rules
    assert (free.balanced, free.stake("Catapults", "Knights")) == (True, 1.5)


def test_a_target_has_free_values_unless_they_are_given():
    classic, target = Rules.load("classic"), {"rock": "1/2"}
    assert balance(classic, target, values="2,4").payoffs == ((0, 2, -2), (-2, 0, 4), (2, -4, 0))
    result = balance(Rules.load(ARMY), {"Pikes": 0.3})
    assert not off_the_diagonal(result.rules) <= {0.5, 1, 1.5, 2}
    assert result.rules.advice({"Pikes": 0.3})[0].startswith("The game meets its target")
    assert result.cautions == ()


def test_a_balanced_game_moves_to_another_scale():
    assert off_the_diagonal(balance(Rules.load("rpsls"), values=[1, 5]).rules) == {-1, 1}
    assert off_the_diagonal(balance(Rules.load("classic"), values=[5]).rules) == {-5, 5}


@pytest.mark.parametrize("values", ["60%", "0.6", "3/5", " 40% , 60% ", [0.4]])
def test_win_rates_in_any_spelling(values):
    rules = Rules.parse_text(",a,b,c\na,50%,80%,40%\nb,20%,50%,60%\nc,60%,40%,50%\n")
    assert balance(rules, values=values).changes == (("a", "b", 0.8, 0.6), ("b", "a", 0.2, 0.4))


@pytest.mark.parametrize(
    "keywords",
    [{"values": bad} for bad in (2, {"1": 2}, [None], [True], [[1]], [], range(1000))]
    + [{"keep_pairs": bad} for bad in (2, "rp", ["rock", "paper"], [["rock"]], [[1, 2]])],
)
def test_values_and_pairs_of_the_wrong_type(keywords):
    with pytest.raises(InputError):
        balance(Rules.load("well"), **keywords)


def test_free_values_are_announced_first(folder):
    # Immunities settle every winner, and b must lose to a and c by what it wins from d: 1 or 3.
    table = ",a,b,c,d\na,1,3,3,0\nb,0,1,0,1\nc,0,1,1,0\nd,1,0,3,1\n"
    first = janken("balance", write("t.csv", table)).stdout.splitlines()[0]
    assert first.startswith("This allows free values, beyond the table's own scale: no patch")
    first = janken("balance", write("t.txt", "a beats b and c\nb beats c")).stdout.splitlines()[0]
    assert first.endswith("reverses no winner is all draws.")


def test_when_time_runs_out(monkeypatch):
    monkeypatch.setattr(scales, "SECONDS", -1)
    result = balance(Rules.load(ARMY))
    assert result.rules.balanced
    assert "free values" in result.cautions[0] and "seconds" in result.cautions[0]
    with pytest.raises(InputError, match=r"seconds.*--values any"):
        balance(Rules.load(ARMY), values="0.5,1,2")


def test_too_many_values_for_a_large_table():
    with pytest.raises(InputError, match=r"too many to search\. Give fewer values"):
        balance(Rules.load("cycle:41"), values=range(2, 100))


def test_a_patch_that_is_not_proven_least_says_so(monkeypatch):
    def stopped_early(*arguments, solve=scales.milp, **keywords):
        result = solve(*arguments, **keywords)
        result.update(status=1, success=False)
        return result

    monkeypatch.setattr(scales, "milp", stopped_early)
    assert "not proven least" in balance(Rules.load(ARMY)).cautions[0]


def test_many_new_draws_are_announced_first():
    first = janken("balance", "well").stdout.splitlines()[0]
    assert first.startswith("This patch turns 2 of 6 wins into draws")
    assert first.endswith("(--by shape).")
