"""What a reader of tables or sentences has found so far, on its way to the checker."""

import math
import re
from itertools import combinations

from janken.rules.formats.reading import Reading
from janken.rules.schema import MOST_SHAPES, PLAIN_VERB, Checked, Faults, too_many_shapes
from janken.rules.spelling import strict_fold
from janken.rules.table import Table
from janken.text import quote, some

_BLANK_MEANS = re.compile(
    r"(?:^\W*|[·;,|.] *)(?:blank|empty|unlisted|omitted)s?(?: cells?| pairs?| matchups?)? ?"
    r"(?:=|:|means?|is|are|defaults? to) ?(\S+?)[.)]?(?:$| ?[·;|]|, )",
    re.IGNORECASE,
)
OTHERWISE = re.compile(
    r"\W*(?:otherwise|(?:all|any|every|anything|everything)\s+(?:the\s+)?(?:others?|else|rest)"
    r"|the rest)\b(?:(?!\bnot?\b).){0,60}\b(?:draws?|drawn|ties?|tied|neutral)\W*",
    re.IGNORECASE,
)


def blank_in(notes: list[str]) -> str:
    """What a note says that a blank cell is, as in "blank = 1", or "" if none says."""
    said = (match[1] for note in notes if (match := _BLANK_MEANS.search(note[:500])))
    return next(said, "draw" if any(map(OTHERWISE.fullmatch, notes)) else "")


class Draft:
    """The shapes, wins, faults and notices so far, and a table's own units if it has any."""

    def __init__(self, most_shapes: int, reading: Reading) -> None:
        self.reading = reading
        self.most_shapes = min(most_shapes, MOST_SHAPES)
        self.units: Table | None = None
        self.faults = Faults()
        self.notices: list[str] = []
        self._wins: dict[str, dict[str, object]] = {}
        self._name_of: dict[str, str] = {}
        self._stated: dict[tuple[str, str], tuple[float | None, int | None]] = {}

    def add_shape(self, name: str, line: int | None = None) -> str:
        """The shape's name, as it was first spelled."""
        name = self._name_of.setdefault(strict_fold(name), name)
        if name not in self._wins:
            self._wins[name] = {}
            if len(self._wins) > self.most_shapes:
                raise too_many_shapes(self.most_shapes)
            if name.startswith("$"):
                self.faults.add(
                    f"a name cannot start with $, as {quote(name)} does", name, line=line
                )
        return name

    def add_new_shape(self, name: str, line: int | None = None) -> None:
        if twin := self._name_of.get(strict_fold(name)):
            self.faults.add(f"the shape {quote(twin)} is given twice", twin, line=line)
        self.add_shape(name, line)

    def add_win(self, winner: str, loser: str, stake: float, verb: str = PLAIN_VERB) -> None:
        self._wins[winner][loser] = stake if verb == PLAIN_VERB else {"verb": verb, "by": stake}

    def state(
        self, one: str, other: str, sense: int, verb: str, stake: float | None, line: int | None
    ) -> None:
        """Note that one shape beats (1), draws with (0) or loses to (-1) another.

        A result may be stated again, from either side, so long as nothing contradicts it.
        """
        one, other = self.add_shape(one, line), self.add_shape(other, line)
        if sense < 0:
            one, other, verb = other, one, PLAIN_VERB
        if one == other:
            if sense:
                self.faults.add(f"{quote(one)} beats itself", one, one, line=line)
            return
        if stake is not None and not (sense and 0 < stake < math.inf):
            cause = "a stake must be a finite number above 0" if sense else "a draw has no stake"
            self.faults.add(f"{cause}: {quote(one)} against {quote(other)}", one, other, line=line)
            stake = None
        stake = stake if sense else 0
        earlier = self._stated.get((one, other)) or self._stated.get((other, one))
        if earlier:
            agrees = (earlier[0] == 0) if not sense else (other in self._wins[one])
            if not agrees or (None not in (stake, earlier[0]) and stake != earlier[0]):
                pair = f"{quote(one)} and {quote(other)}"
                where = f"on line {earlier[1]}" if earlier[1] else "elsewhere"
                cause = f"{pair} have another result {where}"
                if sense and one in self._wins[other]:
                    cause += ": if each is strong against the other, they draw"
                self.faults.add(cause, one, other, line=line)
                return
            stake = stake or earlier[0]
            if verb == PLAIN_VERB and isinstance(win := self._wins[one].get(other), dict):
                verb = win["verb"]
        self._stated[one, other] = stake, line
        if sense:
            self.add_win(one, other, stake or 1, verb)

    def require_all_pairs(self, where: str = "") -> None:
        """After lines that could not be read, missing pairs would only be their echo."""
        if any(not fault.shapes for fault in self.faults):
            return
        quoted = {shape: quote(shape) for shape in self._wins}
        for one, other in combinations(self._wins, 2):
            if (one, other) not in self._stated and (other, one) not in self._stated:
                advice = f"say who wins, or add the line 'otherwise, a draw'{where}"
                cause = f"{quoted[one]} and {quoted[other]} have no result: {advice}"
                self.faults.add(cause, one, other)

    def example(self) -> str:
        """The first win, for a notice on how the source was read."""
        wins = ((winner, loser) for winner, losers in self._wins.items() for loser in losers)
        return next(
            (f"{quote(w)} beats {quote(x)}, and so on" for w, x in wins), "every pair draws"
        )

    def leave_out(self, things: list[str]) -> None:
        if things:
            self.notices.append(f"Left out {some(things)}.")

    def checked(self) -> Checked:
        self.faults.sort(key=lambda fault: fault.line or math.inf)
        if len(self._wins) < 2 or any(shape.startswith("$") for shape in self._wins):
            self.faults.raise_any()
        data = {shape: {"beats": wins} for shape, wins in self._wins.items()}
        return Checked({**data, "$unlisted": "draw"}, self.faults)
