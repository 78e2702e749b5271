"""Plays many matches: it works out which are missing, has a runner play them, and keeps the log."""

import multiprocessing
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import NamedTuple

from janken.arena.cluster import Cluster
from janken.arena.entrants import Entrant
from janken.arena.log.file import Log
from janken.arena.log.review import OpenedFiles
from janken.arena.outputs import Prints, notice
from janken.arena.results import Kept, MatchResult
from janken.arena.runners import Here, Pairing, Pool, Runner, Work
from janken.arena.settings import FileName, Progress, Settings, check_count
from janken.errors import InputError, JankenError
from janken.machine import require_extra, usable_cores
from janken.text import quote

MOST_MATCHES = 10_000_000  # each is kept, in about half a kilobyte


class Plan(NamedTuple):
    """How many matches each pair plays, where they are played, and where they are kept."""

    repeat: int
    workers: int | None
    scheduler: str | None
    log: FileName | None
    redo: bool


class Series(NamedTuple):
    """Each pair's matches by repetition. The pairs are sorted, and so are the labels in each."""

    settings: Settings
    matches: dict[tuple[str, str], list[MatchResult]]


def check_size(pairs: int, repeat: int) -> None:
    check_count("repeat", repeat)
    if pairs * repeat > MOST_MATCHES:
        cause = f"that is {pairs * repeat:,} matches, and the limit for a run is {MOST_MATCHES:,}"
        raise InputError(f"{cause}: lower --repeat, or enter fewer players")


def play_series(
    pairs: Iterable[tuple[Entrant, Entrant]],
    settings: Settings,
    plan: Plan,
    progress: Progress | None,
) -> Series:
    if plan.redo and plan.log is None:
        raise InputError("redo needs a log, since it plays again what has changed since then")
    runner = _runner_for(plan.workers if settings.hosting.scratch else 1, plan.scheduler)
    repeat, run_here = plan.repeat, plan.scheduler is None
    entrants: dict[str, Entrant] = {}
    labels = []
    for one, other in pairs:
        entrants |= {one.label: one, other.label: other}
        labels.append((min(one.label, other.label), max(one.label, other.label)))
    done: dict[tuple[str, str], dict[int, MatchResult]] = {pair: {} for pair in sorted(labels)}

    kept = Kept(settings.rules)  # one for all the matches, which may be millions

    def keep(pairing: Pairing, result: MatchResult) -> None:
        done[pairing[:2]][pairing.repetition] = replace(result, _kept=kept)

    def missing() -> Iterator[Pairing]:
        for pair, matches in done.items():
            yield from (Pairing(*pair, n) for n in range(repeat) if n not in matches)

    with ExitStack() as stack:
        log, opened = None, OpenedFiles()
        if plan.log is not None:
            log = stack.enter_context(Log(plan.log, run_here=run_here))
            if log.settings:
                scratch = next(iter(log._scratch), None)
                settings = settings.or_from_log(seed=log.settings.seed, scratch=scratch)
            if plan.redo:
                log.drop_changed(settings, entrants)
            opened = log.opened
            for pairing, result in log.matches(entrants):
                if pairing[:2] in done and pairing.repetition < repeat:
                    keep(pairing, result)
            logged = {label for pair in done if done[pair] for label in pair}
            playing = {label for pair in done if len(done[pair]) < repeat for label in pair}
            log.begin(settings, entrants, logged, playing)

        total, finished = len(done) * repeat, sum(map(len, done.values()))
        if finished < total:
            prints = Prints()
            running = runner.play(Work(entrants, settings), missing(), total - finished)
            for pairing, (result, printed, files, _) in stack.enter_context(closing(running)):
                news = opened.add(result.players, files)
                if log:
                    log.append(pairing, result, news)
                for shown in zip(result.players, printed, files, strict=True):
                    prints.show(*shown)
                keep(pairing, result)
                finished += 1
                if progress:
                    progress(finished, total)
    _check_inputs(opened, entrants, run_here)
    return Series(settings, {pair: [done[pair][n] for n in range(repeat)] for pair in done})


def _check_inputs(opened: OpenedFiles, labels: Iterable[str], run_here: bool) -> None:
    """Did every match of a player find the same modules and data?"""
    for label in labels:
        for path in opened.changed(label, run_here)[:1]:
            what = f"{quote(path)}, which {quote(label)} reads"
            if not run_here:
                raise JankenError(f"the cluster's machines and this one differ in {what}")
            notice(f"warning: {what}, changed during the run")


def _runner_for(workers: int | None, scheduler: str | None) -> Runner:
    workers = usable_cores() if workers is None else workers
    check_count("workers", workers)
    if scheduler is not None:
        require_extra("dask", "distributed", "a cluster")
        return Cluster(scheduler)
    # A daemon, such as a worker of `multiprocessing.Pool`, may start no workers of its own.
    return Here() if workers == 1 or multiprocessing.current_process().daemon else Pool(workers)
