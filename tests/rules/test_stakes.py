import json
import pickle

import pytest

from janken import JankenError, Rules, RulesError
from tests.helpers import write

GLICO = """
"$unlisted" = "draw"
[rock]
beats = { scissors = 3 }
[paper]
beats = { rock = { verb = "covers", by = 6.0 } }
[scissors]
beats = { paper = 6 }
"""


def test_glico(folder):
    rules = Rules.load(write("glico.toml", GLICO))
    assert repr(rules.payoffs) == "((0, 6, -3), (-6, 0, 6), (3, -6, 0))"
    assert (rules.stake("paper", "ROCK"), rules.why("paper", "rock")) == (-6, "paper covers rock")
    assert list(rules.equilibrium().values()) == pytest.approx([0.4, 0.2, 0.4])
    assert list(rules.strength().values()) == pytest.approx([-1, 0, 1])
    assert not rules.balanced
    assert Rules.load(write("glico.json", json.dumps(rules.to_dict()))) == rules


def test_text_is_a_verb_even_if_it_spells_a_number():
    rules = Rules.from_dict({"a": {"beats": {"b": "3"}}, "b": []})
    assert (rules.why("a", "b"), rules.stake("b", "a")) == ("a 3 b", 1)


def test_stakes_tell_rules_apart():
    assert Rules.from_dict({"a": {"beats": {"b": 2}}, "b": []}) != Rules.from_dict(
        {"a": ["b"], "b": []}
    )


def test_rules_without_stakes_are_written_as_logs_hold_them():
    assert Rules.from_dict({"a": {"beats": {"b": 1}}, "b": []}).to_dict() == {
        "a": {"aliases": [], "beats": {"b": "beats"}, "draws": []},
        "b": {"aliases": [], "beats": {}, "draws": []},
    }


def test_rounding_does_not_unbalance():
    wins = {"a": {"b": 0.1, "c": 0.2}, "b": {"d": 0.1}, "c": {"d": 0.2}, "d": {"a": 0.3}}
    table = {"$unlisted": "draw"} | {shape: {"beats": beats} for shape, beats in wins.items()}
    assert Rules.from_dict(table).balanced


@pytest.mark.parametrize(
    "win",
    [0, -1, float("nan"), float("inf"), 10**400, True, None, {"by": "3"}, {"stake": 3}, [3]],
    ids=lambda win: str(win)[:12],
)
def test_a_bad_stake_names_its_pair(win):
    with pytest.raises(RulesError, match="'a' against 'b'") as caught:
        Rules.from_dict({"a": {"beats": {"b": win}}, "b": []})
    assert [fault.shapes for fault in caught.value.faults] == [("a", "b")]
    assert pickle.loads(pickle.dumps(caught.value)).faults == caught.value.faults


@pytest.mark.parametrize(
    ("name", "thrown", "winners"),
    [
        ("classic", "rock paper paper", (1, 2)),
        ("classic", "rock paper scissors", ()),
        ("classic", "rock r ROCK", ()),
        ("classic", "", ()),
        ("rpsls", "rock scissors lizard", (0,)),
    ],
)
def test_winners(name, thrown, winners):
    assert Rules.load(name).winners(thrown.split()) == winners


def test_a_shape_that_only_draws_does_not_win():
    rules = Rules.from_dict({"$unlisted": "draw", "a": ["b"], "b": [], "c": []})
    assert rules.winners(["c", "b", "a"]) == (2,)


def test_an_unknown_move_among_several():
    with pytest.raises(JankenError, match=r"move 3 \(position 2\): unknown shape 'rok'"):
        Rules.load("classic").winners(["rock", "paper", "rok"])
    with pytest.raises(JankenError, match="list of shapes"):
        Rules.load("classic").winners("rps")


def test_the_constructor_says_what_to_call():
    with pytest.raises(TypeError, match=r"Rules\.from_dict"):
        Rules({"a": ["b"], "b": []})
