"""Plays many matches: it works out which are missing, has a runner play them, and keeps the log."""

import multiprocessing
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from janken.arena.cluster import Cluster
from janken.arena.entrants import Entrant
from janken.arena.log.contents import contents_of
from janken.arena.log.file import Log
from janken.arena.log.identity import OpenedFiles
from janken.arena.outputs import Prints, notice
from janken.arena.results import MatchResult
from janken.arena.runners import Here, Pairing, Pool, Runner, Work
from janken.arena.settings import FileName, Progress, Settings, check_count
from janken.errors import InputError, JankenError
from janken.hand_ins import LeftOut
from janken.machine import require_extra, usable_cores
from janken.text import counted, quote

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
    runner, repeat, run_here = _runner_for(plan, settings), plan.repeat, plan.scheduler is None
    entrants: dict[str, Entrant] = {}
    labels = []
    for one, other in pairs:
        entrants |= {one.label: one, other.label: other}
        labels.append((min(one.label, other.label), max(one.label, other.label)))
    work = Work(entrants, settings)
    done: dict[tuple[str, str], dict[int, MatchResult]] = {pair: {} for pair in sorted(labels)}

    def missing() -> Iterator[Pairing]:
        for pair, matches in done.items():
            yield from (Pairing(*pair, n) for n in range(repeat) if n not in matches)

    with ExitStack() as stack:
        log, opened = None, OpenedFiles()
        if plan.log is not None:
            log = stack.enter_context(Log(plan.log, work))
            log.review(runner, run_here=run_here, redo=plan.redo)
            opened = log.contents.opened
            for pairing, match in log.contents.matches.items():
                if (pair := pairing[:2]) in done and pairing.repetition < repeat:
                    formats = entrants[pairing.first].format, entrants[pairing.second].format
                    done[pair][pairing.repetition] = match.result(pairing, settings, formats)
            logged = {label for pair in done if done[pair] for label in pair}
            playing = {label for pair in done if len(done[pair]) < repeat for label in pair}
            log.begin(logged, playing)

        total, finished = len(done) * repeat, sum(map(len, done.values()))
        if finished < total:
            prints = Prints()
            running = runner.play(work, missing(), total - finished)
            for pairing, (result, printed, files, _) in stack.enter_context(closing(running)):
                news = opened.add(result.players, files)
                if log:
                    log.append(pairing, result, news)
                for shown in zip(result.players, printed, files, strict=True):
                    prints.show(*shown)
                done[pairing[:2]][pairing.repetition] = replace(result, settings=settings)
                finished += 1
                if progress:
                    progress(finished, total)
    _check_inputs(opened, entrants, run_here)
    return Series(settings, {pair: [done[pair][n] for n in range(repeat)] for pair in done})


def logged_series(path: FileName, given: Settings) -> tuple[Series, list[LeftOut]]:
    """The whole tournament that a log holds, and the players and matches that are no part of it."""
    log = contents_of(path)
    if not (log.settings and log.matches):
        raise InputError("this log holds no match, so name the players", log.name)
    settings = replace(given, rules=log.settings.rules)
    log.refuse_other(settings, scratch_matters=True)
    repeats: Counter[tuple[str, str]] = Counter()  # from the first, with no gap
    for pairing in sorted(log.matches):
        repeats[pairing[:2]] += pairing.repetition == repeats[pairing[:2]]
    players, left_out = list[str](), []
    for label, _ in Counter(label for pair in +repeats for label in pair).most_common():
        if unmet := [one for one in players if not repeats[min(label, one), max(label, one)]]:
            left_out.append(LeftOut(label, f"the log has no match of it against {unmet[0]}"))
        else:
            players.append(label)
    pairs = list(combinations(sorted(players), 2))
    if not (repeat := min((repeats[pair] for pair in pairs), default=0)):
        raise InputError("this log lacks each pair's first match, so name the players", log.name)
    if more := sum(repeats[pair] - repeat for pair in pairs):
        reason = f"{counted(more, 'match', 'matches')} past the {repeat:,} that every pair has"
        left_out.append(LeftOut(log.name, reason))
    pairings = {pair: [Pairing(*pair, n) for n in range(repeat)] for pair in pairs}
    matches = {
        pair: [log.matches[one].result(one, settings, ("", "")) for one in pairings[pair]]
        for pair in pairs
    }
    return Series(settings, matches), left_out


def _check_inputs(opened: OpenedFiles, labels: Iterable[str], run_here: bool) -> None:
    """Did every match of a player find the same modules and data?"""
    for label in labels:
        for path in opened.changed(label, run_here)[:1]:
            what = f"{quote(path)}, which {quote(label)} reads"
            if not run_here:
                raise JankenError(f"the cluster's machines and this one differ in {what}")
            notice(f"warning: {what}, changed during the run")


def _runner_for(plan: Plan, settings: Settings) -> Runner:
    workers = usable_cores() if plan.workers is None else plan.workers
    check_count("workers", workers)
    if plan.scheduler is not None:
        if not (settings.hosting.scratch or "scratch" in settings.unstated):
            raise InputError("--no-scratch plays one match at a time, which a cluster does not")
        require_extra("dask", "distributed", "a cluster")
        return Cluster(plan.scheduler)
    if not settings.hosting.scratch:
        return Here()
    # A daemon, such as a worker of `multiprocessing.Pool`, may start no workers of its own.
    return Here() if workers == 1 or multiprocessing.current_process().daemon else Pool(workers)
