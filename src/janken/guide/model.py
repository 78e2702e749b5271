"""`Guide`: a scored guide, and all that can be asked of it."""

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, Self

from janken.errors import InputError
from janken.guide.lines import decoded
from janken.guide.reading import Progress, Reader, Source, Tally
from janken.guide.rounds import Round, checked_part, total
from janken.text import BOM, stream_encoding

if TYPE_CHECKING:
    from janken.guide.explain import Explanation
    from janken.guide.mistakes import Diagnosis


class _Totals(NamedTuple):  # a dataclass would take longer to load than a guide takes to score
    rounds: int
    part1: int
    part2: int
    notices: tuple[str, ...] = ()


class Guide(_Totals):
    """A scored guide: how many rounds it has, both totals, and a notice for each skipped title."""

    _kept: Tally | None = None

    @classmethod
    def read(
        cls, source: Source, *, name: str | None = None, progress: Progress | None = None
    ) -> Self:
        """Score a file, given as a path or a binary stream. Raises `GuideError` on bad input.

        Messages call the file `name`, and `progress` is told how many bytes are done.
        """
        reader = Reader(source, name, progress)
        tally = reader.tally()
        counts = tally.counts
        guide = cls(counts.total(), total(counts, 1), total(counts, 2), reader.titles.notices())
        guide._kept = tally
        return guide

    @classmethod
    def parse(cls, text: str) -> Self:
        """Score a guide that is already a string. Raises `GuideError` on bad input."""
        return cls.read(io.BytesIO(text.encode(errors="replace")), name="<text>")

    @staticmethod
    def stream(source: Source, *, name: str | None = None) -> Iterator[Round]:
        """A file's rounds in order, as they are read. A bad line raises when it is reached."""
        return Reader(source, name).rounds()

    @staticmethod
    def text_of(data: bytes) -> str:
        """The text that `read` sees in a file's bytes, guide or not, with plain line feeds."""
        encoding = stream_encoding(data[:4])
        text = decoded(data) if encoding == "utf-8" else data.decode(encoding, "replace")
        return text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")

    @property
    def counts(self) -> dict[Round, int]:
        """How often each kind of round occurs."""
        return dict(sorted(self._tally.counts.items(), key=lambda item: str(item[0])))

    def total(self, part: int) -> int:
        """The answer to part 1 or part 2."""
        return self.part1 if checked_part(part) == 1 else self.part2

    def explain(self, part: int) -> "Explanation":
        """How a part's total arises."""
        from janken.guide.explain import explain

        return explain(self._tally, checked_part(part))

    def diagnose(self, got: int | str, part: int | None = None) -> "Diagnosis":
        """Judge someone's answer, a number or the text of one, and look for their mistake.

        Raises `InputError` for text that is no answer at all.
        """
        from janken.guide.mistakes import diagnose

        return diagnose(self._tally, got, part)

    @property
    def _tally(self) -> Tally:
        if self._kept is None:
            raise InputError("only a guide from Guide.read or Guide.parse knows its rounds")
        return self._kept
