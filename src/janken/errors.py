"""Everything that janken raises on purpose."""

from collections.abc import Sequence
from typing import NamedTuple


class JankenError(Exception):
    """A failure with a message for the user. `line` counts from 1, where a line is at fault."""

    def __init__(self, cause: str, source: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, source, line)
        self.cause = cause
        self.source = source
        self.line = line

    def __str__(self) -> str:
        if self.source is None:
            return self.cause
        if self.line is None:
            return f"{self.source}: {self.cause}"
        return f"{self.source}, line {self.line}: {self.cause}"


class InputError(JankenError, ValueError):
    """Bad input of any kind: a spelling, a player, a setting, a file."""


class GuideError(InputError):
    """A guide that cannot be scored."""


class Fault(NamedTuple):
    """One thing wrong with a rule set. For a cell of a table, `shapes` is its row and column."""

    cause: str
    shapes: tuple[str, ...] = ()
    line: int | None = None


class RulesError(InputError):
    """Rules that cannot be loaded, or that do not make a game. `faults` lists all that is wrong."""

    def __init__(
        self,
        cause: str,
        source: str | None = None,
        line: int | None = None,
        faults: Sequence[Fault] = (),
    ) -> None:
        super().__init__(cause, source, line)
        self.faults = tuple(faults) or (Fault(cause, (), line),)
