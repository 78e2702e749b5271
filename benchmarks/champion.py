"""The champion's table and plot, beside greenberg's. Stop it at any time: it resumes from its logs.

Delete the logs after a change to the champion.
"""

import argparse
import time
import tracemalloc
from collections.abc import Iterator
from pathlib import Path
from random import Random

import pyspiel

from benchmarks import sparring
from benchmarks.common import median_times, print_machine, print_table
from janken.arena import Rating, rate
from janken.arena.entrants import Spec
from janken.arena.formats.openspiel import OpenSpielBot
from janken.arena.plotting import plot_ratings
from janken.bots import Player
from janken.bots.champion import Champion
from janken.rules import CLASSIC

GREENBERG = "openspiel:greenberg"
# Every other one of the 43, in sorted order, took part in tuning.
BOTS = [f"openspiel:{name}" for name in sorted(pyspiel.roshambo_bot_names())]
TUNED_ON, HELD_OUT = BOTS[0::2], BOTS[1::2]


def with_interval(rating: Rating) -> str:
    return f"{rating.return_:.1f} ± {rating.high - rating.return_:.1f}"


def strength(options: argparse.Namespace) -> Iterator[list[str]]:
    def ratings(opponents: list[Spec]) -> list[Rating]:
        settings = {"repeat": options.repeat, "seed": options.seed, "timeout": 60}
        logs = {"champion": "champion.jsonl", GREENBERG: "greenberg.jsonl"}
        found = [rate(p, opponents, log=options.folder / logs[p], **settings) for p in logs]
        assert not any(rating.forfeits for rating in found)
        return found

    against_all = ratings([*BOTS])
    plot_ratings(against_all, options.folder / "champion.png")
    yield ["Return against the 43", *map(with_interval, against_all)]
    yield ["Exploitability", *(f"{rating.exploitability:.1f}" for rating in against_all)]
    yield ["Aggregate", *(f"{rating.aggregate:.1f}" for rating in against_all)]
    groups: dict[str, list[Spec]] = {
        f"The {len(TUNED_ON)} tuned on": [*TUNED_ON],
        f"The {len(HELD_OUT)} held out": [*HELD_OUT],
        "greenberg": [GREENBERG],
        **{f"{bot.__name__}, tuned on": [bot] for bot in sparring.TUNED_ON},
        **{f"{bot.__name__}, held out": [bot] for bot in sparring.HELD_OUT},
    }
    for name, opponents in groups.items():
        yield [name, *map(with_interval, ratings(opponents))]
    mirrored = rate("champion", [sparring.Mirror], repeat=options.repeat, seed=options.seed)
    yield ["Its mirror", with_interval(mirrored), ""]


def face_random(player: Player, throws: int) -> None:
    for shape in Random(throws).choices(CLASSIC.shapes, k=throws):
        player.observe(shape, player.throw())


def speed() -> Iterator[list[str]]:
    ours, theirs = median_times(
        lambda: face_random(Champion(CLASSIC, Random(1)), 1000),
        lambda: face_random(OpenSpielBot("greenberg", 1000), 1000),
    )
    yield [f"{1000 * ours:.0f}", f"{1000 * theirs:.0f}", f"{ours / theirs:.2f}"]


def flatness() -> Iterator[list[str]]:
    """Time and memory come from two games, because tracing the memory slows every throw."""
    champion, times, sizes = Champion(CLASSIC, Random(1)), [], []
    for _ in range(10):
        start = time.process_time()
        face_random(champion, 10_000)
        times.append(100 * (time.process_time() - start))
    tracemalloc.start()
    champion = Champion(CLASSIC, Random(1))
    for _ in range(10):
        face_random(champion, 10_000)
        sizes.append(tracemalloc.get_traced_memory()[0] / 1000)
    tracemalloc.stop()
    yield ["1 to 10,000", f"{times[0]:.0f}", f"{sizes[0]:.0f}"]
    yield ["90,001 to 100,000", f"{times[-1]:.0f}", f"{sizes[-1]:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path("build/champion"), help="for its files")
    parser.add_argument("--repeat", type=int, default=100)
    parser.add_argument("--seed", type=int, default=20_261_225)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    print_machine()
    print_table(["net wins per match", "champion", "greenberg"], strength(options))
    print_table(["champion, µs a throw", "greenberg, µs a throw", "ratio"], speed())
    print_table(["throws", "µs a throw", "memory, kB"], flatness())


if __name__ == "__main__":
    main()
