"""The modules and data that bots read, and the files that they share."""

import py_compile
import shutil
import sys
from pathlib import Path

import pytest

from janken import JankenError
from janken.arena import tournament
from tests.arena.files import agent, archive, tree
from tests.arena.hosting.seating import python2
from tests.helpers import write

ONCE = {"throws": 3, "repeat": 1, "seed": 1, "workers": 1}
READ = "int(open({!r}).read()[-1])".format
KEEPS_STATE = "open('state.txt', 'w').write('1')\n" + agent(READ("state.txt"))


@pytest.fixture(autouse=True)
def _compiled_files(monkeypatch):
    """As on a user's machine, importing a module writes its compiled file."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def against_rock(player, **options):
    return tournament([player, "rock"], log="log", **ONCE | options).table[player]["rock"]


@pytest.mark.parametrize(
    ("source", "edited", "options"),
    [
        ("import brain\n" + agent("brain.SIGN"), "brain.py", {}),
        ("import brain\n" + agent("brain.SIGN"), "brain.py", {"scratch": True}),
        ("import brain\n" + agent("brain.SIGN"), "brain.py", {"python": sys.executable}),
        (agent("__import__('bra' + 'in').SIGN"), "brain.py", {}),
        ("import sys; sys.path += ['lib']\nimport far\n" + agent("far.SIGN"), "lib/far.py", {}),
        (agent(READ("bot/weights.txt")), "bot/weights.txt", {}),
        (agent(READ("weights.txt")), "bot/weights.txt", {"scratch": True}),
        (f"output = 'RPS'[{READ('weights.txt')}]", "weights.txt", {"python2": python2}),
    ],
)
def test_a_change_in_whatever_a_bot_reads_is_refused(folder, source, edited, options):
    options = {name: value() if callable(value) else value for name, value in options.items()}
    tree(".", {"bot/main.py": source, edited: "SIGN = 1", "unread.txt": ""})
    assert against_rock("bot/main.py", **options) == 3
    write("unread.txt", "changed")
    assert against_rock("bot/main.py", **options) == 3
    write(edited, "SIGN =  2")
    with pytest.raises(JankenError, match=f"has changed since it was logged, in '{edited}'"):
        against_rock("bot/main.py", **options)
    assert against_rock("bot/main.py", redo=True, **options) == -3


def test_a_module_that_python_2_imports_is_tried(folder):
    tree(".", {"bot/main.py": "import brain\noutput = 'RPS'[brain.SIGN]", "brain.py": "SIGN = 1"})
    assert against_rock("bot/main.py", python2=python2()) == 3
    write("brain.py", "SIGN = 2")
    with pytest.raises(JankenError, match="has changed since it was logged"):
        against_rock("bot/main.py", python2=python2())


def test_a_module_is_seen_through_its_compiled_file(folder):
    Path("bots").mkdir()
    bot = archive({"main.py": "import brain\n" + agent("brain.SIGN")}, "bots/bot.zip")
    py_compile.compile(write("brain.py", "SIGN = 1"))
    against_rock(bot)
    write("brain.py", "SIGN = 1 + 1")
    with pytest.raises(JankenError, match=r"in 'brain\.py'"):
        against_rock(bot)


@pytest.mark.parametrize("source", ["import brain\n" + agent(1), agent(READ("brain.py"))])
def test_a_file_that_was_missing_is_a_change(folder, source):
    tree("bot", {"main.py": source})
    assert against_rock("bot/main.py") == -3
    write("brain.py", "SIGN = 1")
    with pytest.raises(JankenError, match="--redo"):
        against_rock("bot/main.py")


def test_redo_forgets_nothing_of_the_others(folder):
    tree(".", {"a.py": agent(0), "b.py": agent(READ("sign")), "sign": "1"})
    tournament(["a.py", "b.py", "rock"], log="log", **ONCE)
    write("a.py", agent(2))
    against_rock("a.py", redo=True)
    write("sign", "2")
    with pytest.raises(JankenError, match="in 'sign'"):
        against_rock("b.py")


def test_redo_of_one_writer_refuses_no_other(folder):
    counts = "open('n', 'a').write('1')\n" + agent(READ("n"))
    tree(".", {"a.py": counts, "b.py": agent(READ("n")), "n": "1"})
    tournament(["b.py", "rock"], log="log", scratch=False, **ONCE)
    tournament(["a.py", "rock"], log="log", **ONCE)
    write("a.py", agent(2))
    assert against_rock("a.py", redo=True) == -3
    assert against_rock("b.py") == 3


def test_a_project_may_move(folder, monkeypatch, caplog):
    tree("old", {"bot.py": agent(READ("sign")), "sign": "1"})
    monkeypatch.chdir("old")
    against_rock("bot.py")
    monkeypatch.chdir(shutil.copytree(folder / "old", folder / "new"))
    shutil.rmtree(folder / "old")
    assert (against_rock("bot.py"), caplog.messages) == (3, [])


@pytest.mark.parametrize("first", [False, True])
def test_a_log_never_mixes_scratch_folders_with_a_shared_one(folder, first):
    against_rock(write("a.py", KEEPS_STATE), scratch=first)
    before = Path("log").read_bytes()
    for player, redo in (("a.py", False), ("a.py", True), (write("b.py", agent(0)), False)):
        with pytest.raises(JankenError, match=r"the log has --(no-)?scratch, and this run"):
            against_rock(player, scratch=not first, redo=redo)
    assert Path("log").read_bytes() == before
    assert against_rock("paper", scratch=not first) == 3


def test_a_change_during_a_run_is_warned_of(folder, caplog):
    tree(".", {"a.py": agent(READ("sign")), "sign": "1"})
    against_rock("a.py", repeat=2, progress=lambda *_: write("sign", "22"))
    assert "'sign', which 'a.py' reads, changed during the run" in caplog.text
