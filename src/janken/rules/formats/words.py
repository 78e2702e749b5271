"""The words of a sentence: cut into clauses, and what a verb says about who wins.

A name in double quotes is one word, and keeps its quotes.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from janken.rules.spelling import fold, is_symbol

STOP = "."
STAKE = re.compile(
    r"(?:(?:by|for|worth|stake:?|wins?) )?[+x\xd7]?(-?\d+(?:\.\d+|,\d{1,2})?)"
    r"(?:[x\xd7]| ?(?:point|pt|step|space|square|pace|coin|chip|damage|dmg|hp|health|live)s?)?"
)
_TOKEN = re.compile(
    r'"[^"]+"|\([^()]*\)|[-=]{1,3}>|[<>=]+|\d+,\d+\b'
    r"|(?:[^\s,;:&<>=()\"!.\u2014→-]|[.!](?=\w)|-(?!-?>))+|\S"
)
_JOINS = {
    **dict.fromkeys([",", ";", "but", "while", "whereas"], ","),
    **dict.fromkeys(["and", "&", "or", "und", "et"], "and"),
    **dict.fromkeys([":", "-", "--", "\u2013", "\u2014", "->", "-->", "=>", "→", "so"], ":"),
    **dict.fromkeys(".!", STOP),
}
_NO_BREAK = re.compile(r"vs\.|(?:beats|defeats|to|by|with|against):")  # "Rock beats: a, b"
_COMPARES = {"<", ">", "="}
_ARTICLES = ("the", "a", "an", "both")


class Clause(NamedTuple):
    """`join` stands before it: ",", "and", ":" or STOP. An aside is a stake, verdict or comment."""

    join: str
    words: list[str]
    asides: list[str]


@lru_cache(maxsize=4096)
def key(word: str) -> str:
    return fold(word.strip('"'))


def clauses_of(text: str) -> list[Clause]:
    clauses, tokens = [Clause(STOP, [], [])], _TOKEN.findall(text)
    for before, word, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        last, join = clauses[-1], _JOINS.get(word.lower())
        is_a_label = join == ":" and last.join == STOP and len(last.words) == 1  # "Rock: beats a"
        adorns = all(map(is_symbol, word)) and (before[:1].isupper() or after[:1].isupper())
        if is_a_label or (adorns and not join) or _NO_BREAK.fullmatch(before.lower() + word):
            continue
        if join:
            clauses.append(Clause(join if last.words or last.join != STOP else STOP, [], []))
        elif word[0] == "(" and word[-1] == ")":
            last.asides.append(word[1:-1])
        elif word in _COMPARES and _COMPARES & {*last.words}:
            clauses.append(Clause(STOP, [last.words[-1], word], []))  # a > b > c
        else:
            last.words.append(word)
    kept: list[Clause] = []
    for clause in map(_without_articles, map(_with_stake_aside, clauses)):
        is_a_verdict = clause.words[1:] in (["wins"], ["win"])  # "Rock vs Paper: Paper wins"
        is_a_draw = clause.join == ":" and fold(" ".join(clause.words)) in ("draw", "tie")
        if kept and (is_a_verdict or is_a_draw or not clause.words):
            kept[-1].asides.extend(filter(None, [" ".join(clause.words), *clause.asides]))
        elif clause.words:
            kept.append(clause)
    return kept


def _with_stake_aside(clause: Clause) -> Clause:
    """A closing "by 3" or "for 3 points" is an aside, but not in "1 is beaten by 3"."""
    join, words, asides = clause
    for start in range(max(len(words) - 3, 1), len(words) - 1):
        stake = fold(" ".join(words[start:]))
        is_passive = start > 1 and words[start - 2] in ("is", "are", "get", "gets")
        if stake.startswith(("by ", "for ", "worth ")) and STAKE.fullmatch(stake):
            return clause if is_passive else Clause(join, words[:start], [stake, *asides])
    return clause


def _without_articles(clause: Clause) -> Clause:
    """In "Rock beats A" and in "A beats Rock", A is a name."""
    if len(clause.words) < 2:
        return clause
    first, *middle, last = clause.words
    middle = [word for word in middle if word.lower() not in _ARTICLES]
    is_an_article = first.lower() in _ARTICLES and not is_simple(" ".join(middle))
    return clause._replace(words=[first, *middle, last][is_an_article:])


_BEING = r"(?:is|are|was|were|gets?|got|be|been)"
_HELPERS = rf"(?:{_BEING}|has|have|can|will|also|always|only|still|\w+ly)"
_PARTICLES = (
    "about|above|across|after|against|along|among|apart|around|as|at|away|back|before|behind|below"
    "|beneath|between|by|down|for|from|in|inside|into|like|near|no|of|off|on|onto|out|over|past"
    "|than|through|to|under|up|upon|vs|with|within|without"
)
_SIMPLE = re.compile(rf"(?:{_HELPERS} )*\S+(?: (?:{_PARTICLES}|\w{{3,}}ly))*")
PHRASE = re.compile(rf"\w+s .+ (?:{_PARTICLES})")  # a longer verb, as RPS-15's "blocks growth of"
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


def is_a_small_word(word: str) -> bool:
    """Whether it is a helper or a particle, which is no verb by itself: "is", "with", "by"."""
    return bool(re.fullmatch(f"{_HELPERS}|{_PARTICLES}|the|my|y?our|this|it|[<>=]", word.lower()))
