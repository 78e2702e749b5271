"""Logs of version 2, saved games and rule files still open, and mean what they meant."""

import json
import shutil
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path

import pytest

from janken import JankenError, Rules
from janken.arena import Game, rate, tournament
from tests.helpers import assert_holds

FROZEN = Path(__file__).with_name("frozen")
RESULTS, OPENED, GAMES, MEANINGS = (
    json.loads((FROZEN / name).read_bytes())
    for name in ("logs/results.json", "opened/results.json", "games.json", "rules.json")
)
OPTIONS = {"throws": 40, "repeat": 2, "seed": 7, "workers": 1}


@pytest.fixture
def play(folder, monkeypatch):
    """Plays the tournament of a log, among copies of all the files."""
    shutil.copytree(FROZEN / "logs", folder, dirs_exist_ok=True)
    monkeypatch.syspath_prepend(FROZEN / "logs")
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    from classes import Dice, Stubborn

    players = {
        "built-in": ["champion", "markov", "rock", "random", "random"],
        "classes": [Dice, Stubborn, partial(Stubborn, patience=5), "frequency"],
        "programs": ["cmd:./echo.sh", "cmd:sh echo.sh", "cmd:sh mybot", "rotate"],
        "files": ["kaggle_bot.py", "fcc_bot.py", "sore_loser.py", "dice.py", "random"],
        "several-files": ["team/main.py", "packed.tar.gz", "cells.ipynb", "markov"],
        "rpscontest": ["old_script.py", "markov"],
        "scratch": ["team/main.py", "dice.py"],
        "stakes": ["nash", "sore_loser.py", "copy"],
    }
    own = {"scratch": {"scratch": True}, "stakes": {"rules": "glico.toml"}}
    yield lambda run, *more, **options: tournament(
        [*players[run], *more], **OPTIONS | own.get(run, {}) | options
    )
    del sys.modules["classes"]


@pytest.mark.parametrize("run", RESULTS["tournaments"])
def test_a_log_resumes_whole_and_is_only_appended_to(play, run):
    log = Path(f"{run}.jsonl")
    before = log.read_bytes()
    assert_holds(asdict(play(run, log=log)), RESULTS["tournaments"][run])
    assert log.read_bytes() == before
    longer = play(run, "scissors", log=log)
    assert log.read_bytes().startswith(before)
    assert log.read_bytes() != before
    assert play(run, "scissors", log=log) == longer


@pytest.mark.parametrize("run", RESULTS["tournaments"])
def test_the_seed_gives_the_logged_results_again(play, run):
    assert_holds(asdict(play(run)), RESULTS["tournaments"][run])


def test_a_rating_with_a_baseline_resumes(play):
    before = Path("rating.jsonl").read_bytes()
    options = OPTIONS | {"baseline": "kaggle_bot.py", "log": "rating.jsonl"}
    assert_holds(asdict(rate("dice.py", ["markov", "copy"], **options)), RESULTS["rating"])
    assert Path("rating.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    ("run", "file"),
    [("files", "dice.py"), ("programs", "mybot"), ("several-files", "team/tactics.py")],
)
def test_a_changed_file_is_still_refused(play, run, file):
    Path(file).write_text(Path(file).read_text() + "# changed")
    with pytest.raises(JankenError, match="has changed"):
        play(run, log=f"{run}.jsonl")


@pytest.fixture
def resume(folder, monkeypatch):
    """Resumes one of the logs that have the keys `opened` and `scratch`, on its own settings."""
    shutil.copytree(FROZEN / "opened", folder, dirs_exist_ok=True)
    monkeypatch.chdir("run")
    monkeypatch.syspath_prepend(folder / "run")
    from players import Biased, Counted, agent

    players = {
        "shared": ["reader.py", "writer.py", "cmd:./c.sh", "markov"],
        "scratch": ["team/main.py", "writer.py", "cmd:./c.sh", "random"],
        "classes": [Biased, partial(Biased, times=5), Counted, agent, "frequency"],
        "programs": ["cmd:./c.sh", "cmd:sh c.sh", "cmd:sh -c 'sh c.sh'", "rotate"],
        "class": ["random"],
        "redone": ["reader.py", "new.py", "copy"],
    }
    own = {"class": {"hand_ins": "class"}}
    yield lambda run, *more, **options: tournament(
        [*players[run], *more],
        log=f"{run}.jsonl",
        **{"repeat": 2, "workers": 1} | own.get(run, {}) | options,
    )
    del sys.modules["players"]


@pytest.mark.parametrize("run", OPENED)
def test_a_log_with_opened_files_resumes_whole_and_is_only_appended_to(resume, caplog, run):
    log = Path(f"{run}.jsonl")
    before = log.read_bytes()
    assert_holds(asdict(resume(run)), OPENED[run])
    assert (log.read_bytes(), caplog.messages) == (before, [])
    longer = resume(run, "scissors")
    assert log.read_bytes().startswith(before)
    assert log.read_bytes() != before
    assert resume(run, "scissors") == longer


@pytest.mark.parametrize(("run", "file"), [("shared", "weight.txt"), ("scratch", "team/signs.txt")])
def test_a_file_that_was_read_is_still_compared(resume, run, file):
    Path(file).write_text("2")
    with pytest.raises(JankenError, match=f"has changed since it was logged, in '{file}'"):
        resume(run)


@pytest.mark.parametrize("run", ["programs", "redone", "classes"])
def test_a_change_that_an_older_log_has_no_digest_for_is_found_by_a_replay(resume, caplog, run):
    Path("shape.txt").write_text("scissors\n")
    Path("../data/m.txt").write_text("2")
    sys.modules["players"].FAVOURITE = "paper"
    stale = resume(run)
    assert "ends otherwise now; if it has, --redo" in caplog.text
    assert resume(run, redo=True) != stale
    caplog.clear()
    resume(run)
    assert not caplog.messages


@pytest.mark.parametrize("name", GAMES)
def test_a_saved_game_goes_on_as_it_did(name):
    then = GAMES[name]
    game = Game.from_dict(then["saved"])
    assert (game.bot, game.outcomes, game.net) == (then["bot"], then["outcomes"], then["net"])
    assert list(map(list, game.throws)) == then["throws"]
    assert game.to_dict() == then["saved"]
    assert [list(game.play(you)) for _, you, *_ in then["next"]] == then["next"]


@pytest.mark.parametrize("name", MEANINGS)
def test_a_rule_file_means_the_same(name):
    meant = Rules.load(FROZEN / "rules" / name).to_dict()
    assert list(meant.items()) == list(MEANINGS[name].items())
