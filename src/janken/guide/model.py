"""`Guide`: the result of scoring one."""

import io
from dataclasses import dataclass
from typing import Self

from janken.guide.reader import Source, read_tally
from janken.guide.rounds import total
from janken.guide.tally import Tally


@dataclass(frozen=True)
class Guide:
    """A scored guide: how many rounds it has, both totals, and a notice for each skipped title."""

    rounds: int
    part1: int
    part2: int
    notices: tuple[str, ...] = ()

    @classmethod
    def read(cls, source: Source) -> Self:
        """Score a file, given as a path or a binary stream. Raises `GuideError` on bad input."""
        return cls._from_tally(read_tally(source))

    @classmethod
    def parse(cls, text: str) -> Self:
        """Score a guide that is already a string. Raises `GuideError` on bad input."""
        stream = io.BytesIO(text.encode(errors="replace"))
        return cls._from_tally(read_tally(stream, name="<text>"))

    @classmethod
    def _from_tally(cls, tally: Tally) -> Self:
        counts = tally.counts
        return cls(counts.total(), total(counts, 1), total(counts, 2), tuple(tally.notices))
