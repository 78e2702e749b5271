"""Writes a match as CSV, a row for each throw."""

import csv
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from janken.arena.engine import Watcher
from janken.arena.entrants import Entrant
from janken.errors import InputError
from janken.text import printable, using_file

_WINNER = {1: "first", 0: "draw", -1: "second"}


@contextmanager
def tracing(path: str | os.PathLike[str], entrants: Iterable[Entrant]) -> Iterator[Watcher]:
    name = printable(os.fspath(path))
    code = [p for e in entrants for p in ([e.file.path] if e.file else e.command)]
    if os.path.isfile(path) and os.path.realpath(path) in map(os.path.realpath, code):
        raise InputError("this is a player's file, which the trace would overwrite", name)
    with using_file(path):
        file = open(path, "w", encoding="utf-8", newline="")  # noqa: SIM115
    rows = csv.writer(file, lineterminator="\n")
    throw = net = 0

    def write(first: str, second: str, payoff: int) -> None:
        nonlocal throw, net
        throw, net = throw + 1, net + payoff
        rows.writerow([throw, _as_text(first), _as_text(second), _WINNER[payoff], net])

    with file:
        rows.writerow(["throw", "first", "second", "winner", "net"])
        yield write


def _as_text(shape: str) -> str:
    """Keep a spreadsheet from taking a shape's name for a formula."""
    return f"'{shape}" if shape.lstrip().startswith(("=", "+", "-", "@")) else shape
