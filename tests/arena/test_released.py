"""What janken 0.1.0 stored still opens, and what it played is still played the same."""

import json
import shutil
from dataclasses import asdict
from functools import partial
from pathlib import Path

import pytest

from janken import JankenError
from janken.arena import match, rate, tournament
from tests.helpers import assert_holds, janken

RELEASED = Path(__file__).with_name("released")
RESULTS = json.loads((RELEASED / "results.json").read_text())
OPTIONS = {"throws": 40, "repeat": 2, "seed": 7, "workers": 1}


@pytest.fixture
def runs(folder, monkeypatch):
    """The players of each log, with copies of all the files in the current folder."""
    shutil.copytree(RELEASED, folder, dirs_exist_ok=True)
    monkeypatch.syspath_prepend(RELEASED)
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    from classes import Dice, Stubborn

    files = ["kaggle_bot.py", "fcc_bot.py", "sore_loser.py", "sore_loser.py:SoreLoser", "dice.py"]
    return {
        "files": [*files, "random"],
        "rpscontest": ["rpscontest_bot.py", "markov"],
        "classes": [Dice, Stubborn, partial(Stubborn, patience=5), "frequency"],
        "programs": ["cmd:./echo.sh", "cmd:sh echo.sh", "cmd:sh mybot", "rotate"],
        "champion": ["champion", "markov", "rock"],
    }


@pytest.mark.parametrize("run", RESULTS["tournaments"])
def test_a_log_resumes_whole_and_is_only_appended_to(runs, run):
    log = Path(f"{run}.jsonl")
    before = log.read_bytes()
    assert_holds(asdict(tournament(runs[run], log=log, **OPTIONS)), RESULTS["tournaments"][run])
    assert log.read_bytes() == before
    longer = tournament([*runs[run], "copy"], log=log, **OPTIONS | {"repeat": 3})
    assert log.read_bytes().startswith(before)
    assert tournament([*runs[run], "copy"], log=log, **OPTIONS | {"repeat": 3}) == longer


@pytest.mark.parametrize("run", ["files", "rpscontest", "classes", "programs"])
def test_a_seeded_tournament(runs, run):
    assert_holds(asdict(tournament(runs[run], **OPTIONS)), RESULTS["tournaments"][run])


def test_seeded_matches():
    for rules, first, second, *wins in RESULTS["matches"]:
        result = match(first, second, rules=rules, throws=300, seed=11)
        assert list(result.wins) == wins, (rules, first, second)


def test_a_seeded_rating(runs):
    pytest.importorskip("pyspiel", reason="needs the extra openspiel")
    opponents = ["random", "markov", "dice.py", "openspiel:greenberg"]
    assert_holds(asdict(rate("markov", opponents, **OPTIONS | {"repeat": 3})), RESULTS["rating"])


def test_a_seeded_trace(runs):
    match("sore_loser.py", "dice.py", throws=40, seed=7, trace="now.csv")
    assert Path("now.csv").read_text() == Path("trace.csv").read_text()


@pytest.mark.parametrize("bot", ["random", "markov"])
def test_a_seeded_game(bot):
    shown = janken("play", bot, "--seed=5", input=b"r\np\np\ns\nr\nr\n" * 3).stdout
    thrown = [line.split()[2][0] for line in shown.splitlines() if "Score:" in line]
    assert "".join(thrown) == RESULTS["play"][bot]


@pytest.mark.parametrize(
    ("run", "doubts"),
    [
        ("files", []),
        ("rpscontest", ["run as Python 3"]),
        ("classes", ["'Dice'", "'Stubborn'", "'partial'"]),
        ("programs", ["whether 'mybot' has changed"]),
        ("champion", ["which revision"]),
    ],
)
def test_what_a_log_of_version_1_cannot_show_is_said(runs, caplog, run, doubts):
    tournament(runs[run], log=f"{run}.jsonl", **OPTIONS)
    assert all(doubt in said for doubt, said in zip(doubts, caplog.messages, strict=True))


@pytest.mark.parametrize(("run", "file"), [("files", "dice.py"), ("programs", "echo.sh")])
def test_a_log_of_version_1_still_refuses_a_changed_file(runs, run, file):
    Path(file).write_text(Path(file).read_text() + "# changed")
    with pytest.raises(JankenError, match="has changed"):
        tournament(runs[run], log=f"{run}.jsonl", **OPTIONS)


def test_redo_leaves_a_players_other_copy_refused_in_a_log_of_version_1(runs):
    log = Path("files.jsonl")
    lines = log.read_text().splitlines(keepends=True)
    copies = [line.replace('"dice.py"', '"dice.py#2"') for line in lines[1:] if "dice" in line]
    log.write_text("".join(lines + copies))
    Path("dice.py").write_text("def agent(): return 1")
    assert tournament(["dice.py", "rock"], log=log, redo=True, **OPTIONS).standings[0].mean == 40
    with pytest.raises(JankenError, match=r"jsonl: 'dice\.py#2' has changed"):
        tournament(["dice.py", "dice.py", "random"], log=log, **OPTIONS)
