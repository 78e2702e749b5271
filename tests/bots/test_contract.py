"""One contract, for every built-in player."""

import copy
import pickle
from functools import partial
from random import Random

import pytest

from janken import Rules, bots
from janken.arena import match
from janken.bots import Player
from janken.bots.builtin import BUILTINS
from janken.bots.simple import Constant
from tests.helpers import EMOJI, EXAMPLES, SHAPES

GAMES = {
    **{name: Rules.load(name) for name in ("classic", "well", "fire-water", "cycle:31")},
    "duel": Rules.load(EXAMPLES / "duel.toml"),
    "glico": Rules.from_dict(
        {
            "rock": {"beats": {"scissors": 3}},
            "paper": {"beats": {"rock": 6}},
            "scissors": {"beats": {"paper": 6}},
        }
    ),
    "unbeatable": Rules.from_dict({"king": ["pawn"], "pawn": []}),
    "all draws": Rules.from_dict({"a": {"draws": ["b"]}, "b": []}),
}


def throws_of(make, rules, seed, theirs):
    return throws_by(make(rules, Random(seed)), theirs)


def throws_by(player, theirs):
    thrown = []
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


@pytest.mark.parametrize("name", BUILTINS)
def test_it_observes_any_spelling(name):
    theirs = Random(0).choices(SHAPES, k=60)
    player, thrown = BUILTINS[name].make(GAMES["classic"], Random(1)), []
    for shape in theirs:
        thrown.append(player.throw())
        player.observe(EMOJI[shape], thrown[-1][0].upper())
    assert thrown == throws_of(BUILTINS[name].make, GAMES["classic"], 1, theirs)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda bot: pickle.loads(pickle.dumps(bot))])
@pytest.mark.parametrize("name", BUILTINS)
def test_a_copy_plays_on_as_the_original_does(name, clone):
    player, theirs = BUILTINS[name].make(GAMES["classic"], Random(1)), [*SHAPES, "rock"] * 40
    throws_by(player, theirs[:50])
    assert throws_by(clone(player), theirs) == throws_by(player, theirs)


@pytest.mark.parametrize("make", [bots.BeatLast, bots.Frequency, bots.Markov])
def test_of_two_winning_shapes_it_takes_the_larger_stake(make):
    table = {"a": [], "small": {"beats": {"a": 1, "large": 9}}, "large": {"beats": {"a": 2}}}
    assert set(throws_of(make, Rules.from_dict(table), 1, ["a"] * 30)[2:]) == {"large"}


def test_the_package_exports_every_player():
    assert list(bots.SUMMARIES) == list(BUILTINS)
    assert isinstance(bots.Champion(GAMES["classic"], Random(1)), Player)
    assert all(hasattr(bots, name) for name in dir(bots))
