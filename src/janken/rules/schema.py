"""Checks the data of a rule file, and reports all its faults at once."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations

from janken.errors import RulesError
from janken.rules.spelling import fold
from janken.text import counted, is_control, quote, suggestion

MOST_SHAPES = 1001
TOO_MANY_SHAPES = f"there are more than {MOST_SHAPES:,} shapes, which is the limit"
FAULTS_SHOWN = 20
PLAIN_VERB = "beats"

_KEYS = ("aliases", "beats", "draws")


class Pairs(tuple[tuple[str, object], ...]):
    """A JSON object as it was written. A dict would hide a key that is given twice."""


def _items(value: object) -> list[tuple[object, object]] | None:
    """The entries of a table, or None if the value is no table."""
    if isinstance(value, Pairs):
        return list(value)
    return list(value.items()) if isinstance(value, Mapping) else None


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple) and not isinstance(value, Pairs)


class Checked:
    """The aliases and the wins (winner, then loser, then verb) of data that passed every check."""

    def __init__(self, data: object, source: str | None) -> None:
        self.aliases: dict[str, list[str]] = {}
        self.beats: dict[str, dict[str, str]] = {}
        self._draws: set[tuple[str, str]] = set()
        self._shape_of: dict[str, str] = {}
        self._faults: list[str] = []

        entries = _items(data)
        if entries is None:
            raise RulesError("the rules must be a table with a key for each shape", source)
        if sum(key != "$schema" for key, _ in entries) > MOST_SHAPES:
            raise RulesError(TOO_MANY_SHAPES, source)

        tables = dict(self._read_shapes(entries))
        for shape, table in tables.items():
            self._read_aliases(shape, table.get("aliases", ()))
        for shape, table in tables.items():
            self._read_beats(shape, table.get("beats", ()))
            self._read_draws(shape, table.get("draws", ()))
        self._check_pairs()
        if self._faults:
            raise RulesError(self._report(), source)

    def _read_shapes(
        self, entries: Iterable[tuple[object, object]]
    ) -> Iterator[tuple[str, dict[object, object]]]:
        for key, value in entries:
            if isinstance(key, str) and key.startswith("$"):
                if key != "$schema":
                    self._faults.append(
                        f"the key {quote(key)} is reserved: it needs a newer janken"
                    )
            elif name := self._text(key, "a shape's name"):
                if twin := self._shape_of.get(fold(name)):
                    also = "" if twin == name else f", once as {quote(name)}"
                    self._faults.append(f"the shape {quote(twin)} is given twice{also}")
                    continue
                self._shape_of[fold(name)] = self._shape_of[name] = name
                self.aliases[name], self.beats[name] = [], {}
                yield name, self._table(name, value)

    def _table(self, shape: str, value: object) -> dict[object, object]:
        if _is_list(value):
            return {"beats": value}
        entries = _items(value)
        if entries is None:
            self._faults.append(f"{quote(shape)} must be a table, or a list of the shapes it beats")
        table: dict[object, object] = {}
        for key, entry in entries or ():
            if key not in _KEYS:
                hint = suggestion(str(key), _KEYS) or "; the keys are aliases, beats and draws"
                self._faults.append(f"{quote(shape)} has the unknown key {quote(str(key))}{hint}")
            elif key in table:
                self._faults.append(f"{quote(shape)} has the key '{key}' twice")
            table[key] = entry
        return table

    def _read_aliases(self, shape: str, value: object) -> None:
        for entry in self._list(shape, "aliases", value):
            if alias := self._text(entry, f"an alias of {quote(shape)}"):
                owner = self._shape_of.setdefault(fold(alias), shape)
                if owner != shape:
                    both = f"{quote(owner)} and {quote(shape)}"
                    self._faults.append(f"the spelling {quote(alias)} is shared by {both}")
                self.aliases[shape].append(alias)

    def _read_beats(self, shape: str, value: object) -> None:
        wins = _items(value)
        if wins is None:
            wins = [(loser, PLAIN_VERB) for loser in self._list(shape, "beats", value)]
        for spelling, verb in wins:
            if verb != PLAIN_VERB:
                self._text(verb, f"the verb for {quote(shape)} against {quote(str(spelling))}")
            loser = self._shape(shape, "beats", spelling)
            if loser == shape:
                self._faults.append(f"{quote(shape)} beats itself")
            elif loser in self.beats[shape]:
                self._faults.append(f"{quote(shape)} beats {quote(loser)} twice")
            elif loser:
                self.beats[shape][loser] = verb if isinstance(verb, str) else PLAIN_VERB

    def _read_draws(self, shape: str, value: object) -> None:
        for spelling in self._list(shape, "draws", value):
            if other := self._shape(shape, "draws with", spelling):
                self._draws |= {(shape, other), (other, shape)}

    def _check_pairs(self) -> None:
        if len(self.beats) < 2:
            self._faults.append(f"a game needs at least 2 shapes, and this has {len(self.beats)}")
        quoted = {shape: quote(shape) for shape in self.beats}
        for one, other in combinations(self.beats, 2):
            wins = (other in self.beats[one]) + (one in self.beats[other])
            draws = (one, other) in self._draws
            if wins + draws == 1:
                continue
            if wins == 2:
                fault = "beat each other"
            elif wins:
                fault = "are listed under both beats and draws"
            else:
                fault = "have no result: one must list the other under beats or draws"
            self._faults.append(f"{quoted[one]} and {quoted[other]} {fault}")

    def _list(self, shape: str, key: str, value: object) -> list[object]:
        if _is_list(value) and isinstance(value, Iterable):
            return list(value)
        self._faults.append(f'{key} of {quote(shape)} must be a list, such as ["one", "another"]')
        return []

    def _shape(self, owner: str, relation: str, spelling: object) -> str | None:
        """The shape that an entry of `beats` or `draws` means."""
        if not isinstance(spelling, str):
            return self._text(spelling, f"what {quote(owner)} {relation}")
        shape = self._shape_of.get(spelling) or self._shape_of.get(fold(spelling))
        if shape is None:
            will_be_shown = len(self._faults) < FAULTS_SHOWN
            hint = suggestion(fold(spelling), self.beats) if will_be_shown else ""
            self._faults.append(
                f"{quote(owner)} {relation} the unknown shape {quote(spelling)}{hint}"
            )
        return shape

    def _text(self, value: object, what: str) -> str | None:
        """A name, alias or verb. Faulty text is still returned, so that its fault stays single."""
        if not isinstance(value, str):
            self._faults.append(f"{what} must be text in quotes, not {type(value).__name__}")
            return None
        if not value.isprintable() and any(map(is_control, value)):
            self._faults.append(
                f"{what}, {quote(value)}, holds a line break or another control character"
            )
        elif not fold(value):
            self._faults.append(f"{what} is empty")
            return None
        return value

    def _report(self) -> str:
        if len(self._faults) == 1:
            return self._faults[0]
        lines = [f"{counted(len(self._faults), 'fault')}:", *self._faults[:FAULTS_SHOWN]]
        if len(self._faults) > FAULTS_SHOWN:
            lines.append(f"and {len(self._faults) - FAULTS_SHOWN:,} more")
        return "\n  ".join(lines)
