import csv
import dataclasses
import inspect
import json
import os
import signal
from functools import partial
from pathlib import Path

import pytest

from janken import JankenError
from janken.arena import match, named, rate, tournament
from tests.arena.released.classes import Dice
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
        ("paper", 10, 10, 10, 0, False, (4, 0, 0)),
        ("rock", -5, -5, -5, 0, True, (0, 2, 2)),
        ("rock#2", -5, -5, -5, 0, False, (0, 2, 2)),
    ]
    assert result.table["rock"] == {"paper": -10, "rock#2": 0}


def test_a_rating():
    rating = rate("rock", ["rock", "paper", "scissors", "scissors"], throws=8, repeat=2)
    assert rating.opponents == {"rock": 0, "paper": -8, "scissors": 8, "scissors#2": 8}
    assert (rating.return_, rating.exploitability, rating.aggregate) == (2, 8, -6)
    assert rate("rock", ["scissors"], throws=8).exploitability == 0


@pytest.mark.slow
def test_the_seed_alone_decides(folder):
    players = [write("lazy.py", UNSEEDED), write("np.py", NUMPY), Dice, "random"]
    options = {"throws": 60, "repeat": 1, "seed": 5}
    result = tournament(players, workers=1, **options)
    assert not result.forfeits
    assert tournament(players[::-1], workers=2, **options) == result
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


def test_a_missing_extra(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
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


def test_the_options_show_in_help_and_no_others_pass():
    assert inspect.signature(tournament).parameters["repeat"].default == 10
    with pytest.raises(TypeError, match="'repeat'"):
        match("rock", "paper", repeat=2)


def test_too_many_matches_are_refused_at_once(folder):
    with pytest.raises(JankenError, match=r"1,000,000,000 matches.* limit .* 10,000,000"):
        tournament(["rock", "paper"], repeat=10**9, log="log")
    assert not Path("log").exists()


def test_every_match_is_kept():
    result = tournament(["rock", "paper", "random"], throws=10, repeat=2, seed=1)
    assert [m.players for m in result.matches[::2]] == [
        ("paper", "random"),
        ("paper", "rock"),
        ("random", "rock"),
    ]
    assert result.matches[0] == match("paper", "random", throws=10, seed=1)
    rating = rate("rock", ["paper", "scissors", "rock"], throws=10, repeat=1)
    assert [(*m.players, m.wins, m.net) for m in rating.matches] == [
        ("rock", "paper", (0, 10), -10),
        ("rock", "rock#2", (0, 0), 0),
        ("rock", "scissors", (10, 0), 10),
    ]
    assert dataclasses.asdict(rating.record) == {"won": 1, "drawn": 1, "lost": 1}
    for kept in (result, rating, match("rock", "paper")):
        assert "matches" not in json.loads(json.dumps(kept.to_dict()))


def test_repeats_with_no_spread_say_so():
    (note,) = rate("paper", ["rock", "random"], throws=100, seed=1).notes
    assert "no spread for paper against rock," in note
    assert "unseen in 10 matches could still come in up to 26%" in note  # 0.74 ** 10 is 5%
    assert rate("paper", ["random"], throws=100, seed=1).notes == ()


def test_any_player_can_be_named():
    players = [named("dice", partial(Dice)), named("stone", "rock"), named("stone", "markov")]
    assert set(tournament(players, throws=5, repeat=1).table) == {"dice", "stone", "stone#2"}
    with pytest.raises(JankenError, match="no name"):
        named(Dice, "dice")


def test_a_function_plays_in_the_format_of_its_site():
    def agent(observation, configuration):
        return observation.step % configuration.signs

    def player(prev_play):
        return "R"

    result = match(agent, player, throws=10)
    assert (result.formats, result.wins) == (("kaggle", "fcc"), (3, 3))
    assert match(lambda rules, rng: Dice(rules, rng), "rock").formats[0] == "class"


def test_results_are_tables_in_a_notebook():
    bold = named("<b>", "paper")
    results = [match(bold, "rock"), tournament([bold, "rock"]), rate("rock", [bold], baseline=bold)]
    for html in (result._repr_html_() for result in results):
        assert "<table>" in html and "&lt;b&gt;" in html and "<b>" not in html


def test_each_sides_habit():
    copying, beyond_chance = match("copy", "random", seed=1).habits()
    assert copying[:3] == ("it copies its opponent's last shape", 999, 999)
    assert beyond_chance is None


def test_a_changed_copy_of_a_result_keeps_its_rules():
    options = {"rules": "rpsls", "throws": 20, "seed": 1}
    single = match("spock", "rock", **options)
    table = tournament(["spock", "rock"], workers=1, **options)
    rating = rate("spock", ["rock"], baseline="lizard", workers=1, **options)
    for result in (single, table, rating, table.matches[0], rating.baseline.matches[0]):
        assert "spock" in dataclasses.replace(result, seed=2).rules.shapes
    assert dataclasses.replace(single, seed=2).habits() == single.habits()
    for result in (table, rating, rating.baseline):
        assert len(dataclasses.replace(result).matches) == 10
