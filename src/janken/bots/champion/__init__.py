"""The champion. It forecasts the opponent's next shape, and throws the best answer.

    history, steps -> clues -> student, instinct, rivals, judges -> mixer -> decision

`history` finds the earlier moments that resemble this one, and `clues` turns what came next into
guesses. Four parts form opinions from those. The student is a `mixer` that learns this opponent's
habits. `instinct` knows what people tend to do. `rivals` works out what bots that read us would
throw, and `corrections` adds one more kind. `judges` back the guesses that have done well. A last
`mixer` learns how much each opinion is worth, and `decision` answers its forecast, or falls back on
the equilibrium. docs/champion.md measures what each part earns.

Shapes are numbers here. A guess is a column with a value for each shape, higher for likelier.
"""

from typing import TYPE_CHECKING

from janken import lazy

if TYPE_CHECKING:
    from janken.bots.champion.player import Champion

__all__ = ["REVISION", "Champion"]

# Raised whenever a seed gives other throws, so that a log never mixes two champions.
REVISION = 3

# NumPy loads with the player, so that reading `REVISION` costs nothing.
lazy.offer(__name__, Champion="janken.bots.champion.player")
