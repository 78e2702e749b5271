"""Probes: guides made to test a solution, in the form of the guides that its owner keeps."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from janken.check.languages import is_source
from janken.guide.rounds import KINDS, Round, total
from janken.text import BOM, printable, stream_encoding

Rounds = tuple[Round, ...]

REAL_SIZE = 2500
KIND_OF = {str(kind): kind for kind in KINDS}

_LINE_ENDS = {"\n": "LF", "\r\n": "CRLF", "\r": "CR"}
_LARGEST = 2_000_000
_MOST_OTHER_TEXT = 300
_FEWEST_PASTED = 1000
LONGEST_EXAMPLE = 100

_ROUND = r"([ABC])([^\w\n]{0,4}?)([XYZ])(?![A-Za-z])"
_CHAIN = rf"(?<![A-Za-z]){_ROUND}(?:(?:\\[rn]|\W){{1,40}}?{_ROUND})*"
_EXAMPLE_NAME = re.compile(r"(?i)test|ample|demo|small|short|dummy|(?<![a-z])ex(?![a-z])")


class Form(NamedTuple):
    """All that a file holds but its rounds. The defaults are how the site serves one."""

    before: str = ""
    gap: str = " "
    between: str = "\n"
    after: str = "\n"
    encoding: str = "utf-8"

    @property
    def is_plain(self) -> bool:
        """Whether it differs from the site's form in no more than an editor changes."""
        others = (self.before.lstrip(BOM), self.between.strip(), self.after.strip())
        return not any(others) and self.gap == " "

    def neighbours(self) -> Iterator["Form"]:
        """The forms that the same guide takes when it is saved another way."""
        if self.before.lstrip(BOM).strip() and self.after.strip():  # it is pasted into something
            return
        if self.between.strip() or self.between == " " or self.after.strip():
            yield Form()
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
            starts = {BOM: "a byte order mark", "": "its first round"}
            what = starts.get(self.before, "something that is no round")
            return "start-of-file", f"a guide that starts with {what}"
        if not {*self.between} & {*"\r\n"}:
            return "line-ends", "a guide that has all its rounds on one line"
        if self.between != other.between:
            end = _LINE_ENDS.get(self.between) or f'"{printable(self.between)}"'
            return "line-ends", f"a guide whose lines end in {end}"
        if len(self.after) < len(other.after):
            return "no-final-newline", "a guide that ends without a newline"
        if self.after != self.between:
            return "final-blank-line", f'a guide that ends with "{printable(self.after)}"'
        return "final-newline", "a guide that ends with a newline"


class Probe(NamedTuple):
    """Some rounds, as a file of some form."""

    rounds: Rounds
    form: Form

    @property
    def text(self) -> str:
        form, letters = self.form, {kind: str(kind).replace(" ", self.form.gap) for kind in KINDS}
        lines = map(letters.__getitem__, self.rounds)
        return form.before + form.between.join(lines) + form.after

    @property
    def data(self) -> bytes:
        return self.text.encode(self.form.encoding, "surrogateescape")

    @property
    def is_realistic(self) -> bool:
        """Whether it has every kind of round, and so a total that nothing gives by chance."""
        return len(self.rounds) >= len(SECOND) and len(set(self.rounds)) == len(KINDS)

    @lru_cache(maxsize=256)  # noqa: B019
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


class GuideFile(NamedTuple):
    """A file that holds a guide, which is the user's real one unless it is an example."""

    path: Path
    rounds: Rounds
    form: Form
    is_example: bool = False


def looks_like_an_example(path: Path) -> bool:
    return bool(_EXAMPLE_NAME.search(path.name) or _EXAMPLE_NAME.fullmatch(path.parent.name[:-1]))


def guide_in(path: Path) -> GuideFile | None:
    """The guide that is a file's content or, in a program, is pasted into it."""
    try:
        data = path.read_bytes() if path.is_file() and path.stat().st_size <= _LARGEST else b""
        # Not `decode_file`: a probe is written back in the same encoding, with the same line ends.
        text = data.decode(encoding := stream_encoding(data), "surrogateescape")
    except (OSError, UnicodeError):
        return None
    if not re.search(_CHAIN, text if is_source(path) else text[: 2 * _MOST_OTHER_TEXT]):
        return None
    chain = max(re.finditer(_CHAIN, text), key=lambda match: len(match[0]))
    found = list(re.finditer(_ROUND, chain[0]))
    before, after = text[: chain.start()], text[chain.end() :]
    is_mostly_rounds = len(before.strip() + after.strip()) < min(_MOST_OTHER_TEXT, 20 * len(found))
    if not (len(found) >= _FEWEST_PASTED if is_source(path) else is_mostly_rounds):
        return None
    betweens = Counter(chain[0][a.end() : b.start()] for a, b in pairwise(found))
    between = max(betweens, key=betweens.__getitem__, default="\r\n"[after[:1] != "\r" :])
    rounds = tuple(KIND_OF[f"{match[1]} {match[3]}"] for match in found)
    is_example = rounds == EXAMPLE or (
        len(rounds) <= LONGEST_EXAMPLE and looks_like_an_example(path)
    )
    return GuideFile(path, rounds, Form(before, found[0][2], between, after, encoding), is_example)
