"""Rule files: the time to load one against its number of pairs, and the time to solve one."""

import json
import random
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path

from benchmarks.common import best_time, print_machine, print_table
from janken import Rules


def random_table(size: int) -> dict[str, list[str]]:
    rng = random.Random(size)
    table: dict[str, list[str]] = {f"shape {number}": [] for number in range(size)}
    for pair in combinations(table, 2):
        winner, loser = rng.sample(pair, 2)
        table[winner].append(loser)
    return table


def rows(path: Path) -> Iterator[list[str]]:
    Rules.load("well").equilibrium()  # loads the solver
    for size in (101, 331, 1001):
        path.write_text(json.dumps(random_table(size)))
        pairs = size * (size - 1) // 2
        loading = best_time(partial(Rules.load, path), 5)
        solving = best_time(Rules.load(path).equilibrium, 1)
        yield [str(size), f"{pairs:,}", f"{1e6 * loading / pairs:.2f}", f"{solving:.2f}"]


if __name__ == "__main__":
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        header = ["shapes", "pairs", "loading, µs a pair", "equilibrium, s"]
        print_table(header, rows(Path(folder, "rules.json")))
