"""Cuts a line into words, and its words into clauses."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from janken.rules.formats.names import is_symbol
from janken.rules.spelling import fold

STOP = "."
STAKE = re.compile(
    r"(?:(?:by|for|worth|stake:?|wins?) )?[+x\xd7]?(-?\d+(?:\.\d+|,\d{1,2})?)"
    r"(?:[x\xd7]| ?[^\W\d]{2,})?"
)
_TOKEN = re.compile(
    r'"(?P<a>[^"]+)"|[“„](?P<b>[^“”]+)[”“]|«(?P<c>[^»]+)»'
    r"|['\u2018](?P<d>[^'\u2019]+)['\u2019](?!\w)"
    r"|\([^()]*\)|[-=]{1,3}>|[<>=]+|\d+,\d+\b"
    r"|(?:[^\s,;:&<>=()\"!.\u2014→-]|[.!](?=\w)|-(?!-?>))+|\S"
)
_JOINS = {
    **dict.fromkeys([",", ";", "but", "while", "whereas"], ","),
    **dict.fromkeys(["and", "&", "or", "und", "et"], "and"),
    **dict.fromkeys([":", "-", "--", "\u2013", "\u2014", "->", "-->", "=>", "→", "so"], ":"),
    **dict.fromkeys(".!", STOP),
}
_BEFORE_A_LIST = ("beats", "defeats", "to", "by", "with", "against")  # "Rock beats: a, b"
_NO_BREAK = {("vs", STOP), *((word, ":") for word in _BEFORE_A_LIST)}
_COMPARES = ("<", ">", "=")


class Word(NamedTuple):
    text: str
    key: str
    is_name: bool = False  # in quotes, or declared


@dataclass
class Clause:
    join: str  # what stands before it: ",", "and", ":" or STOP
    words: list[Word] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)  # what stood in brackets


def words_of(text: str) -> list[Word]:
    return [
        _word(token[token.lastgroup].strip(), True) if token.lastgroup else _word(token[0], False)
        for token in _TOKEN.finditer(text)
    ]


@lru_cache(maxsize=4096)
def _word(text: str, is_name: bool) -> Word:
    return Word(text, fold(text), is_name)


def is_emoji(word: Word) -> bool:
    return not word.is_name and word.text not in _JOINS and all(map(is_symbol, word.text))


class LongNames:
    """Finds names of several words, once they have been quoted or declared."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {tuple(word.key for word in words_of(name)): name for name in names}
        self._lengths = sorted({len(keys) for keys in self._names if keys}, reverse=True)

    def joined(self, words: list[Word]) -> Iterator[Word]:
        keys = tuple(word.key for word in words)
        start = 0
        while start < len(words):
            length = next((n for n in self._lengths if keys[start : start + n] in self._names), 0)
            if length and (length > 1 or words[start].key in _JOINS):
                name = self._names[keys[start : start + length]]
                yield Word(name, fold(name), True)
            else:
                yield words[start]
            start += length or 1


def clauses_of(words: Iterable[Word]) -> list[Clause]:
    clauses = [Clause(STOP)]
    for word in words:
        last = clauses[-1]
        if word.is_name:
            last.words.append(word)
        elif word.text.startswith("(") and word.text.endswith(")"):
            last.asides.append(word.text[1:-1])
        elif last.words and (last.words[-1].key, word.text) in _NO_BREAK:
            continue
        elif join := _JOINS.get(word.key):
            if last.words:
                clauses.append(Clause(join))
            elif join == STOP:
                last.join = STOP
        elif word.text in _COMPARES and any(w.text in _COMPARES for w in last.words):
            clauses.append(Clause(STOP, [last.words[-1], word]))  # a > b > c
        else:
            last.words.append(word)
    if len(clauses) > 1 and not clauses[-1].words:
        clauses[-2].asides += clauses[-1].asides
    return [_with_stake_aside(clause) for clause in clauses if clause.words]


def said(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


def _with_stake_aside(clause: Clause) -> Clause:
    """A closing "by 3" or "for 3 points" is an aside, but not in "1 is beaten by 3"."""
    keys = [word.key for word in clause.words]
    for start in range(max(len(keys) - 3, 1), len(keys) - 1):
        is_passive = start > 1 and keys[start - 2] in ("is", "are", "get", "gets")
        if keys[start] in ("by", "for", "worth") and not is_passive:
            stake = said(clause.words[start:])
            if STAKE.fullmatch(fold(stake)):
                return Clause(clause.join, clause.words[:start], [stake, *clause.asides])
    return clause
