"""What the arena returns. The fields are the keys of `--json`, with `return_` for `return`.

A mean is in net stakes per match, which are throws won less throws lost where every stake is 1.
`low` and `high` bound its 95% interval.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Self

from janken.arena import display, plotting
from janken.arena.bout import shapes_of
from janken.bots.habits import IT, Habit, Habits
from janken.errors import JankenError
from janken.rules import CLASSIC, Outcome, Rules

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Throw(NamedTuple):
    """One throw of a game. The outcome and the stake are yours."""

    opponent: str
    you: str
    outcome: Outcome
    stake: float


@dataclass(frozen=True)
class Forfeit:
    """A player failed at this throw, counted from 1, and lost the rest of the match."""

    player: str
    throw: int
    reason: str
    detail: str
    opponent: str
    traceback: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class Checkup:
    """How a bot stood a few throws. `format` is None if it could not be read."""

    player: str
    format: str | None
    survives: bool
    problem: str


@dataclass(frozen=True)
class Record:
    """Matches, decided by their net stakes."""

    won: int = 0
    drawn: int = 0
    lost: int = 0


class _Result:
    """Beside its fields a result keeps what is too large for `asdict`, `repr` and JSON."""

    rules: Rules = CLASSIC

    def _keeping(self, **attributes: object) -> Self:
        for name, value in attributes.items():
            object.__setattr__(self, name, value)
        return self


class _Series(_Result):
    matches: tuple["MatchResult", ...] = ()  # by pair, then by repetition


class _Match(_Result):
    _throws: Sequence[int] | None = None  # as a `Bout` numbers them


@dataclass(frozen=True)
class MatchResult(_Match):
    """`net` is the first player's. `formats` says how each was run: "built-in", "cmd" and so on."""

    players: tuple[str, str]
    wins: tuple[int, int]
    draws: int
    seed: int
    forfeits: tuple[Forfeit, ...]
    formats: tuple[str, str]
    net: float = 0

    def habits(self) -> tuple[Habit | None, Habit | None]:
        """Each side's most exploitable habit, or None where it showed none beyond chance."""
        first, second = Habits(self.rules, IT), Habits(self.rules, IT)
        first.add(shapes_of(throw, self.rules)[::-1] for throw in self._kept_throws())
        second.add(shapes_of(throw, self.rules) for throw in self._kept_throws())
        return first.strongest(), second.strongest()

    def plot(self) -> "Figure":
        """The lead over time."""
        return plotting.draw_lead(self, self._kept_throws())

    def _repr_html_(self) -> str:
        return display.html([display.sides(self)], [display.verdict(self)], self.forfeits)

    def _kept_throws(self) -> Sequence[int]:
        if self._throws is None:
            raise JankenError("only the result of match() keeps its throws")
        return self._throws


@dataclass(frozen=True)
class Standing:
    """`tied_with_next` means that the next player's interval overlaps this one's."""

    player: str
    mean: float
    low: float
    high: float
    forfeits: int
    tied_with_next: bool
    record: Record = Record()


@dataclass(frozen=True)
class TournamentResult(_Series):
    """The standings, best first, and `table[player][opponent]`, the player's mean.

    `notes` say where the intervals cannot be trusted. `matches` has every match.
    """

    seed: int
    standings: tuple[Standing, ...]
    table: dict[str, dict[str, float]]
    forfeits: tuple[Forfeit, ...]
    notes: tuple[str, ...] = ()

    def plot(self) -> "Figure":
        """The standings with their intervals, and the cross-table."""
        return plotting.draw_tournament(self)

    def _repr_html_(self) -> str:
        grids = [display.standings(self), display.cross_table(self)]
        return display.html(grids, [display.method(self), *self.notes], self.forfeits)


@dataclass(frozen=True)
class Difference:
    """How much more the rated player nets in a match than its baseline, on the same seeds."""

    difference: float
    low: float
    high: float

    @property
    def more_than_noise(self) -> bool:
        return not self.low <= 0 <= self.high


@dataclass(frozen=True)
class Baseline(Difference, _Series):
    """The difference over all opponents, and against each. `matches` are the baseline's own."""

    player: str
    opponents: dict[str, Difference]


@dataclass(frozen=True)
class Rating(_Series):
    """The mean over all opponents, the largest mean loss to one, and the first less the second.

    `return_without_forfeits` leaves out the opponents that forfeited, and is None if all did.
    `matches` has every match, with the rated player first.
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
    record: Record = Record()
    baseline: Baseline | None = None
    notes: tuple[str, ...] = ()

    def plot(self) -> "Figure":
        """The mean against each opponent, and the difference from the baseline if there is one."""
        return plotting.draw_rating(self)

    def _repr_html_(self) -> str:
        lines = [*display.summary(self), display.method(self), *self.notes]
        return display.html([display.opponents(self)], lines, self.forfeits)
