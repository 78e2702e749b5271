"""Results go to standard output and all else to standard error. Users' text stays text."""

import os
import sys
from collections.abc import Iterable, Sequence

from janken.text import printable


def notice(message: str) -> None:
    print(f"janken: {message}", file=sys.stderr)


def print_json(data: object) -> None:
    import json

    print(json.dumps(data))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str) -> None:
    """A table, with "l" or "r" in `align` for each column. Only a terminal wraps its cells."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(
        box=None, pad_edge=False, header_style="" if os.environ.get("NO_COLOR") else "bold"
    )
    for title, side in zip(header, align, strict=True):
        heading = Text(printable(title))
        table.add_column(heading, justify="right" if side == "r" else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))

    on_terminal = sys.stdout.isatty()
    console = Console(force_terminal=on_terminal, width=None if on_terminal else 1_000_000)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))
