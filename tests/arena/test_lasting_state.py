"""In a tournament or a rating, each match starts from the player as it was passed in."""

import os
from functools import partial

import numpy
import pytest

from janken import JankenError
from janken.arena import Game, match, rate, tournament
from janken.bots import Champion
from tests.arena.files import agent
from tests.arena.released.classes import Dice, Stubborn
from tests.helpers import write

# Each throws paper in its first ten throws ever, and scissors after them.
KEEPERS = {
    "on its class": """
class B(Base):
    seen = []
    def count(self): self.seen.append(0); return len(self.seen)""",
    "on a parent class": """
class A(Base): n = 0
class B(A):
    def count(self): A.n += 1; return A.n""",
    "in an object's array": """
class Brain:
    def __init__(self): self.n = numpy.zeros(1)
    def count(self): self.n += 1; return self.n[0]
class B(Base):
    count = Brain().count""",
    "in a global": """
n = 0
def B(obs, conf):
    global n
    n += 1
    return 1 if n <= 10 else 2""",
    "in a default argument": """
def B(prev_play, history=[]):
    history.append(prev_play)
    return "P" if len(history) <= 10 else 'S'""",
}


class Base(Dice):
    def throw(self):
        return "paper" if self.count() <= 10 else "scissors"


def made(source):
    names = {"__name__": "notebook", "Base": Base, "numpy": numpy}
    exec(source, names)
    return names["B"]


@pytest.fixture(params=KEEPERS)
def keeper(request):
    return made(KEEPERS[request.param])


@pytest.mark.parametrize("workers", [1, 2])
def test_the_number_of_workers_changes_nothing(keeper, workers):
    options = {"throws": 10, "repeat": 4, "seed": 1, "workers": workers}
    assert tournament([keeper, "rock"], **options).table["B"]["rock"] == 10
    assert rate(keeper, ["rock"], **options | {"repeat": 1}).return_ == 10
    assert match(keeper, "rock", throws=10).net == 10


def test_a_match_and_a_game_keep_it_and_a_rating_starts_from_there(keeper):
    assert match(keeper, "rock", throws=10).net == 10
    assert Game(keeper).play("rock").opponent == "scissors"
    assert rate(keeper, ["rock"], throws=10, repeat=2, workers=1).return_ == -10


def test_where_it_cannot_be_undone_it_is_refused(keeper, monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin")
    with pytest.raises(JankenError, match="B: it keeps state from one match to the next"):
        tournament([keeper, "rock"], throws=10, repeat=4, workers=1)


def test_state_on_self_is_never_refused(monkeypatch):
    class Heir(Champion):
        pass

    players, options = [Dice, partial(Stubborn, patience=5), Heir], {"throws": 20, "seed": 1}
    forked = tournament(players, repeat=2, workers=1, **options)
    monkeypatch.setattr("sys.platform", "darwin")
    assert tournament(players, repeat=2, workers=1, **options) == forked


def test_a_class_meets_a_file_that_writes(folder):
    source = "import os\nfresh = not os.path.exists('n')\nopen('n', 'w')\n"
    bot = write("bot.py", source + agent("0 if fresh else 2"))
    assert rate(made(KEEPERS["on its class"]), [bot], throws=10, repeat=4, workers=1).return_ == 10
    assert os.listdir() == [bot]


def test_a_class_that_ends_its_process_spares_the_callers():
    with pytest.raises(JankenError, match="crashes Python"):
        rate(lambda rules, rng: os._exit(1), ["rock"], workers=1)
