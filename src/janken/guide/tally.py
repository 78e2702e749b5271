"""Turns blocks of lines into counts of rounds, keeping on the side the little that needs order."""

import re
from collections import Counter
from itertools import islice

from janken.errors import GuideError
from janken.guide import counting, titles
from janken.guide.blocks import PIECE_SIZE, in_pieces
from janken.guide.lines import TOO_LONG, BadLine, parse_line
from janken.guide.rounds import Round
from janken.text import BOM, decode, quote

OPENING_ROUNDS = 20

# The counts of more distinct lines would take many times a block's memory. No piece has so many.
_MOST_DISTINCT = PIECE_SIZE // 2
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Tally:
    """What has been read of a guide so far."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.lines = 0
        self.counts: Counter[Round] = Counter()
        self.opening: list[Round] = []
        self.last: Round | None = None
        self.titles: dict[int, bytes] = {}

    @property
    def notices(self) -> list[str]:
        return [
            f"{self.source}, line {number}: skipped {_shown(line)} as a title"
            for number, line in self.titles.items()
        ]

    def add(self, block: memoryview) -> None:
        """Take in a block of whole lines."""
        counts = counting.count_lines(block, _MOST_DISTINCT)
        if counts is None:
            for piece in in_pieces(block):
                self.add(piece)
        else:
            self._add_counted(block, counts)

    def extend(self, later: "Tally") -> None:
        """Take in the tally of the lines that follow, which must all be rounds or blank."""
        self.lines += later.lines
        self.counts += later.counts
        self.opening = (self.opening + later.opening)[:OPENING_ROUNDS]
        self.last = later.last or self.last

    def finish(self) -> None:
        """Refuse a guide that has ended without a round."""
        if self.counts:
            return
        if self.titles:
            raise self._first_title_error(f"it is empty of rounds, so {titles.NOT_A_GUIDE}")
        raise GuideError("the guide is empty: it has no rounds", self.source)

    def _add_counted(self, block: memoryview, counts: dict[bytes, int]) -> None:
        found: dict[Round | None, int] = {}
        try:
            for line, count in counts.items():
                round_ = parse_line(line)
                found[round_] = found.get(round_, 0) + count
        except BadLine:
            self._add_in_order(block)
            return
        self.lines += sum(found.values())
        for round_, count in found.items():
            if round_:
                self.counts[round_] += count
        if any(found):
            self.last = _last_round(block)
            if missing := OPENING_ROUNDS - len(self.opening):
                rounds = (parse_line(match[0]) for match in _LINE.finditer(block))
                self.opening += islice(filter(None, rounds), missing)

    def _add_in_order(self, block: memoryview) -> None:
        """Counting lost the order, so walk this one block up to the line that is no round."""
        for match in _LINE.finditer(block):
            try:
                parse_line(match[0])
            except BadLine as fault:
                self.add(block[: match.start()])
                self.lines += 1
                self._take_as_title(match[0], str(fault))
                self.add(block[match.end() :])
                return

    def _take_as_title(self, line: bytes, fault: str) -> None:
        """Skip a line that is no round, or raise the reason why it cannot be skipped."""
        if self.counts:
            raise self._error(line, fault)
        if kind := titles.wrong_kind_of_file(line):
            raise self._error(line, f"{fault}; {kind}" if fault == TOO_LONG else kind)
        if fault == TOO_LONG or 0 in line:
            raise self._error(line, fault)
        if titles.may_be_a_round(line):
            if not titles.has_nothing_of_a_round(line):
                raise self._error(line, fault)
            began = (
                f" (it begins {_shown(next(iter(self.titles.values())))})" if self.titles else ""
            )
            raise self._error(line, f"{fault}; {titles.NOT_A_GUIDE}{began}")
        if len(self.titles) == titles.MOST_TITLE_LINES:
            limit = f"at most {titles.MOST_TITLE_LINES} lines of text may stand above the first"
            raise self._first_title_error(f"{titles.NOT_A_GUIDE}; {limit}")
        self.titles[self.lines] = line

    def _error(self, line: bytes, cause: str) -> GuideError:
        return GuideError(f"{_shown(line)}: {cause}", self.source, self.lines)

    def _first_title_error(self, cause: str) -> GuideError:
        number, line = next(iter(self.titles.items()))
        return GuideError(f"{_shown(line)}: {cause}", self.source, number)


def _shown(line: bytes) -> str:
    return quote(decode(line).rstrip("\r\n").lstrip(BOM))


def _last_round(block: memoryview) -> Round:
    """The last round of a block that has one, found without a look at the whole block."""
    reach = 32
    while True:
        lines = bytes(block[-reach:]).splitlines()
        for line in reversed(lines if reach >= len(block) else lines[1:]):
            if round_ := parse_line(line):
                return round_
        reach *= 16
