import pytest
from hypothesis import given

from janken import Rules, RulesError
from tests.helpers import OUTCOME, rule_tables

PAYOFF = {"win": 1, "draw": 0, "lose": -1}
WINS = {
    "rpsls": {"lizard": "paper spock", "spock": "rock scissors", "rock": "scissors lizard"},
    "well": {"well": "rock scissors", "paper": "rock well"},
    "fire-water": {"fire": "rock paper scissors", "water": "fire", "rock": "scissors water"},
    "cycle:5": {"1": "4 5", "3": "1 2"},
}


def test_classic():
    rules = Rules.load("classic")
    assert {pair: rules.who_wins(*pair) for pair in OUTCOME} == OUTCOME
    assert rules.why("rock", "paper") == rules.why("paper", "rock") == "paper covers rock"


@pytest.mark.parametrize("name", WINS)
def test_built_in_wins(name):
    rules = Rules.load(name)
    assert {shape: " ".join(rules.shapes_for(shape, "lose")) for shape in WINS[name]} == WINS[name]


@pytest.mark.parametrize(
    ("name", "shares", "useless"),
    [
        ("classic", [1 / 3] * 3, ()),
        ("rpsls", [1 / 5] * 5, ()),
        ("well", [0, 1 / 3, 1 / 3, 1 / 3], ("rock",)),
        ("fire-water", [1 / 9] * 3 + [1 / 3] * 2, ()),
        ("cycle:101", [1 / 101] * 101, ()),
    ],
)
def test_built_in_equilibria(name, shares, useless):
    rules = Rules.load(name)
    assert list(rules.equilibrium().values()) == pytest.approx(shares)
    assert rules.never_worth_throwing() == useless
    assert rules.balanced == (name not in ("well", "fire-water"))


def test_a_shape_that_some_equilibrium_uses_is_worth_throwing():
    table = {"a": {"beats": ["c"], "draws": ["b"]}, "b": ["c"], "c": []}
    assert Rules.from_dict(table).never_worth_throwing() == ("c",)


@given(rule_tables(most=12))
def test_no_shape_gains_against_the_equilibrium(drawn):
    table, outcomes = drawn
    rules = Rules.from_dict(table)
    mix = rules.equilibrium()
    assert sum(mix.values()) == pytest.approx(1)
    assert min(mix.values()) >= 0
    for you in table:
        assert sum(share * PAYOFF[outcomes[shape, you]] for shape, share in mix.items()) < 1e-7
    assert set(rules.never_worth_throwing()) == {shape for shape in mix if mix[shape] == 0}
    assert Rules.from_dict(rules.to_dict()) == rules


@pytest.mark.parametrize("spelling", ["café", " CAFÉ ", "cafe\u0301", "🖖🏿", "🖖\ufe0f"])
def test_spellings(spelling):
    rules = Rules.from_dict({"Café": {"aliases": ["🖖"], "beats": ["tea"]}, "tea": []})
    assert rules.parse(spelling) == "Café"


@pytest.mark.parametrize("size", ["4", "1", "1003", "x", "", "-3"])
def test_a_bad_cycle(size):
    with pytest.raises(RulesError, match="odd N"):
        Rules.load(f"cycle:{size}")
