"""Whether janken plays every Kaggle agent under a folder that `kaggle-environments` plays.

    python -m benchmarks.real_bots_kaggle FOLDER

It runs every Python file there, so read them first. Both referees use this environment's packages,
and give each agent a copy of its folder to work in.
"""

import argparse
import contextlib
import io
import multiprocessing
import os
import shutil
import sys
import tempfile
from pathlib import Path

import kaggle_environments

from benchmarks.common import print_machine
from benchmarks.real_bots import by_janken, opponent_of
from janken.arena.hosting.seat import Seats
from janken.arena.settings import Settings
from janken.rules import CLASSIC

PATIENCE = 60  # seconds for a match under the referee


def play_in_kaggle(agent: Path, opponent: str) -> None:
    """Exits with 0 if the agent lasts the match."""
    os.chdir(agent.parent)
    game = kaggle_environments.make("rps", {"episodeSteps": len(opponent) + 1})
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        steps = game.run([str(agent), lambda observation: "RPS".index(opponent[observation.step])])
    sys.exit(len(steps) <= len(opponent) or steps[-1][0].status != "DONE")


def plays_in_kaggle(agent: Path, opponent: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(agent.parent, f"{folder}/copy"), agent.name)
        referee = multiprocessing.get_context("fork").Process(
            target=play_in_kaggle, args=(copy, opponent)
        )
        referee.start()
        referee.join(PATIENCE)
        referee.kill()
        referee.join()
        return referee.exitcode == 0


def main(folder: Path, throws: int) -> None:
    opponent = opponent_of(throws)
    files = {path.read_bytes(): path for path in sorted(folder.resolve().rglob("*.py"))}
    theirs = ours = 0
    with contextlib.closing(Seats(Settings(CLASSIC, throws, seed=1, timeout=30))) as seats:
        for agent in files.values():
            if plays_in_kaggle(agent, opponent):
                trouble = by_janken(agent, agent, "kaggle", opponent, seats)[1]
                theirs, ours = theirs + 1, ours + (not trouble)
                if trouble:
                    print(f"{agent}: {trouble}", flush=True)
    print(
        f"\nOf {len(files)} distinct files, kaggle-environments plays {theirs} for {throws} throws."
    )
    print(f"janken plays {ours} of those.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--throws", type=int, default=50)
    print_machine()
    main(**vars(parser.parse_args()))
