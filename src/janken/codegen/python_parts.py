"""The fixed text of a generated Python module.

A shape's type may have any capitalized name that is not reserved, so other names are imported
with an underscore.
"""

RESERVED_NAMES = (
    *("Any", "ClassVar", "Generic", "Literal", "TypeAlias", "TypeVar"),
    *("Move", "Outcome", "WhoWins"),
)
FUNCTIONS = ("parse", "shapes_for", "stake", "who_wins", "why", "winners")

# Unless mypy is told this, it compares each overload with every other, for seconds or minutes.
SPARE_MYPY = "# mypy: ignore-errors"

HEADER = f'''"""A typed referee. The opponent comes first, and each result is yours."""

# Change the rule file, not this one, and write it again with:
#   {{command}}

# This spares mypy comparing the overloads with each other. Your calls are checked as usual.
{SPARE_MYPY}'''

TOP = """{header}

# The overloads for unions overlap on purpose: a checker takes the first that fits.
# mypy: disable-error-code="overload-overlap, performance-limit"
# pyright: reportOverlappingOverload=false
# ruff: noqa: E501, UP007
# fmt: off

from __future__ import annotations

{stdlib}from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Generic,
    Literal,
    TypeAlias,
    TypeVar,
    get_args,
    overload,
)
from typing import Protocol as _Protocol
from typing import Union as _Union

{imports}"""

STDLIB = "import unicodedata\nfrom collections import abc as _abc\n"

NAMES = """__all__ = {exported}

Outcome: TypeAlias = Literal["win", "lose", "draw"]

# The shapes by their names alone.
{Shape} = {literals}
{SHAPES}: tuple[{Shape}, ...] = {values}

# The rules. Each win has a winner, a verb, the losers and the stake.
_WINS: list[tuple[str, str, list[str], {Stake}]] = [
{wins}]"""

UNIONS = "# For unions of shapes, every outcome that is possible."

MOVE = """if TYPE_CHECKING:  # so that mypy splits a Move by shape, not by spelling
    Move: TypeAlias = _Union{names}{enum}
else:
    Move = Literal{names}{enum}"""

# When no overload fits a call, mypy lists them all, unless one fits once type arguments are erased.
# So the last overload takes a move or this protocol, which every value fits roughly and none
# exactly. That union, `_KnownMove`, is a recursive alias, since mypy prints only those by name.
NOTHING = '''_T_co = TypeVar("_T_co", covariant=True)


class _Nothing(_Protocol[_T_co]):
    """Keeps mypy's error for a typo short. No value fits it, since a size is an int."""

    def __sizeof__(self) -> _T_co: ...  # type: ignore'''

KNOWN = """if TYPE_CHECKING:
    _KnownMove: TypeAlias = "Move | _Nothing[list[_KnownMove]]"
    _KnownOutcome: TypeAlias = "Outcome | _Nothing[Outcome]"
else:
    _KnownMove, _KnownOutcome = Move, Outcome"""

LOOKUPS = """_SPELLINGS: dict[{Shape}, tuple[str, ...]] = {{
{spellings}}}
_EXACT: dict[Any, {Shape}] = {{text: shape for shape in {SHAPES} for text in _SPELLINGS[shape]}}
_FOLDED: dict[Any, {Shape}] = {{_fold(text): shape for text, shape in _EXACT.items()}}
_WIN = {{(winner, loser): (verb, by) for winner, verb, losers, by in _WINS for loser in losers}}"""

LOGIC = '''def _fold(text: str) -> str:
    bare = "".join(c for c in text if c not in {ignored})
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", bare).casefold()).strip()


def _unknown(move: object, key: object, known: _abc.Iterable[str]) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(f"{{key}}", list(known), n=1)
    return f"unknown shape {{move!r}}" + (f"; did you mean {{nearest[0]!r}}?" if nearest else "")


def _shape(move: object, place: str = "") -> {Shape}:
    if move not in _EXACT:
        raise ValueError(place + _unknown(move, move, _EXACT))
    return _EXACT[move]


def _outcome(theirs: str, yours: str) -> Outcome:
    if (yours, theirs) in _WIN:
        return "win"
    return "lose" if (theirs, yours) in _WIN else "draw"


def parse(text: str) -> {Shape}:
    """The shape for text that is known only at run time, in any case and skin tone.

    Raises ValueError if the text spells no shape.
    """
    key = _fold(text)
    if key not in _FOLDED:
        raise ValueError(_unknown(text, key, _FOLDED))
    return _FOLDED[key]


def why(opponent: _KnownMove, you: _KnownMove) -> str:
    """The reason for the outcome, such as "paper covers rock"."""
    theirs, yours = _shape(opponent), _shape(you)
    for winner, loser in ((yours, theirs), (theirs, yours)):
        if win := _WIN.get((winner, loser)):
            return f"{{winner}} {{win[0]}} {{loser}}"
    return f"both throw {{yours}}" if yours == theirs else f"{{yours}} draws with {{theirs}}"


def stake(opponent: _KnownMove, you: _KnownMove) -> {Stake}:
    """What you gain: negative for a loss, and 0 for a draw."""
    theirs, yours = _shape(opponent), _shape(you)
    won, lost = _WIN.get((yours, theirs)), _WIN.get((theirs, yours))
    return (won[1] if won else 0) - (lost[1] if lost else 0)


def shapes_for(opponent: _KnownMove, outcome: _KnownOutcome) -> tuple[{Shape}, ...]:
    """Every shape that gives you this outcome against the opponent's."""
    if outcome not in get_args(Outcome):
        raise ValueError(f"unknown outcome {{outcome!r}}; use win, lose or draw")
    theirs = _shape(opponent)
    return tuple(yours for yours in {SHAPES} if _outcome(theirs, yours) == outcome)


# A typo in a list is reported against the first overload, which spares you every skin tone.
@overload
def winners(shapes: _abc.Iterable[{unstyled}]) -> tuple[int, ...]: ...
@overload
def winners(shapes: _abc.Iterable[_KnownMove]) -> tuple[int, ...]: ...
def winners(shapes: _abc.Iterable[_KnownMove]) -> tuple[int, ...]:
    """The positions of those whose shape beats a shape shown and loses to none.

    They count from 0. If there is none, the throw is a draw.
    """
    if isinstance(shapes, str):
        raise ValueError(f"winners takes a list of shapes, not the one text {{shapes!r}}")
    thrown = [_shape(move, f"move {{i + 1}} (position {{i}}): ") for i, move in enumerate(shapes)]
    shown = set(thrown)
    outcomes = {{yours: {{_outcome(theirs, yours) for theirs in shown}} for yours in shown}}
    return tuple(i for i, yours in enumerate(thrown) if outcomes[yours] == {{"win", "draw"}})'''

WHO_WINS_BODY = "return _outcome(_shape(opponent), _shape(you))"

# An overloaded `__new__` would be plainer than a descriptor, but does not work in mypy.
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

WHO_WINS = '''_Opponent_co = TypeVar("_Opponent_co", bound="_KnownMove", covariant=True)
_You_co = TypeVar("_You_co", bound="_KnownMove", covariant=True)


class WhoWins(Generic[_Opponent_co, _You_co]):
    """The referee for types alone: `WhoWins[Opponent, You].outcome`."""

    _sides: ClassVar[tuple[Any, ...]] = ()
    outcome = _Verdict()

    def __class_getitem__(cls, sides: Any) -> Any:
        if not isinstance(sides, tuple) or len(sides) != 2:
            raise TypeError("WhoWins takes two types of moves: WhoWins[Opponent, You]")
        return type(cls.__name__, (cls,), {"_sides": sides})'''
