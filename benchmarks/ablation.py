"""What each part of the champion earns: its results with that part taken out.

It plays none of the held-out opponents, so it also serves to try out a change. It needs
Linux, where workers inherit the changed champion. Name rows to run only those.
"""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks import sparring
from benchmarks.champion import TUNED_ON, with_interval
from benchmarks.common import print_machine, print_table
from janken.arena import rate
from janken.bots.champion import clues, decision, mixer, panel, steps


def silenced(part: Any, side: int | None = None) -> AbstractContextManager[object]:
    """The part guesses nothing, or nothing from one side's throws."""
    guesses = part.guesses

    def muted(*arguments: object) -> object:
        made = guesses(*arguments)
        if isinstance(made, np.ndarray):
            return made * 0
        return [columns * (side not in (None, number)) for number, columns in enumerate(made)]

    return patch.object(part, "guesses", muted)


CHANGES = {
    "nothing": nullcontext(),
    "habits": silenced(clues.Counts, side=0),
    "expectations": silenced(clues.Counts, side=1),
    "precedents": silenced(clues.Precedents),
    "steps": silenced(steps.Steps),
    "panel": silenced(panel.Panel),
    "mixer": patch.object(mixer.Mixer, "learn", lambda *_: None),  # only the judges then count
    "suspicion": patch.multiple(decision, FIRST_SUSPICION=0, NEW_SUSPICION=0),
}


def rows(names: list[str]) -> Iterator[list[str]]:
    for name in names:
        with CHANGES[name]:
            groups = [(TUNED_ON, 20), (sparring.TUNED_ON, 40), ([sparring.Mirror], 20)]
            ratings = [rate("champion", bots, repeat=repeat, seed=1) for bots, repeat in groups]
            ratings.append(rate("champion", [sparring.Moody], throws=100, repeat=500, seed=1))
        yield [name, *map(with_interval, ratings)]


if __name__ == "__main__":
    print_machine()
    header = ["taken out", "22 of the 43", "4 history matchers", "its mirror", "Moody, 100 throws"]
    print_table(header, rows(sys.argv[1:] or list(CHANGES)))
