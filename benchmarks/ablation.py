"""What each part of the champion earns: its results with that part taken out.

Most parts are taken out of the recordings that `training.tune` made, which is quick and has little
noise. Those that act outside the mixers are taken out in matches, which run in this process.
No held-out opponent plays, so it also serves to try out a change.
"""

import argparse
from contextlib import AbstractContextManager, nullcontext
from unittest.mock import patch

import numpy as np

from benchmarks import fields
from benchmarks.champion import Rows, nets, parser_for, with_interval
from benchmarks.common import print_machine, print_table
from benchmarks.mirror import Mirror
from janken.arena import rate
from janken.bots.champion import corrections, decision, player, rivals
from janken.bots.champion.panel import JUDGES
from janken.bots.champion.steps import STEP_GUESSES
from janken.bots.champion.tuning import Tuning
from training.tune import Field, Recorded, recording_path

_TUNED = Tuning()
_NONE = slice(0)

# The student's guesses and the last mixer's opinions that are silenced, and the tuning.
REPLAYED = {
    "student": (slice(None), _NONE, _TUNED),
    "its steps": (slice(len(player.SHARES) - STEP_GUESSES, len(player.SHARES)), _NONE, _TUNED),
    "instinct": (_NONE, slice(1, 2), _TUNED),
    "panel": (_NONE, slice(-len(JUDGES), None), _TUNED),
    "the last mixer's learning": (
        _NONE,
        _NONE,
        Tuning(student_spread=0, instinct_spread=0, rival_spread=0, judge_spread=0),
    ),
}


def replayed(options: argparse.Namespace) -> Rows:
    """The change from the whole champion, match by match."""
    recordings = [
        (Recorded(**np.load(recording_path(options.folder, name))), throws, scale)
        for name, throws, scale in (("roshambo", 1000, 1), ("even", 1000, 1), ("people", 20, 5))
    ]
    wholes = [Field(recorded, {}).nets(_TUNED) for recorded, _, _ in recordings]
    for name, (studied, opinions, tuning) in REPLAYED.items():
        row = [name]
        for (recorded, throws, scale), whole in zip(recordings, wholes, strict=True):
            less = Recorded(*map(np.copy, recorded))
            less.studied[..., studied] = less.opinions[..., opinions] = 0
            change = (Field(less, {}).nets(tuning) - whole)[:throws].sum(axis=0)
            row.append(with_interval((scale * change).tolist()))
        yield row


def silenced(part: type) -> AbstractContextManager[object]:
    guesses = part.guesses
    return patch.object(part, "guesses", lambda *given: np.full_like(guesses(*given), 1 / 3))


PLAYED = {
    "nothing": nullcontext(),
    "rivals": silenced(rivals.Pickers),
    "corrections": silenced(corrections.Corrections),
    "suspicion": patch.multiple(decision, FIRST_SUSPICION=0, NEW_SUSPICION=0),
}


def played(options: argparse.Namespace) -> Rows:
    settings = {"seed": 2, "workers": 1, "timeout": 60, "python2": options.python2}
    settings |= {"repeat": options.repeat, "throws": options.throws}
    groups = [fields.the_ten(options.contest), [Mirror]]
    for name, change in PLAYED.items():
        with change:
            ratings = [rate("champion", bots, **settings) for bots in groups]
        yield [name, *(with_interval(*nets(rating).values()) for rating in ratings)]


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--repeat", type=int, default=10)
    parser.add_argument("--throws", type=int, default=1000)
    options = parser.parse_args()
    print_machine()
    print_table(["Taken out", "The 22", "Of the even half", "People, first 20"], replayed(options))
    if options.contest:
        print_table(["Taken out", "The ten", "Its mirror"], played(options))
