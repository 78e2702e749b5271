"""What a reader of tables or sentences has found so far, on its way to the checker."""

import math
import re
from itertools import combinations
from typing import NamedTuple

from janken.rules.formats.cells import Keywords, Reading, alone
from janken.rules.questions import Choice, Notice
from janken.rules.schema import MOST_SHAPES, PLAIN_VERB, Checked, Faults, too_many_shapes
from janken.rules.spelling import strict_fold
from janken.rules.table import Table
from janken.text import quote, some

Read = tuple[Checked, list[str], Table | None]  # with the notices on how they were read

_BLANK_MEANS = re.compile(
    r"(?:^\W*|[·;,|.] *)(?:blank|empty|unlisted|omitted)s?(?: cells?| pairs?| matchups?)? ?"
    r"(?:=|:|means?|is|are|defaults? to) ?(\S+?)[.)]?(?:$| ?[·;|]|, )",
    re.IGNORECASE,
)
_SAY_WHO_WINS = "say who wins, or add the line 'otherwise, a draw'"
OTHERWISE = re.compile(
    r"\W*(?:otherwise|(?:all|any|every|anything|everything)\s+(?:the\s+)?(?:others?|else|rest)"
    r"|the rest)\b(?:(?!\bnot?\b).){0,60}\b(?:draws?|drawn|ties?|tied|neutral)\W*",
    re.IGNORECASE,
)


def blank_in(*notes: str) -> str:
    """What a note says that a blank cell is, as in "blank = 1", or "" if none says."""
    said = (match[1] for note in notes if (match := _BLANK_MEANS.search(note[:500])))
    return next(said, "draw" if any(map(OTHERWISE.fullmatch, notes)) else "")


class Result(NamedTuple):
    """One shape beats (1), draws with (0) or loses to (-1) another."""

    one: str
    other: str
    sense: float
    verb: str = PLAIN_VERB
    stake: float | None = None


class Draft:
    """The shapes, wins, faults and notices so far, and the table that they came from, if any."""

    def __init__(self, most_shapes: int, stated: Keywords) -> None:
        self.most_shapes = min(most_shapes, MOST_SHAPES)
        self.reading = Reading.from_keywords(stated)
        self.table: Table | None = None
        self.faults = Faults()
        self.notices: list[str] = []
        self._wins: dict[str, dict[str, object]] = {}
        self._name_of: dict[str, str] = {}
        self._stated: dict[frozenset[str], tuple[Result, int]] = {}  # with their lines

    def assume(self, blank: str = "", cells: str = "") -> None:
        """Read as the source itself says, wherever the user has stated nothing."""
        reading = self.reading
        self.reading = reading._replace(blank=reading.blank or blank, cells=reading.cells or cells)

    def add_shape(self, name: str, line: int = 0) -> str:
        """The shape's name, as it was first spelled."""
        name = self._name_of.setdefault(strict_fold(name), name)
        if name not in self._wins:
            self._wins[name] = {}
            if len(self._wins) > self.most_shapes:
                raise too_many_shapes(self.most_shapes)
            if name.startswith("$"):
                cause = f"a name cannot start with $, as {quote(name)} does"
                self.faults.add(cause, name, line=line)
        return name

    def add_new_shape(self, name: str, line: int = 0) -> None:
        if twin := self._name_of.get(strict_fold(name)):
            self.faults.add(f"the shape {quote(twin)} is given twice", twin, line=line)
        self.add_shape(name, line)

    def add_win(self, winner: str, loser: str, stake: float, verb: str = PLAIN_VERB) -> None:
        self._wins[winner][loser] = stake if verb == PLAIN_VERB else {"verb": verb, "by": stake}

    def state(self, result: Result, line: int) -> bool:
        """Whether it stands. It may be stated again, from either side, but not contradicted."""
        one, other, sense, verb, stake = result
        one, other = self.add_shape(one, line), self.add_shape(other, line)
        if sense < 0:
            one, other, verb = other, one, PLAIN_VERB
        if one == other and sense:
            self.faults.add(f"{quote(one)} beats itself", one, one, line=line)
            return False
        if stake is not None and not (sense and 0 < stake < math.inf):
            cause = "a stake must be a finite number above 0" if sense else "a draw has no stake"
            self.faults.add(f"{cause}: {quote(one)} against {quote(other)}", one, other, line=line)
            stake = None
        new = Result(one if sense else "", other, abs(sense), verb or PLAIN_VERB, stake)
        old, place = self._stated.get(pair := frozenset((one, other)), (new, line))
        if old.one != new.one or (stake and old.stake and stake != old.stake):
            where = f"on line {place}" if place else "elsewhere"
            cause = f"{quote(one)} and {quote(other)} have another result {where}"
            self.faults.add(cause, one, other, line=line)
            return False
        verb, stake = old.verb if new.verb == PLAIN_VERB else verb, stake or old.stake
        self._stated[pair] = new._replace(verb=verb, stake=stake), line
        if sense:
            self.add_win(one, other, stake or 1, verb)
        return True

    def require_all_pairs(self, blank: str) -> None:
        """Unless a blank is a draw. After a line that was not read, a missing pair is its echo."""
        blank_draws = alone(self.reading.blank or blank)[:2] in (("word", 0), ("number", 0))
        if blank_draws or any(not fault.shapes for fault in self.faults):
            return
        quoted = {shape: quote(shape) for shape in self._wins}
        choices = [Choice("The other pairs draw", {"blank": "draw"})]
        for one, other in combinations(self._wins, 2):
            if frozenset((one, other)) not in self._stated:
                cause = f"{quoted[one]} and {quoted[other]} have no result: {_SAY_WHO_WINS}"
                self.faults.add(cause, one, other, choices=choices)

    def say_how(self, way: str) -> None:
        """A notice on how the source was read, with the first win for an example."""
        pairs = ((winner, loser) for winner, losers in self._wins.items() for loser in losers)
        wins = (f"{quote(w)} beats {quote(x)}, and so on" for w, x in pairs)
        self.notices.insert(0, f"Read {way}: {next(wins, 'every pair draws')}.")

    def leave_out(self, things: list[str], *choices: Choice) -> None:
        if things:
            self.notices.append(Notice(f"Left out {some(things)}.", choices))

    def finished(self) -> Read:
        self.faults.sort(key=lambda fault: fault.line or math.inf)
        self.faults.raise_any()
        data = {shape: {"beats": wins} for shape, wins in self._wins.items()}
        return Checked({**data, "$unlisted": "draw"}), self.notices, self.table
