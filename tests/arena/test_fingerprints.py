"""A log never passes off an old player's results as a changed one's."""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from textwrap import dedent

import pytest

from janken import JankenError
from janken.arena import named, rate
from janken.bots.builtin import BUILTINS
from tests.arena.files import agent, tree
from tests.helpers import write

CELL = """
    import random
    from random import choice

    FAVOURITE, KINDS, SEEN, UNUSED = "rock", {"a", "b"}, [], 999
    PATIENCE = 20

    def helper(seen):
        return "paper" if seen[-PATIENCE:] == ["rock"] * PATIENCE else choice([FAVOURITE, "paper"])

    class Base:
        def observe(self, opponent, you):
            SEEN.append(opponent)

    class Bot(Base):
        def __init__(self, rules, rng, order=1):
            assert KINDS

        def throw(self):
            return helper(SEEN)
    """
SHAPE_TXT = "while read -r last; do cat shape.txt; done\n"
DICE = "def agent(observation):\n    return dice.randrange(3)\n"


def from_a_notebook(cell):
    names = {"__name__": "__main__"}
    exec(dedent(cell), names)
    return names["Bot"]


def logged(player, repeat=2, **options):
    return rate(player, ["paper"], throws=5, repeat=repeat, workers=1, log="log", **options)


def in_a_new_process(cell, hash_seed):
    script = dedent(cell) + "from janken.arena import rate\n"
    script += "rate(Bot, ['rock'], log='log', workers=1, throws=5, repeat=1)"
    environment = os.environ | {"PYTHONHASHSEED": str(hash_seed)}
    command = [sys.executable, "-c", script]
    return subprocess.run(command, capture_output=True, text=True, env=environment)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("player", "files", "changed", "before", "after"),
    [
        ("cmd:./c.sh", {"c.sh": f"#!/bin/sh\n{SHAPE_TXT}"}, "shape.txt", "paper\n", "scissors\n"),
        ("cmd:sh -c 'sh c'", {"c": SHAPE_TXT}, "shape.txt", "paper\n", "scissors\n"),
        ("b.py", {"b.py": agent("int(open('../data/m.txt').read())")}, "../data/m.txt", "1", "2"),
        (
            "b.py",
            {"b.py": "import os\n" + agent("2 if os.path.exists('model.txt') else 1")},
            *("model.txt", None, ""),
        ),
    ],
)
@pytest.mark.parametrize("scratch", [True, False])
def test_changed_data_is_refused(
    folder, monkeypatch, player, files, changed, before, after, scratch
):
    Path("data").mkdir()
    monkeypatch.chdir(tree("run", files))
    Path(*files).chmod(0o755)
    if before:
        write(changed, before)
    options = {"throws": 10, "repeat": 2, "seed": 1, "log": "l.jsonl", "scratch": scratch}
    assert [rate(player, ["rock"], **options).return_ for _ in range(2)] == [10, 10]
    write(changed, after)
    stored = Path("l.jsonl").read_bytes()
    with pytest.raises(JankenError, match="has changed since it was logged"):
        rate(player, ["rock"], **options)
    assert Path("l.jsonl").read_bytes() == stored
    assert rate(player, ["rock"], **options, redo=True).return_ == -10
    assert rate(player, ["rock"], **options).return_ == -10


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        f"import random\ndice = random.SystemRandom()\n{DICE}",
        f"import random, time\ndice = random.Random(time.time())\n{DICE}",
        f"import random, time\ndice = random.Random(int(time.time()))\n{DICE}",
    ],
)
def test_a_player_that_does_not_repeat_itself_resumes_with_a_notice(folder, caplog, source):
    first = logged(write("b.py", source))
    assert not caplog.messages
    time.sleep(1)
    assert logged("b.py") == first
    (said,) = caplog.messages
    assert "cannot tell whether 'b.py' has changed" in said and "does not repeat itself" in said


@pytest.mark.parametrize("player", ["learner.py", "cmd:sh learner.sh"])
def test_a_bot_that_keeps_what_it_learns_resumes_and_learns_nothing_from_trials(
    folder, caplog, player
):
    write("learner.py", "open('n', 'a').write('\\n')\n" + agent("len(open('n').read()) % 2"))
    shape = "[ $(wc -l < n) = 1 ] && echo paper || echo rock"
    write("learner.sh", f"echo >> n; while read -r last; do {shape}; done")
    assert logged(player, repeat=1, scratch=False).return_ == 0
    assert logged(player, repeat=2).return_ == -2.5
    assert Path("n").read_text() == "\n\n"
    assert "files that bots write" in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("return helper(SEEN)", "return 'paper'"),
        ('= "rock",', '= "scissors",'),
        ("PATIENCE = 20", "PATIENCE = 30"),  # which never shows against `random`
        ("SEEN.append(opponent)", "SEEN.append(you)"),
    ],
)
def test_a_changed_class_is_refused(folder, old, new):
    logged(from_a_notebook(CELL))
    with pytest.raises(JankenError, match="'Bot' has changed"):
        logged(from_a_notebook(CELL.replace(old, new)))


def test_the_same_class_resumes_in_silence(folder, caplog):
    bot = from_a_notebook(CELL)
    first = logged(bot)
    assert logged(bot) == first
    assert logged(from_a_notebook("\n    # A comment\n" + CELL.replace("999", "0"))) == first
    assert not caplog.messages


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edit", "notice"),
    [
        (("", ""), ""),
        (('[FAVOURITE, "paper"]', 'list({"rock", "paper", "scissors"})'), "the order of a set"),
        (("from random import choice", "choice = random.Random().choice"), "generator of its own"),
    ],
)
def test_the_same_class_is_never_refused_in_another_process(folder, edit, notice):
    cell = CELL.replace("assert KINDS", "pass").replace(*edit)
    first, again = (in_a_new_process(cell, seed) for seed in (1, 2))
    assert (first.returncode, first.stderr, again.returncode) == (0, "", 0)
    assert notice in again.stderr if notice else not again.stderr


@pytest.mark.slow
def test_a_changed_class_is_refused_in_another_process(folder):
    cell = CELL.replace("assert KINDS", "pass")
    in_a_new_process(cell, 1)
    assert "'Bot' has changed" in in_a_new_process(cell.replace("= 20", "= 30"), 2).stderr


def test_other_arguments_are_another_player(folder):
    bot = from_a_notebook(CELL)
    assert logged(partial(bot, order=1)) == logged(partial(bot, order=1))
    with pytest.raises(JankenError, match="has changed"):
        logged(partial(bot, order=2))


@pytest.mark.parametrize(
    ("player", "edited"),
    [
        ("cmd:sh mybot", "mybot"),
        ("cmd:sh -e mybot --out notes", "mybot"),
        ("cmd:/bin/sh mybot", "mybot"),
        ("bot.py", "deeper.py"),
        (f"cmd:{sys.executable} bot.py", "deeper.py"),
    ],
)
def test_a_changed_script_is_refused(folder, player, edited):
    write("mybot", "while read -r last; do echo rock; done\n")
    write("bot.py", "import sibling\ndef agent(): return 0")
    write("sibling.py", "from deeper import X")
    write("deeper.py", "X = 1\n")
    logged(player)
    write(edited, Path(edited).read_text() + "# changed")
    with pytest.raises(JankenError, match="has changed"):
        logged(player)


@pytest.mark.parametrize("player", ["cmd:sh -c 'sh mybot'", "cmd:sh mybot --out notes"])
def test_a_program_that_writes_notes_is_the_same_program(folder, caplog, player):
    write("mybot", "while read -r last; do echo rock; echo >> notes; done\n")
    assert logged(player) == logged(player)
    assert "cannot tell" not in caplog.text


def test_a_name_does_not_hide_another_player(folder):
    logged(named("mine", "markov"))
    with pytest.raises(JankenError, match="'mine' has changed"):
        logged(named("mine", "copy"))


def test_another_revision_reads_but_does_not_add(folder, monkeypatch, caplog):
    first = logged("champion")
    monkeypatch.setitem(BUILTINS, "champion", BUILTINS["champion"]._replace(revision=99))
    assert logged("champion") == first
    assert "this janken has revision 99" in caplog.text
    before = Path("log").read_bytes()
    with pytest.raises(JankenError, match="no match can be added"):
        logged("champion", repeat=3)
    assert Path("log").read_bytes() == before
    assert logged("rock").return_ == -5


def test_another_interpreter_is_refused(folder):
    bot = write("bot.py", "def agent(): return 0")
    assert logged(bot, python=sys.executable) == logged(bot, python=sys.executable)
    write("log", Path("log").read_text().replace('"Python 3.', '"Python 3.0.'))
    for python in (sys.executable, None):
        with pytest.raises(JankenError, match=r"was logged under Python 3\.0\."):
            logged(bot, python=python)
