"""Plays one bot by itself, and finds the interpreters that the tests need."""

import os
import shutil
import subprocess
from contextlib import closing
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

from janken.arena.botfiles.reading import read_bot_file
from janken.arena.hosting.failures import Failure
from janken.arena.hosting.seat import Seats
from janken.arena.settings import Settings
from janken.rules import CLASSIC


def some_seats(throws=3, timeout=60, **more):
    return closing(Seats(Settings(CLASSIC, throws, 0, timeout, **more)))


def solo(bot, throws=3, timeout=60, seed=1, **more):
    """The bot against rock: its `letters`, its `failure` or None, and what it `printed`."""
    with some_seats(throws, timeout, **more) as seats:
        return solo_in(seats, bot, throws, seed)


def solo_in(seats, bot, throws=3, seed=1):
    """The same among seats that several bots share, which saves starting a fork server for each."""
    bot = read_bot_file(bot) if isinstance(bot, str) else bot
    letters, failure = "", None
    with seats.seat(bot, seed) as seat:
        try:
            for _ in range(throws):
                shape = seat.throw()
                letters += shape[0].upper()
                seat.observe("rock", shape)
        except Failure as raised:
            failure = raised
    return SimpleNamespace(letters=letters, failure=failure, printed=seat.traces.printed.decode())


def letters(bot, throws=3, **options):
    played = solo(bot, throws, **options)
    assert not played.failure, played.failure.traceback or played.failure
    return played.letters


@cache
def find_python(version):
    """One that runs, since pyenv's shims may not."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or "~/.pyenv").expanduser()
    found = [shutil.which(f"python{version}"), *pyenv.glob(f"versions/{version}.*/bin/python")]
    for path in filter(None, found):
        if subprocess.run([path, "-c", ""], capture_output=True).returncode == 0:
            return str(path)
    return None


def python2():
    return (
        os.environ.get("JANKEN_PYTHON2")
        or find_python("2.7")
        or pytest.skip("needs Python 2.7: on PATH, under pyenv, or named by JANKEN_PYTHON2")
    )
