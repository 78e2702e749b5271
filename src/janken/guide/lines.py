"""Reads one line of a guide, in any of the spellings that people and programs produce."""

import re
from functools import lru_cache

from janken.guide.reading import LONGEST_LINE
from janken.guide.rounds import OUTCOME_OF_LETTER, Round
from janken.referee import Shape
from janken.rules import CLASSIC, OUTCOMES
from janken.rules.spelling import fold, unstyled
from janken.text import BOM, quote, suggestion

# A line is UTF-8. These are the stray bytes that Windows-1252 leaves, such as its no-break space.
_STRAY_BYTES = dict(enumerate(bytes(range(128, 256)).decode("cp1252", "replace"), start=0xDC80))

# Between fields: spaces of any width, byte order marks, commas, semicolons and quotes.
_FIELD = re.compile("[^ \t\xa0\u2000-\u200b\u202f\u205f\u3000\ufeff,;\"'\u2018\u2019\u201c\u201d]+")

# The aliases r, p and s are left out: next to A, B and C they are more likely a slip.
_SHAPES = {
    fold(spelling): shape
    for shape in Shape
    for spelling in (shape.value, *CLASSIC.aliases(shape))
    if not (len(spelling) == 1 and spelling.isalpha())
}
FIRST_COLUMN = {letter.lower(): Shape.from_letter(letter) for letter in "ABC"} | _SHAPES
SECOND_COLUMN = (
    {letter.lower(): letter for letter in OUTCOME_OF_LETTER}
    | {spelling: shape.value for spelling, shape in _SHAPES.items()}
    | {outcome: outcome for outcome in OUTCOMES}
)
_FIRST_ALLOWED = "A, B, C or a shape's name or emoji"
_SECOND_ALLOWED = "X, Y, Z, a shape's name or emoji, or win, lose or draw"


class BadLine(Exception):
    """A line that is neither a round nor blank. The argument says why."""


class TooLong(BadLine):
    """A line past the limit."""


class Damaged(BadLine):
    """A line that is no text."""


def parse_line(line: bytes) -> Round | None:
    """The round on a line, or None if the line holds none."""
    line = line.rstrip(b"\r\n")
    if len(line) > LONGEST_LINE:
        raise TooLong(f"the line is longer than the limit of {LONGEST_LINE:,} bytes")
    if 0 in line:
        raise Damaged("the line holds a NUL byte, so the file is binary or damaged")
    return _parse_round(line.partition(b"#")[0])


def fields(line: bytes) -> list[str]:
    """The words on a line, up to its comment."""
    return _FIELD.findall(_text(line.partition(b"#")[0]))


def shown(line: bytes) -> str:
    """A line as a message quotes it."""
    return quote(_text(line).lstrip(BOM))


def _text(line: bytes) -> str:
    return line.rstrip(b"\r\n").decode(errors="surrogateescape").translate(_STRAY_BYTES)


@lru_cache(maxsize=512)
def _parse_round(line: bytes) -> Round | None:
    match fields(line):
        case []:
            return None
        case [first, second]:
            return _round(first, second)
        case [joined] if len(unstyled(joined)) == 2:  # as in "AY"
            return _round(*unstyled(joined))
        case words:
            raise BadLine(
                f"a round has two columns, and this line has {len(words)}: "
                f"first {_FIRST_ALLOWED}; then {_SECOND_ALLOWED}"
            )


def _round(first: str, second: str) -> Round:
    left, right = fold(first), fold(second)
    if left in FIRST_COLUMN and right in SECOND_COLUMN:
        return Round(FIRST_COLUMN[left], SECOND_COLUMN[right])
    if right in FIRST_COLUMN and left in SECOND_COLUMN:
        raise BadLine("the columns look swapped: the opponent's A, B or C comes before X, Y or Z")
    if left not in FIRST_COLUMN:
        hint = suggestion(left, FIRST_COLUMN)
        raise BadLine(f"the first column must be {_FIRST_ALLOWED}, not {quote(first)}{hint}")
    hint = suggestion(right, SECOND_COLUMN)
    raise BadLine(f"the second column must be {_SECOND_ALLOWED}, not {quote(second)}{hint}")
