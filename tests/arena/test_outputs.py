"""Traces, logs and plots: where they may go, and what the plots show."""

import json
import os
import sys
from pathlib import Path

import pytest

from janken import JankenError, Rules
from janken.arena import PlotError, match, named, rate, tournament
from tests.helpers import janken, write

pytest.importorskip("matplotlib", reason="needs the extra plot")

RULES = 'rock = ["scissors"]\npaper = ["rock"]\nscissors = ["paper"]'


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("match rock paper --rules my.toml --trace my.toml", "the rule file"),
        ("match rock paper --rules my.toml --plot link.png", "the rule file"),
        ("match bot.py paper --trace sibling.py", "a player's file"),
        ("rate rock paper --baseline bot.py --log bot.py", "a player's file"),
        ("match rock paper --trace new.png --plot ./new.png", "also the trace"),
        ("tournament rock paper --log new.png --plot new.png", "also the log"),
    ],
)
def test_no_output_is_an_input_or_another_output(folder, arguments, message):
    os.link(write("my.toml", RULES), "link.png")
    write("bot.py", "import sibling\ndef agent(): return 0")
    write("sibling.py", "")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert message in janken(*arguments.split(), status=1).stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    "command", ["match bot.py rock --trace", "tournament bot.py rock --repeat=1 --csv"]
)
def test_an_earlier_output_that_a_bot_reads_is_kept_and_so_is_the_result(folder, command):
    arguments = [*command.split(), "last.csv", "--throws=2", "--json"]
    write("bot.py", "def agent(): return 0")
    janken(*arguments)
    before = Path("last.csv").read_bytes()
    write("bot.py", "open('last.csv').read()\ndef agent(): return 1")
    done = janken(*arguments, status=1)
    assert "this is a player's file" in done.stderr and "seed" in json.loads(done.stdout)
    assert Path("last.csv").read_bytes() == before


@pytest.mark.slow
def test_plots_show_names_as_text(folder):
    odd = named(r"_$\oops{$", "random")
    tournament([odd, "rock", "✌"], throws=5, repeat=2, plot="t.svg")
    rate(odd, ["rock", odd], baseline=odd, throws=5, repeat=2, plot="r.PNG")
    match(odd, "rock", plot="m.svg")
    assert "oops" in Path("t.svg").read_text() and "oops" in Path("m.svg").read_text()
    assert Path("r.PNG").read_bytes().startswith(b"\x89PNG")
    for path, message in [("plot.txt", "must end in"), ("gone/plot.png", "no such folder")]:
        with pytest.raises(JankenError, match=message):
            tournament(["rock", "paper"], plot=path, log="log")
    assert not Path("log").exists()


def test_the_lead_over_time_is_in_stakes():
    rules = Rules.from_dict({"a": {"beats": {"b": 2}}, "b": {"beats": {"c": 5}}, "c": ["a"]})
    axes = match("rotate", "b", rules=rules, throws=4).plot().axes[0]
    assert axes.lines[0].get_xydata().tolist() == [[0, 0], [1, 2], [2, 2], [3, -3], [4, -1]]
    assert axes.get_ylabel() == "net stakes of rotate"


def test_a_long_match_and_one_with_no_throws():
    points = match("paper", "rock", throws=100_001).plot().axes[0].lines[0].get_xydata()
    assert len(points) <= 2001 and points[-1].tolist() == [100_001, 100_001]
    forfeited = match("cmd:true", "rock", throws=9).plot().axes[0].lines[1]
    assert forfeited.get_xydata().tolist() == [[0, 0], [9, -9]]


@pytest.mark.slow
def test_many_players_make_no_larger_figure():
    players = [named(f"bot {number}", "rock") for number in range(75)]
    options = {"throws": 1, "repeat": 1, "workers": 1}
    for result in (tournament(players, **options), rate("rock", players, **options)):
        assert max(result.plot().get_size_inches()) <= 21


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_loses_no_result(folder):
    os.symlink("/dev/full", "full.png")
    done = janken("tournament", "rock", "paper", "--plot=full.png", "--json", status=1)
    assert json.loads(done.stdout)["table"]["paper"] == {"rock": 1000}
    assert "full.png: the plot could not be written: no space left" in done.stderr
    with pytest.raises(PlotError) as raised:
        match("paper", "rock", plot="full.png")
    assert raised.value.result.net == 1000


@pytest.mark.parametrize("command", ["match", "tournament", "rate"])
def test_ctrl_c_during_a_plot_loses_no_result(folder, monkeypatch, command):
    def interrupted(figure, path):
        assert b'"seed": 1' in sys.stdout.buffer.getvalue()
        raise KeyboardInterrupt

    monkeypatch.setattr("janken.rules.figures.save", interrupted)
    arguments = ["rock", "paper", "--throws=1", "--seed=1", "--plot=plot.png", "--json"]
    assert json.loads(janken(command, *arguments, status=130).stdout)["seed"] == 1
