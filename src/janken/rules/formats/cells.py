"""How the user says that a table is to be read, and what one cell says under that reading.

What the user states is never worked out, and no cell depends on the results in the others.
"""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple, Self

from janken.errors import InputError, RulesError
from janken.rules.formats.labels import bare, side_of
from janken.rules.formats.sheets import cell_text
from janken.rules.questions import ROWS_DO
from janken.rules.schema import as_number
from janken.rules.spelling import fold, is_symbol
from janken.rules.table import less
from janken.text import listing, quote

GAMES = "games="

_CELLS = ("multipliers", "rates", "counts", "stakes")

Keywords = Mapping[str, object]

Kind = Literal["blank", "word", "mark", "number", "score", "payoff", "record", "fault"]


class Reading(NamedTuple):
    """The keywords of `Rules.load`, checked. What is not stated is empty."""

    table: str | int | None = None
    rows: str = ""
    cells: str = ""
    columns: tuple[str, ...] = ()
    blank: str = ""
    read: Mapping[str, str] = {}

    @classmethod
    def from_keywords(cls, keywords: Keywords) -> Self:
        """A keyword that is None is not stated."""
        if not isinstance(keywords, Mapping) or keywords.keys() - cls._fields:
            raise InputError(f"a reading is a dictionary that may state {listing(cls._fields)}")
        return cls(**{k: _checked(k, value) for k, value in keywords.items() if value is not None})

    def meaning(self, text: str) -> str:
        """What the user says that a text means, in any letter case, or "" if nothing."""
        folded = {fold(mark): meaning for mark, meaning in self.read.items()}
        return self.read.get(text) or folded.get(fold(text), "")

    def refuse_all_but(self, source: str, *usable: str) -> None:
        """A statement that the source has no use for is a fault, and is never passed over."""
        if unused := [k for k, v in self._asdict().items() if v and k not in usable]:
            raise RulesError(f"{quote(unused[0])} is stated, but {source} has no use for it")


def _checked(keyword: str, value: object) -> Any:
    match keyword, value:
        case "table", str() | int() if not isinstance(value, bool):
            return value
        case "rows", str() if value in ROWS_DO:
            return value
        case "cells", str() if value in _CELLS:
            return value
        case "columns", str(text):
            return _checked(keyword, [part.strip() for part in text.split(",")])
        case "columns", [*parts] if len(parts) in (3, 4) and all(map(_is_plain, parts)):
            return tuple(map(cell_text, parts))
        case "blank", _ if _is_plain(value):
            return cell_text(value)
        case "read", {**marks} if all(map(_is_plain, [*marks, *marks.values()])):
            return {cell_text(mark): cell_text(meaning) for mark, meaning in marks.items()}
    wanted = {
        "table": "a name or a number from 1",
        "rows": listing(ROWS_DO),
        "cells": listing(_CELLS),
        "columns": f"A,B,RESULT, A,B,WINS,LOSSES or A,B,WINS,{GAMES}COLUMN",
        "blank": "what a cell may hold, such as 1, 50% or draw",
        "read": "a text and a value for each mark, such as immune=0",
    }
    raise InputError(f"{keyword} takes {wanted[keyword]}, not {quote(str(value))}")


def _is_plain(value: object) -> bool:
    return (isinstance(value, str) or as_number(value) is not None) and bool(cell_text(value))


class Cell(NamedTuple):
    """`figures` are those of a cell with several: both sides', or wins, losses and draws."""

    kind: Kind
    value: float = 0
    is_percent: bool = False
    has_sign: bool = False
    figures: tuple[float, ...] = ()
    trouble: str = ""


def faulty(trouble: str) -> Cell:
    return Cell("fault", trouble=trouble)


BLANK, DRAW = Cell("blank"), Cell("word", 0)
UNCALCULATED = "a formula in"

_UNREADABLE = faulty("is not a result: use a number, 60%, 6-4, or win, lose or draw")
_RESULTS = {
    1: "w win wins won beat beats victory strong advantage 勝 勝ち",
    -1: "l lose loses loss lost loose weak disadvantage 負 負け",
    0: "d t draw draws tie ties tied even neutral = △ あいこ 引き分け",
}
_WORDS = {word: result for result, words in _RESULTS.items() for word in words.split()}
_CROSSES = {"✗", "✘", "❌", "✖", "☒", "no", "n", "false"}
_TICKS = {"yes", "y", "true", "o", "v", "x", "×", "*", "+", "•", "√"}  # noqa: RUF001
_DASHES = str.maketrans("\u2010\u2012\u2013\u2014\u2212\u2044", "-----/")
_DIGITS = r"(?:\d[\d.,]*+|[.,]\d++)(?:e[-+]?\d++)?"
_NUMBER = re.compile(rf"[x×*]? ?([-+±]?) ?(?:(\d+) )?({_DIGITS})(?:/(\d+))? ?([x×%]?)")  # noqa: RUF001
_SCORE = re.compile(rf"({_DIGITS}) ?[-:/] ?({_DIGITS})")
_PAYOFFS = re.compile(r"\(? ?([-+]?[\d.]+) ?[,;] ?([-+]?[\d.]+) ?\)?")
_COUNTS = r"(\d+(?:\.5)?) ?- ?(\d+(?:\.5)?)(?: ?- ?(\d+))?"
_RATE = r"(\d+(?:[.,]\d+)?) ?%"
_RECORD = re.compile(rf"{_COUNTS}(?: \(?{_RATE}\)?)?")  # as in "7-3-0 (70%)"
_RATE_FIRST = re.compile(rf"({_RATE}) \((?:({_COUNTS})|(?:n ?= ?)?\d+(?: games| matches)?)\)")
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])\w*\.?"
_DATE = (
    r"\d+([/.])\d+\1\d+.*|(?:19|20)\d\d-[01]\d-\d\d.*|\d\d?-\d\d?-(?:19|20)\d\d.*|0\d-0\d-\d\d"
    rf"|\d+:\d\d:\d\d.*|\d+\.?[- /]{_MONTH}(?:[- /]\d+)?|{_MONTH}[- /]\d+|\d+月\d+日"
)
_SPOILT = {  # by a spreadsheet
    r"#[a-z/0]+[!?]?(?: in \w+)?|err:\d+.*": "is not a result, but an error of the spreadsheet's",
    f"{UNCALCULATED} .*": "was never calculated: open it in a spreadsheet, and save it as .xlsx",
    _DATE: "is a date or a time: a spreadsheet makes one of 6-4, unless the cell is text",
}


class Notation:
    """Reads cells as the user states, and with what the table shows of its commas and points."""

    def __init__(self, texts: Collection[str], separator: str, reading: Reading) -> None:
        """`separator` stood between the cells. Between commas, a point is a decimal point."""
        self._reading, tidy = reading, list(map(_tidy, texts))
        self._has_pairs = any(_PAYOFFS.fullmatch(t) and re.search(r"\(|, |, ?-", t) for t in tidy)
        numbers = " ".join(t for t in tidy if _NUMBER.fullmatch(t) or _SCORE.fullmatch(t))
        marks = set(re.findall(r"([.,])(?!\d{3}\b)", numbers) + re.findall(r"\b0([.,])", numbers))
        self._comma = "," in marks or (separator == ";" and "," in numbers and "." not in marks)
        self._point = "." in marks
        # Among whole numbers, 1.000 and 1.500 are how much of Europe writes thousands.
        has_whole_numbers = any(re.fullmatch(r"[-+]?[1-9]\d+", t) for t in tidy)
        self._point_may_group = separator != "," and has_whole_numbers and not self._point
        self.meanings = {text: self._read(text) for text in texts}

    def _read(self, text: str) -> Cell:
        if stated := self._reading.meaning(text):
            cell = alone(stated)
            return faulty(f"is given a value that {cell.trouble}") if cell.trouble else cell
        text = _tidy(text)
        if re.fullmatch(r"[-.·\\]*|n/?a", text):
            return BLANK
        if text in _CROSSES | _TICKS or (len(text) == 1 and is_symbol(text) and text != "△"):
            return Cell("mark", text not in _CROSSES)
        text = bare(text) if text not in _WORDS else text
        spoilt = (faulty(why) for form, why in _SPOILT.items() if re.fullmatch(form, text))
        cell = _word(text) or next(spoilt, None) or self._record(text) or self._numeric(text)
        if math.isnan(cell.value) and re.search(r"\d[.,]\d{3}\b", text):
            return faulty("may have thousands or decimals")
        return cell if math.isfinite(cell.value) else _UNREADABLE

    def _record(self, text: str) -> Cell | None:
        """Wins, losses and draws, or wins and losses with their rate."""
        if turned := _RATE_FIRST.fullmatch(text):
            return self._record(f"{turned[3]} {turned[1]}") if turned[3] else self._read(turned[1])
        if not ((record := _RECORD.fullmatch(text)) and (record[3] or record[4])):
            return None
        won, lost, drawn = figures = tuple(float(count or 0) for count in record.groups()[:3])
        if record[4] and won + lost:
            # A rate may count draws as no wins, as halves, or not at all.
            rates = won / sum(figures), (won + drawn / 2) / sum(figures), won / (won + lost)
            if all(abs(100 * rate - self._float(record[4])) > 1 for rate in rates):
                return faulty("has a rate that does not go with its wins, losses and draws")
        return Cell("record", won - lost, figures=figures)

    def _numeric(self, text: str) -> Cell:
        if self._has_pairs and (pair := _PAYOFFS.fullmatch(text)):
            mine, theirs = sides = self._float(pair[1]), self._float(pair[2])
            return Cell("payoff", mine if mine == -theirs else less(*sides), figures=sides)
        if score := _SCORE.fullmatch(text):
            sides = self._float(score[1]), self._float(score[2])
            # 6/4 and 55/45 are both sides, and 1/2 is a fraction.
            is_out_of_ten = sum(sides) in (10, 100) and self._reading.cells in ("", "rates")
            if "/" not in text or is_out_of_ten or self._reading.cells == "counts":
                return Cell("score", less(*sides), figures=sides)
            if sides[0] > sides[1] and not self._reading.cells:
                return faulty("may be a fraction, or the games that each side won")
        if not (number := _NUMBER.fullmatch(text)) or (number[2] and not number[4]):
            return _UNREADABLE
        sign, whole, digits, below, unit = number.groups()
        value = self._float(digits)
        if below:
            value = float(whole or 0) + value / (float(below) or math.nan)
        if unit == "%":
            value = float(f"{value / 100:.15g}")
        return Cell("number", -value if sign == "-" else value, unit == "%", sign in ("+", "-"))

    def _float(self, digits: str) -> float:
        """The number, or NaN if there is none or no telling which."""
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits) and not self._comma:
            is_shown = self._point or digits.count(",") > 1 or self._reading.cells == "counts"
            digits = digits.replace(",", "") if is_shown else "nan"
        elif re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+,\d+", digits):
            digits = digits.replace(".", "")
        elif re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits):
            digits = "nan" if self._comma or self._point_may_group else digits
        try:
            return float(digits.replace(",", "."))
        except ValueError:
            return math.nan


@lru_cache(maxsize=4096)
def alone(text: str) -> Cell:
    """What a text says with no table round it."""
    return Notation([text], ";", Reading()).meanings[text]


def is_result(text: str) -> bool:
    return alone(text).kind not in ("blank", "mark", "fault")


def record_of(cell: Cell) -> tuple[float, ...]:
    """A cell as wins, losses and draws. A word is one game, and a number is so many wins."""
    if cell.kind == "word":
        return tuple(float(cell.value == outcome) for outcome in (1, -1, 0))
    return (*(cell.figures or (cell.value, 0)), 0)[:3]


def _tidy(text: str) -> str:
    spaced = "".join(f" {c}" if unicodedata.decomposition(c)[:5] == "<frac" else c for c in text)
    spaced = re.sub(r"(?<=\d)\s(?=\d{3}\b(?!/))", "", spaced)  # thousands
    return " ".join(fold(spaced).translate(_DASHES).removeprefix("'").split())


def _word(text: str) -> Cell | None:
    """A result in words: "W", "loses to", "You win!" or "Computer wins"."""
    text = re.sub(r" (to|against|with)$", "", text.rstrip("!."))
    subject, _, verb = text.rpartition(" ")
    if verb not in _WORDS or (subject and not side_of(subject)):
        return None
    return Cell("word", _WORDS[verb] * (side_of(subject) or 1))
