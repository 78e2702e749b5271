"""Writes a typed referee as a Python module."""

from collections.abc import Sequence
from typing import NamedTuple

from janken.codegen import python_parts as parts
from janken.codegen.names import (
    TypedSpellings,
    bracketed,
    command,
    free_name,
    literal,
    type_names,
    win_rows,
)
from janken.codegen.overloads import Overload, Positions, Table, plan_overloads
from janken.rules import Rules
from janken.text import printable

_LONGEST_INLINE_UNION = 64  # in characters
_LONGEST_LITERAL = 256
_LONGEST_COMMENT = 120
_MOST_RULES_NAMED = 5  # above one overload
_IN_SHORT = {"win": "these beat {}", "lose": "{} beats these", "draw": "these draw with {}"}
_INDENT = "    "


class Axis(NamedTuple):
    """A function's parameter: its name, the type for each row or column, and the type of all."""

    name: str
    types: Sequence[str]
    whole: str

    @property
    def known(self) -> str:
        """`whole`, as the last overload has it, so that mypy reports a typo against that one."""
        return f"_Known{self.whole}"


class Function(NamedTuple):
    """A function of the opponent's move and one more argument, with its results as source."""

    name: str
    second: Axis
    table: Table
    returns: str
    summary: str
    body: str
    rules: Rules | None = None  # for a comment above each overload, which names its rule


class Binding(NamedTuple):
    """Hand-written code for a module to call, in place of a table of its own."""

    header: str
    imports: str
    enum: str
    who_wins: str
    functions: Sequence[Function]


def python_source(rules: Rules, binding: Binding | None = None, *, name: str | None = None) -> str:
    """A module that referees the game. Unbound, it needs only the standard library.

    Its header calls the rules `name`, unless they came from a file.
    """
    names, spellings = type_names(rules, parts.RESERVED_NAMES), TypedSpellings(rules)
    writer = _Writer(Axis("opponent", list(names.values()), "Move"))
    who_wins = Function(
        "who_wins",
        writer.opponent._replace(name="you"),
        [[literal(rules.who_wins(o, you)) for you in rules.shapes] for o in rules.shapes],
        "Outcome",
        "Whether you win, lose or draw.",
        binding.who_wins if binding else parts.WHO_WINS_BODY,
        rules,
    )
    functions = [writer.function(f) for f in (who_wins, *(binding.functions if binding else ()))]
    verdict = writer.verdict(who_wins)

    if binding:
        top = parts.TOP.format(header=binding.header, stdlib="", imports=binding.imports)
        logic = lookups = ""
    else:
        top, logic, lookups = _standing_alone(rules, names, spellings, command(rules, name))
    types = _types(names, spellings, binding.enum if binding else None)
    sections = [
        *(top, *functions, logic, verdict, parts.WHO_WINS),
        *(parts.NOTHING, writer.named_unions(), f"{types}\n\n{parts.KNOWN}", lookups),
    ]
    return "\n\n\n".join(filter(None, sections)) + "\n"


def _standing_alone(
    rules: Rules, names: dict[str, str], spellings: TypedSpellings, written_by: str
) -> tuple[str, str, str]:
    """What an unbound module has at its top, after its overloads, and at its end."""
    own = {name: free_name(name, names.values()) for name in ("Shape", "SHAPES")}
    exported = sorted([*own.values(), "Move", "Outcome", "WhoWins", *names.values()])
    shapes = list(map(literal, rules.shapes))
    aliases = [literal(alias) for shape in rules.shapes for alias in rules.aliases(shape)]
    whole = all(isinstance(stake, int) for row in rules.payoffs for stake in row)
    fields = own | {
        "Stake": "int" if whole else "float",
        "exported": bracketed(map(literal, [*exported, *parts.FUNCTIONS]), _INDENT),
        "literals": _literal_type(shapes),
        "unstyled": " | ".join(filter(None, [own["Shape"], _literal_type(aliases)])),
        "values": bracketed(shapes, _INDENT, brackets="()"),
        "wins": "".join(win_rows(rules, _INDENT, "()")),
        "spellings": "".join(f"    {literal(s)}: get_args({name}),\n" for s, name in names.items()),
        "ignored": literal(spellings.ignored),
    }
    header, imports = parts.HEADER.format(command=written_by), parts.NAMES.format_map(fields)
    top = parts.TOP.format(header=header, stdlib=parts.STDLIB, imports=imports)
    return top, parts.LOGIC.format_map(fields), parts.LOOKUPS.format_map(fields)


class _Writer:
    """Writes overloads, and gives each long union a name so that it is spelled out once."""

    def __init__(self, opponent: Axis) -> None:
        self.opponent = opponent
        self._unions: dict[str, str] = {}

    def function(self, function: Function) -> str:
        head = f"def {function.name}(opponent: {{}}, {function.second.name}: {{}}) -> {{}}:"
        lines = self._overloads(function, f"{head} ...", indent="")
        lines.append(head.format(self.opponent.known, function.second.known, function.returns))
        return "\n".join([*lines, f'    """{function.summary}"""', f"    {function.body}"])

    def verdict(self, who_wins: Function) -> str:
        head = "def __get__(self, instance: None, owner: type[WhoWins[{}, {}]]) -> {}: ..."
        overloads = "\n".join(self._overloads(who_wins._replace(rules=None), head, indent="    "))
        # The bounds of `WhoWins` report a typo briefly, so the last overload need not, at length.
        known = self.opponent.known
        return parts.VERDICT.format(overloads.replace(f"type[WhoWins[{known}, {known}]]", "object"))

    def named_unions(self) -> str:
        # As strings, which cost nothing at run time.
        return "\n".join(
            f'{name}: TypeAlias = """{union}"""' for union, name in self._unions.items()
        )

    def _overloads(self, function: Function, template: str, indent: str) -> list[str]:
        lines: list[str] = []
        for overload in plan_overloads(function.table):
            comments = _comments(function.rules, overload) if function.rules else []
            if comments != [parts.UNIONS] or parts.UNIONS not in lines:
                lines += comments
            rows, columns, results = overload
            first, second = self._union(self.opponent, rows), self._union(function.second, columns)
            if len(rows) == len(columns) == len(function.table):
                first, second = self.opponent.known, function.second.known
            signature = template.format(first, second, f"Literal[{', '.join(results)}]")
            lines += [f"{indent}@overload", indent + signature]
        return lines

    def _union(self, axis: Axis, positions: Positions) -> str:
        members = [axis.types[position] for position in positions]
        if len(members) == len(axis.types):
            return axis.whole
        inline = " | ".join(members)
        if len(members) == 1 or len(inline) <= _LONGEST_INLINE_UNION:
            return inline
        union = f"Literal{bracketed(members, _INDENT)}"
        return self._unions.setdefault(union, f"_Group{len(self._unions) + 1}")


def _comments(rules: Rules, overload: Overload) -> list[str]:
    """The rules behind an overload of `who_wins`, in words."""
    if len(overload.rows) > 1 or len(overload.results) > 1:
        return [parts.UNIONS]
    opponent, yours = rules.shapes[overload.rows[0]], [rules.shapes[c] for c in overload.columns]
    sentences = [rules.why(opponent, you) for you in yours]
    if len(yours) > _MOST_RULES_NAMED:
        sentences = [_IN_SHORT[rules.who_wins(opponent, yours[0])].format(opponent)]
    # With no colon, no name can pass for an order to a tool, as "type: ignore" would.
    return [
        f"# {printable(sentence).replace(':', '')}"[:_LONGEST_COMMENT] for sentence in sentences
    ]


def _literal_type(members: list[str]) -> str:
    """In runs, since pyrefly takes a longer `Literal`, or a `TypeAlias` of these, for `str`."""
    starts = range(0, len(members), _LONGEST_LITERAL)
    runs = (members[start : start + _LONGEST_LITERAL] for start in starts)
    return " | ".join(f"Literal{bracketed(run, _INDENT)}" for run in runs)


def _types(names: dict[str, str], spellings: TypedSpellings, enum: str | None) -> str:
    lines = ["# Each shape in all its spellings, and then any of them."]
    for shape, name in names.items():
        members = [f"{enum}.{shape.upper()}"] if enum else []
        members += map(literal, spellings.texts[shape])
        lines.append(f"{name}: TypeAlias = Literal{bracketed(members, _INDENT)}")
    # pyrefly does not take an enum for the union of its members, so the enum is listed too.
    every = bracketed(names.values(), _INDENT, depth=1)
    return "\n".join([*lines, parts.MOVE.format(names=every, enum=f" | {enum}" if enum else "")])
