"""Tells a document's rules from its headings and its prose."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from janken.errors import RulesError
from janken.rules.formats.draft import OTHERWISE
from janken.rules.formats.sheets import without_markup
from janken.rules.formats.words import (
    BEFORE_A_LIST,
    STOP,
    LongNames,
    Word,
    clauses_of,
    is_a_small_word,
    is_emoji,
    is_phrase,
    is_simple,
    said,
    words_of,
)
from janken.rules.schema import too_many_shapes
from janken.rules.spelling import fold

ARTICLES = ("the", "a", "an", "both")

_BULLET = re.compile(r"[\s>]*(?:(?:[-*+•·‣◦\u2013\u2014]|\d+[.)])\s+(?:\[[ x]\]\s+)?|[-•](?=\w))")
_NO_SENTENCE = re.compile(r"#.*|//.*|<!--.*|```.*|~~.*|[-=*_~\s]*")
_MIRROR = re.compile(r"(?=.*\b(?:same|identical|itself)\b).*\b(?:draws?|ties?|tied)\b.*", re.I)
_FLOURISH = re.compile(
    r"\(?\b(?:and,? )?as it always has\b[,)]?", re.I
)  # ends the five-shape chant
_SHAPES = re.compile(r"shapes\s*:(.*)", re.IGNORECASE)
_USUAL_VERB = re.compile(r"(?:beat|defeat|crushe?|cover|cut|smashe?|win|lose|draw|tie)s?|[<>]")
_PLAIN_RULE = re.compile(
    r"(?m)^(?:[-* ]|\d+[.)] )*+(\w+) (?:[a-z]+s(?: to| with| out| up)?|>) (\w+)(?:\.?$|[, ])"
)
_LONGEST_LINE = 100_000
_MOST_WORDS = 20_000
_LONGEST_CLAUSE = 7  # words


class Line(NamedTuple):
    """A line's text without its bullet and markup."""

    number: int
    text: str
    words: list[Word]
    is_item: bool


class Document:
    """The lines that state results, the shapes if a line declares them, and the prose left out.

    1. In a list or paragraph that is mostly rules, every line is one, but for the first's title.
    2. Elsewhere, a line is one if it has a rule's form and could change the game.
    3. The rest is prose.
    """

    def __init__(self, text: str, most_shapes: int) -> None:
        self.declared: list[tuple[str, int]] = []
        self.rest_draw = False
        lines = list(self._lines(_within_limits(text, most_shapes)))
        quoted = {word.text for line in lines for word in line.words if word.is_name}
        if names := [*quoted, *(name for name, _ in self.declared)]:
            long_names = LongNames(names)
            lines = [line._replace(words=list(long_names.joined(line.words))) for line in lines]
        plain = [[word for word in line.words if not is_emoji(word)] for line in lines]
        self._shapes = _both_first_and_last(plain)
        if len(self._shapes) > 1:  # then emoji only adorn the names
            lines = [line._replace(words=words) for line, words in zip(lines, plain, strict=True)]
        else:
            self._shapes = _both_first_and_last([line.words for line in lines])
        self._is_mixed = len(self._shapes) > 1  # with fewer, nothing tells a rule from prose
        self._shapes |= {fold(name) for name, _ in self.declared}
        later = (word for line in lines for word in line.words[1:] if self._is_shape(word))
        self._capitals = set(map(_has_a_capital, later))  # how the shapes are written
        said_something = [line for line in lines if not self._is_a_remark(line)]
        self.sentences = list(self._sentences(said_something)) if self._is_mixed else said_something
        kept = {line.number for line in self.sentences}
        self.prose = [
            line.number for line in lines if line.number not in kept and line.text[-1] != ":"
        ]
        self.quoted = list(
            {w.text: None for line in self.sentences for w in line.words if w.is_name}
        )

    def _lines(self, lines: list[str]) -> Iterator[Line]:
        lead = ""  # as in "Rock beats:", over a list of shapes
        for number, whole in enumerate(lines, 1):
            bullet = _BULLET.match(whole)
            line = without_markup(whole[bullet.end() :] if bullet else whole.lstrip(" \t>"))
            line = _FLOURISH.sub("", line).strip()
            if _NO_SENTENCE.fullmatch(line):
                continue
            if line.endswith(":"):
                words = line[:-1].split()
                lead = line[:-1] if 1 < len(words) < 5 and words[-1] in BEFORE_A_LIST else ""
            elif lead and bullet and len(line.split()) == 1:
                line = f"{lead} {line}"
            if declaration := _SHAPES.match(line):
                self.declared += [(name, number) for name in _names(declaration[1])]
            elif OTHERWISE.fullmatch(line):
                self.rest_draw = True
            else:
                yield Line(number, line, words_of(line), bool(bullet))

    def _is_a_remark(self, line: Line) -> bool:
        """A heading that ends in a colon, or "The same shapes tie", unless it holds a rule too."""
        if not (line.text.endswith(":") or _MIRROR.match(line.text)):
            return False
        return not any(map(self._has_a_rules_form, _sentences_in(line)))

    def _sentences(self, lines: list[Line]) -> Iterator[Line]:
        places = groupby(enumerate(lines), lambda pair: (pair[1].number - pair[0], pair[1].is_item))
        for _, group in places:
            block = [line for _, line in group]
            telling = list(map(self._looks_like_a_rule, block))
            if 2 * sum(telling) >= len(block):
                has_title = block[0] is lines[0] and not (block[0].is_item or telling[0])
                yield from block[has_title:]
            else:
                yield from filter(self._could_change_the_game, block)

    def _looks_like_a_rule(self, line: Line) -> bool:
        clauses = [_without_article(clause.words) for clause in clauses_of(line.words)]
        if sum(map(len, clauses)) < 3 or self._offers_the_choice(line):
            return False
        if max(map(len, clauses)) > _LONGEST_CLAUSE:
            return self._could_change_the_game(line)
        if self._has_a_rules_form(clauses[0]):
            return True
        endings = [any(map(self._is_shape, clause[-2:])) for clause in clauses]
        if not self._is_shape(clauses[0][0]):
            return all(endings) and len(clauses[0]) > 2
        is_a_title = all(self._is_shape(word) for clause in clauses for word in clause)
        return not is_a_title and (endings[-1] or len(clauses[0]) > 1)

    def _offers_the_choice(self, line: Line) -> bool:
        """As in "Players choose Rock, Paper or Scissors"."""
        keys = {word.key for word in line.words}
        return "or" in keys and keys >= self._shapes and not self._is_shape(line.words[0])

    def _could_change_the_game(self, line: Line) -> bool:
        """Prose that retells the rules cannot: a pair that only it settles is missed aloud."""
        rules = (words for words in _sentences_in(line) if self._has_a_rules_form(words))
        return not self._offers_the_choice(line) and any(
            self.rest_draw
            or not (self._is_shape(words[0]) and any(map(self._is_shape, words[2:5])))
            for words in rules
        )

    def _has_a_rules_form(self, words: list[Word]) -> bool:
        """A name, a verb and a name: "Dynamite blasts Twig", and not "Built with Python"."""
        if len(words) < 3:
            return False
        subject, verb = words[:2]
        known = next((n for n, word in enumerate(words[2:6], 2) if self._is_shape(word)), None)
        phrase = words[1 : known or -1]
        is_a_name = self._is_shape(subject) or not is_a_small_word(subject)
        if not (is_a_name and (is_simple(said(phrase)) or is_phrase(said(phrase)))):
            return False
        if any(_USUAL_VERB.fullmatch(word.key) for word in phrase):
            return True
        goes_on = known and len(words) - known > 4
        if goes_on or all(map(is_a_small_word, phrase)):
            return False
        last = words[known or -1]
        is_a_verb = verb.key.endswith("s") or (verb.text.islower() and subject.text[0].isupper())
        is_like_a_shape = last.is_name or _has_a_capital(last) in self._capitals
        return is_a_verb and is_like_a_shape and not (self._is_shape(verb) or verb.text.istitle())

    def _is_shape(self, word: Word) -> bool:
        return word.is_name or word.key in self._shapes


def _has_a_capital(word: Word) -> bool:
    return word.text[0].isupper() and not word.text[1:].isupper()


def _sentences_in(line: Line) -> list[list[Word]]:
    """The first clause of each sentence."""
    return [
        _without_article(clause.words) for clause in clauses_of(line.words) if clause.join == STOP
    ]


def _within_limits(text: str, most_shapes: int) -> list[str]:
    """Parsing takes time, so first refuse what plainly has too many shapes, or too many words."""
    names: set[str] = set()
    for rule in _PLAIN_RULE.finditer(text):
        names.add(rule[1].lower())
        if rule[0][-1] != " ":
            names.add(rule[2].lower())
        if len(names) > most_shapes:
            raise too_many_shapes(most_shapes)
    if len({name.lower() for name in set(re.findall(r'"([^"\n]+)"', text))}) > most_shapes:
        raise too_many_shapes(most_shapes)
    lines, words = text.split("\n"), set()
    for number, line in enumerate(lines, 1):
        if len(line) > _LONGEST_LINE:
            raise RulesError(f"a line may hold {_LONGEST_LINE:,} characters at most", None, number)
        words.update(line.split())
        if len(words) > _MOST_WORDS:
            cause = too_many_shapes(most_shapes).cause
            raise RulesError(f"{cause}, or more than {_MOST_WORDS:,} different words")
        if (declaration := _SHAPES.match(line)) and len(_names(declaration[1])) > most_shapes:
            raise too_many_shapes(most_shapes)
    return lines


def _both_first_and_last(lines: list[list[Word]]) -> set[str]:
    """Words that both begin a line and end a short clause are almost surely shapes."""
    endings: dict[str, set[str]] = {}
    for words in filter(None, lines):
        clauses = [_without_article(clause.words) for clause in clauses_of(words)]
        if clauses and max(map(len, clauses)) <= _LONGEST_CLAUSE:
            last = {clause[-1].key for i, clause in enumerate(clauses) if i or len(clause) > 2}
            endings.setdefault(clauses[0][0].key, set()).update(last)
    return {word for first, last in endings.items() for word in last - {first} if word in endings}


def _without_article(words: list[Word]) -> list[Word]:
    return words[1:] if len(words) > 3 and words[0].key == "the" else words


def _names(text: str) -> list[str]:
    """The names in `a, b and "c, d"`."""
    parts = re.findall(r'\s*("[^"]*"|“[^”]*”|[^,;]+)', text.strip().removesuffix("."))
    if len(parts) > 1 and parts[-1][0] not in '"“':
        parts[-1:] = re.split(r"(?:^|\s)and\s", parts[-1], maxsplit=1)
    return [name for part in parts if (name := part.strip().strip('"“”'))]
