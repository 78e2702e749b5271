"""`match`, `tournament`, `rate` and `check_bots`.

A player is what the command line takes, a path, a class (see `janken.bots.Player`), a Kaggle or
freeCodeCamp function, or any of those under `named`. The keyword arguments are the commands' flags,
with `hand_ins` for `--class`. All four take `rules`, `throws`, `seed`, `timeout`, `python`,
`python2` and `scratch`, and `tournament` and `rate` also `workers`, `scheduler`, `log` and `redo`.
`on_result` is shown the result before any plot or CSV is written.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import combinations, product
from math import comb
from typing import Unpack

from janken.arena import ranking
from janken.arena.entrants import numbered
from janken.arena.hosting.seat import Seats
from janken.arena.matches import play
from janken.arena.naming import Roster, Spec, pair_for
from janken.arena.outputs import Outputs, Prints
from janken.arena.results import Checkups, MatchResult, Rating, TournamentResult
from janken.arena.series import Plan, SeriesOptions, logged_series
from janken.arena.settings import REPEAT, Options, Progress, check_count, settings_from
from janken.arena.stakes import packed
from janken.errors import InputError
from janken.outputs import FileName

TRIAL_THROWS = 30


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
    settings, outputs = settings_from(options, debug=debug), Outputs(trace=trace, plot=plot)
    check_count("repetition", repetition, least=0)
    one, other = pair_for((first, second), settings, hand_ins)
    outputs.check(settings, [one, other], hand_ins)
    throws = packed([], settings.rules)

    def watch(more: Sequence[int]) -> None:
        throws.extend(more)
        if progress:
            progress(len(throws), settings.throws)

    with closing(Seats(settings)) as seats:
        played = play((one, other), repetition, seats, watch, often=bool(progress))
    if progress and played.result.forfeits:
        progress(settings.throws, settings.throws)
    Prints().show_match(played)
    files = one.entry, other.entry
    result = replace(played.result, files=files, settings=settings, throws=throws)
    return outputs.deliver(result, on_result, [*played.traces[0].read, *played.traces[1].read])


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
    plan = Plan(repeat, options, progress)
    outputs = Outputs(log=plan.log, plot=plot, csv=csv)
    roster = Roster(players, plan.settings, hand_ins, outputs.paths())
    plan.check_size(comb(len(roster), 2))
    entrants = roster.enter()
    is_only_shown = plan.log is not None and not roster and not plan.redo
    if len(entrants) < 2 and not is_only_shown:
        more = f", and {len(roster.unplayed):,} could not play" if roster.unplayed else ""
        raise InputError(f"a tournament needs at least 2 players{more}")
    outputs.check(plan.settings, entrants, hand_ins)
    if plan.log is not None and is_only_shown:
        series, left_out = logged_series(plan.log, plan.settings)
    else:
        series, left_out = plan.play(combinations(entrants, 2)), roster.left_out()
    files = {one.label: one.entry for one in entrants if one.entry}
    result = ranking.standings(series)
    result = replace(result, files=files, left_out=left_out, unplayed=roster.unplayed)
    return outputs.deliver(result, on_result, series.read)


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
    plan = Plan(repeat, options, progress)
    outputs = Outputs(log=plan.log, plot=plot)
    own = [player] if baseline is None else [player, baseline]
    roster = Roster(opponents, plan.settings, outputs=outputs.paths(), singles=own)
    plan.check_size(len(own) * (len(roster) - len(own)))
    rated, *others = roster.enter()
    old = None if baseline is None else replace(others.pop(0), replaces=rated.label)
    if not others:
        raise InputError("a rating needs at least 1 opponent")
    shown, others = numbered(others), numbered([rated, *others])[1:]
    sides = [rated, old] if old else [rated]
    outputs.check(plan.settings, [*sides, *others])
    series = plan.play(product(sides, others))
    labels = {name.label: other.label for name, other in zip(shown, others, strict=True)}
    files = {one.name: one.entry for one in (*sides, *others) if one.entry}
    result = ranking.rating(series, rated.label, labels, old)
    result = replace(result, files=files, left_out=roster.left_out())
    return outputs.deliver(result, on_result, series.read)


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
    roster, checkups = Roster(players, settings_from(options), hand_ins), []
    for checkup in roster.try_out(TRIAL_THROWS):
        checkups.append(checkup)
        if progress:
            progress(len(checkups), len(roster))
    result = Checkups(checkups)
    result.left_out = roster.left_out()
    return result
