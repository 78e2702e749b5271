import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.stats import beta

from janken import Rules
from janken.balance import balance
from janken.rules import confidence
from janken.rules.confidence import quick_mix
from tests.helpers import EXAMPLES, janken, janken_json, write

DECKS = EXAMPLES / "decks.csv"


def results(wins):
    return Rules.from_table([f"s{n}" for n in range(len(wins))], wins, {"cells": "counts"})


def true_mix(stakes):
    size = len(stakes)
    return linprog(np.zeros(size), stakes, np.zeros(size), np.ones((1, size)), [1]).x


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (",A,B\nA,,1-0-0\nB,0-1-0,\n", []),
        (",A,B\nA,,1\nB,0,\n", ["--cells", "counts"]),
        ("deck,opponent,wins,losses\nA,B,1,0\n", ["--columns", "1,2,3,4"]),
        ("deck,opponent,wins,games\nA,B,1,1\n", ["--columns", "1,2,3,games=4"]),
        ("winner,loser\nA,B\n", ["--cells", "counts"]),
    ],
)
def test_one_game_proves_nothing(folder, text, flags):
    said = janken("rules", write("t.csv", text), *flags).stdout
    assert "within the noise" in said
    assert not any(verdict in said for verdict in ("Never worth", "Too strong", "half of"))
    report = janken_json("rules", "t.csv", *flags)
    # Beta(2, 1) is under a half with a chance of a quarter.
    expected = {"games": 1, "low": 0, "high": 1, "in_mix": pytest.approx(0.25, abs=0.04)}
    assert (report["confidence"]["B"], report["never_worth_throwing"]) == (expected, [])
    assert "within the noise" in janken("balance", "t.csv", *flags).stdout


@pytest.mark.parametrize(("wins", "losses"), [(2, 0), (7, 3), (12, 8), (40, 45)])
def test_the_chance_of_being_in_the_mix_follows_the_beta_distribution(wins, losses):
    chance = results([[0, wins], [losses, 0]]).confidence()["s0"]["in_mix"]
    assert chance == pytest.approx(beta.sf(0.5, wins + 1, losses + 1), abs=0.04)


def test_without_counts_there_is_no_confidence():
    assert janken_json("rules", EXAMPLES / "army.csv")["confidence"] is None


def test_a_deck_with_few_games_is_not_written_off():
    rules = Rules.load(DECKS)
    assert (rules.equilibrium()["Combo"], rules.never_worth_throwing()) == (0, ("Mill",))
    row = janken("rules", DECKS).stdout.splitlines()[4].split()
    assert (row[0], row[2:4], row[6]) == ("Combo", ["0%", "to"], "50")  # 16 + 14 + 12 + 8 games


def test_a_log_of_matches_is_balanced_as_win_rates(folder):
    counts = {"A,B,win": 80, "B,A,win": 15, "A,B,draw": 5, "B,C,win": 30, "B,C,loss": 20}
    counts |= {"C,A,win": 24, "A,C,win": 16}
    write("log.csv", "me,them,result\n" + "".join(f"{row}\n" * n for row, n in counts.items()))
    games = janken_json("rules", "log.csv", "--cells", "counts")["confidence"]
    assert [each["games"] for each in games.values()] == [140, 150, 90]
    said = janken("balance", "log.csv", "--cells", "counts", "--out", "out.csv").stdout
    assert "noise" not in said
    new = Rules.load("out.csv")
    assert (new.balanced, new.table.kind, new.confidence()) == (True, "win rates", None)
    assert [new.stake(*pair) for pair in ("BA", "CB", "AC")] == pytest.approx([0.2] * 3)


def test_many_games_settle_it():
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
