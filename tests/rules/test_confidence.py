import numpy as np
import pytest
from scipy.optimize import linprog

from janken import Rules
from janken.balance import balance
from janken.rules import Table, confidence
from janken.rules.confidence import quick_mix


def results(wins):
    wins = np.array(wins, dtype=float)
    rates = (wins + np.eye(len(wins))) / (wins + wins.T + 2 * np.eye(len(wins)))
    counts = {"wins": wins.tolist(), "draws": (0 * wins).tolist()}
    table = Table(
        tuple(f"s{n}" for n in range(len(wins))), "win rates", tuple(map(tuple, rates)), **counts
    )
    return Rules.load("classic").with_table(table)


def true_mix(stakes):
    size = len(stakes)
    return linprog(np.zeros(size), stakes, np.zeros(size), np.ones((1, size)), [1]).x


def test_many_games_do():
    rules = results([[0, 70], [30, 0]])
    assert rules.never_worth_throwing() == ("s1",)
    assert rules.advice()[1].startswith("Too strong: s0 (100%)")
    assert not any("noise" in notice for notice in balance(rules).notices)


def test_a_verdict_waits_for_the_interval():
    # The shares are as the stakes between the other two: 4%, 16% and 80%.
    rates = np.array([[0, 0.9, 0.42], [0.1, 0, 0.52], [0.58, 0.48, 0]])
    few, many = (" ".join(results((n * rates).round()).advice()) for n in (50, 50_000))
    for verdict in ("Nearly dead", "s2 takes at least half"):
        assert (verdict in few, verdict in many) == (False, True)


def test_the_samples_repeat_show_progress_and_are_bounded(monkeypatch):
    wins, steps = [[0, 5, 2], [3, 0, 6], [4, 1, 0]], []
    assert results(wins).confidence(lambda *step: steps.append(step)) == results(wins).confidence()
    assert steps[-1] == (1000, 1000)
    monkeypatch.setattr(confidence, "MOST_SAMPLED", 1)
    rules = results([[0, 70], [30, 0]])
    assert (rules.confidence(), rules.never_worth_throwing()) == (None, ())
    assert "cannot tell" in rules.advice()[-1]


def test_the_quick_solver_agrees_with_scipy():
    chance = np.random.default_rng(0)
    for size in range(2, 40, 3):
        upper = np.triu(chance.uniform(-1, 1, (size, size)), 1)
        assert quick_mix(upper - upper.T) == pytest.approx(true_mix(upper - upper.T), abs=1e-7)


@pytest.mark.slow
def test_in_simulation_the_intervals_hold_the_true_shares():
    chance, held, called_dead = np.random.default_rng(0), [], []
    for games in [20, 200] * 10:
        upper = np.triu(chance.normal(0, 0.2, (8, 8)), 1)
        wins = np.triu(chance.binomial(games, 0.5 + upper / 2), 1)
        rules = results(wins + np.tril(games - wins.T, -1))
        shares = true_mix(upper - upper.T).round(9)
        for (shape, each), share in zip(rules.confidence().items(), shares, strict=True):
            held.append(each["low"] <= share <= each["high"])
            called_dead += [shape in rules.never_worth_throwing()] if share else []
    assert np.mean(held) >= 0.88
    assert np.mean(called_dead) < 0.03


def test_a_balanced_game_seldom_seems_otherwise():
    chance, even = np.random.default_rng(0), dict.fromkeys("abcdef", 1 / 6)
    uppers = np.triu(chance.binomial(50, 0.5, (200, 6, 6)), 1)
    tables = [results(wins + np.tril(50 - wins.T, -1)).table for wins in uppers]
    assert 0.9 <= np.mean([confidence.is_within_noise(table, even) for table in tables]) <= 0.99
