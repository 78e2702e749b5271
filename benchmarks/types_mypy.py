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

GAMES = ("classic", "rpsls", "cycle:25")
RUNS = 5

A_GAME = """\
from typing import Literal, assert_type

from referee import Outcome, parse, who_wins, why

assert_type(who_wins({first!r}, {first!r}), Literal["draw"])


def throw(theirs: str, yours: str) -> tuple[Outcome, str]:
    opponent, you = parse(theirs), parse(yours)
    return who_wins(opponent, you), why(opponent, you)
"""


def write_project(folder: Path, game: str) -> Path:
    rules = Rules.load(game)
    folder.mkdir()
    (folder / "referee.py").write_text(python_source(rules), encoding="utf-8")
    (folder / "game.py").write_text(A_GAME.format(first=rules.shapes[0]), encoding="utf-8")
    return folder


def mypy_seconds(folder: Path) -> float:
    """The processor time of one run with no cache."""
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", os.devnull, "game.py"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    print_machine()
    with tempfile.TemporaryDirectory() as top:
        folders = [write_project(Path(top, str(n)), game) for n, game in enumerate(GAMES)]
        # They take turns, so that a slow spell falls on all alike.
        turns = [[mypy_seconds(folder) for folder in folders] for _ in range(RUNS)]
    times = [median(seconds) for seconds in zip(*turns, strict=True)]
    rows = ([g, f"{t:.1f}", f"{t / times[0]:.2f}"] for g, t in zip(GAMES, times, strict=True))
    print_table(["rule set", "mypy, s", "ratio to classic"], rows)
