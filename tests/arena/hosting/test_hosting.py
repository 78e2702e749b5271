"""Other interpreters, and systems with no `fork`."""

import os
import shlex
import subprocess
import sys

import pytest

from janken.arena import match
from janken.arena.botfiles.reading import read_bot_file
from janken.arena.hosting.launching import Program
from janken.arena.settings import settings_from
from tests.arena.hosting.seating import find_python, letters, python2, solo
from tests.helpers import EXAMPLES, write

DICE = "import random\ndef agent(): return random.Random().randrange(3)"


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    """The oldest Python 3 at hand, in an environment with no janken and one package of its own."""
    oldest = next(filter(None, map(find_python, ["3.6", "3.7", "3.8"])), sys.executable)
    home = tmp_path_factory.mktemp("environment")
    subprocess.run([oldest, "-m", "venv", "--without-pip", home], check=True)
    write(next(home.glob("lib/*/site-packages")) / "own_package.py", "PAPER = 1")
    return str(home / "bin/python")


@pytest.fixture(params=["fork", "no fork"])
def either_way(request, monkeypatch):
    if request.param == "no fork":
        monkeypatch.delattr(os, "fork")


@pytest.mark.slow
def test_the_authors_python_3(folder, bare_python, either_way, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    agent = """
        import importlib.util, own_package
        from kaggle_environments.envs.rps.utils import get_score
        assert not importlib.util.find_spec("janken")
        def agent(obs): return own_package.PAPER // (2 - obs.step) or 1
        """
    played = solo(write("é.py", agent), python=bare_python)
    assert (played.letters, played.failure.reason) == ("PP", "ZeroDivisionError at é.py:4")
    assert letters(str(EXAMPLES / "bots/fcc_bot.py"), python=bare_python) == "PPP"
    assert letters(write("dice.py", DICE), 30, python=bare_python) == letters("dice.py", 30)


def test_python_2_is_seeded(folder, either_way):
    write("é.py", "import random\nrandom.seed()\noutput = random.choice(u'RPS')\nprint 'é'")
    one, again, other = (solo("é.py", 30, seed=seed, python2=python2()) for seed in (1, 1, 2))
    assert one.letters == again.letters != other.letters
    assert (one.failure, one.printed) == (None, "é\n" * 30)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("while 1: pass", "timeout after 0.5 s at old.py:4"),
        ("os._exit(3)", "exited with status 3 at old.py:4"),
        ("output = 7", "illegal throw 7 in old.py"),
        ("raise type('Old', (Exception,), {})('\\xff')", "Old at old.py:4"),
    ],
)
def test_python_2_forfeits(folder, line, reason):
    write("old.py", f"import os\noutput = 'P'\nif input:\n    {line}")
    played = solo("old.py", timeout=0.5, python2=python2())
    assert (played.letters, played.failure.reason) == ("P", reason)


def test_what_runs_a_file(folder):
    old, new = (read_bot_file(write("bot.py", f"output = {f}'R'")) for f in ("", "f"))
    agent, plain = read_bot_file(write("dice.py", DICE)), settings_from({})
    assert [plain.runtime(f) for f in (old, new, agent)] == ["Python 2, translated", "", ""]
    own = settings_from({"python": sys.executable, "python2": python2()})
    assert own.runtime(old).startswith("Python 2.7.")
    assert (own.runtime(new), own.runtime(agent)) == (
        "",
        f"Python {sys.version.split()[0]}",
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"python": "./gone"}, "no such program"),
        ({"python": "."}, "is a folder"),
        ({"python": "true"}, "did not answer as Python"),
        ({"python2": sys.executable}, "--python2 needs 2.7"),
    ],
)
def test_a_wrong_interpreter_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        match("rock", "rock", **options)


def test_macos_gets_a_plain_process(folder, monkeypatch):
    bot = write("bot.py", f"import os\ndef agent(): return int(os.getppid() == {os.getpid()})")
    assert solo(bot).letters == "RRR"
    monkeypatch.setattr("sys.platform", "darwin")
    assert solo(bot).letters == "PPP"


@pytest.mark.slow
def test_without_fork_every_kind_of_bot_plays_the_same(folder, monkeypatch):
    write("numpy_dice.py", "import numpy\ndef agent(): return int(numpy.random.randint(3))")
    echo = f"cmd:{shlex.quote(str(EXAMPLES / 'bots/echo.sh'))}"
    players = [*sorted(EXAMPLES.glob("bots/*.py")), "numpy_dice.py", echo, "cmd:yes paper"]
    forked = [match(player, "random", throws=50, seed=1) for player in players]
    monkeypatch.delattr(os, "fork")
    monkeypatch.delattr("socket.socketpair")
    assert [match(player, "random", throws=50, seed=1) for player in players] == forked
    assert not any(result.forfeits for result in forked)


@pytest.mark.slow
def test_failures_either_way(folder, either_way):
    played = solo(write("hang.py", "def agent(obs):\n    while obs.step: print('x')"), timeout=0.5)
    assert played.failure.reason == "timeout after 0.5 s at hang.py:2"
    assert "    while obs.step: print('x')\ntimeout after 0.5 s" in played.failure.traceback
    assert played.printed.startswith("x\nx\n")
    assert solo(Program(("./gone",), ".")).failure.reason == "could not be started"
    assert solo(Program(("sh", "-c", "exit 4"), ".")).failure.reason == "exited with status 4"
