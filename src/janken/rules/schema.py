"""Checks the data of a rule file, and reports all its faults at once."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from numbers import Real
from typing import TYPE_CHECKING

from janken.errors import Fault, RulesError
from janken.rules.spelling import Spellings, fold, strict_fold
from janken.text import counted, is_control, listing, quote, suggestion

if TYPE_CHECKING:
    from janken.rules.questions import Choice

FAULTS_SHOWN = 20


class Faults(list[Fault]):
    """All that is wrong so far, and the user's choices that might settle it."""

    def __init__(self, found: Iterable[Fault] = ()) -> None:
        super().__init__(found)
        self.choices: dict[str, Choice] = {}

    def add(
        self, cause: str, *shapes: str, line: int = 0, choices: "Iterable[Choice]" = ()
    ) -> None:
        self.append(Fault(cause, shapes, line or None))
        self.offer(*choices)

    def offer(self, *choices: "Choice") -> None:
        self.choices |= {choice.label: choice for choice in choices}

    def raise_any(self) -> None:
        if not self:
            return
        cause, _, place = self[0]
        if len(self) > 1:
            lines = [f"{counted(len(self), 'fault')}:"]
            lines += (f"line {n}: {text}" if n else text for text, _, n in self[:FAULTS_SHOWN])
            if len(self) > FAULTS_SHOWN:
                lines.append(f"and {len(self) - FAULTS_SHOWN:,} more")
            cause, place = "\n  ".join(lines), None
        if not self.choices:
            raise RulesError(cause, None, place, self)
        from janken.rules.questions import Question

        raise Question(cause, None, place, self, list(self.choices.values()))


MOST_SHAPES = 1001
PLAIN_VERB = "beats"

_SETTINGS = ("$schema", "$unlisted")
_SHAPE_KEYS = ("aliases", "beats", "draws")
_WIN_KEYS = ("verb", "by")


class TooManyShapes(RulesError):
    """Rules that go past the limit that they were read under."""


def too_many_shapes(most: int) -> TooManyShapes:
    if most < MOST_SHAPES:
        return TooManyShapes(f"these rules go past the limit of {most:,} shapes")
    return TooManyShapes(f"there are more than {MOST_SHAPES:,} shapes, which is the limit")


class Pairs(tuple[tuple[str, object], ...]):
    """A JSON object as it was written. A dict would hide a key that is given twice."""


def items_of(value: object) -> list[tuple[object, object]] | None:
    """The entries of a table, or None if the value is no table."""
    if isinstance(value, Pairs):
        return list(value)
    return list(value.items()) if isinstance(value, Mapping) else None


def is_list(value: object) -> bool:
    return isinstance(value, list | tuple) and not isinstance(value, Pairs)


def share_in_schema(data: object) -> float:
    """The share of shapes that have a list of text, or a table of none but the schema's keys."""

    def is_an_entry(value: object) -> bool:
        if (entries := items_of(value)) is not None:
            return all(key in _SHAPE_KEYS for key, _ in entries)
        return isinstance(value, list) and set(map(type, value)) <= {str}

    shapes = items_of(data)
    fits = [is_an_entry(value) for key, value in shapes or () if str(key)[:1] != "$"]
    return sum(fits) / len(fits) if fits else shapes is not None


def _kind_of(value: object) -> str:
    """What a value is, in the words of a file and not of Python."""
    if items_of(value) is not None:
        return "a table with keys"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return "a list" if is_list(value) else "text" if isinstance(value, str) else "a number"


def as_number(value: object) -> float | None:
    """A number of any type as a float, or None if the value is no number."""
    if isinstance(value, bool) or not isinstance(value, (float, int, Real)):
        return None
    try:
        return float(value)
    except OverflowError:
        return math.inf


class Checked:
    """Data that passed every check. `verbs` and `stakes` are by winner, and then by loser."""

    def __init__(
        self, data: object, found: Iterable[Fault] = (), most_shapes: int = MOST_SHAPES
    ) -> None:
        """`found` holds the faults that a reader met on its way to the data."""
        self.aliases: dict[str, list[str]] = {}
        self.verbs: dict[str, dict[str, str]] = {}
        self.stakes: dict[str, dict[str, float]] = {}
        self._draws: set[tuple[str, str]] = set()
        self._unlisted_draw = False
        self._shape_of: dict[str, str] = {}
        self._faults = Faults(found)

        entries = items_of(data)
        if entries is None:
            raise RulesError("the rules must be a table with a key for each shape")
        if sum(key not in _SETTINGS for key, _ in entries) > min(most_shapes, MOST_SHAPES):
            raise too_many_shapes(most_shapes)

        tables = dict(self._read_shapes(entries))
        for shape, table in tables.items():
            self._read_aliases(shape, table.get("aliases", ()))
        self.spellings = Spellings(self.aliases)
        for shape, table in tables.items():
            self._read_beats(shape, table.get("beats", ()))
            self._read_draws(shape, table.get("draws", ()))
        self._check_pairs()
        self._faults.raise_any()

    def _read_shapes(
        self, entries: Iterable[tuple[object, object]]
    ) -> Iterator[tuple[str, dict[object, object]]]:
        for key, value in entries:
            if isinstance(key, str) and key.startswith("$"):
                self._read_setting(key, value)
            elif name := self._text(key, "a shape's name"):
                if twin := self._shape_of.get(strict_fold(name)):
                    also = "" if twin == name else f", once as {quote(name)}"
                    self._faults.add(f"the shape {quote(twin)} is given twice{also}", twin)
                    continue
                self._shape_of[strict_fold(name)] = name
                self.aliases[name], self.verbs[name], self.stakes[name] = [], {}, {}
                yield name, self._table(name, value)

    def _read_setting(self, key: str, value: object) -> None:
        if key not in _SETTINGS:
            hint = suggestion(key, _SETTINGS)
            self._faults.add(f"the key {quote(key)} is reserved: it needs a newer janken{hint}")
        elif key == "$unlisted":
            self._unlisted_draw = True
            if value != "draw":
                self._faults.add('$unlisted can only be "draw"')

    def _table(self, shape: str, value: object) -> dict[object, object]:
        if is_list(value):
            return {"beats": value}
        entries = items_of(value)
        if entries is None:
            cause = f"{quote(shape)} must be a table, or a list of the shapes it beats"
            self._faults.add(cause, shape)
        return self._keyed(entries or [], _SHAPE_KEYS, quote(shape), shape)

    def _keyed(
        self, entries: list[tuple[object, object]], keys: tuple[str, ...], what: str, *shapes: str
    ) -> dict[object, object]:
        """A table that may hold each of the keys once."""
        table: dict[object, object] = {}
        for key, entry in entries:
            if key not in keys:
                hint = suggestion(str(key), keys) or f"; the keys are {listing(keys, 'and')}"
                self._faults.add(f"{what} has the unknown key {quote(str(key))}{hint}", *shapes)
            elif key in table:
                self._faults.add(f"{what} has the key '{key}' twice", *shapes)
            table[key] = entry
        return table

    def _read_aliases(self, shape: str, value: object) -> None:
        for entry in self._list(shape, "aliases", value):
            if alias := self._text(entry, f"an alias of {quote(shape)}", shape):
                owner = self._shape_of.setdefault(strict_fold(alias), shape)
                if owner != shape:
                    both = f"{quote(owner)} and {quote(shape)}"
                    cause = f"the spelling {quote(alias)} is shared by {both}"
                    self._faults.add(cause, owner, shape)
                self.aliases[shape].append(alias)

    def _read_beats(self, shape: str, value: object) -> None:
        wins = items_of(value)
        if wins is None and isinstance(value, list) and any(map(items_of, value[:2])):
            forms = '["one", "another"], or give each a verb or a stake: {"one": "cuts", "two": 3}'
            self._faults.add(f"beats of {quote(shape)} must list names alone, as in {forms}", shape)
            self._unlisted_draw, wins = True, []  # missing pairs would only be an echo
        elif wins is None:
            wins = [(loser, PLAIN_VERB) for loser in self._list(shape, "beats", value)]
        verbs, stakes = self.verbs[shape], self.stakes[shape]
        for spelling, win in wins:
            loser = self._shape(shape, "beats", spelling)
            verb, stake = self._win(win, shape, loser or str(spelling))
            if loser == shape:
                self._faults.add(f"{quote(shape)} beats itself", shape, shape)
            elif loser in verbs:
                self._faults.add(f"{quote(shape)} beats {quote(loser)} twice", shape, loser)
            elif loser:
                verbs[loser], stakes[loser] = verb, stake

    def _win(self, value: object, winner: str, loser: str) -> tuple[str, float]:
        """The verb and the stake, from either of them or from a table of both."""
        if isinstance(value, str) and value == PLAIN_VERB:
            return PLAIN_VERB, 1
        if as_number(value) is not None:
            return PLAIN_VERB, self._stake(value, winner, loser)
        pair = f"{quote(winner)} against {quote(loser)}"
        entries = items_of(value)
        if entries is None:
            entries = [("verb", value)]
        win = self._keyed(entries, _WIN_KEYS, f"the win of {pair}", winner, loser)
        verb = self._text(win.get("verb", PLAIN_VERB), f"the verb for {pair}", winner, loser)
        return verb or PLAIN_VERB, self._stake(win.get("by", 1), winner, loser)

    def _stake(self, value: object, winner: str, loser: str) -> float:
        stake = as_number(value)
        if stake is not None and 0 < stake < math.inf:
            return int(stake) if stake.is_integer() and stake <= 2**53 else stake
        found = _kind_of(value) if stake is None else f"{stake:g}"
        what = f"the stake of {quote(winner)} against {quote(loser)}"
        self._faults.add(f"{what} must be a finite number above 0, not {found}", winner, loser)
        return 1

    def _read_draws(self, shape: str, value: object) -> None:
        for spelling in self._list(shape, "draws", value):
            if other := self._shape(shape, "draws with", spelling):
                self._draws |= {(shape, other), (other, shape)}

    def _check_pairs(self) -> None:
        beats = self.stakes
        if len(beats) < 2:
            self._faults.add(f"a game needs at least 2 shapes, and this has {len(beats)}")
        quoted = {shape: quote(shape) for shape in beats}
        is_sparse = 4 * sum(map(len, beats.values())) < len(beats) * (len(beats) - 1)
        for one, other in combinations(beats, 2):
            wins = (other in beats[one]) + (one in beats[other])
            draws = (one, other) in self._draws
            if wins + draws == 1 or (self._unlisted_draw and not wins):
                continue
            if wins == 2:
                fault = "beat each other"
            elif wins:
                fault = "are listed under both beats and draws"
            else:
                fault = "have no result: one must list the other under beats or draws"
                fault += ', or "$unlisted" be "draw"' if is_sparse else ""
            self._faults.add(f"{quoted[one]} and {quoted[other]} {fault}", one, other)

    def _list(self, shape: str, key: str, value: object) -> list[object]:
        if is_list(value) and isinstance(value, Iterable):
            return list(value)
        cause = f'{key} of {quote(shape)} must be a list, such as ["one", "another"]'
        self._faults.add(cause, shape)
        return []

    def _shape(self, owner: str, relation: str, spelling: object) -> str | None:
        """The shape that an entry of `beats` or `draws` means."""
        if not isinstance(spelling, str):
            return self._text(spelling, f"what {quote(owner)} {relation}", owner)
        shape = self.spellings.find(spelling)
        if shape is None:
            will_be_shown = len(self._faults) < FAULTS_SHOWN
            hint = suggestion(fold(spelling), self.stakes) if will_be_shown else ""
            cause = f"{quote(owner)} {relation} the unknown shape {quote(spelling)}{hint}"
            self._faults.add(cause, owner)
        return shape

    def _text(self, value: object, what: str, *shapes: str) -> str | None:
        """A name, alias or verb. Faulty text is still returned, so that its fault stays single."""
        if not isinstance(value, str):
            self._faults.add(f"{what} must be text in quotes, not {_kind_of(value)}", *shapes)
            return None
        if not value.isprintable() and any(map(is_control, value)):
            cause = f"{what}, {quote(value)}, holds a line break or another control character"
            self._faults.add(cause, *shapes)
        elif not strict_fold(value):
            self._faults.add(f"{what} is empty", *shapes)
            return None
        return value
