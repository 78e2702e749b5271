"""mypy's time on a file that uses a generated module, against its time for the classic game."""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.common import print_machine, print_table
from janken import Rules
from janken.codegen import python_source

GAMES = ("classic", "rpsls")
RUNS = 3

A_GAME = """\
from typing import Literal, assert_type

from referee import Outcome, parse, who_wins, why

assert_type(who_wins("rock", "rock"), Literal["draw"])


def throw(theirs: str, yours: str) -> tuple[Outcome, str]:
    opponent, you = parse(theirs), parse(yours)
    return who_wins(opponent, you), why(opponent, you)
"""

ANY_SPELLINGS = """\
from referee import Move, Outcome, who_wins


def throw(opponent: Move, you: Move) -> Outcome:
    return who_wins(opponent, you)
"""

FILES = {"literals and parsed text": A_GAME, "a Move against a Move": ANY_SPELLINGS}


def mypy_seconds(folder: Path) -> float:
    """The processor time of one run with no cache."""
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", os.devnull, "game.py"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def row(top: Path, calls: str) -> list[str]:
    for game in GAMES:
        (top / game / "game.py").write_text(FILES[calls])
    # They take turns, so that a slow spell falls on both alike.
    turns = [[mypy_seconds(top / game) for game in GAMES] for _ in range(RUNS)]
    classic, rpsls = map(median, zip(*turns, strict=True))
    return [calls, f"{classic:.1f} s", f"{rpsls:.1f} s", f"{rpsls / classic:.2f}"]


if __name__ == "__main__":
    print_machine()
    with tempfile.TemporaryDirectory() as top:
        for game in GAMES:
            Path(top, game).mkdir()
            Path(top, game, "referee.py").write_text(python_source(Rules.load(game)), "utf-8")
        print_table(["calls in the file", *GAMES, "ratio"], (row(Path(top), c) for c in FILES))
