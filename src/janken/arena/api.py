"""`match`, `tournament`, `rate` and `check_bots`.

A player is what the command line takes, a path, a class (see `janken.bots.Player`), a Kaggle or
freeCodeCamp function, or any of those under `named`. The keyword arguments are the commands' flags,
with `hand_ins` for `--class`. All four take `rules`, `throws`, `seed`, `timeout`, `python`,
`python2` and `scratch`, and `tournament` and `rate` also `workers`, `scheduler`, `log` and `redo`.
`on_result` is shown the result before any plot or CSV is written.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from itertools import combinations
from math import comb
from typing import Unpack

from janken.arena import ranking, roster
from janken.arena.entrants import Entrant, entries_of, numbered
from janken.arena.hosting.seat import Seats
from janken.arena.log.contents import with_logs_settings
from janken.arena.log.file import files_of_log
from janken.arena.matches import LONGEST_STRIDE, Watcher, play
from janken.arena.naming import Spec, find, find_hand_ins, pair_for, refuse_bad, single
from janken.arena.outputs import Prints, Trace, check_outputs, delivered
from janken.arena.results import Checkups, MatchResult, Rating, TournamentResult
from janken.arena.series import Plan, check_size, logged_series, play_series
from janken.arena.settings import (
    REPEAT,
    FileName,
    Options,
    Progress,
    Settings,
    check_count,
    settings_from,
)
from janken.arena.stakes import packed
from janken.errors import InputError
from janken.outputs import writing
from janken.text import printable

TRIAL_THROWS = 30

_REPORTS = 1000  # in a match, to its trace and its progress


class SeriesOptions(Options, total=False):
    """Where the matches of a tournament or a rating are played, and where they are kept."""

    workers: int | None
    scheduler: str | None
    log: FileName | None
    redo: bool


def match(
    first: Spec,
    second: Spec,
    *,
    hand_ins: FileName | None = None,
    repetition: int = 0,
    trace: FileName | None = None,
    plot: FileName | None = None,
    debug: bool = False,
    progress: Progress | None = None,
    on_result: Callable[[MatchResult], object] | None = None,
    **options: Unpack[Options],
) -> MatchResult:
    """Play one match. With a run's seed, it is this pair's match of that `repetition`, from 0."""
    settings = settings_from(options, debug=debug)
    check_count("repetition", repetition, least=0)
    players = pair_for((first, second), settings.rules, hand_ins)
    check_outputs(settings, players, hand_ins, trace=trace, plot=plot)
    result = _watched_match(players, repetition, settings, trace, progress)
    result = replace(result, files=(players[0].entry, players[1].entry))
    return delivered(result, on_result, plot)


def _watched_match(
    players: tuple[Entrant, Entrant],
    repetition: int,
    settings: Settings,
    trace_file: FileName | None,
    progress: Progress | None,
) -> MatchResult:
    throws = packed([], settings.rules)
    watchers: list[Watcher] = [throws.extend]
    stride = LONGEST_STRIDE
    with ExitStack() as stack:
        trace = None
        if trace_file is not None:
            trace = Trace(stack.enter_context(writing(trace_file)), trace_file, settings.rules)
            watchers.append(trace.add)
        if progress:
            watchers.append(lambda _: progress(len(throws), settings.throws))
        if trace or progress:
            stride = min(stride, max(1, settings.throws // _REPORTS))
        seats = stack.enter_context(Seats(settings, settings.hosting))
        result, printed, opened, _ = play(players, repetition, settings, seats, watchers, stride)
        if trace and trace_file:
            trace.add_forfeited(result)
            read = {os.path.realpath(path) for one in opened for path in one.read if one.read[path]}
            if os.path.realpath(trace_file) in read:
                cause = "a player reads this file, so no trace replaces it; choose another name"
                raise InputError(cause, printable(os.fspath(trace_file)))
    if progress and result.forfeits:
        progress(settings.throws, settings.throws)
    prints = Prints()
    for shown in zip(result.players, printed, opened, strict=True):
        prints.show(*shown)
    return replace(result, settings=settings, throws=throws)


def tournament(
    players: Iterable[Spec] = (),
    *,
    hand_ins: FileName | None = None,
    repeat: int = REPEAT,
    plot: FileName | None = None,
    csv: FileName | None = None,
    progress: Progress | None = None,
    on_result: Callable[[TournamentResult], object] | None = None,
    **options: Unpack[SeriesOptions],
) -> TournamentResult:
    """Play `repeat` matches for every pair of players. A folder is all the bots in it.

    Each file, subfolder or archive in the folder `hand_ins` is one more player. With only a
    `log`, it plays nothing and gives the standings there.
    """
    settings, plan = _settings_and_plan(repeat, options)
    log, run_here = plan.log, plan.scheduler is None
    own = _own_files(settings, *files_of_log(log), plot, csv)
    pupils = [] if hand_ins is None else find_hand_ins(hand_ins, settings.rules, own)

    def check_number(players: int) -> None:
        check_size(comb(len(pupils) + players, 2), repeat)

    found, others = find(players, settings.rules, run_here=run_here, check_count=check_number)
    if log is not None and not (found or hand_ins or plan.redo):
        check_outputs(settings, [], log=log, plot=plot, csv=csv)
        series, rest = logged_series(log, settings)
        result = replace(ranking.standings(series), left_out=tuple(rest))
        return delivered(result, on_result, plot, csv)
    entrants, unplayed = roster.enter(found, settings, run_here=run_here, pupils=pupils)
    if len(entrants) < 2:
        more = f", and {len(unplayed):,} could not play" if unplayed else ""
        raise InputError(f"a tournament needs at least 2 players{more}")
    check_outputs(settings, entrants, hand_ins, log=log, plot=plot, csv=csv)
    series = play_series(combinations(entrants, 2), settings, plan, progress)
    result = ranking.standings(series)
    left_out = (*unplayed.values(), *roster.unused(others, found, own))
    result = replace(result, files=entries_of(entrants), left_out=left_out, unplayed=unplayed)
    return delivered(result, on_result, plot, csv)


def rate(
    player: Spec,
    opponents: Iterable[Spec],
    *,
    baseline: Spec | None = None,
    repeat: int = REPEAT,
    plot: FileName | None = None,
    progress: Progress | None = None,
    on_result: Callable[[Rating], object] | None = None,
    **options: Unpack[SeriesOptions],
) -> Rating:
    """Play `repeat` matches against each opponent, the player's own copy too if it is listed.

    A `baseline` plays the same opponents on the same seeds, to show what a change has earned.
    """
    settings, plan = _settings_and_plan(repeat, options)
    log, run_here = plan.log, plan.scheduler is None
    specs = [player] if baseline is None else [player, baseline]

    def check_number(opponents: int) -> None:
        check_size(len(specs) * opponents, repeat)

    own = [single(spec, settings.rules, run_here=run_here) for spec in specs]
    found, rest = find(opponents, settings.rules, run_here=run_here, check_count=check_number)
    (rated, *others), unplayed = roster.enter([*own, *found], settings, run_here=run_here)
    old = None if baseline is None else replace(others.pop(0), replaces=rated.label)
    if not others:
        raise InputError("a rating needs at least 1 opponent")
    shown, others = numbered(others), numbered([rated, *others])[1:]
    sides = [rated, old] if old else [rated]
    check_outputs(settings, [*sides, *others], log=log, plot=plot)
    series = play_series(
        ((side, other) for side in sides for other in others), settings, plan, progress
    )
    labels = {name.label: other.label for name, other in zip(shown, others, strict=True)}
    outputs = _own_files(settings, *files_of_log(log), plot)
    result = replace(
        ranking.rating(series, rated.label, labels, old),
        files={one.name: one.entry for one in (*sides, *others) if one.entry},
        left_out=(*unplayed.values(), *roster.unused(rest, [*own, *found], outputs)),
    )
    return delivered(result, on_result, plot)


def check_bots(
    players: Iterable[Spec] = (),
    *,
    hand_ins: FileName | None = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Checkups:
    """Each bot's format, and whether it survives the first 30 throws of a match.

    A folder is all the bots in it. A bot that is named by itself and cannot be read is an error.
    """
    settings = settings_from(options)
    own = _own_files(settings)
    found, others = find(players, settings.rules)
    refuse_bad(one for one in found if not one.path)
    if hand_ins is not None:
        found = [*find_hand_ins(hand_ins, settings.rules, own), *found]
    checkups = []
    for checkup in roster.try_out(found, settings, TRIAL_THROWS):
        checkups.append(checkup)
        if progress:
            progress(len(checkups), len(found))
    result = Checkups(checkups)
    result.left_out = tuple(roster.unused(others, found, own))
    return result


def _settings_and_plan(repeat: int, options: SeriesOptions) -> tuple[Settings, Plan]:
    where = options.pop("workers", None), options.pop("scheduler", None)
    plan = Plan(repeat, *where, options.pop("log", None), options.pop("redo", False))
    settings = settings_from(options, run_here=plan.scheduler is None)
    return with_logs_settings(settings, plan.log), plan


def _own_files(settings: Settings, *outputs: FileName | None) -> list[FileName]:
    """The files that a run's own options name, which are no players."""
    return [path for path in (settings.rules.path, *outputs) if path]
