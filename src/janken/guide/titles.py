"""Judges the text above the first round: a title, a mistyped round, or the wrong file."""

import re
import unicodedata

from janken.errors import GuideError
from janken.guide.lines import FIRST_COLUMN, SECOND_COLUMN, BadLine, Damaged, TooLong, fields, shown
from janken.guide.reading import LONGEST_LINE
from janken.referee import Shape
from janken.rules.spelling import fold

MOST_TITLE_LINES = 10
NOT_A_GUIDE = "this doesn't look like a guide, whose lines are rounds such as 'A Y'"

_WEB_PAGE = re.compile(
    rb"(?i)please log in|puzzle inputs differ by user|<(!doctype|html|head|body|div|pre|title)\b"
)
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a]|^%PDF-|^\x89PNG")
_ODDLY_SEPARATED = re.compile(r"[abc](.|\W+)[xyz]")  # as in "A-Y"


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
            return self._error_at_first(f"it is empty of rounds, so {NOT_A_GUIDE}")
        return GuideError("the guide is empty: it has no rounds", self._source)

    def _why_no_title(self, line: bytes, fault: BadLine) -> str | None:
        if kind := _wrong_kind_of_file(line):
            return f"{fault}; {kind}" if isinstance(fault, TooLong) else kind
        if isinstance(fault, TooLong | Damaged):
            return str(fault)
        if not _may_be_a_round(line):
            return None
        if not _has_nothing_of_a_round(line):
            return str(fault)
        began = f" (it begins {shown(self._lines[min(self._lines)])})" if self._lines else ""
        return f"{fault}; {NOT_A_GUIDE}{began}"

    def _error_at_first(self, cause: str) -> GuideError:
        number = min(self._lines)
        return GuideError(f"{shown(self._lines[number])}: {cause}", self._source, number)


def _wrong_kind_of_file(line: bytes) -> str | None:
    """What a line shows the file to be, if that is no text of the user's."""
    if _BINARY.search(line[:LONGEST_LINE]):
        return "this is a binary file, not a guide"
    if _WEB_PAGE.search(line[:LONGEST_LINE]):
        return (
            "this is a web page, not the puzzle input; the likely cause is the download's login "
            "(a missing or expired session cookie)"
        )
    return None


def _may_be_a_round(line: bytes) -> bool:
    """Whether a line is more likely a mistyped round than a title."""
    words = [fold(word) for word in fields(line)]
    if all(len(word) <= 1 for word in words) or _ODDLY_SEPARATED.fullmatch(" ".join(words)):
        return True
    first = words[0]
    return len(words) <= 2 and (
        (len(first) <= 2 and first.isalpha())
        or all(unicodedata.category(character) in ("So", "Cf") for character in first)
        or any(_within_a_typo(first, shape) for shape in Shape)
        or first in FIRST_COLUMN
    )


def _has_nothing_of_a_round(line: bytes) -> bool:
    """Whether no word on a line could stand in a round, as in another day's "R 4"."""
    return not any(fold(word) in FIRST_COLUMN | SECOND_COLUMN for word in fields(line))


def _within_a_typo(word: str, name: str) -> bool:
    """Whether dropping at most one letter from each makes them equal."""

    def shortened(text: str) -> set[str]:
        return {text[:i] + text[i + 1 :] for i in range(len(text) + 1)}

    # "scissors" has room for two slips, as in "sissers", without meeting another word.
    if len(name) > 6 and len(word) <= len(name) + 2:
        twice = [{s for once in shortened(text) for s in shortened(once)} for text in (word, name)]
        return bool(twice[0] & twice[1])
    return bool(shortened(word) & shortened(name))
