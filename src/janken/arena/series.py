"""Plays many matches: it works out which are missing, has a runner play them, and keeps the log."""

import multiprocessing
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import NamedTuple

from janken.arena.cluster import play_on_a_cluster
from janken.arena.entrants import Entrant
from janken.arena.log.contents import Contents, options_of
from janken.arena.log.file import Log
from janken.arena.log.identity import OpenedFiles
from janken.arena.outputs import Prints, notice
from janken.arena.results import MatchResult
from janken.arena.runners import Pairing, Runner, Work, play_in_a_pool
from janken.arena.settings import Options, Progress, Settings, check_count, settings_from
from janken.errors import InputError, JankenError
from janken.hand_ins import LeftOut
from janken.machine import require_extra, usable_cores
from janken.outputs import FileName
from janken.text import counted, quote

MOST_MATCHES = 10_000_000  # each is kept, in about half a kilobyte


class SeriesOptions(Options, total=False):
    """Where the matches of a tournament or a rating are played, and where they are kept."""

    workers: int | None
    scheduler: str | None
    log: FileName | None
    redo: bool


class Series(NamedTuple):
    """Matches by pair and then by repetition, in sorted order, and the files that bots read."""

    settings: Settings
    matches: tuple[MatchResult, ...]
    read: list[str]


class Plan:
    """How a series is played. What the options leave unstated is as its log has it."""

    def __init__(self, repeat: int, options: SeriesOptions, progress: Progress | None) -> None:
        self._repeat, self._progress = repeat, progress
        self.log, self.redo = options.pop("log", None), options.pop("redo", False)
        workers, scheduler = options.pop("workers", None), options.pop("scheduler", None)
        check_count("repeat", repeat)
        check_count("workers", workers := usable_cores() if workers is None else workers)
        if self.redo and self.log is None:
            raise InputError("redo needs a log, since it plays again what has changed since then")
        self.settings = settings_from(options, options_of(self.log), is_local=scheduler is None)
        # A daemon, such as a worker of `multiprocessing.Pool`, may start no workers of its own.
        may_share = self.settings.scratch and not multiprocessing.current_process().daemon
        self._runner: Runner = partial(play_in_a_pool, workers if may_share else 1)
        if scheduler is not None:
            if options.get("scratch") is False:
                raise InputError("--no-scratch plays one match at a time, which a cluster does not")
            require_extra("dask", "distributed", "a cluster")
            self._runner = partial(play_on_a_cluster, scheduler)

    def check_size(self, pairs: int) -> None:
        if (matches := pairs * self._repeat) > MOST_MATCHES:
            cause = f"that is {matches:,} matches, and the limit for a run is {MOST_MATCHES:,}"
            raise InputError(f"{cause}: lower --repeat, or enter fewer players")

    def play(self, meetings: Iterable[tuple[Entrant, Entrant]]) -> Series:
        work, pairs = Work({}, self.settings), []
        for one, other in meetings:
            work.entrants.update({one.label: one, other.label: other})
            pairs.append((min(one.label, other.label), max(one.label, other.label)))
        wanted = [Pairing(*pair, n) for pair in sorted(pairs) for n in range(self._repeat)]
        with ExitStack() as stack:
            log = None if self.log is None else stack.enter_context(closing(Log(self.log, work)))
            done = log.resume(wanted, self._runner, self.redo) if log else {}
            opened, prints = log.contents.opened if log else OpenedFiles(), Prints()
            if missing := [pairing for pairing in wanted if pairing not in done]:
                for pairing, played in stack.enter_context(closing(self._runner(work, missing))):
                    news = opened.add(pairing[:2], played.traces)
                    if log:
                        log.append(pairing, played.result, news)
                    prints.show_match(played)
                    done[pairing] = replace(played.result, settings=self.settings)
                    if self._progress:
                        self._progress(len(done), len(wanted))
        for label in work.entrants:  # did all its matches find the same modules and data?
            for path in opened.changed(label, self.settings.is_local)[:1]:
                what = f"{quote(path)}, which {quote(label)} reads"
                if not self.settings.is_local:
                    raise JankenError(f"the cluster's machines and this one differ in {what}")
                notice(f"warning: {what}, changed during the run")
        return Series(self.settings, tuple(done[pairing] for pairing in wanted), opened.inputs())


def logged_series(path: FileName, given: Settings) -> tuple[Series, tuple[LeftOut, ...]]:
    """The whole tournament that a log holds, and the players and matches that are no part of it."""
    log = Contents(path)
    repeats: Counter[tuple[str, str]] = Counter()  # from the first, with no gap
    for pairing in sorted(log.matches):
        repeats[pairing[:2]] += pairing.repetition == repeats[pairing[:2]]
    players, left_out = list[str](), []
    for label, _ in Counter(label for pair in +repeats for label in pair).most_common():
        if unmet := [one for one in players if not repeats[min(label, one), max(label, one)]]:
            left_out.append(LeftOut(label, f"the log has no match of it against {unmet[0]}"))
        else:
            players.append(label)
    if not (log.settings and (pairs := list(combinations(sorted(players), 2)))):
        raise InputError("this log holds no match to rank players by, so name them", log.name)
    log.refuse_other(replace(given, rules=log.settings.rules), scratch_matters=True)
    repeat = min(repeats[pair] for pair in pairs)
    if more := sum(repeats[pair] - repeat for pair in pairs):
        reason = f"{counted(more, 'match', 'matches')} past the {repeat:,} that every pair has"
        left_out.append(LeftOut(log.name, reason))
    matches = tuple(log.matches[Pairing(*pair, n)] for pair in pairs for n in range(repeat))
    return Series(log.settings, matches, log.opened.inputs()), tuple(left_out)
