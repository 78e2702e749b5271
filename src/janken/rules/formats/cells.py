"""What one cell of a table says, whatever stands in the others."""

import math
import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from typing import Literal, NamedTuple

from janken.rules.formats.labels import bare, side_of
from janken.rules.spelling import fold, is_symbol
from janken.rules.table import less as less

Kind = Literal["blank", "word", "mark", "number", "score", "fault"]


class Cell(NamedTuple):
    """`sides` are both sides' figures, where one cell gives them: 6 and 4 for "6-4"."""

    kind: Kind
    value: float = 0
    is_percent: bool = False
    has_sign: bool = False
    trouble: str = ""
    sides: tuple[float, float] | None = None


BLANK = Cell("blank")
UNREADABLE = Cell("fault", trouble="is not a result: use a number, 60%, 6-4, or win, lose or draw")
CROSSES = {"✗", "✘", "❌", "✖", "☒", "no", "n", "false"}
EXES = {"x", "×"}  # a mark where they stand alone, and a cross beside another mark  # noqa: RUF001

_RESULTS = {
    1: "w win wins won beat beats victory strong advantage 勝 勝ち",
    -1: "l lose loses loss lost loose weak disadvantage 負 負け",
    0: "d t draw draws tie ties tied even neutral = △ あいこ 引き分け",
}
_WORDS = {word: result for result, words in _RESULTS.items() for word in words.split()}
_TICKS = {"yes", "y", "true", "o", "v", "*", "+", "•", "√"}
_BLANKS = re.compile(r"[-.·\\]*|n/?a")
_DASHES = str.maketrans("\u2010\u2012\u2013\u2014\u2212\u2044", "-----/")
_DIGITS = r"(?:\d[\d.,]*+|[.,]\d++)(?:e[-+]?\d++)?"
_NUMBER = re.compile(rf"[x×*]? ?([-+±]?) ?(?:(\d+) )?({_DIGITS})(?:/(\d+))? ?([x×%]?)")  # noqa: RUF001
_SCORE = re.compile(rf"({_DIGITS}) ?[-:/] ?({_DIGITS})")
_PAYOFFS = re.compile(r"\(? ?([-+]?[\d.]+) ?[,;] ?([-+]?[\d.]+) ?\)?")
_COUNTS = r"(\d+) ?- ?(\d+)(?: ?- ?(\d+))?"
_RATE = r"(\d+(?:[.,]\d+)?) ?%"
_RECORD = re.compile(rf"{_COUNTS}(?: \(?{_RATE}\)?)?")  # as in "7-3-0 (70%)"
_RATE_FIRST = re.compile(rf"({_RATE}) \((?:{_COUNTS}|(?:n ?= ?)?\d+(?: games| matches)?)\)")
_ERROR = re.compile(r"#[a-z/0]+[!?]?(?: in \w+)?|err:\d+.*")
UNCALCULATED = "a formula in"
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])\w*\.?"
_DATE = re.compile(
    rf"\d+([-/.])\d+\1\d+(?:[ t].*)?|\d+:\d\d:\d\d.*|\d+\.?[- /]{_MONTH}(?:[- /]\d+)?"
    rf"|{_MONTH}[- /]\d+|\d+月\d+日"
)


class Notation:
    """Reads cells, with what only the whole table can tell: what its commas and slashes mean."""

    def __init__(self, texts: Collection[str], separator: str = ",") -> None:
        """`separator` stood between the cells. Between commas, a point is a decimal point."""
        tidy, decimal_comma = list(map(_tidy, texts)), separator == ";"
        # Three numbers are a date, unless some have a rate after them or a 0 among them.
        records = filter(None, map(_RECORD.fullmatch, tidy))
        self._has_records = any(m[4] or (m[3] and "0" in m.groups()) for m in records)
        self._has_pairs = any(_PAYOFFS.fullmatch(t) and re.search(r"\(|, |, ?-", t) for t in tidy)
        numbers = " ".join(t for t in tidy if _NUMBER.fullmatch(t) or _SCORE.fullmatch(t))
        marks = set(re.findall(r"([.,])(?!\d{3}\b)", numbers) + re.findall(r"\b0([.,])", numbers))
        self._comma = "," in marks or (decimal_comma and "," in numbers and "." not in marks)
        self._point = "." in marks
        # Among whole numbers, 1.000 and 1.500 are how much of Europe writes thousands.
        has_whole_numbers = any(re.fullmatch(r"[-+]?[1-9]\d+", t) for t in tidy)
        self._point_may_group = separator != "," and has_whole_numbers and not self._point
        slashed = [m for t in tidy if "/" in t and (m := _SCORE.fullmatch(t))]
        self._slash_parts_sides = all(
            self._float(m[1]) + self._float(m[2]) in (10, 100) for m in slashed
        )

    def read(self, text: str) -> Cell:
        text = _tidy(text)
        if _BLANKS.fullmatch(text):
            return BLANK
        if text in CROSSES | EXES | _TICKS or (len(text) == 1 and is_symbol(text) and text != "△"):
            return Cell("mark")
        text = bare(text) if text not in _WORDS else text
        if (word := _word(text)) is not None:
            return Cell("word", word)
        if record := self._record(text):
            return record
        if _ERROR.fullmatch(text):
            return Cell("fault", trouble="is not a result, but an error of the spreadsheet's")
        if text.startswith(UNCALCULATED):
            return Cell("fault", trouble="was never calculated: open it in a spreadsheet and save")
        if _DATE.fullmatch(text):
            trouble = "is a date or a time: a spreadsheet makes one of 6-4, unless the cell is text"
            return Cell("fault", trouble=trouble)
        cell = self._numeric(text)
        if math.isnan(cell.value) and re.search(r"\d[.,]\d{3}\b", text):
            return Cell("fault", trouble="may have thousands or decimals: write it another way")
        return cell if math.isfinite(cell.value) else UNREADABLE

    def _record(self, text: str) -> Cell | None:
        """Wins, losses and perhaps draws, as a win rate."""
        if turned := _RATE_FIRST.fullmatch(text):
            if not turned[3]:
                return self._numeric(turned[1])
            text = f"{text.partition('(')[2][:-1]} {turned[1]}"
        elif not self._has_records:
            return None
        if not (record := _RECORD.fullmatch(text)):
            return None
        won, lost, drawn = (float(count or 0) for count in record.groups()[:3])
        if not 0 < won + lost + drawn < math.inf:
            return BLANK
        rate = self._numeric(f"{record[4]}%").value if record[4] else None
        sides = rates(won, lost, drawn, rate, 1)
        return Cell("number", sides[0], is_percent=True, sides=sides)

    def _numeric(self, text: str) -> Cell:
        if self._has_pairs and (pair := _PAYOFFS.fullmatch(text)):
            mine, theirs = self._float(pair[1]), self._float(pair[2])
            return Cell("score", mine if mine == -theirs else less(mine, theirs))
        if (score := _SCORE.fullmatch(text)) and ("/" not in text or self._slash_parts_sides):
            sides = self._float(score[1]), self._float(score[2])
            return Cell("score", less(*sides), sides=sides)
        if not (number := _NUMBER.fullmatch(text)):
            return UNREADABLE
        sign, whole, digits, below, unit = number.groups()
        value = self._float(digits)
        if below:
            value = float(whole or 0) + value / (float(below) or math.nan)
        elif whole:
            return UNREADABLE
        if unit == "%":
            value = float(f"{value / 100:.15g}")
        return Cell("number", -value if sign == "-" else value, unit == "%", sign in ("+", "-"))

    def _float(self, digits: str) -> float:
        """The number, or NaN if there is none or no telling which."""
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits) and not self._comma:
            digits = digits.replace(",", "") if self._point or digits.count(",") > 1 else "nan"
        elif re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+,\d+", digits):
            digits = digits.replace(".", "")
        elif re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits) and (
            self._comma or self._point_may_group
        ):
            digits = "nan"
        try:
            return float(digits.replace(",", "."))
        except ValueError:
            return math.nan


def rates(
    won: float, lost: float, drawn: float, rate: float | None, whole: float
) -> tuple[float, float]:
    """Both sides' win rates. A given rate may count draws as no wins, as halves or not at all."""
    games = won + lost + drawn
    if rate is None:
        return won / games, lost / games
    draws_are_no_wins = drawn and abs(rate / whole - won / games) < min(0.006, drawn / games / 4)
    return rate, whole * lost / games if draws_are_no_wins else less(whole, rate)


@lru_cache(maxsize=4096)
def is_result(text: str) -> bool:
    return Notation([text], ";").read(text).kind in ("number", "word", "score")


def _tidy(text: str) -> str:
    spaced = "".join(f" {c}" if unicodedata.decomposition(c)[:5] == "<frac" else c for c in text)
    spaced = re.sub(r"(?<=\d)\s(?=\d{3}\b(?!/))", "", spaced)  # thousands
    return " ".join(fold(spaced).translate(_DASHES).removeprefix("'").split())


def _word(text: str) -> int | None:
    """A result in words: "W", "loses to", "You win!" or "Computer wins"."""
    text = re.sub(r" (to|against|with)$", "", text.rstrip("!."))
    subject, _, verb = text.rpartition(" ")
    if verb not in _WORDS or (subject and not side_of(subject)):
        return None
    return _WORDS[verb] * (side_of(subject) or 1)
