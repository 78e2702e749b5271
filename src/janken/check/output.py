"""The numbers in one run's output: the words around each, and where to find it in another run."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from janken.check.probes import Probe
from janken.check.running import Run
from janken.guide.rounds import PARTS

MOST_DIGITS = 30

_ONE, _TWO = "0?1|one|a|i", "0?2|two|b|ii"
_PART = r"(?:part(?:ie|e)?|pt|star|teil|dee?l)"
_PART_MENTION = re.compile(
    rf"(?i)(?<![a-z])(?:{_PART}[ _#.-]{{0,2}}(?:({_ONE})|({_TWO}))(?![a-z\d])-?"
    r"|(?:(first|1st)|(second|2nd))[ _](?:part|half|star)\b)"
)
_DAY = re.compile(r"(?i)\bday[ _#-]{0,2}0?2(?:[.-][12])?(?!\d)|(?:code|aoc|year) ?2022")
_TIME_OR_DATE = re.compile(
    r"(?i)\d+:\d\d:\d\d(?:\.\d+)?|\d+:\d\d\.\d\d+|\d{4}-\d\d-\d\d|[\d.]+e-\d+"
    r"|[\d.,]*\d ?(?:[nµμum]?s|(?:nano|micro|milli|m)?sec(?:ond)?s?(?! *\w* *[:=])|millis)\b"
)
# As in "1: 15" and "score2".
_LABEL_DIGIT = re.compile(
    r"(?<![\d.,-])([12])(?=(?: ?[:)\]=]+|\.? -|\.(?= )) *[-\w])|(?<=[A-Za-z_])([12])\b"
)
# What stands where a total should, when a function returns nothing or is never called, or a
# placeholder is not filled.
_NO_TOTAL = re.compile(
    r"\b(?:NaN|nan|undefined|None|null|NULL|nil|Infinity)\b(?! (?:of|is|was|are|were|pointer)\b)"
    r"|<(?:function|generator|bound|built-in|map) .*>|\[(?:object|Function)[^]]*]|Promise \{.*}"
    r"|\$?\{[A-Za-z_][^{}:=,]*}"
)
_NUMBER = re.compile(
    r"\0+|((?<![\w-])-)?(\d{1,2}(?:[,_'\xa0\u202f]\d{3})(?![,\d])|\d+)(\.\d+)?"  # \0 is no total
)
_LABEL = rf"(?<![a-z]){_PART}[ _#.-]{{0,2}}(?:{_ONE}|{_TWO})\b[a-z ]{{0,20}}[:=] *"
_LABELLED_LIST = re.compile(rf"(?i)({_LABEL}[\[(])\s*(?:[-\d]+,\s*){{12}}[^])]*")
_LABELLED_TEXT = re.compile(rf"(?i){_LABEL}(\S*[\w\[(].*)")
_FRAME = re.compile(r"(?m)^\s+(at|File) .*")  # of a stack that it printed itself
_WORD = re.compile(r"[^\W\d_]+")
_CLOSING_WORD = re.compile(r"(?i)\b(done|end|finished|completed?)\b")
_LONGEST_LINE = 400
_MOST_LINES = 60_000


class Series(NamedTuple):
    """Numbers that are printed in the same way. The label is None for text in a number's place."""

    on_stderr: bool
    part: int | None
    label: str | None


class Number(NamedTuple):
    """A number as printed. `value` is None for the likes of NaN, and `words` are those near it."""

    value: int | None
    text: str
    line: str
    series: Series
    words: str

    @property
    def digits(self) -> str:
        """Empty for the likes of NaN, and for an object, whose address changes from run to run."""
        return self.text if self.series.label is not None and self.text[-1].isdigit() else ""


class Place(NamedTuple):
    """The nth number of a series, after `logged` for each round. Negative counts from the end.

    Where the words change with the guide, as in "You win with 15", it is the number that has as
    many others before and after it as `between` says.
    """

    series: Series
    nth: int
    logged: int = 0
    between: tuple[int, int] = (0, 0)


class Output:
    """One run's numbers, in order and by series. Those in a crash's message are left out."""

    def __init__(self, run: Run, probe: Probe) -> None:
        self.run, self.probe = run, probe
        texts = [] if run.stopped else [run.out, "" if run.status else _FRAME.sub("", run.err)]
        self.numbers = [
            number
            for on_stderr, text in enumerate(texts)
            for number in _numbers(_set_apart(text, probe), bool(on_stderr))
        ]
        self.series: dict[Series, list[int]] = {}  # indexes of `numbers`
        for index, number in enumerate(self.numbers):
            self.series.setdefault(number.series, []).append(index)

    def at(self, place: Place) -> Number | None:
        if indexes := self.series.get(place.series):
            nth = place.nth + place.logged * len(self.probe.rounds)
            return self.numbers[indexes[nth]] if -len(indexes) <= nth < len(indexes) else None
        is_alike = len(self.numbers) == sum(place.between) + 1 and not self.run.status
        return self.numbers[place.between[0]] if is_alike else None

    def place_of(self, index: int, nth: int, logged: int = 0) -> Place:
        between = index, len(self.numbers) - index - 1
        return Place(self.numbers[index].series, nth, logged, between)

    def right_number(self, part: int) -> Number | None:
        """The last number that is a part's answer, wherever it stands."""
        expected = self.probe.expected(part)
        return next((number for number in self.numbers[::-1] if number.value == expected), None)


def part_named(text: str) -> int | None:
    """The part that a text names, if it names only one."""
    parts = {part for _, part in _mentions(text)}
    return parts.pop() if len(parts) == 1 else None


def _mentions(text: str) -> list[tuple[int, int]]:
    return [(m.start(), 1 if m[1] or m[3] else 2) for m in _PART_MENTION.finditer(text)]


def _set_apart(text: str, probe: Probe) -> str:
    """Spell the right answers plainly in "1099412526", "10.994" and "Part 110994"."""
    one, two = (probe.expected(part) for part in PARTS)
    text = re.sub(rf"(?<!\d){one}{two}(?!\d)", f"{one} {two}", text)
    for answer in (one, two) if probe.is_realistic else ():
        grouped = f"{answer:,}".replace(",", r"[. ]?")
        text = re.sub(rf"(?<![\d.]){grouped}(?!\d)", str(answer), text)
        text = re.sub(rf"(?i)((?:[a-z]|part )[12]|[a-z]\.)({answer})(?!\d)", r"\1: \2", text)
    return text


def _numbers(text: str, on_stderr: bool) -> Iterator[Number]:
    """A line that names a part and holds no number is a heading, and labels all below it."""
    lines = _LABELLED_LIST.sub(r"\1...", text).splitlines()
    del lines[_MOST_LINES // 2 : -_MOST_LINES // 2]
    heading = None
    for line in lines:
        if len(line) > _LONGEST_LINE:
            line = f"{line[: _LONGEST_LINE // 2]} ... {line[-_LONGEST_LINE // 2 :]}"
        numbers = _in_line(line, on_stderr, heading)
        yield from numbers
        if _PART_MENTION.search(line):
            closes = numbers or _TIME_OR_DATE.search(line) or _CLOSING_WORD.search(line)
            heading = None if closes else part_named(line)
            if heading and (other := _LABELLED_TEXT.search(line)):
                yield Number(None, other[1], line, Series(on_stderr, heading, None), "")


@lru_cache(maxsize=4096)
def _in_line(line: str, on_stderr: bool, heading: int | None) -> tuple[Number, ...]:
    rest = _NO_TOTAL.sub(lambda match: "\0" * len(match[0]), line.replace("\0", " "))
    mentions = _mentions(rest)
    for pattern in (_PART_MENTION, _DAY, _TIME_OR_DATE, _LABEL_DIGIT):
        rest = pattern.sub(lambda match: " " * len(match[0]), rest)
    matches = list(_NUMBER.finditer(rest))
    # As in "123 for part 1, 456 for part 2".
    labels_follow = bool(mentions and matches) and matches[-1].end() <= mentions[-1][0]
    in_a_list = "]" if rest.rstrip().endswith("]") else ""
    numbers, start = [], 0
    for match in matches:
        earlier = [heading, *(part for at, part in mentions if at < match.start())]
        part = mentions[len(earlier) - 1][1] if labels_follow else earlier[-1]
        before = _WORD.findall(rest[start : match.start()].lower())
        after = _WORD.findall(rest[match.end() :].lower()) if match is matches[-1] else []
        series = Series(on_stderr, part, " ".join(before[-2:] or after[:2]) + in_a_list)
        text, words = line[match.start() : match.end()], " ".join(before + after)
        whole = (match[1] or "") + re.sub(r"\D", "", match[2] or "")
        is_whole = match[2] and len(whole) <= MOST_DIGITS and not (match[3] or "").strip(".0")
        numbers.append(Number(int(whole) if is_whole else None, text, line, series, words))
        start = match.end()
    return tuple(numbers)
