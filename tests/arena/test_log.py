import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from janken import JankenError
from janken.arena import tournament
from tests.helpers import JANKEN, janken, janken_json, wait_until, write

PLAYERS = ["bot.py", "random", "markov"]
OPTIONS = {"throws": 30, "repeat": 2, "seed": 1, "workers": 1}
LOG = Path("log.jsonl")
DRAWN = '{}, "draws": ["scissors"]'
BOT = """
    import random
    def agent(observation):
        return random.randrange(3 if observation.step < 25 else 4)
    """
HELD = """
    import os, time
    def agent(observation):
        while os.path.exists("hold") and observation.step == 0 and os.path.getsize("log.jsonl"):
            time.sleep(0.01)
    """


def newly_played(players, **options):
    """How many matches a run adds to the log."""
    steps = []
    tournament(players, log=LOG, progress=lambda *_: steps.append(1), **OPTIONS | options)
    return len(steps)


@pytest.fixture
def logged(folder):
    write("bot.py", BOT)
    return tournament(PLAYERS, log=LOG, **OPTIONS)


def test_only_what_is_missing_is_played(logged):
    assert logged.forfeits
    assert tournament(PLAYERS[::-1], log=LOG, **OPTIONS | {"seed": None}) == logged
    assert newly_played(PLAYERS) == 0
    more = OPTIONS | {"repeat": 3}
    players = [*PLAYERS, write("new.py", "output = 'R'")]
    assert newly_played(players, repeat=3) == 3 + 3 * 3
    assert tournament(players, log=LOG, **more) == tournament(players, **more)
    assert tournament(PLAYERS, log=LOG, **OPTIONS) == logged
    write("new.py", "output = 'P'")
    with pytest.raises(JankenError, match="has changed"):
        tournament(players, log=LOG, **more)


@pytest.mark.slow
def test_a_killed_run_resumes(folder):
    players = [write("waits.py", HELD), "random", "markov"]
    arguments = ["tournament", *players, "--throws=30", "--repeat=5", "--workers=2"]
    Path("hold").touch()
    with subprocess.Popen([*JANKEN, *arguments, "--log", LOG, "--timeout=60"]) as run:
        wait_until(lambda: LOG.exists() and LOG.read_text().count("\n") >= 3)
        assert "another run" in janken(*arguments, "--log", LOG, status=1).stderr
        run.kill()
    assert LOG.read_text().count("\n") < 16
    Path("hold").unlink()
    resumed = janken_json(*arguments, "--log", LOG, "--timeout=60", env={})
    assert resumed == janken_json(*arguments, "--seed", resumed["seed"])
    assert LOG.read_text().count("\n") == 16


@pytest.mark.parametrize("kept", [5, 40, -40, -2, -1])
def test_a_torn_last_line(logged, kept):
    whole = LOG.read_bytes()
    LOG.write_bytes(whole[:kept])
    assert tournament(PLAYERS, log=LOG, **OPTIONS) == logged
    assert LOG.read_bytes().rstrip() == whole.rstrip()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saved_by_an_editor(logged, encoding):
    LOG.write_bytes(LOG.read_text().replace("\n", "\r\n\r\n").rstrip().encode(encoding))
    assert [newly_played(PLAYERS, repeat=3) for _ in range(2)] == [3, 0]
    assert tournament(PLAYERS, log=LOG, **OPTIONS) == logged


@pytest.mark.parametrize(
    ("options", "edit", "message"),
    [
        ({"throws": 31}, None, "--throws 30, and this run 31"),
        ({"seed": 2}, None, "--seed 1"),
        ({"timeout": 1}, None, "--timeout 5"),
        ({}, ("log.jsonl", '{"scissors": "crushes"}, "draws": []', DRAWN), "other rules"),
        ({}, ("bot.py", "25", "26"), "'bot.py' has changed"),
        ({}, ("log.jsonl", '"version": 2', '"version": 3'), "newer janken"),
        ({}, ("log.jsonl", '"wins"', "wins"), "line 2: this line is damaged"),
        ({}, ("log.jsonl", '"wins": [', '"wins": [99'), "line 2: this line is damaged"),
        ({}, ("log.jsonl", '"net": ', '"net": 1e9, "x": '), "line 2: this line is damaged"),
        ({}, ("log.jsonl", '"crushes"', "2"), "other rules"),
    ],
)
def test_a_log_that_does_not_fit_is_left_as_it_is(logged, options, edit, message):
    if edit:
        name, old, new = edit
        write(name, Path(name).read_text().replace(old, new, 1))
    LOG.write_bytes(before := LOG.read_bytes()[:-9])
    with pytest.raises(JankenError, match=message):
        tournament(PLAYERS, log=LOG, **OPTIONS | options)
    assert LOG.read_bytes() == before


@pytest.mark.parametrize("text", ["my notes", '{"a": 1}\n', "[1]", '{"form": ', "\0\0"])
def test_another_file_is_left_as_it_is(folder, text):
    LOG.write_text(text)
    with pytest.raises(JankenError, match="not a janken log"):
        tournament(["rock", "paper"], log=LOG)
    assert LOG.read_text() == text


def test_rules_are_their_shapes_and_stakes(logged):
    text = LOG.read_text().replace("crushes", "smashes").replace('"r"]', '"r", "stone"]')
    records = map(json.loads, text.splitlines())
    LOG.write_text("".join(json.dumps(record, sort_keys=True) + "\n" for record in records))
    assert tournament(PLAYERS, log=LOG, **OPTIONS) == logged
    assert newly_played(PLAYERS) == 0


def test_a_version_1_log_opens_whole(folder):
    """The sample's results are ones that rock and paper would never get, so none is replayed."""
    shutil.copy(Path(__file__).parent / "released/version-1.jsonl", LOG)
    assert json.loads(LOG.read_text().splitlines()[0])["version"] == 1
    result = tournament(["rock", "paper"], throws=10, repeat=2, log=LOG)
    assert (result.seed, result.table["rock"]["paper"]) == (42, 4.5)
    assert result.forfeits[0].reason == "KeyError at bot.py:4"


def test_a_log_knows_its_own_settings(folder):
    bot = write("late.py", "def agent(observation): return 1 // (observation.step < 5)")
    given = ["--throws=7", "--timeout=9", "--no-scratch"]
    arguments = ["tournament", bot, "rock", "--log", LOG, "--workers=1"]
    first = janken(*arguments, *given, "--repeat=1").stdout
    assert janken(*arguments, "--repeat=1").stdout == first
    assert "--no-scratch --throws 7 --timeout 9" in first
    assert tournament([bot, "paper"], log=LOG, repeat=1).matches[0].draws == 5


@pytest.mark.parametrize("rules", ["classic", "rpsls"])
def test_a_log_alone_shows_its_standings(folder, rules):
    players = [write("b.sh", "while read -r last; do echo rock; done"), "random", "markov"]
    result = tournament(["cmd:sh b.sh", *players[1:]], log=LOG, rules=rules, **OPTIONS)
    Path("b.sh").unlink()
    LOG.write_bytes(before := LOG.read_bytes() + b'{"pla')
    assert tournament(log=LOG) == result
    assert janken_json("tournament", "--log", LOG, "--csv=s.csv") == result.to_dict()
    assert (
        "2 matches of 30 throws for each pair; seed 1" in janken("tournament", "--log", LOG).stdout
    )
    assert (LOG.read_bytes(), Path("s.csv").read_text("utf-8").count("\n")) == (before, 4)
    with pytest.raises(JankenError, match="the log has --throws 30, and this run 5"):
        tournament(log=LOG, throws=5)


def test_a_log_alone_names_what_is_no_part_of_a_whole_tournament(folder):
    whole = tournament(["rock", "paper", "random"], log=LOG, **OPTIONS)
    tournament(["rock", "paper"], log=LOG, **OPTIONS | {"repeat": 5})
    tournament(["rock", "copy"], log=LOG, **OPTIONS)
    shown = tournament(log=LOG)
    assert shown == whole
    assert [(one.path, one.reason) for one in shown.left_out] == [
        ("copy", "the log has no match of it against paper"),
        ("log.jsonl", "3 matches past the 2 that every pair has"),
    ]


def test_a_log_alone_must_hold_matches(folder):
    assert "no such file" in janken("tournament", "--log", LOG, status=1).stderr
    assert not LOG.exists()
    LOG.touch()
    assert "holds no match" in janken("tournament", "--log", LOG, status=1).stderr


def test_a_second_thread_is_refused(folder):
    def try_from_another_thread(done, total):
        with ThreadPoolExecutor() as pool, pytest.raises(JankenError, match="another run"):
            pool.submit(tournament, ["rock", "paper"], log=LOG, **OPTIONS).result()

    tournament(["rock", "paper"], log=LOG, progress=try_from_another_thread, **OPTIONS)
    assert LOG.read_text().count("\n") == 3
