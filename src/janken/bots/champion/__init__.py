"""The champion. It forecasts the opponent's next shape, and throws the best answer.

    history -> clues -> panel -> mixer -> decision

`history` finds the earlier moments that resemble this one. `clues` turns what came next into
about a hundred guesses. `panel` adds the guesses that have lately been right. `mixer` learns how
much each guess is worth against this opponent. `decision` answers the forecast, or falls back on
the equilibrium. docs/champion.md measures what each part earns.

Shapes are numbers here. A guess is a column with a value for each shape, higher for likelier.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from janken.bots.champion.player import Champion

__all__ = ["REVISION", "Champion"]

# Raised whenever a seed gives other throws, so that a log never mixes two champions.
REVISION = 1


def __getattr__(name: str) -> object:
    """NumPy loads with the player, so that reading `REVISION` costs nothing."""
    if name != "Champion":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from janken.bots.champion.player import Champion

    return Champion
