"""What the arena returns, and how it is worded. A result's `to_dict` is what `--json` prints.

A mean is in net stakes per match, which are throws won less throws lost where every stake is 1.
`low` and `high` bound its 95% interval. `files` names the file that played for each notebook,
archive or hand-in, and `left_out` is whatever else a folder held.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, field, is_dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from janken.arena.display import (
    Bars,
    Grid,
    Numbers,
    draw_lead,
    draw_rating,
    draw_tournament,
    html,
    unit,
)
from janken.arena.settings import Settings
from janken.arena.stakes import has_stakes, shapes_of
from janken.bots.habits import IT, Habit, Habits
from janken.errors import JankenError
from janken.hand_ins import LeftOut, left_out_lines
from janken.rules import CLASSIC, Outcome, Rules
from janken.text import counted, printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Replay = Callable[["Forfeit"], str]  # gives the command that plays a forfeit's match again

_NOT_IN_JSON = ("settings", "matches", "throws", "unplayed")
_MOST_FORFEITS_SHOWN = 20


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
    repetition: int = 0  # which of the pair's matches that was, counted from 0


@dataclass(frozen=True)
class Checkup:
    """How a bot stood a few throws. `format` is None if it could not be read."""

    player: str
    format: str | None
    survives: bool
    problem: str
    file: str = ""  # the one that played, of a notebook, an archive or a hand-in


class Checkups(tuple[Checkup, ...]):
    """A checkup for each bot. `left_out` is what else their folders hold."""

    left_out: tuple[LeftOut, ...] = ()


@dataclass(frozen=True)
class Record:
    """Matches, decided by their net stakes."""

    won: int = 0
    drawn: int = 0
    lost: int = 0


@dataclass(frozen=True, kw_only=True)
class _Result:
    """What every result has: the terms that it was played on."""

    settings: Settings | None = field(default=None, repr=False, compare=False)

    @property
    def rules(self) -> Rules:
        return self.settings.rules if self.settings else CLASSIC

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {key: one for key, one in _as_json(self).items() if one or key != "baseline"}


def _as_json(value: Any) -> Any:
    if is_dataclass(value):
        value = {k.removesuffix("_"): v for k, v in vars(value).items() if k not in _NOT_IN_JSON}
    if isinstance(value, dict):
        return {key: _as_json(inner) for key, inner in value.items()}
    return list(map(_as_json, value)) if isinstance(value, tuple) else value


@dataclass(frozen=True)
class MatchResult(_Result):
    """`net` is the first player's. `formats` says how each was run: "built-in", "cmd" and so on."""

    players: tuple[str, str]
    wins: tuple[int, int]
    draws: int
    seed: int
    forfeits: tuple[Forfeit, ...]
    formats: tuple[str, str]
    net: float = 0
    files: tuple[str, str] = field(default=("", ""), compare=False)
    throws: Sequence[int] | None = field(default=None, repr=False, compare=False)  # as a Bout's

    def habits(self) -> tuple[Habit | None, Habit | None]:
        """Each side's most exploitable habit, or None where it showed none beyond chance."""
        first, second = Habits(self.rules, IT), Habits(self.rules, IT)
        first.add(shapes_of(throw, self.rules)[::-1] for throw in self._kept_throws())
        second.add(shapes_of(throw, self.rules) for throw in self._kept_throws())
        return first.strongest(), second.strongest()

    def plot(self) -> "Figure":
        """The lead over time."""
        total = sum(self.wins) + self.draws
        return draw_lead(self.rules, self.players, self._kept_throws(), total, self.net)

    def _repr_html_(self) -> str:
        return html([sides_grid(self)], [verdict(self), *forfeit_lines(self.forfeits)])

    def _kept_throws(self) -> Sequence[int]:
        if self.throws is None:
            raise JankenError("only the result of match() keeps its throws")
        return self.throws


@dataclass(frozen=True, kw_only=True)
class _Series(_Result):
    """A result of many `matches`, which are by pair and then by repetition."""

    seed: int
    forfeits: tuple[Forfeit, ...]
    notes: tuple[str, ...]  # where the intervals cannot be trusted
    files: dict[str, str] = field(default_factory=dict, compare=False)
    left_out: tuple[LeftOut, ...] = field(default=(), compare=False)
    matches: tuple[MatchResult, ...] = field(repr=False, compare=False)


@dataclass(frozen=True)
class Standing:
    """`tied_with_next` means that the next player's interval overlaps this one's."""

    player: str
    mean: float
    low: float
    high: float
    forfeits: int
    tied_with_next: bool
    record: Record


@dataclass(frozen=True)
class TournamentResult(_Series):
    """The standings, best first, and `table[player][opponent]`, the player's mean."""

    standings: tuple[Standing, ...]
    table: dict[str, dict[str, float]]
    # Those in `left_out` that could not play, by the name that each would have had.
    unplayed: Mapping[str, LeftOut] = field(default_factory=dict, repr=False, compare=False)

    def plot(self) -> "Figure":
        """The standings with their intervals, and the cross-table."""
        bars = {row.player: (row.mean, row.low, row.high) for row in self.standings}
        return draw_tournament(self.rules, bars, self.table)

    def _repr_html_(self) -> str:
        return html([standings_grid(self), cross_grid(self)], closing_lines(self))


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
class Baseline(Difference):
    """The difference over all opponents, and against each. `matches` are the baseline's own."""

    player: str
    opponents: dict[str, Difference]
    matches: tuple[MatchResult, ...] = field(repr=False, compare=False)


@dataclass(frozen=True)
class Rating(_Series):
    """The mean over all opponents, the largest mean loss to one, and the first less the second.

    `return_without_forfeits` leaves out the opponents that forfeited, and is None if all did.
    The rated player is first in each of `matches`.
    """

    player: str
    return_: float
    low: float
    high: float
    exploitability: float
    aggregate: float
    opponents: dict[str, float]
    intervals: dict[str, tuple[float, float]]
    return_without_forfeits: float | None
    record: Record
    baseline: Baseline | None

    def plot(self) -> "Figure":
        """The mean against each opponent, and the difference from the baseline if there is one."""
        means = {name: (mean, *self.intervals[name]) for name, mean in self.opponents.items()}
        panels: dict[str, Bars] = {"": means}
        if old := self.baseline:
            panels[old.player] = {name: astuple(change) for name, change in old.opponents.items()}
        return draw_rating(self.rules, self.player, self.return_, panels)

    def _repr_html_(self) -> str:
        return html([opponents_grid(self)], [*summary(self), *closing_lines(self)])


def sides_grid(result: MatchResult) -> Grid:
    decided = sum(result.wins)
    rows = [
        [player, format_, str(wins), f"{wins / decided:.1%}" if decided else "-"]
        for player, format_, wins in zip(result.players, result.formats, result.wins, strict=True)
    ]
    grid = Grid(["player", "format", "wins", "of those not drawn"], rows, "llrr")
    return grid.with_column(1, "file", result.files)


def verdict(result: MatchResult) -> str:
    lead = f"{abs(result.net)}{' in stakes' if has_stakes(result.rules) else ''}"
    winner = f"{result.players[result.net < 0]} wins by {lead}" if result.net else "A tie"
    throws = counted(sum(result.wins) + result.draws, "throw")
    return f"{winner}: {throws}, {counted(result.draws, 'draw')}; seed {result.seed}."


def standings_grid(result: TournamentResult) -> Grid:
    shown, rows = Numbers(result.rules), []
    for place, row in enumerate(result.standings, start=1):
        tie = f"cannot be told apart from place {place + 1}" if row.tied_with_next else ""
        mean, interval = shown(row.mean), shown.between(row.low, row.high)
        rows.append([str(place), row.player, mean, interval, str(row.forfeits), tie])
    rows += [["-", name, "-", "-", "-", "could not play"] for name in result.unplayed]
    grid = Grid(["place", "player", "mean", "95% interval", "forfeits", ""], rows, "rlrrrl")
    return grid.with_column(2, "file", [result.files.get(row[1], "") for row in rows])


def cross_grid(result: TournamentResult) -> Grid:
    """Its columns are numbered by place."""
    shown, players = Numbers(result.rules), list(result.table)
    rows = [
        [f"{place} {one}", *(shown(result.table[one][b]) if one != b else "-" for b in players)]
        for place, one in enumerate(players, start=1)
    ]
    return Grid(["against", *map(str, range(1, len(rows) + 1))], rows, "l" + "r" * len(rows))


def opponents_grid(result: Rating) -> Grid:
    shown = Numbers(result.rules)
    names = sorted(result.opponents, key=lambda name: -result.opponents[name])
    rows = [[n, shown(result.opponents[n]), shown.between(*result.intervals[n])] for n in names]
    header = ["opponent", "mean", "95% interval"]
    if result.baseline is None:
        return Grid(header, rows, "lrr")
    for name, row in zip(names, rows, strict=True):
        row += _compared(result.baseline.opponents[name], shown)
    return Grid([*header, "difference", "95% interval", ""], rows, "lrrrrl")


def summary(result: Rating) -> list[str]:
    shown, record = Numbers(result.rules), result.record
    lines = [
        f"return: {shown(result.return_)} (95% interval {shown.between(result.low, result.high)})",
        *([without_forfeits(result)] if forfeiting_opponents(result) else []),
        f"exploitability: {shown(result.exploitability)}",
        f"aggregate: {shown(result.aggregate)}",
        f"matches: {record.won:,} won, {record.drawn:,} drawn, {record.lost:,} lost",
    ]
    if result.baseline:
        amount, interval, direction = _compared(result.baseline, shown)
        judged = f"{direction}, by more than noise" if direction else "no more than noise"
        change = f"{amount} (paired 95% interval {interval}): {judged}"
        lines.append(f"difference from {result.baseline.player}: {change}")
    return lines


def _compared(change: Difference, shown: Numbers) -> list[str]:
    """The amount, its interval, and its direction if that is sure."""
    direction = "better" if change.low > 0 else "worse" if change.high < 0 else ""
    return [shown(change.difference, "+"), shown.between(change.low, change.high), direction]


def forfeiting_opponents(result: Rating) -> list[str]:
    return sorted({forfeit.player for forfeit in result.forfeits} - {result.player})


def without_forfeits(result: Rating) -> str:
    if result.return_without_forfeits is None:
        return "no opponent is left without a forfeit"
    fair = Numbers(result.rules)(result.return_without_forfeits)
    return f"return without the opponents that forfeited: {fair}"


def closing_lines(result: TournamentResult | Rating, replay: Replay | None = None) -> list[str]:
    """The method, and all else that a reader of the figures must know."""
    first = result.matches[0]
    repeat = counted(
        sum(one.players == first.players for one in result.matches), "match", "matches"
    )
    each = f"{repeat} of {counted(sum(first.wins) + first.draws, 'throw')} for each pair"
    files = result.files.items() if isinstance(result, Rating) else ()
    return [
        f"A mean is {unit(result.rules)} per match. {each}; seed {result.seed}.",
        *(f"{player} played as {file}." for player, file in files),
        *result.notes,
        *forfeit_lines(result.forfeits, replay),
        *left_out_lines(result.left_out),
    ]


def forfeit_lines(forfeits: Sequence[Forfeit], replay: Replay | None = None) -> list[str]:
    """A line for each player and reason, with the first match in which it happened."""
    kinds = Counter((forfeit.player, forfeit.reason) for forfeit in forfeits)
    first = {(forfeit.player, forfeit.reason): forfeit for forfeit in reversed(forfeits)}
    lines = []
    for kind, times in list(kinds.items())[:_MOST_FORFEITS_SHOWN]:
        often = f" {times:,} matches, the first" if times > 1 else ""
        lines.append(forfeit_line(first[kind], f"{often} against {first[kind].opponent}"))
        if replay:
            lines.append(f"  To replay it: {replay(first[kind])}")
    if (more := len(kinds) - _MOST_FORFEITS_SHOWN) > 0:
        lines.append(f"There are {more:,} more kinds; --json lists all.")
    return lines


def forfeit_line(forfeit: Forfeit, where: str = "") -> str:
    return printable(f"{forfeit.player} forfeited{where} at throw {forfeit.throw}: {why(forfeit)}")


def why(forfeit: Forfeit) -> str:
    return f"{forfeit.reason} ({forfeit.detail})" if forfeit.detail else forfeit.reason
