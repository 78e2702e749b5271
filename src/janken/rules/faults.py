"""Gathers what is wrong with a rule set, so that all of it is reported at once."""

from janken.errors import Fault, RulesError
from janken.text import counted

FAULTS_SHOWN = 20


class Faults(list[Fault]):
    def add(self, cause: str, *shapes: str, line: int | None = None) -> None:
        self.append(Fault(cause, shapes, line))

    def raise_any(self) -> None:
        if len(self) == 1:
            raise RulesError(self[0].cause, None, self[0].line, self)
        if self:
            lines = [f"{counted(len(self), 'fault')}:"]
            for cause, _, line in self[:FAULTS_SHOWN]:
                lines.append(cause if line is None else f"line {line}: {cause}")
            if len(self) > FAULTS_SHOWN:
                lines.append(f"and {len(self) - FAULTS_SHOWN:,} more")
            raise RulesError("\n  ".join(lines), None, None, self)
