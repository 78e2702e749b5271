"""The clock, tracebacks, the debugger, and what a seat leaves alone."""

import os
import tempfile
import time

import pytest

from janken.arena import match
from janken.arena.botfiles.reading import read_bot_file
from tests.arena.hosting.seating import solo, some_seats
from tests.helpers import janken, write

SLEEPER = "import time\ndef agent(obs):\n    time.sleep({} * obs.step)\n"


class Dawdler:
    """It is in time for each call, and keeps the worker from its opponent for longer than that."""

    def __init__(self, rules, rng):
        self.thrown = 0

    def throw(self):
        time.sleep(0.4 * self.thrown)
        return "rock"

    def observe(self, opponent, you):
        time.sleep(0 if self.thrown else 0.4)
        self.thrown = 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "slow", ["slow.py", "cmd:sh -c 'read x; echo R; read x; sleep 0.7; echo R'"]
)
@pytest.mark.parametrize("quicker", ["quicker.py", Dawdler])
@pytest.mark.parametrize("order", [1, -1])
def test_the_slower_bot_forfeits_in_either_seat(folder, slow, quicker, order):
    write("slow.py", SLEEPER.format(0.7)), write("quicker.py", SLEEPER.format(0.3))
    forfeits = match(*[slow, quicker][::order], throws=2, timeout=0.5).forfeits
    assert [f.reason[:19] for f in forfeits if f.player == slow] == ["timeout after 0.5 s"]


def test_a_traceback_has_the_bots_frames_and_their_cause(folder):
    write("tables.py", "def look_up(key):\n    return {}[key]")
    bot = """
        from tables import look_up
        def agent(obs):
            try:
                look_up("\\x1b[2J")
            except KeyError:
                raise ValueError("no\\x1b[2J")
        """
    lines = solo(write("bot.py", bot)).failure.traceback.replace(f"{folder}/", "").split("\n")
    assert lines == [
        "Traceback (most recent call last):",
        '  File "bot.py", line 4, in agent',
        '    look_up("\\x1b[2J")',
        '  File "tables.py", line 2, in look_up',
        "    return {}[key]",
        "KeyError: '\\x1b[2J'",
        "",
        "That led to:",
        "",
        "Traceback (most recent call last):",
        '  File "bot.py", line 6, in agent',
        '    raise ValueError("no\\x1b[2J")',
        "ValueError: no\\x1b[2J",
    ]


def test_a_traceback_is_bounded(folder):
    failure = solo(write("bot.py", "def agent(obs): return agent(obs)")).failure
    assert failure.reason == "RecursionError at bot.py:1"
    assert failure.traceback.count("\n") < 50


@pytest.mark.slow
def test_a_breakpoint_stops_under_debug(folder):
    write("bot.py", "def agent(obs):\n    if obs.step == 2:\n        breakpoint()\n    return 1")
    commands = b"p obs.step * 111\nimport time; time.sleep(0.3)\nc\n"
    arguments = ("match", "bot.py", "rock", "--throws", 5, "--timeout", 0.1, "--debug", "--json")
    done = janken(*arguments, input=commands, env={})
    assert "(Pdb) 222" in done.stderr
    assert '"wins":[5,0]' in "".join(done.stdout.split())
    assert "--debug" in solo("bot.py").failure.detail


def test_nothing_is_pinned_or_left_behind(folder, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setattr(os, "sched_setaffinity", lambda *_: pytest.fail("pinned"), raising=False)
    write("bot.py", "def agent(): return 1")
    assert match("bot.py", "bot.py", throws=200).draws == 200
    assert os.listdir() == ["bot.py"]


@pytest.mark.slow
def test_a_bot_that_prints_much_is_not_held_up_by_its_opponent(folder):
    bot = read_bot_file(write("bot.py", "def agent(obs): print('x' * 200_000 * obs.step)"))
    with some_seats(timeout=1) as seats, seats.seat(bot, 1) as seat:
        seat.observe("rock", seat.throw())
        time.sleep(1.2)
        assert seat.throw() == "rock"
