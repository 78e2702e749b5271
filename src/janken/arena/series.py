"""Plays many matches: it picks where, and keeps the log."""

import os
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing
from typing import NamedTuple

from janken.arena.engine import Pairing, Played
from janken.arena.entrants import Entrant
from janken.arena.log import Log
from janken.arena.pool import play_here, play_in_pool
from janken.arena.prints import Prints
from janken.arena.results import Forfeit
from janken.arena.settings import Settings, check_count, seed_or_drawn
from janken.machine import require_extra, usable_cores
from janken.rules import Rules

Path = str | os.PathLike[str]
Progress = Callable[[int, int], None]

# A batch is large enough to be worth sending, and small enough to keep all workers busy to the end.
LARGEST_BATCH = 10
FEWEST_BATCHES_PER_WORKER = 16
FEWEST_BATCHES_ON_A_CLUSTER = 64


class Plan(NamedTuple):
    """The options that `tournament` and `rate` share."""

    rules: Rules
    throws: int
    seed: int | None
    timeout: float
    repeat: int
    workers: int | None
    scheduler: str | None
    log: Path | None
    progress: Progress | None


class Series(NamedTuple):
    """`nets[player, opponent]` lists the player's net wins in each of their matches."""

    settings: Settings
    nets: dict[tuple[str, str], list[int]]
    forfeits: tuple[Forfeit, ...]


def play_series(pairs: Iterable[tuple[Entrant, Entrant]], plan: Plan) -> Series:
    settings = Settings(plan.rules, plan.throws, seed_or_drawn(plan.seed), plan.timeout)
    check_count("repeat", plan.repeat)
    check_count("workers", 1 if plan.workers is None else plan.workers)
    if plan.scheduler is not None:
        require_extra("dask", "distributed", "a cluster")
    pairs = list(pairs)
    entrants = {entrant.label: entrant for pair in pairs for entrant in pair}
    labels = sorted(sorted([one.label, other.label]) for one, other in pairs)
    pairings = [Pairing(a, b, repetition) for a, b in labels for repetition in range(plan.repeat)]

    with ExitStack() as stack:
        log = None if plan.log is None else stack.enter_context(Log(plan.log))
        if log:
            if log.settings and plan.seed is None:
                settings = Settings(plan.rules, plan.throws, log.settings.seed, plan.timeout)
            log.begin(settings, entrants.values())
        done = {p: log.matches[p] for p in pairings if p in log.matches} if log else {}
        missing = [pairing for pairing in pairings if pairing not in done]
        prints = Prints()
        for played in stack.enter_context(closing(_play(missing, entrants, settings, plan))):
            if log:
                log.append(played)
            for player, printed in zip(played.pairing[:2], played.printed, strict=True):
                prints.show(player, printed)
            done[played.pairing] = played._replace(printed=())
            if plan.progress:
                plan.progress(len(done), len(pairings))

    nets: dict[tuple[str, str], list[int]] = {}
    for pairing in pairings:
        won, lost = done[pairing].wins
        nets.setdefault((pairing.first, pairing.second), []).append(won - lost)
        nets.setdefault((pairing.second, pairing.first), []).append(lost - won)
    return Series(settings, nets, tuple(f for p in pairings for f in done[p].forfeits))


def _play(
    pairings: list[Pairing], entrants: dict[str, Entrant], settings: Settings, plan: Plan
) -> Generator[Played]:
    workers = plan.workers or usable_cores()
    if plan.scheduler is not None and pairings:
        from janken.arena.cluster import play_on_cluster

        batches = _batches(pairings, FEWEST_BATCHES_ON_A_CLUSTER)
        return play_on_cluster(batches, entrants, settings, plan.scheduler)
    if workers == 1 or len(pairings) < 2:
        return play_here(pairings, entrants, settings)
    batches = _batches(pairings, workers * FEWEST_BATCHES_PER_WORKER)
    return play_in_pool(batches, entrants, settings, workers)


def _batches(pairings: list[Pairing], fewest: int) -> list[list[Pairing]]:
    size = max(1, min(LARGEST_BATCH, len(pairings) // fewest))
    return [pairings[start : start + size] for start in range(0, len(pairings), size)]
