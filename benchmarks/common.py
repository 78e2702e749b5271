"""Timing and reporting, for all benchmarks. Run one as `python -m benchmarks.NAME`."""

import compileall
import platform
import re
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median

import janken
from janken.machine import usable_cores

JANKEN = str(Path(sys.executable).with_name("janken"))


def compile_janken() -> None:
    """As an install does, so that a new process starts as quickly as a user's would."""
    compileall.compile_dir(Path(janken.__file__).parent, quiet=1)


def best_time(work: Callable[[], object], runs: int) -> float:
    """The shortest of several runs, in seconds: noise only ever adds time."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def median_times(*works: Callable[[], object]) -> list[float]:
    """Each one's median of 41 runs. They take turns, so that a slow spell falls on all alike."""
    turns = [[best_time(work, 1) for work in works] for _ in range(41)]
    return [median(times) for times in zip(*turns, strict=True)]


def print_machine() -> None:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    cpu = model[1] if model else platform.processor()
    print(f"{cpu}, {usable_cores()} cores, {platform.system()}, Python {platform.python_version()}")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, a row as soon as it is measured."""
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
