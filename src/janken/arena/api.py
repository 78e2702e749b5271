"""`match`, `tournament`, `rate` and `check_bots`.

A player is what the command line takes, a path, a class (see `janken.bots.Player`), a Kaggle or
freeCodeCamp function, or any of those under `named`. The keyword arguments are the commands' flags.
"""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from itertools import combinations
from math import comb
from typing import Unpack

from janken.arena import engine, ranking, roster
from janken.arena.bout import packed
from janken.arena.entrants import Spec, entrants_for, find, numbered, refuse_bad, single
from janken.arena.options import (
    MatchOptions,
    Options,
    Progress,
    SeriesOptions,
    settings_from,
    takes,
)
from janken.arena.outputs import check_outputs
from janken.arena.plotting import plotted
from janken.arena.prints import Prints
from janken.arena.process import Seats
from janken.arena.results import Checkup, MatchResult, Rating, TournamentResult
from janken.arena.series import check_size, play_series
from janken.arena.trace import Trace
from janken.errors import InputError

TRIAL_THROWS = 30

_REPORTS = 1000  # in a match, to its trace and its progress


@takes(MatchOptions)
def match(first: Spec, second: Spec, **options: Unpack[MatchOptions]) -> MatchResult:
    """Play one match. With the same seed, it is this pair's first match in a tournament."""
    settings = settings_from(options)
    rules, progress = settings.rules, options["progress"]
    one, other = numbered(entrants_for([first, second], rules))
    check_outputs(options, settings, [one, other])

    throws = packed([], rules)
    watchers: list[engine.Watcher] = [throws.extend]
    stride = engine.LONGEST_STRIDE
    with ExitStack() as stack:
        trace = None
        if options["trace"] is not None:
            trace = stack.enter_context(Trace(options["trace"], rules))
            watchers.append(trace.add)
        if progress:
            watchers.append(lambda _: progress(len(throws), settings.throws))
        if trace or progress:
            stride = min(stride, max(1, settings.throws // _REPORTS))
        seats = stack.enter_context(Seats(settings, settings.hosting))
        result, printed = engine.play((one, other), 0, settings, seats, watchers, stride)
        if trace:
            trace.add_forfeited(result)
    if progress and result.forfeits:
        progress(settings.throws, settings.throws)
    for player, output in zip(result.players, printed, strict=True):
        Prints().show(player, output)
    return plotted(result._keeping(rules=rules, _throws=throws), options["plot"])


@takes(SeriesOptions)
def tournament(players: Iterable[Spec], **options: Unpack[SeriesOptions]) -> TournamentResult:
    """Play `repeat` matches for every pair of players. A folder is all the bots in it."""
    settings, run_here = settings_from(options), options["scheduler"] is None

    def check_count(players: int) -> None:
        check_size(comb(players, 2), options["repeat"])

    found = find(players, settings.rules, run_here=run_here, check_count=check_count)
    entrants = roster.enter(found, settings, run_here=run_here)
    if len(entrants) < 2:
        raise InputError("a tournament needs at least 2 players")
    check_outputs(options, settings, entrants)
    series = play_series(combinations(entrants, 2), settings, options)
    result = ranking.standings(series, [entrant.label for entrant in entrants])
    return plotted(result, options["plot"])


@takes(SeriesOptions)
def rate(
    player: Spec,
    opponents: Iterable[Spec],
    *,
    baseline: Spec | None = None,
    **options: Unpack[SeriesOptions],
) -> Rating:
    """Play `repeat` matches against each opponent, the player's own copy too if it is listed.

    A `baseline` plays the same opponents on the same seeds, to show what a change has earned.
    """
    settings, run_here = settings_from(options), options["scheduler"] is None
    specs = [player] if baseline is None else [player, baseline]

    def check_count(opponents: int) -> None:
        check_size(len(specs) * opponents, options["repeat"])

    own = [single(spec, settings.rules, run_here=run_here) for spec in specs]
    found = find(opponents, settings.rules, run_here=run_here, check_count=check_count)
    rated, *others = roster.enter([*own, *found], settings, run_here=run_here)
    old = None if baseline is None else replace(others.pop(0), replaces=rated.label)
    if not others:
        raise InputError("a rating needs at least 1 opponent")
    shown, others = numbered(others), numbered([rated, *others])[1:]
    sides = [rated, old] if old else [rated]
    check_outputs(options, settings, [*sides, *others])
    series = play_series(((side, other) for side in sides for other in others), settings, options)
    labels = {name.label: other.label for name, other in zip(shown, others, strict=True)}
    return plotted(ranking.rating(series, rated.label, labels, old), options["plot"])


@takes(Options)
def check_bots(
    players: Iterable[Spec], *, progress: Progress | None = None, **options: Unpack[Options]
) -> tuple[Checkup, ...]:
    """Each bot's format, and whether it survives the first 30 throws of a match.

    A folder is all the bots in it. A bot that is named by itself and cannot be read is an error.
    """
    settings = settings_from(options)
    found = find(players, settings.rules)
    refuse_bad(one for one in found if not one.folder)
    checkups = []
    for checkup in roster.try_out(found, settings, TRIAL_THROWS):
        checkups.append(checkup)
        if progress:
            progress(len(checkups), len(found))
    return tuple(checkups)
