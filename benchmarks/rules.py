"""Rules: the time to load a file, solve a game, balance it, and sample its results."""

import json
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from benchmarks.common import print_machine, print_table
from janken import Rules
from janken.balance import balance

EXAMPLES = Path(__file__).parent.parent / "examples"


def cpu_time(work: Callable[[], object]) -> float:
    """One long run is steadier by the processor's time than by the clock."""
    start = time.process_time()
    work()
    return time.process_time() - start


def random_stakes(size: int) -> np.ndarray:
    upper = np.triu(np.random.default_rng(size).choice([-1, 1], (size, size)), 1)
    return upper - upper.T


def random_rules(size: int) -> Rules:
    names = np.array([f"shape {number}" for number in range(size)])
    rows = zip(names.tolist(), random_stakes(size), strict=True)
    return Rules.from_dict({name: names[row > 0].tolist() for name, row in rows})


def solve_by_janken(size: int) -> tuple[float, float]:
    """Seconds, and the most megabytes that the whole process has held."""
    seconds = cpu_time(random_rules(size).equilibrium)
    most = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, most / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def solve_plainly(size: int) -> float:
    ones = np.ones(size)
    return cpu_time(partial(linprog, -ones, random_stakes(size) + 2, ones, method="highs-ipm"))


def solving() -> Iterator[list[str]]:
    for size in (101, 331, 1001):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            ours, megabytes = process.submit(solve_by_janken, size).result()
            plain = process.submit(solve_plainly, size).result()
        yield [
            f"{size:,}",
            f"{ours:.2f}",
            f"{plain:.2f}",
            f"{ours / plain:.2f}",
            f"{megabytes:.0f}",
        ]


def loading(folder: Path) -> Iterator[list[str]]:
    Rules.parse_text("a beats b")  # loads the readers
    for size in (331, 1001):
        rules, row = random_rules(size), [f"{size:,}"]
        for form in ("json", "toml", "csv"):
            path = folder / f"rules.{form}"
            path.write_text(rules.to_text(form), encoding="utf-8")
            seconds = cpu_time(partial(Rules.load, path))
            row.append(f"{1e6 * seconds / (size * (size - 1) / 2):.1f}")
        yield row


def random_table(size: int, kind: str) -> Rules:
    chance = np.random.default_rng(size)
    edges = np.triu(chance.integers(-30, 31, (size, size)), 1)
    cells = {
        "stakes": edges - edges.T,
        "multipliers": chance.choice([0.5, 1, 1, 1.5, 2], (size, size)),
        "win rates": 50 + edges - edges.T,
    }
    return Rules.from_table([f"shape {number}" for number in range(size)], cells[kind].tolist())


def balance_plainly(rules: Rules) -> None:
    """The least total change in one call, with winners free to be reversed."""
    stakes = np.array(rules.payoffs)
    each = sparse.eye_array(len(stakes), format="csc")
    rows, columns = np.triu_indices(len(stakes), 1)
    effects = each[:, rows] - each[:, columns]
    both_ways = sparse.hstack([effects, -effects])
    linprog(np.ones(2 * len(rows)), A_eq=both_ways, b_eq=-stakes.sum(axis=1), method="highs-ds")


def balancing() -> Iterator[list[str]]:
    for size, by in ((101, "pair"), (201, "pair"), (301, "pair"), (1001, "shape")):
        tables = [random_table(size, kind) for kind in ("stakes", "multipliers", "win rates")]
        times = [cpu_time(partial(balance, rules, by=by, values="any")) for rules in tables]
        plain = cpu_time(partial(balance_plainly, tables[0])) if by == "pair" else None
        ratio = f"{times[0] / plain:.1f}" if plain else ""
        yield [f"{size:,} by {by}", *(f"{seconds:.2f}" for seconds in times), ratio]


def pokemon() -> Rules:
    """Pokémon Showdown's type chart, as the package poke-env has it. None of its code is run."""
    path = distribution("poke-env").locate_file("poke_env/data/static/typechart/gen9typechart.json")
    chart = json.loads(path.read_text(encoding="utf-8"))
    names, multipliers = [name for name in chart if name != "stellar"], (1, 2, 0.5, 0)
    cells = [[multipliers[chart[to]["damageTaken"][by.title()]] for to in names] for by in names]
    return Rules.from_table(names, cells)


def random_chart(size: int) -> Rules:
    """Pokémon's four multipliers, each about as often as there."""
    chance = np.random.default_rng(size)
    cells = chance.choice([0, 0.5, 1, 2], (size, size), p=[0.025, 0.19, 0.63, 0.155])
    return Rules.from_table([f"shape {number}" for number in range(size)], cells)


def on_a_scale() -> Iterator[list[str]]:
    tables = {"examples/army.csv": Rules.load(EXAMPLES / "army.csv"), "Pokémon": pokemon()}
    tables |= {f"{size} random shapes": random_chart(size) for size in (30, 60, 101)}
    for name, rules in tables.items():
        start, result = time.process_time(), balance(rules)
        seconds = time.process_time() - start
        free = cpu_time(partial(balance, rules, values="any"))
        total = sum(abs(change.new - change.old) for change in result.changes)
        figures = f"{total:g}", str(len(result.changes)), f"{seconds:.2f}", f"{seconds / free:.1f}"
        yield [name, *figures, " ".join(result.cautions)]


def played(stakes: np.ndarray, games: int, chance: np.random.Generator) -> Rules:
    """The results of so many games for each pair, where the true stakes are these."""
    wins = np.triu(chance.binomial(games, (1 + stakes) / 2), 1)
    wins += np.tril(games - wins.T, -1)
    return Rules.from_table(map(str, range(len(wins))), wins, {"cells": "counts"})


def true_game(size: int, chance: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Stakes for win rates of 50% ± 10 points, and their mix by a plain linear programme."""
    upper = np.triu(chance.normal(0, 0.2, (size, size)).clip(-1, 1), 1)
    stakes, zeros = upper - upper.T, np.zeros(size)
    return stakes, linprog(zeros, stakes, zeros, np.ones((1, size)), [1]).x.round(9)


def sampling() -> Iterator[list[str]]:
    """The peer solves each of the samples with `linprog`, and is timed on a tenth as many."""
    chance = np.random.default_rng(0)
    for size, samples in ((30, 1000), (90, 1000), (200, 100)):
        ours = cpu_time(played(true_game(size, chance)[0], 20, chance).confidence)
        plain = 10 * sum(cpu_time(partial(true_game, size, chance)) for _ in range(samples // 10))
        yield [str(size), f"{samples:,}", f"{ours:.2f}", f"{ours / plain:.2f}"]


def coverage() -> Iterator[list[str]]:
    """How often the intervals hold the true share, and a deck of the true mix is called dead."""
    chance = np.random.default_rng(1)
    for size, games in ((8, 20), (8, 200), (30, 20), (30, 200)):
        held, called_dead = [], []
        for _ in range(1200 // size):
            stakes, shares = true_game(size, chance)
            rules = played(stakes, games, chance)
            dead, confidence = rules.never_worth_throwing(), rules.confidence() or {}
            for (shape, each), share in zip(confidence.items(), shares, strict=True):
                held.append(each["low"] <= share <= each["high"])
                called_dead += [shape in dead] if share else []
        yield [str(size), str(games), f"{np.mean(held):.1%}", f"{np.mean(called_dead):.1%}"]


if __name__ == "__main__":
    print_machine()
    header = ["shapes", "equilibrium, CPU s", "plain linprog, CPU s", "ratio", "janken's peak, MB"]
    print_table(header, solving())
    kinds = ["stakes, CPU s", "multipliers", "win rates"]
    print_table(["free values", *kinds, "stakes, to plain linprog"], balancing())
    header = ["on its scale", "total change", "cells", "CPU s", "to free values", "cautions"]
    print_table(header, on_a_scale())
    print_table(["decks", "samples", "intervals, CPU s", "to plain linprog"], sampling())
    print_table(["decks", "games a pair", "true share held", "wrongly called dead"], coverage())
    with tempfile.TemporaryDirectory() as name:
        print_table(["shapes", "loading JSON, µs a pair", "TOML", "CSV"], loading(Path(name)))
