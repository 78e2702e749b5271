"""When two spellings count as the same, and how a name is spelled in a table."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping

TEXT_STYLE = "\ufe0e"
EMOJI_STYLE = "\ufe0f"
SKIN_TONES = "🏻🏼🏽🏾🏿"
TOTALS = (
    "totals?|sums?|averages?|avg|means?|summe|gesamt|durchschnitt|mittelwert|somme|moyenne"
    "|suma|promedio|soma|média|totale|totaal|итого|сумма|среднее|合計|平均|总计|合计"
)

_TOTAL = (
    rf"(?:(?:grand|row|column|col) )?(?:{TOTALS}|overall)"
    r"(?: \(?(?:wins|losses|scores?|points|damage|win rate|%)\)?)?[.:]?"
)
_WITHOUT_EMOJI_STYLE = dict.fromkeys(map(ord, SKIN_TONES + EMOJI_STYLE))


def unstyled(text: str) -> str:
    """The text without skin tones, U+FE0E and U+FE0F."""
    return text.translate(_WITHOUT_EMOJI_STYLE).replace(TEXT_STYLE, "")


def is_symbol(character: str) -> bool:
    """Whether a character is an emoji or a part of one."""
    return unicodedata.category(character) in ("So", "Sk", "Cf") or character in "\ufe0e\ufe0f"


def fold(text: str) -> str:
    """What is left of a spelling without case, outer space, normal form and style."""
    return strict_fold(text.replace(TEXT_STYLE, ""))


def strict_fold(text: str) -> str:
    """`fold`, but with U+FE0E kept. No two shapes of a game share this."""
    caseless = unicodedata.normalize("NFKC", text.translate(_WITHOUT_EMOJI_STYLE)).casefold()
    return unicodedata.normalize("NFKC", caseless).strip()


def is_total(label: str) -> bool:
    """Whether a label heads totals, even where both a row and a column have it."""
    return bool(re.fullmatch(_TOTAL, fold(label)))


def as_text(name: str) -> str:
    """A name for a CSV. An apostrophe keeps it from being a formula, or a heading of totals."""
    return f"'{name}" if re.match(r"\s*[-=+@']", name) or is_total(name) else name


def from_text(label: str) -> str:
    """The name that `as_text` wrote."""
    return label[1:] if as_text(label[1:]) == label else label


class Spellings:
    """Finds the shape that a text spells, given each shape's aliases.

    U+FE0E makes no difference, except in a game that tells two shapes apart by it alone. Stored
    rule files may do that, and must go on opening.
    """

    def __init__(self, aliases: Mapping[str, Iterable[str]]) -> None:
        written = {text: shape for shape in aliases for text in (shape, *aliases[shape])}
        folded = {fold(text): shape for text, shape in written.items()}
        self.keeps_text_style = "" in folded or any(
            folded[fold(text)] != shape for text, shape in written.items()
        )
        self._fold = strict_fold if self.keeps_text_style else fold
        self._shape_of = {self._fold(text): shape for text, shape in written.items()} | written

    def find(self, text: str) -> str | None:
        """The shape's name, or None if the text spells no shape."""
        return self._shape_of.get(text) or self._shape_of.get(self._fold(text))

    def __iter__(self) -> Iterator[str]:
        return iter(self._shape_of)
