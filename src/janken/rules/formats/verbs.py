"""What a verb says about who wins."""

import re
from functools import lru_cache

from janken.rules.spelling import fold

_BEING = r"(?:is|are|was|were|gets?|got|be|been)"
_HELPERS = rf"(?:{_BEING}|has|have|can|will|also|always|only|still|\w+ly)"
_PARTICLES = (
    "about|above|across|after|against|along|among|apart|around|as|at|away|back|before|behind|below"
    "|beneath|between|by|down|for|from|in|inside|into|like|near|no|of|off|on|onto|out|over|past"
    "|than|through|to|under|up|upon|vs|with|within|without"
)
_SIMPLE = re.compile(rf"(?:{_HELPERS} )*\S+(?: (?:{_PARTICLES}|\w{{3,}}ly))*")
_PHRASE = re.compile(rf"\w+s .+ (?:{_PARTICLES})")
_DRAWS = re.compile(
    r"=|\b(?:draws?|drew|ties?|tied|even|neutral|equals?|level) (?:with|against|vs|to)$"
    r"|\b(?:draw|tie) (?:with|against)\b|^equals?$"
)
_LOSES = re.compile(
    r"<|\b(?:loo?ses?|lost|losing|yields?|succumbs?|surrenders?|submits?|weak(?:er|ness)?"
    r"|vulnerable|inferior|worse|disadvantage) (?:out |\w+ly )?"
    r"(?:to|against|vs|versus|over|than|from|by|with)$"
    r"|\bfalls? (?:prey |victim )?to$|\b(?:verliert|pierde|perde?|проигрывает)\b"
    rf"|\b{_BEING} .*\bby$"
    r"|\b(?:beaten|defeated|countered|bested|killed|destroyed|crushed|smashed|covered|cut) by$"
)
_DENIED = re.compile(
    r"\b(?:not|never|cannot|rarely|hardly|nothing|un\w+ed by)\b|n['\u2019]t\b|^[<>=]{2}"
)
_IN_DOUBT = re.compile(
    r"\b(?:no (?:match|effect|chance)|neither|nor|nicht|unless|if|sometimes|loo?ses?|lost|weak"
    r"|vs|versus|dies?|fears?|afraid|fails?|struggles?|suffers?|flees?|bounces?|stalemates?)\b"
    r"|^(?:draws?|ties?|v|meets?|matches)$|^\W+$"
    r"|\b(?:falls?|sinks?|drowns?|melts?|burns?|dissolves?) (?:in|into)$"
    r"|\b(?:breaks?|shatters?) (?:on|against)$|\b(?:bows?|concedes?|gives? \w+) to$"
    r"|\b(?:runs?|away|damage) from$|\b(?:ineffective|useless|bad|poor|susceptible)\b"
    r"|\w[^s\W] by$"  # "piloted by" has no "is", and "flies by" is no passive
)
# After "is", most words tell of a loss ("is trapped in") or of nothing ("is next to").
_IS_SOMETHING = re.compile(rf"(?!gets?(?:$| (?:{_PARTICLES})\b))(?:{_HELPERS} )*{_BEING}\b")
_IS_BETTER = re.compile(
    r"(?<!\bno )(?<!\bless )\b(?:strong|good|great|effective|superior|immune|resistant|victorious"
    r"|dominant|advantaged|better|(?:strong|great|fast|bigg|mighti|hard|tough|sharp)er) \w+$"
)


@lru_cache(maxsize=1024)
def sense_of(verb: str) -> int | None:
    """1 if the shape before the verb wins, -1 if it loses, 0 for a draw, and None for a doubt."""
    verb = fold(verb)
    if verb == ">":
        return 1
    if _DENIED.search(verb):
        return None
    if _DRAWS.search(verb):
        return 0
    if _LOSES.search(verb):
        return -1
    if _IS_SOMETHING.match(verb):
        return 1 if _IS_BETTER.search(verb) else None
    return None if _IN_DOUBT.search(verb) else 1


def is_simple(verb: str) -> bool:
    """Whether no word of the verb could be part of a name: "puts out", but not "game beats"."""
    return bool(_SIMPLE.fullmatch(fold(verb)))


def is_phrase(verb: str) -> bool:
    """Whether a longer verb begins and ends as verbs do: "blocks growth of"."""
    return bool(_PHRASE.fullmatch(fold(verb)))
