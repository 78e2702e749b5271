"""`Rules`: a matrix of stakes, with verbs and spellings beside it. All else is derived from it."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from operator import mul
from typing import IO, TYPE_CHECKING, Any, Literal, Self, TypedDict, Unpack

from janken.errors import InputError, RulesError
from janken.rules.builtin import SUMMARIES, builtin_table
from janken.rules.schema import MOST_SHAPES, PLAIN_VERB, Checked, Pairs
from janken.rules.spelling import fold
from janken.text import listing, quote, suggestion

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from janken.rules.advice import Standing
    from janken.rules.confidence import Confidence, Progress
    from janken.rules.equilibrium import Solution
    from janken.rules.table import Table
    from janken.rules.targets import Target

Outcome = Literal["win", "lose", "draw"]
OUTCOMES: tuple[Outcome, ...] = ("win", "lose", "draw")

MOST_WITH_RANGES = 101
_MOST_SHAPES_LISTED = 12
_ROUNDING = 1e-12  # stakes of 0.1 and 0.2 balance one of 0.3


class Stated(TypedDict, total=False):
    """How a table is to be read. janken works out what is left unsaid."""

    table: str | int | None  # one of several, by its name or by its number from 1
    rows: str | None  # "attack" if a cell is its row's result, or "defend" if it is its column's
    cells: str | None  # "multipliers", "rates", "counts" or "stakes"
    # A list's shapes and result, by heading or by number from 1:
    columns: str | Sequence[str | int] | None  # "A,B,RESULT", "A,B,WINS,LOSSES", "A,B,WINS,games=N"
    blank: str | float | None  # what an empty cell or a missing pair holds
    read: Mapping[str, str | float] | None  # what marks mean, as in {"+": 2, "immune": 0}


class Rules:
    """A checked, unchanging rule set. Make one with `load`, `parse_text` or a `from_` method.

    Every method takes a shape in any spelling, and returns shapes by their names.
    """

    def __init__(
        self, checked: Checked, notices: Iterable[str] = (), table: "Table | None" = None
    ) -> None:
        if not isinstance(checked, Checked):
            raise TypeError(
                "Rules() is not called directly: use Rules.from_dict(data), "
                "Rules.from_table(names, cells), Rules.parse_text(text) or Rules.load(name_or_file)"
            )
        self._shapes = tuple(checked.stakes)
        self._position = {shape: position for position, shape in enumerate(self._shapes)}
        self._aliases = checked.aliases
        self._spellings = checked.spellings
        self._verbs = checked.verbs
        self._path: str | None = None
        self._notices = tuple(notices)
        self._table = table if table and table.cells else None  # the one that was read, if any
        self._confidence: dict[str, Confidence] | None = None
        stakes = checked.stakes
        self._payoffs = tuple(
            tuple(stakes[you].get(opponent) or -losers.get(you, 0) for you in self._shapes)
            for opponent, losers in stakes.items()
        )

    @classmethod
    def load(
        cls,
        source: str | os.PathLike[str] | IO[bytes],
        *,
        most_shapes: int = MOST_SHAPES,
        **stated: Unpack[Stated],
    ) -> Self:
        """A built-in rule set by its name, or the rules in a file or a binary stream.

        That may be TOML, JSON, a table in text or in a workbook, or a list of sentences. The
        keywords `table`, `rows`, `cells`, `columns`, `blank` and `read` are the command's flags.
        """
        if isinstance(source, str) and (data := builtin_table(source, most_shapes)):
            if stated:
                from janken.rules.formats.cells import Reading

                Reading.from_keywords(stated).refuse_all_but("a built-in rule set")
            return cls(Checked(data, (), most_shapes))
        from janken.rules.formats import read_file, read_stream

        if not isinstance(source, str | os.PathLike):
            return cls(*read_stream(source, stated, most_shapes))
        rules = cls(*read_file(os.fspath(source), stated, most_shapes))
        rules._path = os.path.abspath(source)
        return rules

    @classmethod
    def parse_text(
        cls, text: str, *, most_shapes: int = MOST_SHAPES, **stated: Unpack[Stated]
    ) -> Self:
        """Rules from text, read as `load` reads a file. The text is never a file's name."""
        from janken.rules.formats import read_pasted

        return cls(*read_pasted(text, stated, most_shapes))

    @classmethod
    def from_dict(
        cls,
        data: Mapping[str, object] | Sequence[Sequence[object]] | str,
        *,
        most_shapes: int = MOST_SHAPES,
    ) -> Self:
        """Rules from data in the schema of a rule file. No file is opened.

        The data may also be `[name, entry]` pairs, which keep their order in JavaScript and in
        databases, or the name of a built-in set.
        """
        entries: object = data
        if isinstance(data, str) and not (entries := builtin_table(data, most_shapes)):
            names = listing(SUMMARIES, "and")
            raise RulesError(
                f"only built-in rules can be named, not {quote(data)}: they are {names}"
            )
        if isinstance(data, list | tuple):
            if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in data):
                raise RulesError("the rules must be a table of shapes, or [name, entry] pairs")
            entries = Pairs(map(tuple, data))
        return cls(Checked(entries, (), most_shapes))

    @classmethod
    def from_table(
        cls,
        names: Iterable[str],
        cells: Iterable[Iterable[object]],
        reading: Mapping[str, object] | None = None,
    ) -> Self:
        """Rules from lists or an array, where `cells[row][column]` is the row's result.

        Cells are read as in a spreadsheet. `payoffs[opponent][you]` is the transpose of this.
        `reading` holds keywords of `load`, as in `{"cells": "counts"}`.
        """
        from janken.rules.formats import read_array

        return cls(*read_array(names, cells, reading or {}))

    def with_cells(self, cells: Iterable[Iterable[float]]) -> Self:
        """The same game with other cells, `[you][opponent]` in `table`'s units, and no counts."""
        from janken.rules.table import as_matrix

        return self.with_table(self.table._replace(cells=as_matrix(cells), wins=None, draws=None))

    def with_table(self, table: "Table") -> Self:
        """That table's game, with these aliases, and with the verb of each win that stays."""
        data: dict[str, object] = {"$unlisted": "draw"}
        for shape, stakes in zip(table.shapes, table.stakes(), strict=True):
            verbs = self._verbs.get(shape, {})
            beats = {
                loser: _stated_win(verbs.get(loser, PLAIN_VERB), stake)
                for loser, stake in zip(table.shapes, stakes, strict=True)
                if stake > 0
            }
            data[shape] = {"aliases": self._aliases.get(shape, ()), "beats": beats}
        return type(self)(Checked(data), (), table)

    @staticmethod
    def built_in() -> dict[str, str]:
        """The names that `load` knows, each with a summary."""
        return dict(SUMMARIES)

    def to_dict(self) -> dict[str, dict[str, Any]]:
        """The rules in the schema of a rule file."""
        return {
            shape: {
                "aliases": list(self._aliases[shape]),
                "beats": {
                    loser: _stated_win(verb, self._stake(loser, shape))
                    for loser, verb in self._verbs[shape].items()
                },
                "draws": [other for other in self.shapes_for(shape, "draw") if other != shape],
            }
            for shape in self._shapes
        }

    def to_text(self, format: Literal["toml", "json", "csv"]) -> str:
        """The rules as a file in that format. A CSV holds the stakes, but no verbs or aliases."""
        from janken.rules.formats.writing import FORMATS, as_json, as_toml

        if format not in FORMATS:
            raise InputError(f"unknown format {quote(str(format))}; use {listing(FORMATS)}")
        if format == "csv":
            return self._table_of_stakes().to_csv()
        return (as_toml if format == "toml" else as_json)(self.to_dict())

    @property
    def shapes(self) -> tuple[str, ...]:
        """The shapes' names, in the order they were given."""
        return self._shapes

    @cached_property
    def table(self) -> "Table":
        """The cells in their designer's units and direction, or else as plain stakes."""
        return self._table or self._table_of_stakes()

    @property
    def notices(self) -> tuple[str, ...]:
        """Sentences on how the source was read, for its author to confirm."""
        return self._notices

    @property
    def path(self) -> str | None:
        """The absolute path of the file that `load` opened, if it opened one."""
        return self._path

    def aliases(self, shape: str) -> tuple[str, ...]:
        """A shape's other spellings."""
        return tuple(self._aliases[self.parse(shape)])

    def parse(self, text: str) -> str:
        """The name of the shape that the text spells."""
        if not isinstance(text, str):
            raise InputError(f"a shape is spelled with text, not with {type(text).__name__}")
        shape = self._spellings.find(text)
        if shape is None:
            hint = suggestion(fold(text), self._spellings)
            if not hint and len(self._shapes) <= _MOST_SHAPES_LISTED:
                hint = f"; the shapes are {listing(self._shapes, 'and')}"
            raise InputError(f"unknown shape {quote(text)}{hint}")
        return shape

    def who_wins(self, opponent: str, you: str) -> Outcome:
        """The outcome, for you."""
        return self._outcome(self.parse(opponent), self.parse(you))

    def stake(self, opponent: str, you: str) -> float:
        """What you gain: negative for a loss, 0 for a draw, and an `int` where it is whole."""
        return self._stake(self.parse(opponent), self.parse(you))

    def winners(self, shapes: Iterable[str]) -> tuple[int, ...]:
        """The positions of those whose shape beats a shape shown and loses to none.

        They count from 0. If there is none, the throw is a draw.
        """
        if isinstance(shapes, str):
            raise InputError(f"winners takes a list of shapes, not the one text {quote(shapes)}")
        thrown = []
        for position, text in enumerate(shapes):
            try:
                thrown.append(self.parse(text))
            except InputError as error:
                place = f"move {position + 1} (position {position})"
                raise InputError(f"{place}: {error.cause}") from None
        shown = set(thrown)
        outcomes = {you: {self._outcome(opponent, you) for opponent in shown} for you in shown}
        return tuple(i for i, you in enumerate(thrown) if outcomes[you] == {"win", "draw"})

    def shapes_for(self, opponent: str, outcome: Outcome) -> tuple[str, ...]:
        """Every shape that gives you this outcome against the opponent's."""
        if outcome not in OUTCOMES:
            raise InputError(f"unknown outcome {quote(str(outcome))}; use {listing(OUTCOMES)}")
        opponent = self.parse(opponent)
        return tuple(you for you in self._shapes if self._outcome(opponent, you) == outcome)

    def verb(self, winner: str, loser: str) -> str | None:
        """How one shape beats another, or None if it does not: "covers"."""
        return self._verbs[self.parse(winner)].get(self.parse(loser))

    def why(self, opponent: str, you: str) -> str:
        """The reason for the outcome: "paper covers rock"."""
        opponent, you = self.parse(opponent), self.parse(you)
        for winner, loser in ((you, opponent), (opponent, you)):
            if verb := self._verbs[winner].get(loser):
                return f"{winner} {verb} {loser}"
        return f"both throw {you}" if you == opponent else f"{you} draws with {opponent}"

    @property
    def payoffs(self) -> tuple[tuple[float, ...], ...]:
        """`payoffs[opponent][you]` is your stake, by position in `shapes`.

        That is the transpose of `from_table`'s cells, where a row holds your own results.
        """
        return self._payoffs

    @cached_property
    def balanced(self) -> bool:
        """Whether every shape gains as much as it loses."""
        return not any(self.strength().values())

    def strength(self, target: "Target | None" = None) -> dict[str, float]:
        """Each shape's mean stake against all shapes, itself included, or against a target mix.

        A target gives some shapes their shares, and the others share the rest evenly.
        """
        means, size = {}, len(self._shapes)
        weights = [1.0] * size if target is None else [size * s for s in self._aim(target).values()]
        written = self._table.cells if self._table else self._payoffs  # where rounding arises
        for shape, losses, cells in zip(self._shapes, self._payoffs, written, strict=True):
            mean = -math.fsum(map(mul, (loss / size for loss in losses), weights))
            rounding = _ROUNDING * max(map(abs, losses + cells))
            means[shape] = mean if abs(mean) > rounding else 0.0
        return means

    def meets(self, target: "Target | None" = None) -> bool:
        """Whether no shape gains against the target, so that it cannot be beaten."""
        shares, gains = self._aim(target), self.strength(target)
        return all(gain == 0 if shares[shape] else gain <= 0 for shape, gain in gains.items())

    def equilibrium(self, target: "Target | None" = None) -> dict[str, float]:
        """Each shape's share in a mix that cannot be beaten.

        That is the target, if it is one. Otherwise it uses all the shapes that any such mix does.
        """
        if target is not None and self.meets(target):
            return self._aim(target)
        size = len(self._shapes)
        mix = [1 / size] * size if self.balanced else self._solution.mix
        return dict(zip(self._shapes, mix, strict=True))

    def ranges(self) -> dict[str, tuple[float, float]] | None:
        """Each shape's least and greatest share, among all the mixes that cannot be beaten.

        The two are equal where the share cannot vary. Past 101 shapes the answer is None.
        """
        if len(self._shapes) > MOST_WITH_RANGES:
            return None
        return dict(zip(self._shapes, self._ranges, strict=True))

    def against_mix(self) -> dict[str, float]:
        """What each shape gains against the equilibrium: 0, or less by what it falls short."""
        if self.balanced:  # then no shape gains against the even mix, and no solver is needed
            return dict.fromkeys(self._shapes, 0.0)
        return dict(zip(self._shapes, self._solution.gains, strict=True))

    def confidence(self, progress: "Progress | None" = None) -> "dict[str, Confidence] | None":
        """Each shape's `games`, a 90% interval for its share, and its chance of being `in_mix`.

        It is None without counts, and past 200 shapes. `progress(done, total)` follows the samples.
        """
        if self._table and self._table.wins and not self._confidence:
            from janken.rules.confidence import sample

            self._confidence = sample(self._table, progress)
        return self._confidence and {s: each.copy() for s, each in self._confidence.items()}

    def never_worth_throwing(self) -> tuple[str, ...]:
        """The shapes that no equilibrium uses, or none if janken cannot tell.

        Where the table has counts, their chance of being in the true mix is also under 5%.
        """
        dead = [shape for shape, gain in self.against_mix().items() if gain < 0]
        if dead and (confidence := self.confidence()):
            from janken.rules.confidence import UNLIKELY

            dead = [shape for shape in dead if confidence[shape]["in_mix"] < UNLIKELY]
        return tuple(dead) if self._is_sure() else ()

    def advice(self, target: "Target | None" = None) -> tuple[str, ...]:
        """A verdict on balance or on a target, and then what is too strong, dead or nearly dead."""
        from janken.rules.advice import advise

        return tuple(advise(self._standing(target)))

    def plot(self, target: "Target | None" = None) -> "Figure":
        """A Matplotlib figure: arrows round a circle for a small game, or else a heat map."""
        from janken.machine import require_extra

        require_extra("plot", "matplotlib", "a plot")
        from janken.rules.diagram import draw

        return draw(self._standing(target), self._verbs)

    def _standing(self, target: "Target | None") -> "Standing":
        from janken.rules.advice import Standing
        from janken.rules.targets import is_even

        shares, confidence = self._aim(target), self.confidence() or {}
        aim = None if is_even(shares) else shares
        return Standing(
            table=self.table,
            target=aim,
            mix=self.equilibrium(aim),
            strength=self.strength(aim),
            against_mix=self.against_mix(),
            ranges=self.ranges(),
            dead=self.never_worth_throwing(),
            is_sure=self._is_sure(),
            intervals={shape: (each["low"], each["high"]) for shape, each in confidence.items()},
        )

    def _aim(self, target: "Target | None") -> dict[str, float]:
        from janken.rules.targets import shares_of

        return shares_of(target, self._shapes, self.parse)

    def _is_sure(self) -> bool:
        """Whether janken can tell which shapes are in the mix."""
        if self.table.wins:
            return self.confidence() is not None
        return self.balanced or self._solution.is_sure

    @cached_property
    def _solution(self) -> "Solution":
        from janken.rules.equilibrium import solve

        return solve(self._payoffs)

    @cached_property
    def _ranges(self) -> list[tuple[float, float]]:
        from janken.rules.equilibrium import share_ranges

        return share_ranges(self._payoffs, list(self.equilibrium().values()))

    def _table_of_stakes(self) -> "Table":
        from janken.rules.table import Table, as_matrix

        return Table(self._shapes, "stakes", as_matrix(zip(*self._payoffs, strict=True)))

    def _stake(self, opponent: str, you: str) -> float:
        return self._payoffs[self._position[opponent]][self._position[you]]

    def _outcome(self, opponent: str, you: str) -> Outcome:
        stake = self._stake(opponent, you)
        if stake == 0:
            return "draw"
        return "win" if stake > 0 else "lose"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rules):
            return NotImplemented
        mine = (self._shapes, self._aliases, self._verbs, self._payoffs)
        return mine == (other._shapes, other._aliases, other._verbs, other._payoffs)

    def __hash__(self) -> int:
        return hash(self._shapes)

    def __repr__(self) -> str:
        return f"<Rules for {', '.join(self._shapes)}>"


def _stated_win(verb: str, stake: float) -> object:
    """A win as a rule file states it, in the shortest form."""
    if stake == 1:
        return verb
    return stake if verb == PLAIN_VERB else {"verb": verb, "by": stake}


CLASSIC = Rules.load("classic")
