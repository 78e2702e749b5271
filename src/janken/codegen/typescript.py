"""Writes a typed referee as a TypeScript module.

The outcome is looked up in a table type. Indexing distributes over unions by itself, so the
result is exact for every pair of them.
"""

from string import Template

from janken.codegen import typescript_parts as parts
from janken.codegen.names import TypedSpellings, free_name, literal, type_names
from janken.codegen.tables import bracketed, filled, win_rows
from janken.rules import Rules

_INDENT = "  "


def typescript_source(rules: Rules) -> str:
    """A module that referees the game, and imports nothing."""
    names, spellings = type_names(rules, parts.RESERVED_NAMES), TypedSpellings(rules)
    types, index, outcomes = [], [], []
    for position, (shape, texts) in enumerate(spellings.literals.items()):
        types.append(f"export type {names[shape]} ={_union(texts)};")
        # Computed keys, because a plain "__proto__" would set the object's prototype.
        index.append(filled((f"[{text}]: {position}," for text in texts), _INDENT))
        row = (f'"{rules.who_wins(shape, you)}"' for you in rules.shapes)
        outcomes.append(f"  {bracketed(row, _INDENT, depth=1)},")
    return Template(parts.MODULE).substitute(
        {name: free_name(name, names.values()) for name in ("Shape", "SHAPES")},
        shapes=bracketed(map(literal, rules.shapes), _INDENT),
        types="\n".join(types),
        wins="".join(f"  [{row}],\n" for row in win_rows(rules, _INDENT)),
        index="\n".join(index),
        outcomes="\n".join(outcomes),
        ignored=bracketed(map(literal, spellings.ignored), _INDENT),
    )


def _union(members: list[str]) -> str:
    lines = filled((f"| {member}" for member in members), _INDENT)
    return f"\n{lines}" if "\n" in lines else f" {' | '.join(members)}"
