"""Probes: guides made to test a solution, in the form in which its owner keeps theirs."""

import random
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from janken.guide.rounds import KINDS, Round, total
from janken.guide.tally import Tally
from janken.text import BOM

Rounds = tuple[Round, ...]

REAL_SIZE = 2500
KIND_OF = {str(kind): kind for kind in KINDS}


class Form(NamedTuple):
    """All that a file holds but its rounds. The defaults are how the site serves one."""

    before: str = ""
    gap: str = " "
    between: str = "\n"
    after: str = "\n"
    lower_case: bool = False
    encoding: str = "utf-8"

    @property
    def is_plain(self) -> bool:
        """Whether it differs from the site's form in no more than an editor changes."""
        others = (self.before.lstrip(BOM), self.between.strip(), self.after.strip())
        return not any(others) and self.gap == " " and not self.lower_case

    def neighbours(self) -> Iterator["Form"]:
        """The forms that the same guide takes when it is saved another way."""
        if self.between.strip() or self.after.strip():  # it is pasted into something
            return
        ended = self.after.endswith(self.between)
        shorter = self.after.removesuffix(self.between)
        yield self._replace(after=shorter if ended else self.after + self.between)
        old, new = ("\r\n", "\n") if "\r\n" in self.between else ("\n", "\r\n")
        yield self._replace(between=new, after=self.after.replace(old, new))
        if self.before:
            yield self._replace(before="", encoding="utf-8")

    def unlike(self, other: "Form") -> tuple[str, str]:
        """An id and some words for what sets this form apart from another."""
        if self.before != other.before:
            what = "a byte order mark" if self.before == BOM else "something that is no round"
            return "start-of-file", f"a guide that starts with {what}"
        if self.between != other.between:
            return "line-ends", f"a guide whose lines end in {_LINE_ENDS.get(self.between, 'that')}"
        if len(self.after) < len(other.after):
            return "no-final-newline", "a guide that ends without a newline"
        if self.after.count("\n") > 1:
            return "final-blank-line", "a guide that ends with a blank line"
        return "final-newline", "a guide that ends with a newline"


_LINE_ENDS = {"\n": "LF", "\r\n": "CRLF", "\r": "CR"}


class Probe(NamedTuple):
    rounds: Rounds
    form: Form

    @property
    def text(self) -> str:
        form, letters = self.form, {kind: str(kind) for kind in KINDS}
        if form.lower_case:
            letters = {kind: line.lower() for kind, line in letters.items()}
        lines = (letters[round_].replace(" ", form.gap) for round_ in self.rounds)
        return form.before + form.between.join(lines) + form.after

    @property
    def data(self) -> bytes:
        return self.text.encode(self.form.encoding, "surrogateescape")

    @property
    def tally(self) -> Tally:
        return Tally(Counter(self.rounds), [self.rounds[0]], self.rounds[-1])

    @property
    def is_realistic(self) -> bool:
        """Whether it has every kind of round, and so a total that nothing gives by chance."""
        return len(self.rounds) >= len(SECOND) and len(set(self.rounds)) == len(KINDS)

    def expected(self, part: int) -> int:
        return total(Counter(self.rounds), part)


def mixed(size: int, first: Round, last: Round) -> Rounds:
    """Every kind of round, each with a share of its own, so that mistakes don't cancel out."""
    chance = random.Random(f"{size} {first} {last}")
    shares = chance.sample(range(3, 3 + 2 * len(KINDS), 2), len(KINDS))
    inner = [*KINDS, *chance.choices(KINDS, shares, k=size - len(KINDS) - 2)]
    chance.shuffle(inner)
    return (first, *inner, last)


EXAMPLE = (KIND_OF["A Y"], KIND_OF["B X"], KIND_OF["C Z"])  # the puzzle's own
FIRST = mixed(97, KIND_OF["A Y"], KIND_OF["C X"])
SECOND = mixed(61, KIND_OF["C Z"], KIND_OF["A Z"])
FULL = mixed(REAL_SIZE, KIND_OF["B Z"], KIND_OF["C Y"])
