"""Results go to standard output, and notices and progress to standard error."""

import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from janken.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress

PATIENCE = 1.0
REDRAW_EVERY = 0.1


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


class Bar:
    """How much of some work is done. It appears only on a terminal, and only after a second."""

    def __init__(self, label: str, in_bytes: bool) -> None:
        self._label, self._in_bytes = label, in_bytes
        self._due = time.monotonic() + PATIENCE if sys.stderr.isatty() else float("inf")
        self._shown: Progress | None = None

    def update(self, done: int, total: int | None) -> None:
        if time.monotonic() < self._due:
            return
        self._shown = self._shown or self._show()
        self._shown.update(self._shown.task_ids[0], completed=done, total=total, refresh=True)
        self._due = time.monotonic() + REDRAW_EVERY

    def close(self) -> None:
        if self._shown:
            self._shown.stop()
            self._shown = None

    def _show(self) -> "Progress":
        from rich import progress
        from rich.console import Console

        shown = progress.Progress(
            self._label,
            progress.BarColumn(),
            progress.DownloadColumn() if self._in_bytes else progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        shown.add_task(self._label, total=None)
        shown.start()
        return shown


@contextmanager
def progress_bar(label: str, *, in_bytes: bool = False) -> Iterator[Bar]:
    bar = Bar(label, in_bytes)
    try:
        yield bar
    finally:
        bar.close()
