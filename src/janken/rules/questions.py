"""What a reader asks or remarks when the user could state the answer: as words, and as data."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple, Self

from janken.errors import Fault, RulesError
from janken.machine import join_command
from janken.text import LONGEST_QUOTE, printable, quote

_MOST_MARKS = 12


class Choice(NamedTuple):
    """One answer: a label in words, and the keywords of `Rules.load` that give it."""

    label: str
    keywords: dict[str, Any]

    @property
    def is_open(self) -> bool:
        """Whether it leaves a value empty, for the user to give."""
        return "" in (*self.keywords.values(), *self.keywords.get("read", {}).values())

    @property
    def flags(self) -> str:
        """The keywords as they are typed in a shell."""
        return printable(join_command([*as_flags(self.keywords)]))


ROWS_DO = {way: Choice(f"The rows {way}", {"rows": way}) for way in ("attack", "defend")}
MULTIPLIERS = Choice("The cells are multipliers or bonuses", {"cells": "multipliers"})
RATES = Choice("The cells are win rates", {"cells": "rates"})
COUNTS = Choice("The cells count games won", {"cells": "counts"})
STAKES = Choice("The cells are stakes", {"cells": "stakes"})
OTHER_COLUMNS = Choice("Other columns are meant", {"columns": ""})


def meanings_of(texts: Iterable[str]) -> list[Choice]:
    """An offer to say what each text means. A long one, or one of many, is no mark."""
    marks = [text for text in islice(texts, _MOST_MARKS) if len(text) <= LONGEST_QUOTE]
    return [Choice(f"What {quote(mark)} means", {"read": {mark: ""}}) for mark in marks]


def as_flags(keywords: Mapping[str, Any]) -> Iterator[str]:
    """The words of a command line that state these keywords. An empty value is a placeholder."""
    for keyword, value in keywords.items():
        if keyword == "read":
            texts = [f"{mark}={meaning or 'VALUE'}" for mark, meaning in value.items()]
        elif keyword == "columns" and not isinstance(value, str):
            texts = [",".join(map(str, value))]
        else:
            texts = [str(value) or ("A,B,RESULT" if keyword == "columns" else "VALUE")]
        for text in texts:
            yield from [f"--{keyword}={text}"] if text[0] == "-" else [f"--{keyword}", text]


class Notice(str):
    """A sentence that ends with the flags that would change it. `text` is without them."""

    text: str
    choices: tuple[Choice, ...]

    def __new__(cls, text: str, choices: Sequence[Choice] = ()) -> Self:
        offers = (f"If {c.label[0].lower()}{c.label[1:]}, give {c.flags}." for c in choices)
        notice = super().__new__(cls, " ".join([text, *offers]))
        notice.text, notice.choices = text, tuple(choices)
        return notice


class Question(RulesError):
    """A refusal that one of the `choices` can settle. `text` is the cause without their flags."""

    def __init__(
        self,
        text: str,
        source: str | None = None,
        line: int | None = None,
        faults: Sequence[Fault] = (),
        choices: Sequence[Choice] = (),
    ) -> None:
        super().__init__(text, source, line, faults)
        self.text, self.choices = text, tuple(choices)
        self.cause = "\n  ".join([text, *(f"{c.label}: {c.flags}" for c in choices)])
