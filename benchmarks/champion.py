"""The champion's table and plot. Stop it at any time: it resumes from its logs.

Rows that need a folder of bots or of people are left out without it. Name parts to run only those.
"""

import argparse
import time
import tracemalloc
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import fmean

import pyspiel

from benchmarks.common import median_times, print_machine, print_table
from benchmarks.mirror import Mirror
from janken.arena import Rating, rate
from janken.arena.naming import Spec
from janken.arena.ranking import estimate
from janken.bots import Champion, Markov, Player
from janken.rules import CLASSIC
from training import fields
from training.games import FOLDER, read_games, replay, replay_unseen

Rows = Iterator[list[str]]

GREENBERG = "openspiel:greenberg"


def with_interval(*pairings: Sequence[float]) -> str:
    """The mean of equally many results from each pairing."""
    mean, _, high = estimate(pairings, limit=1000)
    return f"{mean:.1f} ± {high - mean:.1f}"


def nets(rating: Rating) -> dict[str, list[float]]:
    """The results against each opponent that never forfeited."""
    assert all(forfeit.player != rating.player for forfeit in rating.forfeits)
    forfeited, found = {forfeit.player for forfeit in rating.forfeits}, {}
    for match in rating.matches:
        found.setdefault(match.players[1], []).append(match.net)
    return {name: results for name, results in found.items() if name not in forfeited}


def rated(options: argparse.Namespace, log: str, bots: Sequence[Spec], repeat: int) -> Rating:
    settings = {"seed": options.seed, "workers": options.workers, "python2": options.python2}
    path = options.folder / f"{log}.jsonl"
    return rate("champion", bots, repeat=repeat, log=path, timeout=60, **settings)


def ten(options: argparse.Namespace) -> Rows:
    if options.contest:
        results = nets(rated(options, "ten", fields.the_ten(options.contest), options.repeat))
        yield ["The ten strong bots", with_interval(*results.values())]
        for name, against_one in results.items():
            yield [f"`{Path(name).stem}`", with_interval(against_one)]


def odd(options: argparse.Namespace) -> Rows:
    """With one match for each bot, the interval is that of a sample of bots."""
    if options.contest:
        bots = [*fields.readable(fields.half(options.contest, odd=True)[: options.bots])]
        rating = rated(options, "odd", bots, repeat=1)
        results = [net for (net,) in nets(rating).values()]
        yield [f"The odd half: {len(results)} bots that finish", with_interval(results)]


def held_out(options: argparse.Namespace) -> Rows:
    rating = rated(options, "held-out", fields.HELD_OUT, options.repeat)
    rating.plot().savefig(options.folder / "champion.png")
    yield ["The 21 held out", with_interval(*nets(rating).values())]
    peer = rate(GREENBERG, fields.HELD_OUT, repeat=options.repeat, seed=options.seed)
    yield ["The same 21 against greenberg, in its place", with_interval(*nets(peer).values())]


def tuned_on(options: argparse.Namespace) -> Rows:
    results = nets(rated(options, "tuned-on", fields.TUNED_ON, options.repeat))
    yield ["The 22 tuned on", with_interval(*results.values())]
    yield ["greenberg", with_interval(results[GREENBERG])]


def mirror(options: argparse.Namespace) -> Rows:
    rating = rated(options, "mirror", [Mirror], options.repeat)
    yield ["Its mirror", with_interval(*nets(rating).values())]


def per_hundred(games: list[list[float]], throws: int) -> str:
    return with_interval([100 * fmean(game[:throws]) for game in games])


def people(options: argparse.Namespace) -> Rows:
    for file in sorted(options.people.glob("*.tsv")) if options.people else []:
        games = read_games(file)
        champion = replay_unseen(Champion, games, options.folder, options.seed)
        markov = [replay(Markov, game, options.seed + n) for n, game in enumerate(games)]
        for throws in (20, 50, 300):
            figures = f"{per_hundred(champion, throws)} (markov: {per_hundred(markov, throws)})"
            yield [f"{file.name}, per 100 of the first {throws} throws", figures]


def lead_of(moves: list[str], seed: int) -> float:
    """What these moves net against the champion, which here is shown its own throws."""
    champion, lead = Champion(CLASSIC, Random(seed)), 0.0
    for move in moves:
        lead += CLASSIC.stake(champion.throw(), move)
        champion.observe(move, champion.throw())
    return lead


def repeated(options: argparse.Namespace) -> Rows:
    """Moves that won a game of 20 throws are played again, in a new game."""
    rng = Random(options.seed)
    scripts = {"Random moves": [rng.choices(CLASSIC.shapes, k=20) for _ in range(400)]}
    for file in sorted(options.people.glob("*.tsv")) if options.people else []:
        openings = [[CLASSIC.shapes[shape] for shape, _ in game[:20]] for game in read_games(file)]
        scripts.setdefault("People's moves", []).extend(openings)
    for name, games in scripts.items():
        leads = [[lead_of(moves, rng.getrandbits(32)) for _ in range(2)] for moves in games]
        won, again = zip(*(pair for pair in leads if pair[0] > 0), strict=True)
        yield [f"{name} that won by {fmean(won):.1f}: their lead next time", with_interval(again)]


def face_random(player: Player, throws: int) -> None:
    for shape in Random(throws).choices(CLASSIC.shapes, k=throws):
        player.observe(shape, player.throw())


def greenberg_faces_random() -> None:
    game = pyspiel.load_game("repeated_game(stage_game=matrix_rps(),num_repetitions=1000)")
    bot, state = pyspiel.make_roshambo_bot(0, "greenberg", 1000), game.new_initial_state()
    for shape in Random(1).choices(range(3), k=1000):
        state.apply_actions([bot.step(state), shape])


def speed(options: argparse.Namespace) -> Rows:
    ours, theirs = median_times(
        lambda: face_random(Champion(CLASSIC, Random(1)), 1000), greenberg_faces_random
    )
    yield ["µs a throw", f"{1000 * ours:.0f} (greenberg: {1000 * theirs:.0f})"]
    yield ["As a multiple of greenberg's", f"{ours / theirs:.2f}"]


def flatness(options: argparse.Namespace) -> Rows:
    """Time and memory come from two games, because tracing the memory slows every throw."""
    champion, times, sizes = Champion(CLASSIC, Random(1)), [], []
    for _ in range(10):
        start = time.process_time()
        face_random(champion, 2048)
        times.append((time.process_time() - start) / 2048 * 1e6)
    tracemalloc.start()
    champion = Champion(CLASSIC, Random(1))
    for _ in range(10):
        face_random(champion, 2048)
        sizes.append(tracemalloc.get_traced_memory()[0] / 1000)
    tracemalloc.stop()
    for name, part in (("first", 0), ("last", -1)):
        yield [f"The {name} tenth of 20,480 throws", f"{times[part]:.0f} µs, {sizes[part]:.0f} kB"]


PARTS = {
    part.__name__: part
    for part in (ten, tuned_on, odd, held_out, mirror, people, repeated, speed, flatness)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--contest", type=Path, help="the folder of rpscontest bots")
    parser.add_argument("--folder", type=Path, default=FOLDER, help="for its files")
    parser.add_argument("--python2", type=Path, help="runs the bots that were written for it")
    parser.add_argument("--people", type=Path, help="the folder that training.people was given")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--repeat", type=int, default=100)
    parser.add_argument("--bots", type=int, help="play only so many of the odd half, by name")
    parser.add_argument("--seed", type=int, default=20_261_225)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    print_machine()
    print_table(["", "champion"], (row for part in options.only for row in PARTS[part](options)))


if __name__ == "__main__":
    main()
