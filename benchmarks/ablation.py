"""What each part of the champion earns: its results with that part taken out.

It plays none of the held-out opponents, so it also serves to try out a change. It runs in one
process, since it changes the champion there.
"""

import argparse
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from unittest.mock import patch

import numpy as np

from benchmarks import fields
from benchmarks.champion import Rows, nets, parser_for, per_hundred, with_interval
from benchmarks.common import print_machine, print_table
from benchmarks.mirror import Mirror
from janken.arena import rate
from janken.bots.champion import (
    Champion,
    clues,
    corrections,
    decision,
    instinct,
    mixer,
    panel,
    player,
    rivals,
)
from training.games import read_games, replay_unseen


def changed(part: type, method: str, change: Callable) -> AbstractContextManager[object]:
    made = getattr(part, method)
    return patch.object(part, method, lambda *arguments: change(made(*arguments)))


def no_opinion(guesses: np.ndarray) -> np.ndarray:
    return np.full_like(guesses, 1 / len(guesses))


def untaught(prior: mixer.Prior) -> mixer.Prior:
    return prior._replace(spreads=np.zeros(len(prior.spreads)))


_STEPS = np.array([clue.view == "steps" for clue in clues.CLUES])

CHANGES = {
    "nothing": nullcontext(),
    "steps": changed(clues.Clues, "guesses", lambda made: np.where(_STEPS, 1 / 3, made)),
    "student": changed(player, "student_prior", untaught),
    "instinct": changed(instinct.Instinct, "guess", no_opinion),
    "rivals": changed(rivals.Pickers, "guesses", no_opinion),
    "corrections": changed(corrections.Corrections, "guesses", no_opinion),
    "panel": changed(panel.Panel, "guesses", no_opinion),
    "mixer": changed(player, "final_prior", untaught),  # it keeps the weights that it starts with
    "suspicion": patch.multiple(decision, FIRST_SUSPICION=0, NEW_SUSPICION=0),
}


def rows(options: argparse.Namespace) -> Rows:
    settings = {"seed": 2, "workers": 1, "timeout": 60, "python2": options.python2}
    settings["throws"] = options.throws
    groups = [fields.TUNED_ON, fields.the_ten(options.contest), [Mirror]]
    files = sorted(options.people.glob("*.tsv"))
    tables = [[game[:20] for game in read_games(file)] for file in files]
    for name in options.only:
        with CHANGES[name]:
            ratings = [rate("champion", bots, repeat=options.repeat, **settings) for bots in groups]
            openings = [
                game
                for games in tables
                for game in replay_unseen(Champion, games, options.folder, 2)
            ]
        yield [name, *(with_interval(*nets(r)) for r in ratings), per_hundred(openings, 20)]


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--only", nargs="+", choices=CHANGES, default=list(CHANGES))
    parser.add_argument("--repeat", type=int, default=10)
    parser.add_argument("--throws", type=int, default=1000)
    options = parser.parse_args()
    if not (options.contest and options.people):
        parser.error("it needs --contest and --people")
    print_machine()
    print_table(["Taken out", "The 22", "The ten", "Its mirror", "People, first 20"], rows(options))
