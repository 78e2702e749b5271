"""What the arena returns. The fields are the keys of `--json`, with `return_` for `return`.

A mean is net wins per match: throws won less throws lost. `low` and `high` bound its 95% interval.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Forfeit:
    """A player failed at this throw, counted from 1, and lost the rest of the match."""

    player: str
    throw: int
    reason: str
    detail: str
    opponent: str


@dataclass(frozen=True)
class MatchResult:
    """`formats` says how each player was run: "built-in", "kaggle", "cmd" and so on."""

    players: tuple[str, str]
    wins: tuple[int, int]
    draws: int
    seed: int
    forfeits: tuple[Forfeit, ...]
    formats: tuple[str, str]


@dataclass(frozen=True)
class Standing:
    """`tied_with_next` means that the next player's interval overlaps this one's."""

    player: str
    mean: float
    low: float
    high: float
    forfeits: int
    tied_with_next: bool


@dataclass(frozen=True)
class TournamentResult:
    """The standings, best first, and `table[player][opponent]`, the player's mean."""

    seed: int
    standings: tuple[Standing, ...]
    table: dict[str, dict[str, float]]
    forfeits: tuple[Forfeit, ...]


@dataclass(frozen=True)
class Rating:
    """The mean over all opponents, the largest mean loss to one, and the first less the second.

    `return_without_forfeits` leaves out the opponents that forfeited, and is None if all did.
    """

    player: str
    seed: int
    return_: float
    low: float
    high: float
    exploitability: float
    aggregate: float
    forfeits: tuple[Forfeit, ...]
    opponents: dict[str, float]
    intervals: dict[str, tuple[float, float]]
    return_without_forfeits: float | None
