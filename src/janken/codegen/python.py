"""Writes a typed referee as a Python module."""

from collections.abc import Sequence
from typing import NamedTuple

from janken.codegen import python_parts as parts
from janken.codegen.names import literal, spellings, type_names
from janken.codegen.overloads import Positions, Table, plan_overloads
from janken.rules import Rules

_LONGEST_INLINE_UNION = 6
_LINE_WIDTH = 96
_MOST_ALIASES_FOR_MYPY = 110  # a hand emoji counts 17 times, for its skin tones


class Axis(NamedTuple):
    """A function's parameter: its name, the type for each row or column, and the type of all."""

    name: str
    types: Sequence[str]
    whole: str


class Function(NamedTuple):
    """A function of the opponent's move and one more argument, with its results as source."""

    name: str
    second: Axis
    table: Table
    returns: str
    summary: str
    body: str


class Binding(NamedTuple):
    """Hand-written code for a module to call, in place of a table of its own."""

    header: str
    imports: str
    enum: str
    who_wins: str
    functions: Sequence[Function]


def python_source(rules: Rules, binding: Binding | None = None) -> str:
    """A module with `who_wins` and `WhoWins`. Unbound, it needs only the standard library."""
    names = type_names(rules, parts.RESERVED_NAMES)
    writer = _Writer(Axis("opponent", list(names.values()), "Move"))
    who_wins = Function(
        "who_wins",
        writer.opponent._replace(name="you"),
        [[literal(rules.who_wins(o, you)) for you in rules.shapes] for o in rules.shapes],
        "Outcome",
        "Whether you win, lose or draw.",
        binding.who_wins if binding else parts.WHO_WINS_BODY,
    )
    functions = [writer.function(f) for f in (who_wins, *(binding.functions if binding else ()))]
    verdict = writer.verdict(who_wins)

    if binding:
        top = parts.TOP.format(header=binding.header, stdlib="", imports=binding.imports)
        own_logic = []
    else:
        exported = ["Move", "Outcome", "WhoWins", "parse", "who_wins", *names.values()]
        imports = f"__all__ = {_bracketed(list(map(literal, exported)))}\n\n{parts.OUTCOME}"
        aliases = sum(len(spellings(rules, shape)) - 1 for shape in rules.shapes)
        header = parts.HEADER + (parts.SPARE_MYPY if aliases > _MOST_ALIASES_FOR_MYPY else "")
        top = parts.TOP.format(header=header, stdlib="import unicodedata\n", imports=imports)
        own_logic = [_tables(rules, names), parts.PARSE]
    types = _types(rules, names, binding.enum if binding else None) + writer.named_unions()
    return "\n\n\n".join([f"{top}\n\n{types}", *own_logic, *functions, verdict, parts.WHO_WINS])


class _Writer:
    """Writes overloads, and gives each long union a name so that it is spelled out once."""

    def __init__(self, opponent: Axis) -> None:
        self.opponent = opponent
        self._unions: dict[str, str] = {}

    def function(self, function: Function) -> str:
        head = f"def {function.name}(opponent: {{}}, {function.second.name}: {{}}) -> {{}}:"
        lines = self._overloads(function, f"{head} ...", indent="")
        lines.append(head.format("Move", function.second.whole, function.returns))
        return "\n".join([*lines, f'    """{function.summary}"""', f"    {function.body}"])

    def verdict(self, who_wins: Function) -> str:
        head = "def __get__(self, instance: None, owner: type[WhoWins[{}, {}]]) -> {}: ..."
        return parts.VERDICT.format("\n".join(self._overloads(who_wins, head, indent="    ")))

    def named_unions(self) -> str:
        # As strings, which cost nothing at run time.
        return "".join(f'\n{name}: TypeAlias = "{union}"' for union, name in self._unions.items())

    def _overloads(self, function: Function, template: str, indent: str) -> list[str]:
        overloads = plan_overloads(function.table)
        if len(overloads) == 1:  # all shapes draw; checkers refuse an overload that stands alone
            overloads.insert(0, overloads[0]._replace(rows=(0,)))
        lines = []
        for rows, columns, results in overloads:
            first, second = self._union(self.opponent, rows), self._union(function.second, columns)
            signature = template.format(first, second, f"Literal[{', '.join(results)}]")
            lines += [f"{indent}@overload", indent + signature]
        return lines

    def _union(self, axis: Axis, positions: Positions) -> str:
        members = [axis.types[position] for position in positions]
        if len(members) == len(axis.types):
            return axis.whole
        if len(members) <= _LONGEST_INLINE_UNION:
            return " | ".join(members)
        union = f"Literal[{', '.join(members)}]"
        return self._unions.setdefault(union, f"_Group{len(self._unions) + 1}")


def _types(rules: Rules, names: dict[str, str], enum: str | None) -> str:
    lines = []
    for shape, name in names.items():
        members = [f"{enum}.{shape.upper()}"] if enum else []
        members += map(literal, spellings(rules, shape))
        lines.append(f"{name}: TypeAlias = Literal{_bracketed(members)}")
    # pyrefly does not take an enum for the union of its members, so the enum is listed too.
    whole = f"Literal{_bracketed(list(names.values()))}" + (f" | {enum}" if enum else "")
    return "\n".join([*lines, f"Move: TypeAlias = {whole}"])


def _tables(rules: Rules, names: dict[str, str]) -> str:
    spelled = (f"    {literal(shape)}: get_args({name}),\n" for shape, name in names.items())
    losers = {literal(s): list(map(literal, rules.shapes_for(s, "lose"))) for s in rules.shapes}
    beaten = (f"    {shape}: {_bracketed(them, '    ')},\n" for shape, them in losers.items())
    return parts.TABLES.format(spellings="".join(spelled), beats="".join(beaten))


def _bracketed(items: list[str], indent: str = "") -> str:
    """Items in square brackets, on one line if they are few."""
    if sum(map(len, items)) < _LINE_WIDTH // 2:
        return f"[{', '.join(items)}]"
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > _LINE_WIDTH - 10:
            lines.append("")
        lines[-1] += f" {item},"
    return "[\n" + "".join(f"{indent}   {line}\n" for line in lines) + f"{indent}]"
