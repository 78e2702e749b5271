"""`match`, `tournament` and `rate`.

A player is what the command line takes, a path, or a class (see `janken.bots.Player`). The keyword
arguments are the commands' flags. `progress` is told how much is done, and how much there is.
"""

from collections.abc import Iterable
from contextlib import ExitStack
from itertools import combinations, count

from janken.arena import plotting, ranking
from janken.arena.engine import Pairing, Watcher, play
from janken.arena.entrants import Spec, entrants_for, numbered, one_entrant
from janken.arena.prints import Prints
from janken.arena.process.hosts import Hosts
from janken.arena.results import MatchResult, Rating, TournamentResult
from janken.arena.series import Path, Plan, Progress, play_series
from janken.arena.settings import RulesSource, Settings, load_rules, seed_or_drawn
from janken.arena.trace import tracing
from janken.errors import InputError
from janken.rules import CLASSIC

THROWS = 1000
TIMEOUT = 5.0
REPEAT = 10


def match(
    first: Spec,
    second: Spec,
    *,
    rules: RulesSource = CLASSIC,
    throws: int = THROWS,
    seed: int | None = None,
    timeout: float = TIMEOUT,
    trace: Path | None = None,
    progress: Progress | None = None,
) -> MatchResult:
    """Play one match. With the same seed, it is this pair's first match in a tournament."""
    settings = Settings(load_rules(rules), throws, seed_or_drawn(seed), timeout)
    one, other = numbered(one_entrant(spec, settings.rules) for spec in (first, second))
    labels = (one.label, other.label)
    with ExitStack() as stack:
        watch = None if trace is None else stack.enter_context(tracing(trace, [one, other]))
        if progress:
            watch = _with_progress(watch, progress, throws)
        hosts = stack.enter_context(Hosts(settings))
        entrants = {one.label: one, other.label: other}
        played = play(Pairing(*labels, 0), entrants, settings, hosts, watch)
    prints = Prints()
    for label, printed in zip(labels, played.printed, strict=True):
        prints.show(label, printed)
    draws, formats = throws - sum(played.wins), (one.format, other.format)
    return MatchResult(labels, played.wins, draws, settings.seed, played.forfeits, formats)


def tournament(
    players: Iterable[Spec],
    *,
    rules: RulesSource = CLASSIC,
    throws: int = THROWS,
    seed: int | None = None,
    timeout: float = TIMEOUT,
    repeat: int = REPEAT,
    workers: int | None = None,
    scheduler: str | None = None,
    log: Path | None = None,
    plot: Path | None = None,
    progress: Progress | None = None,
) -> TournamentResult:
    """Play `repeat` matches for every pair of players."""
    plan = Plan(load_rules(rules), throws, seed, timeout, repeat, workers, scheduler, log, progress)
    entrants = entrants_for(players, plan.rules, run_here=scheduler is None)
    if len(entrants) < 2:
        raise InputError("a tournament needs at least 2 players")
    if plot is not None:
        plotting.check_target(plot)
    series = play_series(combinations(entrants, 2), plan)
    result = ranking.standings(series, [entrant.label for entrant in entrants])
    if plot is not None:
        plotting.plot_tournament(result, plot)
    return result


def rate(
    player: Spec,
    opponents: Iterable[Spec],
    *,
    rules: RulesSource = CLASSIC,
    throws: int = THROWS,
    seed: int | None = None,
    timeout: float = TIMEOUT,
    repeat: int = REPEAT,
    workers: int | None = None,
    scheduler: str | None = None,
    log: Path | None = None,
    plot: Path | None = None,
    progress: Progress | None = None,
) -> Rating:
    """Play `repeat` matches against each opponent, the player's own copy too if it is listed."""
    plan = Plan(load_rules(rules), throws, seed, timeout, repeat, workers, scheduler, log, progress)
    rated = one_entrant(player, plan.rules, run_here=scheduler is None)
    listed = entrants_for(opponents, plan.rules, run_here=scheduler is None)
    if not listed:
        raise InputError("a rating needs at least 1 opponent")
    if plot is not None:
        plotting.check_target(plot)
    _, *others = numbered([rated, *listed])
    series = play_series(((rated, other) for other in others), plan)
    labels = {shown.label: other.label for shown, other in zip(listed, others, strict=True)}
    result = ranking.rating(series, rated.label, labels)
    if plot is not None:
        plotting.plot_ratings([result], plot)
    return result


def _with_progress(watch: Watcher | None, progress: Progress, throws: int) -> Watcher:
    thrown = count(1)

    def both(first: str, second: str, payoff: int) -> None:
        if watch:
            watch(first, second, payoff)
        progress(next(thrown), throws)

    return both
