"""The words of a sentence: cut into clauses, and what a verb says about who wins."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from janken.rules.spelling import fold, is_symbol

STOP = "."
STAKE = re.compile(
    r"(?:(?:by|for|worth|stake:?|wins?) )?[+x\xd7]?(-?\d+(?:\.\d+|,\d{1,2})?)"
    r"(?:[x\xd7]| ?(?:point|pt|step|space|square|pace|coin|chip|damage|dmg|hp|health|live)s?)?"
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
BEFORE_A_LIST = ("beats", "defeats", "to", "by", "with", "against")  # "Rock beats: a, b"
_NO_BREAK = {("vs", STOP), *((word, ":") for word in BEFORE_A_LIST)}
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


_BEING = r"(?:is|are|was|were|gets?|got|be|been)"
_HELPERS = rf"(?:{_BEING}|has|have|can|will|also|always|only|still|\w+ly)"
_PARTICLES = (
    "about|above|across|after|against|along|among|apart|around|as|at|away|back|before|behind|below"
    "|beneath|between|by|down|for|from|in|inside|into|like|near|no|of|off|on|onto|out|over|past"
    "|than|through|to|under|up|upon|vs|with|within|without"
)
_SIMPLE = re.compile(rf"(?:{_HELPERS} )*\S+(?: (?:{_PARTICLES}|\w{{3,}}ly))*")
_PHRASE = re.compile(rf"\w+s .+ (?:{_PARTICLES})")
# What a verb says of the shape before it, by the first of these that fits. None is a doubt.
_SENSES = {
    r"\b(?:not?|less|never|cannot|rarely|hardly|nothing|un\w+ed by)\b|n['\u2019]t|[<>=]{2}": None,
    r"=|\b(?:draws?|drew|ties?|tied|even|neutral|equals?) (?:with|against|vs|to)$|^equals?$": 0,
    r"<|\b(?:loo?ses?|lost|losing|yields?|succumbs?|surrenders?|weak(?:er)?|vulnerable|inferior)"
    r" (?:out |\w+ly )?(?:to|against|vs|versus|than)$|\b(?:verliert|pierde|perde?|проигрывает)\b"
    rf"|^falls? to$|\b(?:{_BEING} .*|beaten|defeated|countered|crushed|covered|cut) by$": -1,
    r"^>$|\b(?:wins?|won|strong(?:er)?|good|better|effective|superior|immune|resistant)"
    r" (?:against|over|vs|to|than)$|^(?:float|step|stomp|feed|prey|shine|fire)s? (?:on|at)$": 1,
    # "Falls into", "defers to" and "is trapped in" may all tell of a loss.
    r" (?:to|against|in|into|inside|on|upon|at|from|near|with|by|under\w*|be(?:neath|low|fore))$"
    rf"|^(?!gets?(?:$| (?:{_PARTICLES})\b))(?:{_HELPERS} )*{_BEING}\b|^(?:draws?|ties?|v|\W+)$"
    r"|\b(?:neither|nor|nicht|unless|if|sometimes|loo?ses?|lost|weak\w*(?<!ens)|disadvantage|behind"
    r"|vs|versus|dies?|fears?|fails?|flees?|bounces?|stalemates?|meets?|matches)\b": None,
}


@lru_cache(maxsize=1024)
def sense_of(verb: str) -> int | None:
    """1 if the shape before the verb wins, -1 if it loses, 0 for a draw, and None for a doubt.

    A plain verb such as "crushes" or "puts out" is a win.
    """
    return next((sense for form, sense in _SENSES.items() if re.search(form, fold(verb))), 1)


def is_simple(verb: str) -> bool:
    """Whether no word of the verb could be part of a name: "puts out", but not "game beats"."""
    return bool(_SIMPLE.fullmatch(fold(verb)))


def is_phrase(verb: str) -> bool:
    """Whether a longer verb begins and ends as verbs do: "blocks growth of"."""
    return bool(_PHRASE.fullmatch(fold(verb)))


def is_a_small_word(word: Word) -> bool:
    """Whether it is a helper or a particle, which is no verb by itself: "is", "with", "by"."""
    return bool(re.fullmatch(f"{_HELPERS}|{_PARTICLES}|the|an?|my|our|your|this", word.key))
