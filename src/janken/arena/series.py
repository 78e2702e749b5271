"""Plays many matches: it works out which are missing, has a runner play them, and keeps the log."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import NamedTuple

from janken.arena.entrants import Entrant
from janken.arena.log import Log
from janken.arena.options import SeriesOptions
from janken.arena.prints import Prints
from janken.arena.results import MatchResult
from janken.arena.runners import Pairing, Work, runner_for
from janken.arena.settings import Settings, check_count
from janken.errors import InputError

MOST_MATCHES = 10_000_000  # each is kept, in about half a kilobyte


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
    pairs: Iterable[tuple[Entrant, Entrant]], settings: Settings, options: SeriesOptions
) -> Series:
    runner = runner_for(options["workers"], options["scheduler"])
    repeat, progress = options["repeat"], options["progress"]
    entrants: dict[str, Entrant] = {}
    labels = []
    for one, other in pairs:
        entrants |= {one.label: one, other.label: other}
        labels.append((min(one.label, other.label), max(one.label, other.label)))
    done: dict[tuple[str, str], dict[int, MatchResult]] = {pair: {} for pair in sorted(labels)}

    def keep(pairing: Pairing, result: MatchResult) -> None:
        done[pairing[:2]][pairing.repetition] = result._keeping(rules=settings.rules)

    def missing() -> Iterator[Pairing]:
        for pair, matches in done.items():
            yield from (Pairing(*pair, n) for n in range(repeat) if n not in matches)

    with ExitStack() as stack:
        log = None if options["log"] is None else stack.enter_context(Log(options["log"]))
        if log:
            if log.settings and options["seed"] is None:
                settings = replace(settings, seed=log.settings.seed)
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
            for pairing, (result, printed) in stack.enter_context(closing(running)):
                if log:
                    log.append(pairing, result)
                for player, output in zip(result.players, printed, strict=True):
                    prints.show(player, output)
                keep(pairing, result)
                finished += 1
                if progress:
                    progress(finished, total)
    return Series(settings, {pair: [done[pair][n] for n in range(repeat)] for pair in done})
