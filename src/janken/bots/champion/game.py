"""A rule set as arrays."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from janken.rules import Rules

Array = NDArray[np.float32]


class Game(NamedTuple):
    """Each matrix multiplies a column over shapes."""

    size: int
    gains: Array  # from the opponent's mix to what each of your shapes gains against it
    counter: Array  # from a mix to the mix of a player who sees each throw coming
    equilibrium: Array


@lru_cache(maxsize=4)
def game_of(rules: Rules) -> Game:
    gains = np.array(rules.payoffs, dtype=np.float32).T
    best_answers = gains == gains.max(axis=0)
    counter = (best_answers / best_answers.sum(axis=0)).astype(np.float32)
    equilibrium = np.array(list(rules.equilibrium().values()), dtype=np.float32)
    return Game(len(gains), gains, counter, equilibrium)
