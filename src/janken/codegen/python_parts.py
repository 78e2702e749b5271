"""The fixed text of a generated Python module. No user's text goes into a comment or docstring."""

RESERVED_NAMES = (
    *("Any", "ClassVar", "Generic", "Literal", "TypeAlias", "TypeVar"),
    *("Move", "Outcome", "WhoWins"),
)

HEADER = '"""A typed referee, written by `janken types`. Change the rule file, not this one."""'

TOP = """{header}

# The overloads for unions overlap on purpose: a checker takes the first that fits.
# mypy: disable-error-code="overload-overlap, performance-limit"
# pyright: reportOverlappingOverload=false
# ruff: noqa: E501
# fmt: off

from __future__ import annotations

{stdlib}from typing import Any, ClassVar, Generic, Literal, TypeAlias, TypeVar, get_args, overload

{imports}"""

SPARE_MYPY = """

# With this many spellings, mypy would spend minutes comparing the overloads with each other, and
# only this turns that off. Calls from other modules are checked as usual.
# mypy: ignore-errors"""

OUTCOME = 'Outcome: TypeAlias = Literal["win", "lose", "draw"]'

TABLES = """_SPELLINGS: dict[Move, tuple[str, ...]] = {{
{spellings}}}
_BEATS: dict[str, list[str]] = {{
{beats}}}"""

PARSE = r'''def _fold(text: str) -> str:
    bare = "".join(c for c in text if c not in "🏻🏼🏽🏾🏿\ufe0f")
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", bare).casefold()).strip()


_EXACT: dict[str, Move] = {text: shape for shape, texts in _SPELLINGS.items() for text in texts}
_FOLDED: dict[str, Move] = {_fold(text): shape for text, shape in _EXACT.items()}


def _shape(known: dict[str, Move], key: str, text: str) -> Move:
    if key not in known:
        from difflib import get_close_matches

        nearest = get_close_matches(f"{key}", list(known), n=1)
        hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
        raise ValueError(f"unknown shape {text!r}{hint}")
    return known[key]


def parse(text: str) -> Move:
    """The shape for text that is known only at run time, in any case and skin tone."""
    return _shape(_FOLDED, _fold(text), text)'''

WHO_WINS_BODY = """theirs, yours = _shape(_EXACT, opponent, opponent), _shape(_EXACT, you, you)
    if theirs in _BEATS[yours]:
        return "win"
    if yours in _BEATS[theirs]:
        return "lose"
    return "draw\""""

VERDICT = '''def _moves(kind: Any) -> list[Any]:
    """Every value of a literal type, an enum, or a union of those."""
    if isinstance(kind, str):
        return [kind]
    parts = get_args(kind) or tuple(getattr(kind, "__members__", ()))
    if not parts:
        raise TypeError(f"{{kind!r}} is not a type of moves")
    return [move for part in parts for move in _moves(part)]


class _Verdict:
    """`WhoWins[...].outcome`: a descriptor, overloaded on the class that it is read from."""

{}
    def __get__(self, instance: None, owner: Any) -> Outcome:
        if len(owner._sides) != 2:
            raise AttributeError("outcome needs two types of moves: WhoWins[Opponent, You]")
        theirs, yours = map(_moves, owner._sides)
        outcomes: set[Outcome] = {{who_wins(opponent, you) for opponent in theirs for you in yours}}
        if len(outcomes) > 1:
            raise TypeError(f"these moves have several possible outcomes: {{sorted(outcomes)}}")
        return outcomes.pop()'''

WHO_WINS = '''_Opponent_co = TypeVar("_Opponent_co", bound=Move, covariant=True)
_You_co = TypeVar("_You_co", bound=Move, covariant=True)


class WhoWins(Generic[_Opponent_co, _You_co]):
    """The referee for types alone: `WhoWins[Opponent, You].outcome`."""

    _sides: ClassVar[tuple[Any, ...]] = ()
    outcome = _Verdict()

    def __class_getitem__(cls, sides: Any) -> Any:
        if not isinstance(sides, tuple) or len(sides) != 2:
            raise TypeError("WhoWins takes two types of moves: WhoWins[Opponent, You]")
        return type(cls.__name__, (cls,), {"_sides": sides})
'''
