"""Data as source that reads the same in Python and TypeScript, in lines that a person can read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from janken.codegen.names import literal
from janken.rules import Rules

_WIDTH = 88  # without the indent


def filled(items: Iterable[str], indent: str) -> str:
    """Items with spaces between them, filled into indented lines."""
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > _WIDTH:
            lines.append("")
        lines[-1] += f"{item} "
    return "\n".join(indent + line.rstrip() for line in lines)


def bracketed(items: Iterable[str], step: str, depth: int = 0, brackets: str = "[]") -> str:
    """Items in brackets, on one line if they are few. `step` is one level of indent."""
    items = list(items)
    opening, closing = brackets[0], brackets[1]
    if len(line := ", ".join(items)) <= _WIDTH * 2 // 3:
        return opening + line + closing
    lines = filled((f"{item}," for item in items), step * (depth + 1))
    return f"{opening}\n{lines}\n{step * depth}{closing}"


def wins_of(rules: Rules) -> Iterator[tuple[str, str, list[str], float]]:
    """Every win, in rows of a winner, a verb, the losers and the stake. The words are literals."""
    for winner in rules.shapes:
        losers = defaultdict(list)
        for loser in rules.shapes:
            if verb := rules.verb(winner, loser):
                losers[verb, rules.stake(loser, winner)].append(literal(loser))
        for (verb, stake), them in losers.items():
            yield literal(winner), literal(verb), them, stake
