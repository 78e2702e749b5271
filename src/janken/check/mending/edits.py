"""All the edits of a file, in the order in which a teacher would think of them.

A cost of 1 is for a slip that is nearly certain, 2 for the common ones, and 4 for the far-fetched.
"""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations, groupby, product

from janken.check.mending.code import Change, Code, Splice, Token
from janken.check.mending.slips import slips_in

Offers = Iterator[tuple[float, str]]  # other texts for a token, with their costs

_MOST_OFFERED = 16  # from the file for one token, nearest first
_POINTS = (0, 1, 2, 3, 6)
_COLUMNS = {letter: column for column in ("ABC", "XYZ") for letter in column}
_DEFINES = ("def", "function")
_OPPONENT = re.compile(r"(?i)op|el[fv]|the|enemy|rival|other|first|left")
# Any of a group may have been written for another.
_CONFUSED: dict[float, str] = {
    2: "+ -, += -= =, < <= > >=, and or, && ||, ++ --, break continue, if elif, True False, "
    "true false, in of, readline readlines read, strip lstrip rstrip",
    2.6: "== !=, === !==",
    3: "== is, == === =, += ==, += +, += *=, % / //, + *, & and &&, | or ||, == in, let const, "
    "min max, sum len max, set list, append extend, upper lower, toUpperCase toLowerCase, "
    "keys values items, map forEach filter, indexOf includes, split splitlines, replace replaceAll",
    4: "+ - * / // %, == < <= > >=, === < <= > >=, != < >, !== < >, if while",
}
_GROUPS = [(cost, group.split()) for cost, text in _CONFUSED.items() for group in text.split(",")]
# What works, but nobody would write: `len(f) - 0`, `score +=+ x`, `lines[0:]`, `me == me`.
_POINTLESS = re.compile(r"[-+] ?0\b|[*/] ?1\b|\+= ?\+|\[0:]|slice\(0\)|\b(\w+) ?==+ ?\1\b")


def changes_in(code: Code, guides: list[str]) -> list[Change]:
    """`guides` are the paths by which it could open the user's guide."""
    functions = "|".join(re.escape(t.text) for t in code.tokens if t.before in _DEFINES)
    calls = re.compile(rf"\b(?:print|log|sum|reduce|{functions})\b\(")
    edits = (*slips_in(code), *_replacements(code, guides), *_swaps(code))
    changes: dict[str, Change] = {}
    for cost, splices in sorted(edits, key=lambda edit: edit[0]):
        lines = code.spliced(splices)
        old, new = "\n".join(code.lines[index] for index in lines), "\n".join(lines.values())
        # `3 + 0` is not pointless in a file that has such sums.
        is_pointless = any(match[0] not in code.text for match in _POINTLESS.finditer(new))
        leaves_the_margin = new[:1].isspace() and not old[:1].isspace()
        silences = leaves_the_margin or not set(calls.findall(old)) <= set(calls.findall(new))
        changes.setdefault(str(lines), Change(cost + 3 * is_pointless, lines, silences))
    return sorted((c for c in changes.values() if c.lines), key=lambda change: change.cost)


def _replacements(code: Code, guides: list[str]) -> Iterator[tuple[float, list[Splice]]]:
    """Another token is likelier if it has these neighbours elsewhere, and the old one has not."""
    pairs = Counter((token.before, token.text) for token in code.tokens)
    keys = [t.text for t in code.tokens if t.after == ":" and t.before in ("{", ",")]
    has_a_table = len(code.counts.keys() & "45789") > 2  # of each round's whole points
    by_role = {role: list(group) for role, group in groupby(sorted(code.tokens, key=_role), _role)}
    for token in code.tokens:
        alike = sorted(by_role[_role(token)], key=lambda other: abs(other.line - token.line))
        near = list(dict.fromkeys(other.text for other in alike))[:_MOST_OFFERED]
        offers = [(cost, new) for cost, group in _GROUPS if token.text in group for new in group]
        if token.kind == "number":
            old = int(token.text)
            for n in sorted({*range(10), old - 1, old + 1, -old, *map(int, near)}):
                is_odd = old in _POINTS and n not in _POINTS and not has_a_table  # as `WIN = 7`
                offers.append((2 + 1.6 * is_odd + (abs(n - old) > 1) / 6, str(n)))
        elif token.kind == "string":
            offers += _strings(token.text, near + keys, guides)
        elif token.kind == "name":
            offers += _names(token, near, code)
        old_fit = (pairs[token.before, token.text] > 1) + (pairs[token.text, token.after] > 1)
        weight = 0.4 if token.kind == "name" else 0.1
        for cost, new in offers:
            new_fit = ((token.before, new) in pairs) + ((new, token.after) in pairs)
            yield cost + old_fit / 10 - new_fit * weight, [(*token.span, new)]


def _swaps(code: Code) -> Iterator[tuple[float, list[Splice]]]:
    """An order is unlikely to be wrong if the file repeats it, or the opponent comes first."""
    for line in (list(group) for _, group in groupby(code.tokens, key=lambda token: token.line)):
        for (here, one), (there, other) in combinations(enumerate(line), 2):
            if one.kind and _role(one) == _role(other):
                cost = 2.2 + min(there - here, 20) / 15 + (one.after == ":") / 2
                cost += (code.text.count(code.text[one.span[0] : other.span[1]]) > 1) / 2
                cost += bool(_OPPONENT.match(one.text)) / 3 + (line[0].text in _DEFINES)
                yield cost, [(*one.span, other.text), (*other.span, one.text)]


def _strings(string: str, near: list[str], guides: list[str]) -> Offers:
    """A message is never replaced, and only an input's path by the guide's."""
    quote, old = string[0], string[1:-1]
    offers: list[tuple[float, str]] = []
    if "{" in old:
        yield 1, f"`{old}`" if "${" in old else f"f{string}"
    elif re.search(r"\w[./\\]\w|(?i:input|test|ample)", old):
        offers += ((1.5, path) for path in guides if not re.search(r"\b(out|te?mp)", old))
    elif not re.search(r":|[a-z]{3} \w+ ", old):
        yield (2.8, old) if old else (1.5, "0")  # a name or a number, in quotes
        others = [other.strip("\"'`") for other in near if not re.search(r"[./:{]", other)]
        if re.fullmatch(r"(\\[rn]|\W)*", old):
            others = [r"\n", " ", r"\r\n", ""]
        elif re.fullmatch(r"[ABCXYZ ]{1,3}", old.upper()):
            others += map("".join, product(*(_COLUMNS.get(each, each) for each in old.upper())))
        offers += ((2.8 - _likeness(old, new), new) for new in others)
    yield from ((cost, quote + new + quote) for cost, new in offers)


def _names(token: Token, near: list[str], code: Code) -> Offers:
    is_lone, is_set = code.counts[token.text] == 1, token.after == "=" or token.before in _DEFINES
    is_fixed = token.before in (*_DEFINES, "const") or (token.before, token.after) == (".", "(")
    for other in near:
        likeness = _likeness(token.text, other)
        if is_lone and likeness > 0.7:  # a misspelling, which is mended where it is used
            yield 1.5 + 2.5 * is_set, other
        elif not (is_lone or is_fixed):
            yield 3.5 - likeness / 2 - (code.counts[other] == 1), other
    if is_lone:
        yield 3, f'"{token.text}"'


def _role(token: Token) -> tuple[str, bool, bool]:
    """A token is replaced only by others of its role."""
    return token.kind or "", token.before == ".", token.after == "("


@lru_cache(maxsize=4096)
def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.lower(), other.lower()).ratio()
