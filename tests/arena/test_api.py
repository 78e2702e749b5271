import csv
import dataclasses
import os
import random
import signal
from importlib.util import find_spec
from pathlib import Path

import pytest

from janken import JankenError
from janken.arena import match, rate, tournament
from tests.helpers import write

UNSEEDED = """
    import random
    def agent():
        import numpy
        random.seed()
        draws = [random.randrange(3), random.Random().randrange(3), hash(str(random.random()))]
        draws += [int(numpy.random.randint(3)), int(numpy.random.default_rng().integers(3))]
        return sum(draws) % 3
    """
NUMPY = "import numpy as np\ndef agent(): return int(np.random.randint(3))"


class Dice:
    def __init__(self, rules, rng):
        self.shapes = rules.shapes

    def throw(self):
        return random.choice(self.shapes)

    def observe(self, opponent, you):
        pass


def test_a_match():
    result = match("rotate", "rock", throws=10, seed=7)
    assert (result.players, result.seed) == (("rotate", "rock"), 7)
    assert (result.wins, result.draws) == ((3, 3), 4)
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.draws = 0


def test_a_drawn_seed_repeats_the_match():
    result = match("random", "random")
    assert result.players == ("random", "random#2")
    assert result.draws < 500
    assert match("random", "random", seed=result.seed) == result


def test_a_tournament():
    result = tournament(["rock", "paper", "rock"], throws=10, repeat=2)
    assert [dataclasses.astuple(standing) for standing in result.standings] == [
        ("paper", 10, 10, 10, 0, False),
        ("rock", -5, -5, -5, 0, True),
        ("rock#2", -5, -5, -5, 0, False),
    ]
    assert result.table["rock"] == {"paper": -10, "rock#2": 0}


def test_a_rating():
    rating = rate("rock", ["rock", "paper", "scissors", "scissors"], throws=8, repeat=2)
    assert rating.opponents == {"rock": 0, "paper": -8, "scissors": 8, "scissors#2": 8}
    assert (rating.return_, rating.exploitability, rating.aggregate) == (2, 8, -6)
    assert rate("rock", ["scissors"], throws=8).exploitability == 0


def test_the_seed_alone_decides(folder):
    players = [write("lazy.py", UNSEEDED), write("np.py", NUMPY), Dice, "random"]
    options = {"throws": 60, "repeat": 2, "seed": 5}
    result = tournament(players, workers=1, **options)
    assert not result.forfeits
    assert tournament(players[::-1], workers=3, **options) == result
    assert tournament(players, **options | {"seed": 6}).table != result.table
    larger = tournament(["markov", *players], **options).table
    assert all(row.items() <= larger[player].items() for player, row in result.table.items())


def test_a_match_is_the_first_of_a_tournament():
    won, lost = match("random", "markov", seed=3).wins
    assert rate("markov", ["random"], seed=3, repeat=1).return_ == lost - won


def test_the_trace(folder):
    rules = write("r.toml", '"=1+1" = ["a,b"]\n"a,b" = []')
    match("cmd:echo a,b", "=1+1", rules=rules, throws=2, trace="trace.csv")
    assert list(csv.reader(Path("trace.csv").read_text().splitlines())) == [
        ["throw", "first", "second", "winner", "net"],
        ["1", "a,b", "'=1+1", "second", "-1"],
        ["2", "", "", "second", "-2"],
    ]
    with pytest.raises(JankenError, match="would overwrite"):
        match(write("bot.py", NUMPY), "rock", trace="./bot.py")


@pytest.mark.skipif(not find_spec("matplotlib"), reason="needs the extra plot")
def test_plots_show_names_as_text(folder):
    name = write(r"_$\oops{$.py", NUMPY)
    tournament([name, "rock", "✌"], throws=5, repeat=2, plot="t.svg")
    rate(name, ["rock", name], throws=5, repeat=2, plot="r.PNG")
    assert "oops" in Path("t.svg").read_text()
    assert Path("r.PNG").read_bytes().startswith(b"\x89PNG")
    for path, message in [("plot.txt", "must end in"), ("gone/plot.png", "no such folder")]:
        with pytest.raises(JankenError, match=message):
            tournament(["rock", "paper"], plot=path, log="log")
    assert not Path("log").exists()


def test_a_missing_extra(monkeypatch):
    monkeypatch.setattr("janken.machine.find_spec", lambda name: None)
    with pytest.raises(JankenError, match=r"pip install '\.\[plot\]'"):
        tournament(["rock", "paper"], plot="plot.png")


@pytest.mark.parametrize(
    "options", [{"throws": 0}, {"repeat": 0}, {"workers": 0}, {"timeout": 0}, {"seed": "1"}]
)
def test_a_bad_setting(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        tournament(["rock", "paper"], **options)


def test_the_callers_process_is_left_as_it_was(folder):
    def state():
        cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
        return cores, len(os.listdir("/dev/fd")), signal.getsignal(signal.SIGALRM)

    bot = write("bot.py", "output = 'R'")
    before = state()
    assert match(bot, bot).draws == 1000
    assert not match(bot, Dice).forfeits
    assert state() == before
