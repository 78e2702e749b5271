from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from janken import Rules
from janken.rules import equilibrium
from tests.helpers import EXAMPLES

ORDINARY = st.sampled_from([0, 0, 0.5, 1, 1, 1.5, 2, 3, 7.25])
EXTREME = st.sampled_from([0, 0.001, 1, 1000]) | st.floats(0.001, 1000)


@st.composite
def games(draw, sizes, most=9):
    """A matrix of the row's stake over the column."""
    size = draw(st.integers(2, most))
    stakes = np.zeros((size, size))
    for row, column in zip(*np.triu_indices(size, 1), strict=True):
        stakes[row, column] = draw(sizes) * draw(st.sampled_from([1, -1]))
    return stakes - stakes.T


def rules_of(stakes):
    return Rules.from_table([f"s{n}" for n in range(len(stakes))], stakes)


def mix_of(stakes):
    return np.array(list(rules_of(stakes).equilibrium().values()))


@settings(max_examples=50)
@given(games(ORDINARY))
def test_the_dead_shapes_are_those_that_no_equilibrium_uses(stakes):
    rules, mix, size = rules_of(stakes), mix_of(stakes), len(stakes)
    assert (stakes @ mix).max() < 1e-9
    assert list(rules.against_mix().values()) == pytest.approx(stakes @ mix, abs=1e-8)
    assert list(rules.strength().values()) == pytest.approx(stakes.mean(axis=1))
    for shape, aim in zip(rules.shapes, np.eye(size), strict=True):
        most = -linprog(-aim, stakes, np.zeros(size), np.ones((1, size)), [1]).fun
        assert (shape in rules.never_worth_throwing()) == (most < 1e-9)


@settings(max_examples=50)
@given(games(EXTREME, most=14))
def test_stakes_of_all_sizes_solve(stakes):
    mix = mix_of(stakes)
    assert (mix.sum(), mix.min() >= 0) == (pytest.approx(1), True)
    assert (stakes @ mix).max() <= 1e-6 * stakes.max()


@settings(max_examples=30)
@given(games(ORDINARY), st.sampled_from([1e-200, 0.001, 0.3, 7, 1e6, 1e300]))
def test_scaling_changes_no_share(stakes, factor):
    assert mix_of(stakes * factor) == pytest.approx(mix_of(stakes), abs=1e-9)


def test_a_share_of_a_billionth_is_still_worth_throwing():
    stakes = np.array([[0, 1e6, -0.001], [-1e6, 0, 1], [0.001, -1, 0]])
    assert mix_of(stakes) == pytest.approx(np.array([1, 0.001, 1e6]) / 1000001.001, rel=1e-6)
    assert rules_of(stakes).never_worth_throwing() == ()


def test_a_share_that_rounding_made_up():
    m, k = 1_000_000, 1000
    stakes = [[0, -1, 1, -k, m], [1, 0, m, 1, -k], [-1, -m, 0, 1, -k], [k, -1, -1, 0, -1]]
    rules = rules_of([*stakes, [-m, k, k, 1, 0]])
    assert (rules.equilibrium()["s3"], rules.ranges()["s3"]) == (0, (0, 0))
    assert "s3" in rules.never_worth_throwing()


def pfaffian(stakes, shapes):
    if not shapes:
        return 1
    first, *rest = shapes
    return sum(
        (-1) ** i * stakes[first][other] * pfaffian(stakes, rest[:i] + rest[i + 1 :])
        for i, other in enumerate(rest)
    )


def exact_mix(stakes):
    """Where all stakes are odd there is one mix, and its shares are Pfaffians."""
    shapes = range(len(stakes))
    for used in (list(c) for size in shapes[::2] for c in combinations(shapes, size + 1)):
        mix = [0] * len(stakes)
        for i, shape in enumerate(used):
            mix[shape] = (-1) ** i * pfaffian(stakes, used[:i] + used[i + 1 :])
        mix = [Fraction(share, sum(mix)) for share in mix]
        if min(mix) >= 0 and max(np.dot(stakes, mix)) <= 0:
            return mix


def test_stakes_that_differ_a_millionfold_name_the_right_shapes():
    chance = np.random.default_rng(0)
    for size in [5, 6, 7] * 20:
        sizes = chance.choice([1, 999, 999_999], (size, size), p=[0.4, 0.2, 0.4])
        upper = np.triu(sizes * chance.choice([1, -1], (size, size)), 1)
        stakes = (upper - upper.T).tolist()
        rules, mix = rules_of(stakes), exact_mix(stakes)
        assert rules.never_worth_throwing() == tuple(f"s{n}" for n in range(size) if not mix[n])
        assert list(rules.equilibrium().values()) == pytest.approx(list(map(float, mix)), abs=1e-7)


def test_where_fractions_would_take_too_long_no_shape_is_named(monkeypatch):
    monkeypatch.setattr(equilibrium, "_MOST_WORK", 0)
    m, k = 1_000_000, 1000
    stakes = [[0, -1, 1, -k, m], [1, 0, m, 1, -k], [-1, -m, 0, 1, -k], [k, -1, -1, 0, -1]]
    rules = rules_of([*stakes, [-m, k, k, 1, 0]])
    assert rules.never_worth_throwing() == ()
    assert not any("Too strong" in line or "dead" in line for line in rules.advice())
    assert "cannot tell" in rules.advice()[-1]


@pytest.mark.slow
@pytest.mark.parametrize("size", [41, 61, 103])
def test_the_classic_game_nested_in_itself(size):
    stakes = np.zeros((size, size))
    for paper in range(1, size, 2):  # all shapes so far are the rock of the next game
        stakes[paper, :paper] = stakes[:paper, paper + 1] = stakes[paper + 1, paper] = 1
    stakes -= stakes.T
    rules = rules_of(stakes)
    shares = list(rules.equilibrium().values())
    assert shares[::-2][:4] == pytest.approx([1 / 3, 1 / 9, 1 / 27, 1 / 81])
    assert rules.never_worth_throwing() == ()
    assert ("cannot tell" in rules.advice()[-1]) == (size > 101)  # too large for fractions


@pytest.mark.filterwarnings("error")
def test_after_the_caller_has_used_highs():
    assert linprog([1], bounds=[(0, 1)]).success
    assert Rules.load("well").against_mix()["rock"] == pytest.approx(-1 / 3)


def test_advice():
    assert Rules.load("rpsls").advice() == (
        "The game is balanced: each shape gains as much as it loses.",
    )
    _, strong, answer, dead = Rules.load("well").advice()
    assert strong.startswith("Too strong: paper (33.3%) and well (33.3%).")
    assert answer.endswith("scissors (33.3%) answers paper.")
    assert dead == "Never worth throwing: rock."


def test_only_a_shape_that_gains_is_too_strong():
    _, strong, answers, _ = Rules.load(EXAMPLES / "army.csv").advice()
    assert strong.startswith("Too strong: Knights (28.6%). ")
    assert answers.endswith("Archers (42.9%) answers Pikes and Pikes (28.6%) answers Knights.")


def test_a_verdict_against_a_target():
    # In a circle, each share is in proportion to the stake between the other two.
    rules = Rules.parse_text("a beats b by 1\nb beats c by 2\nc beats a by 1")
    assert rules.advice({"a": "50%"}) == ("The game meets its target: no shape gains against it.",)
    assert rules.advice({"b": 0.5})[0].endswith(
        "its target: a gains most against it, 0.25 a throw."
    )
    assert (rules.meets({"a": 0.5}), rules.meets({"b": 0.5}), rules.meets()) == (True, False, False)


def test_of_many_mixes_the_target_is_the_one_shown():
    rules = Rules.parse_text("a beats c\nc beats b\na draws with b")
    assert rules.equilibrium({"a": 0.9, "c": 0}) == pytest.approx({"a": 0.9, "c": 0, "b": 0.1})
    assert rules.equilibrium({"a": 0.1, "c": 0}) == rules.equilibrium()


def test_advice_on_a_bully_that_is_never_worth_throwing():
    rules = Rules.parse_text("bully beats weakling by 9\nchamp beats bully and weakling")
    assert "bully gains most, 2.67 a throw, and loses against the mix" in rules.advice()[2]


@settings(max_examples=30)
@given(games(ORDINARY, most=7))
def test_ranges_are_the_ends_of_all_equilibria(stakes):
    size = len(stakes)
    for ends, aim in zip(rules_of(stakes).ranges().values(), np.eye(size), strict=True):
        limits = stakes, np.zeros(size), np.ones((1, size)), [1]
        expected = linprog(aim, *limits).fun, -linprog(-aim, *limits).fun
        assert ends == pytest.approx(expected, abs=1e-7)


def test_a_share_that_can_vary_is_given_as_a_range():
    # c breaks even where b is thrown as often as a, so a may take anything from half.
    rules = Rules.parse_text("a beats c\nc beats b\na draws with b")
    assert rules.ranges() == {"a": (0.5, 1), "c": (0, 0), "b": (0, 0.5)}
    assert "a takes at least half of the mix: 50% to 100%." in rules.advice()
    assert "not the only one" in rules.advice()[-1]
    assert Rules.load("cycle:103").ranges() is None


def test_advice_names_a_shape_that_is_nearly_dead():
    rules = Rules.parse_text("a beats b by 15\nb beats c by 1\nc beats a by 4")
    assert "c takes at least half of the mix: 75%." in rules.advice()
    assert rules.advice()[-1].endswith("a quarter of an even share: a (5%).")


def test_advice_weighs_the_size_of_an_edge():
    rates = [[50, 50.01, 49.99, 49.99], [49.99, 50, 50.01, 49.99]]
    rates += [[50.01, 49.99, 50, 50.01], [50.01, 50.01, 49.99, 50]]
    rules = Rules.from_table("abcd", [[f"{rate}%" for rate in row] for row in rates])
    assert rules.advice()[0].startswith("The game is balanced to within 0.01 points")
    assert not any("strong" in line or "Never" in line for line in rules.advice())
    assert (rules.balanced, rules.never_worth_throwing()) == (False, ("a",))
