"""Chooses the overloads that let a type checker look results up in a table.

An overload is a rectangle of the table: some rows, some columns, and every result found in
them. So no overload is ever too narrow. A checker takes the first one that fits, so those
with the fewest results come first, and the whole table comes last. The answer for a pair of
unions is exact if some rectangle holds them and no further result.

Single rows go before all others. mypy splits a union and looks up each of its members, so this
keeps most of its searches short.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

# Exactness for all unions takes about 2**n overloads, for one shape against any union 13n,
# and for single shapes 3n. The limits keep each plan to about 300, which checkers take well.
ALL_UNIONS_UP_TO = 7
ONE_UNION_UP_TO = 25

Table = Sequence[Sequence[str]]
Positions = tuple[int, ...]


class Overload(NamedTuple):
    rows: Positions
    columns: Positions
    results: tuple[str, ...]


def plan_overloads(table: Table) -> list[Overload]:
    """The overloads for a square table of results, in the order to write them."""
    everything = tuple(range(len(table)))
    if len(table) <= ALL_UNIONS_UP_TO:
        rectangles = {*_strips(table, most_results=len(table)), *_largest_rectangles(table)}
    elif len(table) <= ONE_UNION_UP_TO:
        turned = list(zip(*table, strict=True))
        rectangles = set(_strips(table, most_results=3))
        rectangles |= {(rows, columns) for columns, rows in _strips(turned, most_results=2)}
    else:
        rectangles = set(_strips(table, most_results=1))
    rectangles.discard((everything, everything))

    overloads = [_overload(table, *rectangle) for rectangle in rectangles]
    overloads.sort(key=lambda o: (len(o.rows) > 1, len(o.results), len(o.rows), o.rows, o.columns))
    return [*overloads, _overload(table, everything, everything)]


def _overload(table: Table, rows: Positions, columns: Positions) -> Overload:
    results = {table[row][column] for row in rows for column in columns}
    return Overload(rows, columns, tuple(sorted(results)))


def _largest_rectangles(table: Table) -> Iterator[tuple[Positions, Positions]]:
    """Those that cannot take another row or column without a new result."""
    size = len(table)
    subsets = [s for count in range(1, size + 1) for s in combinations(range(size), count)]
    for rows in subsets:
        for columns in subsets:
            found = {table[row][column] for row in rows for column in columns}
            fitting_rows = sum(all(line[c] in found for c in columns) for line in table)
            fitting_columns = sum(all(table[r][c] in found for r in rows) for c in range(size))
            if (fitting_rows, fitting_columns) == (len(rows), len(columns)):
                yield rows, columns


def _strips(table: Table, most_results: int) -> Iterator[tuple[Positions, Positions]]:
    """For each single row, the columns that give each small set of results."""
    for row, line in enumerate(table):
        for count in range(1, most_results + 1):
            for results in combinations(set(line), count):
                yield (row,), tuple(i for i, result in enumerate(line) if result in results)
