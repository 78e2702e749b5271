from random import Random

import numpy as np
import pytest

from benchmarks.sparring import Fading, Mirror
from janken.arena import match, rate
from janken.bots.champion import Champion, history
from janken.rules import CLASSIC
from tests.helpers import EXAMPLES


def net(opponent, **options):
    won, lost = match("champion", opponent, seed=1, **options).wins
    return won - lost


@pytest.mark.parametrize("opponent", ["rock", "rotate", "copy", "beat-last", "frequency", "markov"])
def test_it_exploits_simple_players(opponent):
    assert net(opponent, throws=300) > 210


def test_it_exploits_a_reactive_player():
    assert net(EXAMPLES / "bots/sore_loser.py", throws=300) > 270


@pytest.mark.parametrize("rules", ["rpsls", "well"])
@pytest.mark.parametrize("opponent", ["frequency", "markov", "rotate"])
def test_it_wins_under_other_rules(rules, opponent):
    assert net(opponent, rules=rules, throws=500) > 100


@pytest.mark.parametrize(("opponent", "rules"), [("random", "classic"), ("nash", "fire-water")])
def test_it_stays_level_with_the_equilibrium(opponent, rules):
    assert abs(net(opponent, rules=rules, throws=4000)) < 180  # over three standard deviations


def test_it_beats_a_history_matcher():
    assert rate("champion", [Fading], repeat=6, seed=1, workers=1).return_ > 0


@pytest.mark.parametrize("rules", ["classic", "rpsls", "fire-water"])
def test_its_mirror_gains_little(rules):
    assert net(Mirror, rules=rules, throws=2000) > -130  # three standard deviations of even play


def test_it_notices_when_a_long_random_game_turns_predictable():
    rng, champion = Random(1), Champion(CLASSIC, Random(2))
    thrown = []
    for shape in rng.choices(CLASSIC.shapes, k=3 * history.WINDOW) + ["rock"] * 60:
        thrown.append(champion.throw())
        champion.observe(shape, thrown[-1])
    assert thrown[-20:] == ["paper"] * 20


def test_history_agrees_with_a_plain_search_as_its_window_slides(monkeypatch):
    monkeypatch.setattr(history, "WINDOW", 30)
    rng, window, throws = Random(1), history.History(2), []
    for _ in range(100):
        throws.insert(0, (rng.randrange(2), rng.randrange(2)))
        window.add(*throws[0])
        marked = [tuple(np.flatnonzero(column) % 2) for column in window.marks.T]
        assert marked[: len(throws)] == throws[:30]
        for age in range(30):
            alike = [now == then for now, then in zip(throws, throws[age + 1 :], strict=False)]
            assert window.matches[2, age] == [*alike, False].index(False)
