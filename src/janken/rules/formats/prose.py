"""Tells a document's rules from its headings and its prose."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from janken.errors import RulesError
from janken.rules.formats.draft import OTHERWISE
from janken.rules.formats.sheets import without_markup
from janken.rules.formats.words import STOP, Clause, clauses_of, is_a_small_word, is_simple, key
from janken.rules.schema import too_many_shapes

_BULLET = re.compile(r"[\s>]*(?:(?:[-*+•·‣◦\u2013\u2014]|\d+[.)])\s+(?:\[[ x]\]\s+)?|[-•](?=\w))")
_NO_SENTENCE = re.compile(r"#.*|//.*|<!--.*|```.*|~~.*|[-=*_~\s]*")
_REMARK = re.compile(r".*:|(?=.*\b(?:same|identical|itself)\b).*\b(?:draws?|ties?|tied)\b.*", re.I)
_FLOURISH = re.compile(r"(?i)\(?\b(?:and,? )?as it always has\b[,)]?")  # ends the five-shape chant
_LEAD = re.compile(r"\S+ (?:beats|defeats|(?:is )?(?:loses|wins|weak|strong|beaten|draws) \w+):")
_SHAPES = re.compile(r"shapes\s*:(.*)", re.IGNORECASE)
_QUOTED = r""""([^"]+)"|[“„«]([^“”»]+)[”“»]|(?<!\w)['\u2018]([^'\u2019]+)['\u2019](?!\w)"""
_USUAL_VERB = re.compile(r"(?:beat|defeat|crushe?|cover|cut|smashe?|win|lose|draw|tie)s?|[<>]")
_WINNER = re.compile(r'(?m)^(?:[-* ]|\d+[.)] )*+(\w+|".+?") (?:\w+s(?: to)?|[<>]) \S+(?:$|,| by)')
_LONGEST_LINE = 100_000
_MOST_WORDS = 20_000
_BRIEF = 7  # words in a clause


class Line(NamedTuple):
    """A line's text without its bullet and markup."""

    number: int
    text: str
    is_item: bool
    clauses: list[Clause]


class Document:
    """The lines that state results, the shapes if a line declares them, and the prose left out.

    In a list or paragraph that is mostly rules, every line is one, but for the first's title.
    Elsewhere a line is one if it has a rule's form.
    """

    def __init__(self, text: str, most_shapes: int) -> None:
        self.declared: list[tuple[str, int]] = []
        self.rest_draw = False
        texts = list(self._texts(_within_limits(text, most_shapes)))
        long = sorted((name for name, _ in self.declared if not name.isalnum()), key=len)
        names = re.compile(rf"(?i){_QUOTED}|(?<!\w)({'|'.join(map(re.escape, long[::-1]))})(?!\w)")
        lines = [Line(*each, clauses_of(names.sub(_in_quotes, each[1]))) for each in texts]
        # A word that both begins a clause and ends one is almost surely a shape.
        clauses = [c.words for line in lines for c in line.clauses if len(c.words) <= _BRIEF]
        firsts = {key(w[0]) for w in clauses if len(w) == 3 or (w[3:] and not w[1].istitle())}
        self.shapes = firsts & {key(words[-1]) for words in clauses}
        is_mixed = len(self.shapes) > 1  # with fewer, nothing tells a rule from prose
        self.shapes |= {key(name) for name, _ in self.declared}
        said = [line for line in lines if not _REMARK.fullmatch(line.text) or self._has_form(line)]
        self.sentences = list(self._sentences(said)) if is_mixed else said
        kept = {line.number for line in self.sentences}
        self.prose = [number for number, text, _ in texts if number not in kept and text[-1] != ":"]

    def _texts(self, lines: list[str]) -> Iterator[tuple[int, str, bool]]:
        for number, whole in enumerate(lines, 1):
            bullet = _BULLET.match(whole)
            line = without_markup(whole[bullet.end() :] if bullet else whole.lstrip(" \t>"))
            line = _FLOURISH.sub("", line).strip()
            if declaration := _SHAPES.match(line):
                self.declared += [(name, number) for name in _names(declaration[1])]
            elif OTHERWISE.fullmatch(line):
                self.rest_draw = True
            elif not _NO_SENTENCE.fullmatch(line):
                yield number, line, bool(bullet)

    def _sentences(self, lines: list[Line]) -> Iterator[Line]:
        places = groupby(enumerate(lines), lambda pair: (pair[1].number - pair[0], pair[1].is_item))
        for _, group in places:
            block = [line for _, line in group]
            telling = [self._has_form(line) or self._joins_shapes(line) for line in block]
            if 2 * sum(telling) >= len(block):
                has_title = block[0] is lines[0] and not (block[0].is_item or telling[0])
                yield from block[has_title:]
            else:
                yield from (line for line, tells in zip(block, telling, strict=True) if tells)

    def _joins_shapes(self, line: Line) -> bool:
        """Whether it begins with a shape, and is no title such as "Rock Paper Scissors"."""
        known = [key(word) in self.shapes for clause in line.clauses for word in clause.words]
        is_brief = all(len(clause.words) <= _BRIEF for clause in line.clauses)
        return is_brief and not all(known) and known[0] and (known[-1] or not known[1])

    def _has_form(self, line: Line) -> bool:
        """Whether a sentence is "Dynamite blasts Twig", and not "Players choose Rock or Paper"."""
        for words in (c.words for c in line.clauses if c.join == STOP and len(c.words) > 2):
            one, *verb, last = words
            ends_in_a_shape = key(last) in self.shapes and len(words) <= _BRIEF
            # "Video game beats Paper" is a fault, which must not pass for prose.
            near = verb if ends_in_a_shape else verb[:1]
            is_usual = any(_USUAL_VERB.fullmatch(key(word)) for word in near)
            acts = [x for x in map(key, verb) if x not in self.shapes and not is_a_small_word(x)]
            is_plain = is_simple(" ".join(verb)) and verb[0].islower() and last.strip('"').istitle()
            has_a_verb = any(is_plain or (ends_in_a_shape and x.endswith("s")) for x in acts)
            if (is_usual or (has_a_verb and " or " not in line.text)) and not is_a_small_word(one):
                return True
        return bool(_LEAD.fullmatch(line.text))  # half a rule, which is a fault too


def _in_quotes(name: re.Match[str]) -> str:
    return f'"{name[name.lastindex or 0].strip()}"' if name[0] else ""


def _within_limits(text: str, most_shapes: int) -> list[str]:
    """Parsing takes time, so first refuse what plainly has too many shapes, or too many words."""
    winners: set[str] = set()
    for rule in _WINNER.finditer(text):
        winners.add(key(rule[1]))
        if len(winners) > most_shapes:
            raise too_many_shapes(most_shapes)
    lines, words = text.split("\n"), set()
    for number, line in enumerate(lines, 1):
        if len(line) > _LONGEST_LINE:
            raise RulesError(f"a line may hold {_LONGEST_LINE:,} characters at most", None, number)
        words.update(line.split())
        if len(words) > _MOST_WORDS:
            cause = too_many_shapes(most_shapes).cause
            raise RulesError(f"{cause}, or more than {_MOST_WORDS:,} different words")
    return lines


def _names(text: str) -> list[str]:
    """The names in `a, b and "c, d"`."""
    parts = re.findall(r'\s*("[^"]*"|“[^”]*”|[^,;]+)', text.strip().removesuffix("."))
    if len(parts) > 1 and parts[-1][0] not in '"“':
        parts[-1:] = re.split(r"(?:^|\s)and\s", parts[-1], maxsplit=1)
    return [name for part in parts if (name := part.strip().strip('"“”'))]
