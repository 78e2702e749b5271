"""Folders, parameters and baselines."""

import shutil
from pathlib import Path

import pytest
from scipy import stats

from janken import JankenError
from janken.arena import check_bots, match, rate, tournament
from tests.helpers import janken, write

DICE = "import random\ndef agent(): return random.choice([0, 0, 1, 2])"
OPTIONS = {"throws": 50, "repeat": 3, "seed": 1, "workers": 1}


@pytest.fixture
def bots(folder):
    Path("bots").mkdir()
    write("bots/dice.py", DICE)
    write("bots/late.py", "def agent(observation): return [0, 1][observation.step]")
    write("bots/needy.py", "import no_such_library\ndef agent(): return 0")
    write("bots/typo.py", "\n\nx = 1\ndef agent(:")
    write("bots/README.md", "My bots")


def test_a_folder_is_the_bots_in_it_that_load(bots, caplog):
    result = tournament([Path("bots"), "rock"], **OPTIONS)
    needy, typo = caplog.messages
    assert "skipped bots/needy.py: throw 1: ModuleNotFoundError at needy.py:1" in needy
    assert "skipped bots/typo.py: line 2: " in typo
    assert result == tournament(["bots/dice.py", "bots/late.py", "rock"], **OPTIONS)
    assert list(rate("rock", "kaggle:bots/", **OPTIONS).opponents) == [
        "kaggle:bots/dice.py",
        "kaggle:bots/late.py",
    ]


def test_files_named_one_by_one_are_errors_all_at_once(bots):
    for command in ("tournament", "rate", "match"):
        others = [] if command == "match" else ["bots"]
        said = janken(command, "gone.py", "bots/typo.py", *others, status=1).stderr.splitlines()
        assert said[0] == "janken: error: 2 players cannot play:"
        assert [line.split(":")[0] for line in said[1:]] == ["  gone.py", "  bots/typo.py, line 2"]


def test_a_folder_where_one_player_is_needed(bots):
    with pytest.raises(JankenError, match=r"is a folder .* name one, as in bots/dice\.py"):
        match("bots", "rock")
    Path("empty").mkdir()
    with pytest.raises(JankenError, match="holds no bot"):
        tournament(["empty", "rock", "paper"])


def test_a_folder_does_not_hide_a_built_in_player(folder):
    Path("random").mkdir()
    assert match("random", "rock").formats[0] == "built-in"


def test_checking_bots(bots):
    assert [(c.player, c.format, c.survives) for c in check_bots("bots")] == [
        ("bots/dice.py", "kaggle", True),
        ("bots/late.py", "kaggle", False),
        ("bots/needy.py", "kaggle", False),
        ("bots/typo.py", None, False),
    ]


def test_parameters(folder):
    source = """
        class Bot:
            def __init__(self, rules, rng, shape="rock"): self.shape = shape
            def throw(self): return self.shape
            def observe(self, opponent, you): pass
        """
    write("bot.py", source)
    players = ["bot.py", "bot.py:Bot(shape='paper')", 'bot.py:Bot("scissors")']
    assert tournament(players, **OPTIONS).table["bot.py"] == {players[1]: -50, players[2]: 50}
    with pytest.raises(JankenError, match="literal"):
        match("bot.py:Bot(shape=open('ran', 'w'))", "rock")
    assert not Path("ran").exists()


def test_two_copies_of_one_file_differ_by_exactly_0(folder):
    shutil.copy(write("new.py", DICE), "a old.py")
    opponents = ["random", "markov", "new.py", "a old.py"]
    rating = rate("new.py", opponents, baseline="a old.py", **OPTIONS)
    changes = [rating.baseline, *rating.baseline.opponents.values()]
    assert {(change.difference, change.low, change.high) for change in changes} == {(0, 0, 0)}
    assert not rating.baseline.more_than_noise
    assert {m.players[0] for m in rating.baseline.matches} == {"a old.py"}
    alone = rate("new.py", opponents, **OPTIONS)
    assert (rating.opponents, rating.matches) == (alone.opponents, alone.matches)


def test_a_paired_interval():
    rating = rate("markov", ["frequency"], baseline="random", **OPTIONS | {"repeat": 8})
    new, old = ([m.net for m in side.matches] for side in (rating, rating.baseline))
    expected = stats.ttest_rel(new, old).confidence_interval()
    assert (rating.baseline.low, rating.baseline.high) == pytest.approx(tuple(expected))
    assert rating.baseline.more_than_noise == (expected.low > 0)


def test_a_baselines_matches_are_not_its_own_in_a_log(folder):
    compared = rate("markov", ["random"], baseline="copy", log="log", **OPTIONS)
    assert rate("markov", ["random"], baseline="copy", log="log", **OPTIONS) == compared
    assert rate("copy", ["random"], log="log", **OPTIONS) == rate("copy", ["random"], **OPTIONS)


def test_a_baseline_that_forfeits_is_pointed_out(bots):
    done = janken("rate", "rock", "paper", "--baseline=bots/late.py", "--repeat=2")
    assert "baseline's matches, bots/late.py forfeited 2 matches" in done.stderr
