"""Reads one line of a guide: a round in any usual spelling, a title above them, or a fault."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from janken.errors import GuideError
from janken.guide.counting import LONGEST_LINE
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


def parse_line(line: bytes) -> Round | None:
    """The round on a line, or None if the line holds none."""
    line = line.rstrip(b"\r\n")
    if len(line) > LONGEST_LINE:
        raise TooLong(f"the line is longer than the limit of {LONGEST_LINE:,} bytes")
    if 0 in line:
        raise BadLine("the line holds a NUL byte, so the file is binary or damaged")
    return _parse_round(line.partition(b"#")[0])


def fields(line: bytes) -> list[str]:
    """The words on a line, up to its comment."""
    return _FIELD.findall(decoded(line.partition(b"#")[0]))


def shown(line: bytes) -> str:
    """A line as a message quotes it."""
    return quote(decoded(line).lstrip(BOM))


def decoded(lines: bytes) -> str:
    return lines.decode(errors="surrogateescape").translate(_STRAY_BYTES)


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
        hint = _hint(left, FIRST_COLUMN)
        raise BadLine(f"the first column must be {_FIRST_ALLOWED}, not {quote(first)}{hint}")
    hint = _hint(right, SECOND_COLUMN)
    raise BadLine(f"the second column must be {_SECOND_ALLOWED}, not {quote(second)}{hint}")


def _hint(word: str, known: Iterable[str]) -> str:
    """Offers a word for a mistyped word. Which letter was meant, nothing can tell."""
    return suggestion(word, (each for each in known if len(each) > 1))


MOST_TITLE_LINES = 10
_TYPO = 0.75  # the likeness of "rokc" to "rock", which "part" and "player" do not have to "paper"
NOT_A_GUIDE = "this doesn't look like a guide, whose lines are rounds such as 'A Y'"

# These patterns are compiled when they are first used, which for a clean guide is never.
_WEB_PAGE = (
    rb"(?i)please log in|puzzle inputs differ by user|<(!doctype|html|head|body|div|pre|title)\b"
)
_BINARY = rb"[\x00-\x08\x0e-\x1a]|^%PDF-|^\x89PNG"
_WORD = r"[^\W\d_]+|[^\w\s\0-\u2060]"  # a run of letters, or one emoji
_RUN_TOGETHER = r"([abc][xyz]){2}|[abc].?[xyz].{0,2}$"


class Titles:
    """The lines above the first round that are skipped, by their numbers."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._lines: dict[int, bytes] = {}

    def add(self, number: int, line: bytes, fault: BadLine) -> None:
        """Skip a line that is no round, or raise the reason why it cannot be skipped."""
        if cause := self._why_no_title(line, fault):
            raise GuideError(f"{shown(line)}: {cause}", self._source, number) from None
        if len(self._lines) == MOST_TITLE_LINES:
            limit = f"at most {MOST_TITLE_LINES} lines of text may stand above the first"
            raise self._error_at_first(f"{NOT_A_GUIDE}; {limit}") from None
        self._lines[number] = line

    def notices(self) -> tuple[str, ...]:
        return tuple(
            f"{self._source}, line {number}: skipped {shown(line)} as a title"
            for number, line in self._lines.items()
        )

    def no_rounds_error(self) -> GuideError:
        if self._lines:
            return self._error_at_first(f"{NOT_A_GUIDE}; no line here is one")
        return GuideError(
            "the guide is empty; it needs rounds such as 'A Y', one a line", self._source
        )

    def _why_no_title(self, line: bytes, fault: BadLine) -> str | None:
        if kind := _wrong_kind_of_file(line):
            return f"{fault}; {kind}" if isinstance(fault, TooLong) else kind
        if isinstance(fault, TooLong):
            return str(fault)
        if not _may_be_a_round(line):
            return None
        if any(fold(word) in FIRST_COLUMN | SECOND_COLUMN for word in fields(line)):
            return str(fault)
        # No word here could stand in a round, as in another day's "R 4".
        began = f" (it begins {shown(self._lines[min(self._lines)])})" if self._lines else ""
        return f"{NOT_A_GUIDE}{began}; {fault}"  # in this order, as the fault may end in a question

    def _error_at_first(self, cause: str) -> GuideError:
        number = min(self._lines)
        return GuideError(f"{shown(self._lines[number])}: {cause}", self._source, number)


def _wrong_kind_of_file(line: bytes) -> str | None:
    """What a line shows the file to be, if that is no text of the user's."""
    if re.search(_BINARY, line[:LONGEST_LINE]):
        return "this is a binary file, not a guide"
    if re.search(_WEB_PAGE, line[:LONGEST_LINE]):
        return (
            "this is a web page, not the puzzle input; the likely cause is the download's login "
            "(a missing or expired session cookie)"
        )
    return None


def _may_be_a_round(line: bytes) -> bool:
    """Whether a line is more likely a mistyped round than a title."""
    words = [fold(word) for word in fields(line)]
    if all(len(word) <= 1 for word in words) or _holds_a_round(" ".join(words)):
        return True
    if len(words) > 2:
        return False
    from difflib import get_close_matches

    first, last = words[0], words[-1]
    ends_like_a_round = len(last) <= 2 or last in SECOND_COLUMN
    return (
        first in FIRST_COLUMN
        or last.upper() in OUTCOME_OF_LETTER
        or (first.isalpha() and len(first) <= (2 if ends_like_a_round else 1))  # not "My input"
        or all(unicodedata.category(character) in ("So", "Cf") for character in first)
        or bool(get_close_matches(first, [shape.value for shape in Shape], cutoff=_TYPO))
    )


def _holds_a_round(text: str) -> bool:
    """Whether both columns of a round are among its words, or it is rounds run together."""
    words = re.findall(_WORD, text)
    known = [word for word in words if word in FIRST_COLUMN or word in SECOND_COLUMN]
    if [FIRST_COLUMN.get(word) for word in known if not _is_a_letter(word)] == list(Shape):
        known = list(filter(_is_a_letter, known))  # the game's own name
    has_both_letters = {*words} & {*"abc"} and {*words} & {*"xyz"}
    spelled = [word for word in known if not _is_a_letter(word)]
    has_both_words = any(word in FIRST_COLUMN for word in spelled) and len(spelled) > 1
    is_mostly_a_round = len(known) > 1 and len(words) <= len(known) + 1  # as in "A vs paper"
    is_run_together = re.match(_RUN_TOGETHER, "".join(words))
    return bool(has_both_letters or has_both_words or is_mostly_a_round or is_run_together)


def _is_a_letter(word: str) -> bool:
    return len(word) == 1 and word.isalpha()
