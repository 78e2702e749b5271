"""One contract, for every built-in player."""

from functools import partial
from random import Random

import pytest

from janken import Rules
from janken.arena import match
from janken.bots import Player
from janken.bots.builtin import BUILTINS
from janken.bots.simple import Constant
from tests.helpers import EXAMPLES

GAMES = {
    **{name: Rules.load(name) for name in ("classic", "well", "fire-water", "cycle:31")},
    "duel": Rules.load(EXAMPLES / "duel.toml"),
    "unbeatable": Rules.from_dict({"king": ["pawn"], "pawn": []}),
    "all draws": Rules.from_dict({"a": {"draws": ["b"]}, "b": []}),
}


def throws_of(make, rules, seed, theirs):
    player, thrown = make(rules, Random(seed)), []
    assert isinstance(player, Player)
    for shape in theirs:
        thrown.append(player.throw())
        player.observe(shape, thrown[-1])
    return thrown


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("name", [*BUILTINS, "a shape"])
def test_it_throws_legal_shapes_that_follow_from_its_seed(name, game):
    rules = GAMES[game]
    make = BUILTINS[name].make if name in BUILTINS else partial(Constant, rules.shapes[0])
    theirs = Random(0).choices(rules.shapes, k=100)
    thrown = throws_of(make, rules, 1, theirs)
    assert set(thrown) <= set(rules.shapes)
    assert throws_of(make, rules, 1, theirs) == thrown


@pytest.mark.parametrize(
    ("name", "theirs", "expected"),
    [
        ("rotate", "rrrrr", "psrp"),
        ("copy", "rpssr", "rpss"),
        ("beat-last", "rpssr", "psrr"),
        ("frequency", "rrpsssr", "pppppr"),
        ("markov", "rprprp", "ppsps"),
    ],
)
def test_what_it_throws_after_the_first(name, theirs, expected):
    rules = GAMES["classic"]
    thrown = throws_of(BUILTINS[name].make, rules, 1, map(rules.parse, theirs))
    assert "".join(shape[0] for shape in thrown[1:]) == expected


@pytest.mark.parametrize(("name", "share"), [("nash", 1 / 3), ("random", 1 / 5)])
def test_the_share_of_fire(name, share):
    result = match(name, "fire", rules="fire-water", throws=20_000, seed=1)
    assert result.draws / 20_000 == pytest.approx(share, abs=0.015)
