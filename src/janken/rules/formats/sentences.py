"""Reads rules written as sentences: "Fire burns Sponge and Paper, but loses to Water."

Nothing marks a word as a name, so the lines are read twice: first to learn the names from where
they stand, and then in earnest.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from janken.rules.formats.cells import alone
from janken.rules.formats.draft import Draft
from janken.rules.formats.prose import ARTICLES, Document
from janken.rules.formats.reading import Reading
from janken.rules.formats.words import (
    STAKE,
    STOP,
    Clause,
    Word,
    clauses_of,
    is_emoji,
    is_phrase,
    is_simple,
    said,
    sense_of,
    words_of,
)
from janken.rules.questions import Choice
from janken.rules.schema import MOST_SHAPES, PLAIN_VERB, too_many_shapes
from janken.rules.spelling import fold
from janken.text import listing, quote, some, suggestion

_VERDICT = re.compile(r"(?:so |the )?(.+) wins?[.!]?")
_NO_NAME = re.compile(
    r"(?:every|any|no)thing|all|others|none|itself|loses|.*\?|\w+(?:/\w+)+|\d+,\d+"
)
_USE_QUOTES = "put names of several words in quotes, or list them in a first line 'shapes: a, b, c'"
_NO_RULE = "is not a rule such as 'Paper covers Rock'; put # before a line that is none"
_UNKNOWN_WORDS = (
    "has words that may change its meaning: {}; write a stake as 'by 3', or remove them"
)


class _Unclear(Exception):
    """The end of a message that begins with the sentence, and any choices that settle it."""


class _Result(NamedTuple):
    """The subject beats (1), draws with (0) or loses to (-1) the object."""

    subject: str
    object: str
    sense: int
    verb: str = PLAIN_VERB
    stake: float | None = None


def read_sentences(text: str, draft: Draft) -> Draft:
    document = Document(text, draft.most_shapes)
    for name, number in document.declared:
        draft.add_new_shape(name, number)
    lines = [(line, clauses_of(line.words)) for line in document.sentences]

    parser = _Parser([name for name, _ in document.declared], document.quoted, draft.reading)
    parser.learn([clauses for _, clauses in lines])
    for line, clauses in lines:
        try:
            results = parser.read(clauses)
        except _Unclear as trouble:
            cause, *choices = trouble.args
            draft.faults.add(f"{quote(line.text)} {cause}", line=line.number, choices=choices)
        else:
            for result in results:
                draft.state(*result, line.number)
    draft.require_all_pairs("draw" * document.rest_draw)
    draft.notices.append(f"Read as sentences: {draft.example()}.")
    if parser.passed_over:
        draft.notices.append(f"Took {some(parser.passed_over.values())}.")
    if document.prose:
        numbers = some(list(map(str, document.prose)))
        draft.notices.append(f"Left out as prose: line{'s' * (len(document.prose) > 1)} {numbers}.")
    return draft


class _Parser:
    """Reads one line's clauses at a time, with the names that it has learnt from them all."""

    def __init__(self, declared: list[str], quoted: list[str], reading: Reading) -> None:
        self._declared, self._reading = bool(declared), reading
        self._names = {fold(name): name for name in declared or quoted}
        self._sure = set(self._names)  # names that are known to be whole
        self._in_earnest = False
        self.passed_over: dict[str, str] = {}

    def learn(self, lines: list[list[Clause]]) -> None:
        if not self._declared:
            last_words = {clause.words[-1].key for clauses in lines for clause in clauses}
            for first, *_ in filter(None, lines):
                words = first.words
                # In "A is weak against D", all between the ends is a verb, so A is a name.
                may_be_one = len(words) > 3 and words[0].key in set(ARTICLES) - last_words
                between = [word for word in words[1:-1] if word.key not in ARTICLES]
                has_article = may_be_one and not is_simple(said(between))
                with suppress(_Unclear):
                    self._name(words[has_article])
        for clauses in lines:
            with suppress(_Unclear):
                self.read(clauses)
        self._in_earnest = True

    def read(self, clauses: list[Clause]) -> list[_Result]:
        if versus := self._versus(clauses):
            return [versus]
        results: list[_Result] = []
        subjects: list[str] = []
        verb: list[Word] = []
        after_bare_name = False
        for clause in self._with_verdicts(clauses):
            words = self._without_articles(clause.words)
            starts_anew = len(words) > 2 and self._is_name(words[0])
            if verb and (clause.join == STOP or starts_anew):
                if clause.join == "and" and after_bare_name:
                    raise _Unclear("can be read in two ways: give each sentence a line")
                subjects, verb = [], []
            if not verb and not (subjects and clause.join == ":"):
                if clause.join == STOP and subjects:
                    raise _Unclear(f"is unclear about its first name: {_USE_QUOTES}")
                subjects.append(self._name(words[0]))
                if not (words := words[1:]):
                    continue
            own_verb, other = self._predicate(words, subjects, clause.words[0].is_name)
            verb, after_bare_name = own_verb or verb, not own_verb
            if not verb:
                raise _Unclear(_NO_RULE)
            results += self._results(subjects, said(verb), other, clause.asides)
        if not verb:
            raise _Unclear(_NO_RULE)
        if after_bare_name and results[-1].stake and not results[-2].stake:
            raise _Unclear("may give its stake to one shape or to all: give each a line")
        return results

    def _is_name(self, word: Word) -> bool:
        return word.is_name or word.key in self._names

    def _name(self, word: Word) -> str:
        if self._declared and word.key not in self._names:
            hint = suggestion(word.text, self._names.values()) if self._in_earnest else ""
            raise _Unclear(f"names the unknown shape {quote(word.text)}{hint}")
        if not self._is_name(word) and _NO_NAME.fullmatch(word.key):
            raise _Unclear(f"has {quote(word.text)} for a shape: name each, or put it in quotes")
        if len(self._names) > 2 * MOST_SHAPES:
            raise too_many_shapes(MOST_SHAPES)
        return self._names.setdefault(word.key, word.text)

    def _without_articles(self, words: list[Word]) -> list[Word]:
        """An article has a word after it, so in "Rock beats A", A is a name."""
        *others, last = words
        return [*(w for w in others if w.key not in ARTICLES or self._is_name(w)), last]

    def _with_verdicts(self, clauses: list[Clause]) -> Iterator[Clause]:
        """A clause such as "Water wins" is an aside on the one before it."""
        for clause, after in zip(clauses, [*clauses[1:], None], strict=False):
            if after and self._is_verdict(after):
                yield Clause(clause.join, clause.words, [*clause.asides, said(after.words)])
            elif not self._is_verdict(clause):
                yield clause

    def _is_verdict(self, clause: Clause) -> bool:
        """In "and beats Win", Win is a shape."""
        if len(clause.words) != 2 or clause.words[1].key not in ("win", "wins"):
            return False
        return self._is_name(clause.words[0]) or not self._is_name(clause.words[1])

    def _versus(self, clauses: list[Clause]) -> _Result | None:
        """Reads "Rock vs Paper: Paper wins", "Rock vs Paper: draw" or "Rock and Well tie"."""
        words = [word for clause in clauses for word in clause.words if word.text != "="]
        keys = [word.key for word in words]
        if keys[2:] in (["draw"], ["tie"]) and clauses[-1].join == "and":
            return _Result(self._name(words[0]), self._name(words[1]), 0)
        if (
            len(keys) < 4
            or keys[1] not in ("vs", "versus", "v", "+")
            or keys[4:] not in ([], ["wins"], ["win"])
        ):
            return None
        if not keys[4:] and keys[3] in {"draw", "tie"} & {keys[0], keys[2]}:
            raise _Unclear(f"may be a draw, or a win for {quote(words[3].text)}: write 'beats'")
        sense = {"draw": 0, "tie": 0, keys[0]: 1, keys[2]: -1}.get(keys[3])
        return None if sense is None else _Result(self._name(words[0]), self._name(words[2]), sense)

    def _predicate(
        self, words: list[Word], subjects: list[str], starts_quoted: bool
    ) -> tuple[list[Word], str]:
        """The verb, and the shape after it."""
        is_number = STAKE.fullmatch(fold(said(words))) and not self._is_name(words[0])
        if is_number and not subjects[0].isdigit():
            raise _Unclear(f"has {quote(said(words))} for a shape: write a stake as 'by 3'")
        if words[-1].key == "itself" and not self._is_name(words[-1]) and len(subjects) == 1:
            return words[:-1], subjects[0]
        place, name = self._find_object(words)
        verb = words[:place]
        if rest := said(words[place + 1 :]):  # one plural noun, as in "Sponge uses Air pockets"
            is_a_part = re.fullmatch(r"(?!points|draws|ties)[a-z]+s(?<!days)(?<!wards)", rest)
            if not (is_a_part and name.istitle() and sense_of(rest) == 1):
                raise _Unclear(_UNKNOWN_WORDS.format(quote(rest)))
            self.passed_over[rest] = f"{quote(f'{name} {rest}')} as {quote(name)}"
        is_plain, names = not verb or is_simple(said(verb)), {fold(name), *map(fold, subjects)}
        self._sure |= names if is_plain and not rest else set()
        # Words beside a name might be a part of it, as in "Video game beats Paper".
        has_a_capital = any(w.text.istitle() for w in verb) and any(w.text.islower() for w in verb)
        is_verb = is_plain or is_phrase(said(verb))
        is_whole = not has_a_capital and is_verb and names <= self._sure
        is_marked = self._declared or (starts_quoted and words[place].is_name)
        if self._in_earnest and not (is_whole or is_marked):
            raise _Unclear(f"can be read in two ways: {_USE_QUOTES}")
        return verb, name

    def _find_object(self, words: list[Word]) -> tuple[int, str]:
        places = [i for i, word in enumerate(words) if word.is_name]
        places = places or [i for i, word in enumerate(words) if word.key in self._names]
        if len(places) > 1:  # in "is strong against Strong", only one is spelled as the name is
            places = [i for i in places if self._names.get(words[i].key) == words[i].text] or places
        if len(places) > 1:
            both = listing([quote(words[i].text) for i in places[:2]])
            fix = "put a comma between two shapes, or quotes round the one"
            raise _Unclear(f"can be read in two ways, with {both}: {fix}")
        if places:
            return places[0], self._name(words[places[0]])
        for place, word in enumerate(words):  # "eats Snakes", "bites Devil's tail"
            ending = r"['\u2019]?s$|['\u2019]$" if word is words[-1] else r"['\u2019]s?$"
            if name := self._names.get(re.sub(ending, "", word.key)):
                self.passed_over[word.key] = f"{quote(word.text)} as {quote(name)}"
                return place, name
        return len(words) - 1, self._name(words[-1])

    def _results(
        self, subjects: list[str], verb: str, other: str, asides: list[str]
    ) -> Iterator[_Result]:
        stated = alone(self._reading.meaning(verb))
        sense, stake = int(stated.value) if stated.kind == "word" else sense_of(verb), None
        here = {fold(other): -1} | dict.fromkeys(map(fold, subjects), 1)
        for aside in map(fold, asides):
            verdict = _VERDICT.fullmatch(aside)
            if verdict and (winner := verdict[1].strip('"')) in self._names:
                if winner not in here or sense not in (None, here[winner]):
                    raise _Unclear("names another winner than its verb does")
                sense = here[winner]
            elif (number := STAKE.fullmatch(aside)) and stake is None:
                stake = float(number[1].replace(",", "."))
            elif aside in ("draw", "tie") and not sense:
                sense = 0
            elif self._is_a_comment(aside, here):
                self.passed_over[aside] = f"{quote(aside)} as a comment"
            else:
                raise _Unclear(_UNKNOWN_WORDS.format(quote(aside)))
        if sense is None:
            cause = "can be read in two ways: write 'beats', 'loses to' or 'draws with'"
            ways = {"wins": "win", "loses": "lose"}.items()
            choices = (Choice(f"Whoever {quote(verb)} {x}", {"read": {verb: y}}) for x, y in ways)
            raise _Unclear(cause, *choices)
        for subject in subjects:
            yield _Result(subject, other, sense, PLAIN_VERB if verb == ">" else verb, stake)

    def _is_a_comment(self, aside: str, here: dict[str, int]) -> bool:
        """Whether it only says how: "(crushes it)", "(rock crushes scissors)", an emoji."""
        words = [word for word in words_of(aside) if not is_emoji(word)]
        verb = said([word for word in words if word.key not in here and word.key != "it"])
        return not words or (bool(re.fullmatch(r"[a-z]+s", verb)) and sense_of(verb) == 1)
