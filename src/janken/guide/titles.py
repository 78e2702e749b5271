"""Judges the text above the first round: a title, a mistyped round, or the wrong file."""

import re
import unicodedata

from janken.guide.lines import FIRST_COLUMN, LONGEST_LINE, SECOND_COLUMN, fields
from janken.referee import Shape
from janken.rules.spelling import fold

MOST_TITLE_LINES = 10
NOT_A_GUIDE = "this doesn't look like a guide, whose lines are rounds such as 'A Y'"

_WEB_PAGE = re.compile(
    rb"(?i)please log in|puzzle inputs differ by user|<(!doctype|html|head|body|div|pre|title)\b"
)
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a]|^%PDF-|^\x89PNG")
_ODDLY_SEPARATED = re.compile(r"[abc](.|\W+)[xyz]")  # as in "A-Y"


def wrong_kind_of_file(line: bytes) -> str | None:
    """What a line shows the file to be, if that is no text of the user's."""
    if _BINARY.search(line[:LONGEST_LINE]):
        if line[1:6:2] == b"\0\0\0" or line[0:5:2] == b"\0\0\0":
            return "this is a binary file, or UTF-16 with no byte order mark: save it as UTF-8"
        return "this is a binary file, not a guide"
    if _WEB_PAGE.search(line[:LONGEST_LINE]):
        return (
            "this is a web page, not the puzzle input; the likely cause is the download's login "
            "(a missing or expired session cookie)"
        )
    return None


def may_be_a_round(line: bytes) -> bool:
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


def has_nothing_of_a_round(line: bytes) -> bool:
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
