"""Reads rules written as sentences: "Fire burns Sponge and Paper, but loses to Water."

A sentence begins with a shape, each clause ends with one, and what stands between is the verb.
A `Document` first tells the sentences from the headings and the prose round them. A name in
double quotes is one word, and keeps its quotes.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from janken.errors import RulesError
from janken.rules.formats.cells import alone
from janken.rules.formats.draft import OTHERWISE, Draft, Result
from janken.rules.formats.sheets import without_markup
from janken.rules.questions import Choice
from janken.rules.schema import PLAIN_VERB, too_many_shapes
from janken.rules.spelling import fold, is_symbol
from janken.text import quote, some, suggestion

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

_VERDICT = re.compile(r"(?:so |the )?(.+) wins?[.!]?")
_NO_NAME = re.compile(r"(?:every|any|no)thing|all|others|none|loses|.*\?|\w+(?:/\w+)+|\d+,\d+")
_PART = re.compile(r"(?!points|draws|ties|loses)[a-z]+s(?<!days)(?<!wards)")
_TWO_WAYS = "can be read in two ways"
_USE_QUOTES = "put names of several words in quotes, or list them in a first line 'shapes: a, b, c'"
_NO_RULE = "is not a rule such as 'Paper covers Rock'; put # before a line that is none"
_MORE_WORDS = "has words that may change its meaning: remove them, or write a stake as 'by 3'"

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


class _Unclear(Exception):
    """The end of a message that begins with the sentence, and any choices that settle it."""


def read_sentences(text: str, draft: Draft) -> Draft:
    document = Document(text, draft.most_shapes)
    for name, number in document.declared:
        draft.add_new_shape(name, number)
    parser = _Parser(document, draft)
    for line in document.sentences:
        try:
            for result in parser.read(line.clauses):
                draft.state(result, line.number)
        except _Unclear as trouble:
            cause, *choices = trouble.args
            draft.faults.add(f"{quote(line.text)} {cause}", line=line.number, choices=choices)
    draft.require_all_pairs("draw" * document.rest_draw)
    draft.say_how("as sentences")
    if parser.passed_over:
        draft.notices.append(f"Took {some(parser.passed_over.values())}.")
    draft.leave_out([f"the text on line {number}" for number in document.prose])
    return draft


class _Parser:
    """Reads one line's clauses at a time, with the names that begin and end them all."""

    def __init__(self, document: Document, draft: Draft) -> None:
        self._meaning, self._sure = draft.reading.meaning, document.shapes
        self._is_declared = bool(document.declared)
        clauses = [clause for line in document.sentences for clause in line.clauses]
        subjects = [line.clauses[0].words[0] for line in document.sentences if line.clauses]
        objects = [c.words[-1] for c in clauses if c.words[1:] or not STAKE.fullmatch(c.words[0])]
        names = [name for name, _ in document.declared] or subjects + objects
        self._subjects = self._sure | set(map(key, subjects))
        self._names = {key(name): name.strip('"') for name in reversed(names)}
        self.passed_over: dict[str, str] = {}

    def read(self, clauses: list[Clause]) -> list[Result]:
        results: list[Result] = []
        subjects: list[str] = []
        verb, after_bare_name = "", False
        for join, words, asides in clauses:
            if verb and (join == STOP or (len(words) > 2 and key(words[0]) in self._names)):
                if join == "and" and after_bare_name:
                    raise _Unclear(f"{_TWO_WAYS}: give each sentence a line")
                subjects, verb = [], ""
            if not verb:
                if join == STOP and subjects:
                    raise _Unclear(f"is unclear about its first name: {_USE_QUOTES}")
                subjects.append(words[0])
                if not (words := words[1:]):
                    continue
            own_verb, other = self._predicate(subjects[-1], words, verb)
            verb, after_bare_name = own_verb or verb, not own_verb
            if not verb:
                break
            results += (self._result(subject, verb, other, asides) for subject in subjects)
        if not verb:
            raise _Unclear(_NO_RULE)
        if after_bare_name and results[-1].stake and not results[-2].stake:
            raise _Unclear("may give its stake to one shape or to all: give each a line")
        return results

    def _name(self, word: str) -> str:
        if self._is_declared and key(word) not in self._names:
            hint = suggestion(word, self._names.values())
            raise _Unclear(f"names the unknown shape {quote(word)}{hint}")
        if not self._is_declared and _NO_NAME.fullmatch(word.lower()):
            raise _Unclear(f"has {quote(word)} for a shape: name each, or put it in quotes")
        return self._names.get(key(word)) or word.strip('"')

    def _predicate(self, subject: str, words: list[str], earlier: str) -> tuple[str, str]:
        """The verb, and the shape after it. `earlier` is the verb of the clause before."""
        is_a_figure = STAKE.fullmatch(fold(" ".join(words))) and not subject.isdigit()
        if is_a_figure and key(words[0]) not in self._names:
            raise _Unclear(f"has {quote(' '.join(words))} for a shape: write a stake as 'by 3'")
        *between, other = words if key(words[-1]) in self._subjects else self._plainly(words)
        verb = " ".join(between)
        # Words beside a name might be a part of it, as in "Video game beats Paper".
        is_marked = self._is_declared or subject[:1] == other[:1] == '"'
        is_a_verb = is_simple(verb) or (PHRASE.fullmatch(fold(verb)) and key(subject) in self._sure)
        has_a_capital = any(map(str.istitle, between)) and not f"{earlier} {verb}".istitle()
        has_a_name = any(key(word) in self._names for word in between)
        if has_a_name and not (is_simple(verb) and between[1:]):
            raise _Unclear(f"{_MORE_WORDS}; or {_USE_QUOTES}")
        if verb and not is_marked and (has_a_capital or not is_a_verb):
            raise _Unclear(f"{_TWO_WAYS}: {_USE_QUOTES}")
        return verb, subject if other == "itself" else other

    def _plainly(self, words: list[str]) -> list[str]:
        """The words with the shape last, as RPS-7's "uses Air pockets" and "eats Snakes" need."""
        *between, last = words
        owner = re.sub(r"['\u2019]s?$", "", between[-1]) if len(between) > 1 else ""
        is_a_part = _PART.fullmatch(last.lower()) and not (last.istitle() or owner.islower())
        if is_a_part and key(owner) in self._names:
            plain = [*between[:-1], owner]
        elif last.endswith("s") and key(last[:-1]) in self._subjects:
            plain = [*between, last[:-1]]
        else:
            return words
        self.passed_over[last] = f"{quote(' '.join(words[len(plain) - 1 :]))} as {quote(plain[-1])}"
        return plain

    def _result(self, subject: str, verb: str, other: str, asides: list[str]) -> Result:
        stated = alone(self._meaning(verb))
        sense, stake = int(stated.value) if stated.kind == "word" else sense_of(verb), None
        subject, other = self._name(subject), self._name(other)
        here = {key(other): -1, key(subject): 1}
        for aside in map(fold, asides):
            verdict = _VERDICT.fullmatch(aside)
            how = " ".join(word for word in re.findall(r"\w+", aside) if word not in (*here, "it"))
            if verdict and (winner := key(verdict[1])) in self._names:
                if winner not in here or sense not in (None, here[winner]):
                    raise _Unclear("names another winner than its verb does")
                sense = here[winner]
            elif (number := STAKE.fullmatch(aside)) and stake is None:
                stake = float(number[1].replace(",", "."))
            elif aside in ("draw", "tie") and not sense and aside not in here:
                sense = 0
            elif not re.search(r"[\w?]", aside) or (_PART.fullmatch(how) and sense_of(how) == 1):
                self.passed_over[aside] = f"{quote(aside)} as a comment"  # "(crushes it)", an emoji
            else:
                raise _Unclear(_MORE_WORDS)
        if sense is None:
            ways = {"wins": "win", "loses": "lose"}.items()
            choices = (Choice(f"Whoever {quote(verb)} {x}", {"read": {verb: y}}) for x, y in ways)
            raise _Unclear(f"{_TWO_WAYS}: write 'beats', 'loses to' or 'draws with'", *choices)
        is_plain = key(verb) in (">", "vs", "versus", "v", "+")
        return Result(subject, other, sense, PLAIN_VERB if is_plain else verb, stake)
