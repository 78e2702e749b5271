"""How the user says that a table is to be read. What is stated here is never worked out."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from janken.errors import InputError, RulesError
from janken.rules.formats.sheets import cell_text
from janken.rules.questions import ROWS_DO
from janken.rules.schema import as_number
from janken.rules.spelling import fold
from janken.text import listing, quote

GAMES = "games="

_CELLS = ("multipliers", "rates", "counts", "stakes")

Keywords = Mapping[str, object]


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
