"""Writes a typed referee as a TypeScript module.

The outcome is looked up in a table type. Indexing distributes over unions by itself, so the
result is exact for every pair of them.
"""

from janken.codegen.names import literal, spellings, type_names
from janken.rules import Rules

_RESERVED_NAMES = ("INDEX", "Move", "OUTCOMES", "Object", "Opponent", "Outcome", "WhoWins", "You")

_MODULE = """\
// A typed referee, written by `janken types`. Change the rule file, not this one.

export type Outcome = "win" | "lose" | "draw";

{types}
export type Move = keyof typeof INDEX;

/** Each spelling's row and column in OUTCOMES. */
const INDEX = {{
{index}
}} as const;

/** A row for each of the opponent's shapes, and a column for each of yours. */
const OUTCOMES = [
{outcomes}
] as const;

/** Whether you win, lose or draw. For unions, it is every outcome that is possible. */
export type WhoWins<Opponent extends Move, You extends Move> =
  (typeof OUTCOMES)[(typeof INDEX)[Opponent]][(typeof INDEX)[You]];

/** Whether text that is known only at run time is one of the spellings. */
export function isMove(text: string): text is Move {{
  return Object.prototype.hasOwnProperty.call(INDEX, text);
}}

/** Whether you win, lose or draw. */
export function whoWins<Opponent extends Move, You extends Move>(
  opponent: Opponent,
  you: You,
): WhoWins<Opponent, You>;
export function whoWins(opponent: string, you: string): Outcome {{
  if (!isMove(opponent) || !isMove(you)) {{
    throw new RangeError("unknown shape " + JSON.stringify(isMove(opponent) ? you : opponent));
  }}
  return OUTCOMES[INDEX[opponent]][INDEX[you]];
}}
"""


def typescript_source(rules: Rules) -> str:
    """A module that exports the type `WhoWins` and the function `whoWins`."""
    names = type_names(rules, (*_RESERVED_NAMES, "JSON", "RangeError"))
    types, index, outcomes = [], [], []
    for position, shape in enumerate(rules.shapes):
        texts = list(map(literal, spellings(rules, shape)))
        types.append(f"export type {names[shape]} = {' | '.join(texts)};")
        # Computed keys, because a plain "__proto__" would set the object's prototype.
        index.append("  " + " ".join(f"[{text}]: {position}," for text in texts))
        row = (f'"{rules.who_wins(shape, you)}"' for you in rules.shapes)
        outcomes.append(f"  [{', '.join(row)}],")
    return _MODULE.format(
        types="\n".join(types), index="\n".join(index), outcomes="\n".join(outcomes)
    )
