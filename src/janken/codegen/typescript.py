"""Writes a typed referee as a TypeScript module, laid out as Prettier would have it.

Each rule is a conditional type, and `WhoWins` is their union. A conditional type distributes over
a union, so the result is exact for every pair of them.
"""

import unicodedata
from collections.abc import Sequence
from string import Template

from janken.codegen import typescript_parts as parts
from janken.codegen.names import (
    TypedSpellings,
    bracketed,
    camel_case,
    command,
    filled,
    free_name,
    literal,
    styles_of,
    type_names,
    win_rows,
)
from janken.rules import Outcome, Rules
from janken.rules.spelling import SKIN_TONES, unstyled

_MOST_NAMED_WINS = 30  # a larger game has a type for each winner
_MOST_STEPS = 100_000  # shapes times spellings; tsc takes about a second there
_WIDTH = 80
_INDENT = "  "
_LONGEST_COLUMN = 12  # items; a longer list is filled into lines, which Prettier would not do


def typescript_source(rules: Rules, *, name: str | None = None) -> str:
    """A module that referees the game, and imports nothing.

    Its header calls the rules `name`, unless they came from a file.
    """
    names, spellings = type_names(rules, parts.RESERVED_NAMES), TypedSpellings(rules)
    own = {word: free_name(word, names.values()) for word in parts.OWN_NAMES}
    rule_types, referee = _Types(rules, names, own).written(spellings)
    shapes = list(map(literal, rules.shapes))
    entries = (_spelled(names[shape], spellings.texts[shape]) for shape in rules.shapes)
    return Template(parts.MODULE).substitute(
        own,
        command=command(rules, name, "--lang", "typescript"),
        rules="\n\n".join(rule_types),
        referee=referee,
        shapes=_list(f"export const {own['SHAPES']} = [", shapes, "] as const;"),
        types="\n".join(parts.SHAPE_TYPE.format(name) for name in names.values()),
        move=_union("export type Move =", list(names.values())),
        wins="".join(win_rows(rules, _INDENT, "[]")),
        ignored=literal(spellings.ignored),
        spellings="\n".join(entries),
    )


class _Types:
    """Writes the rules as types, each under a name that nothing else has."""

    def __init__(self, rules: Rules, names: dict[str, str], own: dict[str, str]) -> None:
        self._rules, self._names, self._own = rules, names, own
        self._taken = {*parts.RESERVED_NAMES, *names.values(), *own.values()}
        self._sources: dict[str, str] = {}
        self._beaten: dict[str, str] = {}  # by each shape, as a type

    def written(self, spellings: TypedSpellings) -> tuple[list[str], str]:
        """The types that come first, and the members of `WhoWins`."""
        rules, own = self._rules, self._own
        beats = {shape: rules.shapes_for(shape, "lose") for shape in rules.shapes}
        is_large = sum(map(len, beats.values())) > _MOST_NAMED_WINS
        for winner, losers in beats.items():
            if losers:
                (self._add_winner if is_large else self._add_wins)(winner, losers)
        level = {s: self._any_of(rules.shapes_for(s, "draw")) for s in rules.shapes}
        if len(rules.shapes) * sum(map(len, spellings.texts.values())) > _MOST_STEPS:
            entries = (
                f"  {literal(text)}: {{ beats: {self._beaten.get(shape, 'never')}; "
                f"draws: {level[shape]} }};\n"
                for shape, texts in spellings.texts.items()
                for text in texts
            )
            lookup = parts.LOOKUP.format(**own, entries="".join(entries))
            return [*self._sources.values(), lookup], parts.LOOKED_UP.format_map(own)
        cases = (self._case(self._names[shape], level[shape], "draw") for shape in rules.shapes)
        sources = self._sources | {own["Draw"]: parts.DRAW.format(**own, cases="\n".join(cases))}
        return list(sources.values()), "\n".join(f"  | {name}<Opponent, You>" for name in sources)

    def _add_wins(self, winner: str, losers: Sequence[str]) -> None:
        self._beaten[winner] = self._any_of(losers)
        for loser in losers:
            verb = camel_case(str(self._rules.verb(winner, loser)))
            verb = verb if verb.isidentifier() else "Beats"
            beaten = self._names[loser]
            self._add_rule(self._names[winner] + verb + beaten, winner, beaten)

    def _add_winner(self, winner: str, losers: Sequence[str]) -> None:
        group = self._beaten[winner] = self._claim(f"BeatenBy{self._names[winner]}")
        name = self._add_rule(f"{self._names[winner]}Wins", winner, group)
        self._sources[name] += "\n" + _union(f"type {group} =", [self._names[s] for s in losers])

    def _add_rule(self, wanted: str, winner: str, losers: str) -> str:
        name, winning = self._claim(wanted), self._names[winner]
        head = f"export type {name}<Opponent extends Move, You extends Move> ="
        won, lost = self._case(losers, winning, "win"), self._case(winning, losers, "lose")
        self._sources[name] = f"{head}\n{won}\n{lost};"
        return name

    def _case(self, theirs: str, yours: str, outcome: Outcome) -> str:
        return parts.CASE.format(**self._own, theirs=theirs, yours=yours, outcome=outcome)

    def _any_of(self, shapes: Sequence[str]) -> str:
        return " | ".join(self._names[shape] for shape in shapes)

    def _claim(self, wanted: str) -> str:
        self._taken.add(name := free_name(wanted, self._taken))
        return name


def _spelled(name: str, texts: list[str]) -> str:
    """A shape's entry among the spellings, where an emoji stands for all of its styles."""
    words, emoji, hands = dict.fromkeys(texts), list[str](), list[str]()
    for bare in dict.fromkeys(map(unstyled, texts)):
        styles = styles_of(bare)
        if len(bare) == 1 and styles[1:] and all(style in words for style in styles):
            (hands if bare + SKIN_TONES[0] in styles else emoji).append(bare)
            words = {word: None for word in words if word not in styles}
    lists = [list(words), emoji, hands]
    while not lists[-1]:
        lists.pop()
    arguments = [bracketed(map(literal, each), _INDENT, depth=2) for each in lists]
    return _list(f"  {name}: spelled(", arguments, "),", _INDENT)


def _list(start: str, items: Sequence[str], end: str, indent: str = "") -> str:
    line = start + ", ".join(items) + end
    broken = _lines([f"{item}," for item in items], indent + _INDENT)
    return line if _columns(line) <= _WIDTH else f"{start}\n{broken}\n{indent}{end}"


def _union(start: str, members: Sequence[str]) -> str:
    line = f"{start} {' | '.join(members)};"
    broken = _lines([f"| {member}" for member in members], _INDENT)
    return line if _columns(line) <= _WIDTH else f"{start}\n{broken};"


def _lines(items: Sequence[str], indent: str) -> str:
    if len(items) > _LONGEST_COLUMN:
        return filled(items, indent)
    return "\n".join(indent + item for item in items)


def _columns(line: str) -> int:
    """Its width on the screen, where most emoji take two columns."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line)
