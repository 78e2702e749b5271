"""The labels of a table: names of shapes, however decorated, and headings of totals."""

import re
import unicodedata

from janken.rules.spelling import fold

_TOTALS = (
    "totals?|sums?|averages?|avg|means?|summe|gesamt|durchschnitt|mittelwert|somme|moyenne"
    "|suma|promedio|soma|média|totale|totaal|итого|сумма|среднее|合計|平均|总计|合计"
)
_TOTAL = re.compile(
    rf"(?:(?:grand|row|column|col) )?(?:{_TOTALS}|overall)"
    r"(?: \(?(?:wins|losses|scores?|points|damage|win rate|%)\)?)?[.:]?"
)
_REMARK = re.compile(
    rf"\b(?:{_TOTALS}|overall|net|scores?|points|pts|rank|ranking|tier|rating|rate|wins|losses"
    r"|draws|ties|count|median|strength|balance|notes?|remarks?|comments?|description)\b|^[#%Σσ∑]$"
)
_FORMULA = re.compile(r"\s*[-=+@']")


def is_total(label: str) -> bool:
    """Whether a label heads totals, even where both a row and a column have it."""
    return bool(_TOTAL.fullmatch(fold(label)))


def is_remark(label: str) -> bool:
    """Whether a row with no column, or a column with no row, is meant to have none."""
    return bool(_REMARK.search(fold(label)))


def is_symbol(character: str) -> bool:
    """Whether a character is an emoji or a part of one."""
    return unicodedata.category(character) in ("So", "Sk", "Cf") or character in "\ufe0e\ufe0f"


def bare(label: str) -> str:
    """A label folded, and without what may stand round a name: "vs. 🔥 Fire" is "fire"."""
    folded = fold(label)
    plain = "".join(c for c in folded if not is_symbol(c))
    return " ".join(re.sub(r"^\s*(vs\.?|versus|against)[ _]", "", plain).split()) or folded


def abbreviates(short: str, name: str) -> bool:
    """Whether a label is a name with letters left out, as "Fght" is, or the name's own emoji."""
    short, letters = bare(short).rstrip("."), iter(fold(name))
    starts_alike = short[:1] == bare(name)[:1] or not short[:1].isalnum()
    return bool(short) and starts_alike and all(letter in letters for letter in short)


def as_text(name: str) -> str:
    """A name for a CSV. An apostrophe keeps it from being a formula, or a heading of totals."""
    return f"'{name}" if _FORMULA.match(name) or is_total(name) else name


def from_text(label: str) -> str:
    """The name that `as_text` wrote."""
    return label[1:] if as_text(label[1:]) == label else label
