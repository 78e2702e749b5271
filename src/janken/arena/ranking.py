"""Turns a series of matches into standings or a rating: means, with 95% intervals.

The opponents are fixed, so only the spread between repeats of the same pairing is noise. The
interval is Student's, with Welch and Satterthwaite's degrees of freedom over the pairings.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from statistics import fmean, variance
from typing import NamedTuple

from janken.arena.entrants import Entrant
from janken.arena.results import (
    Baseline,
    Difference,
    Forfeit,
    MatchResult,
    Rating,
    Record,
    Standing,
    TournamentResult,
)
from janken.arena.series import Series
from janken.arena.stakes import exact, largest_stake, plain
from janken.text import listing

_MOST_PAIRS_NAMED = 3

_CONFIDENCE = 0.95


def standings(series: Series) -> TournamentResult:
    players = sorted({player for pair in series.matches for player in pair})
    limit = _largest_net(series)
    estimates, records, means = {}, {}, {}
    for player in players:
        nets = {other: _nets(series, player, other) for other in players if other != player}
        estimates[player] = estimate(list(nets.values()), limit)
        records[player] = _record(nets.values())
        means[player] = {other: fmean(nets[other]) for other in nets}
    order = sorted(players, key=lambda player: (-estimates[player].mean, player))
    matches = tuple(chain.from_iterable(series.matches.values()))
    forfeits = _forfeits(matches)
    times = Counter(forfeit.player for forfeit in forfeits)
    rows = []
    for player, below in zip(order, [*order[1:], None], strict=True):
        tied = below is not None and estimates[player].low <= estimates[below].high
        rows.append(Standing(player, *estimates[player], times[player], tied, records[player]))
    table = {a: {b: means[a][b] for b in order if b != a} for a in order}
    notes = _notes({pair: _nets(series, *pair) for pair in series.matches})
    shown = series.settings.seed, tuple(rows), table, forfeits, notes
    return TournamentResult(*shown, matches=matches, settings=series.settings)


def rating(
    series: Series, player: str, opponents: dict[str, str], baseline: Entrant | None
) -> Rating:
    """`opponents` maps each name to show to its label in the series."""
    limit = _largest_net(series)
    nets = {name: _nets(series, player, label) for name, label in opponents.items()}
    each = {name: estimate([nets[name]], limit) for name in nets}
    overall = estimate([nets[name] for name in sorted(nets)], limit)
    exploitability = max(0.0, *(-result.mean for result in each.values()))
    pairs = [pair for pair in series.matches if player in pair]
    forfeits = _forfeits(match for pair in pairs for match in series.matches[pair])
    forfeited = {forfeit.player for forfeit in forfeits}
    fair = [net for name in nets if opponents[name] not in forfeited for net in nets[name]]
    return Rating(
        player,
        series.settings.seed,
        *overall,
        exploitability=exploitability,
        aggregate=overall.mean - exploitability,
        forfeits=forfeits,
        opponents={name: result.mean for name, result in each.items()},
        intervals={name: (result.low, result.high) for name, result in each.items()},
        return_without_forfeits=fmean(fair) if fair else None,
        record=_record(nets.values()),
        baseline=_compared(series, nets, opponents, baseline) if baseline else None,
        notes=_notes({(player, name): nets[name] for name in nets}),
        matches=_seen_by(series, player, player),
        settings=series.settings,
    )


def _compared(
    series: Series, nets: dict[str, list[float]], opponents: dict[str, str], baseline: Entrant
) -> Baseline:
    """The two played each repetition on the same seeds, so the luck that they share cancels."""
    gains = {
        name: [
            plain(exact(new) - exact(old))
            for new, old in zip(nets[name], _nets(series, baseline.label, label), strict=True)
        ]
        for name, label in opponents.items()
    }
    limit = 2 * _largest_net(series)
    each = {name: Difference(*estimate([gains[name]], limit)) for name in gains}
    overall = estimate([gains[name] for name in sorted(gains)], limit)
    matches = _seen_by(series, baseline.label, baseline.name)
    return Baseline(*overall, baseline.name, each, matches=matches, settings=series.settings)


def _largest_net(series: Series) -> float:
    return plain(series.settings.throws * exact(largest_stake(series.settings.rules)))


def _nets(series: Series, player: str, opponent: str) -> list[float]:
    if player < opponent:
        return [match.net for match in series.matches[player, opponent]]
    return [-match.net for match in series.matches[opponent, player]]


def _seen_by(series: Series, label: str, name: str) -> tuple[MatchResult, ...]:
    """One player's matches, with that player first and under this name."""
    matches = (match for pair in series.matches if label in pair for match in series.matches[pair])
    facing = (match if match.players[0] == label else _turned(match) for match in matches)
    return tuple(_renamed(match, name) for match in facing)


def _turned(match: MatchResult) -> MatchResult:
    by_side = "players", "wins", "forfeits", "formats"
    sides = {name: getattr(match, name)[::-1] for name in by_side}
    return replace(match, **sides, net=-match.net)


def _renamed(match: MatchResult, name: str) -> MatchResult:
    label, other = match.players
    if label == name:
        return match
    forfeits = tuple(
        replace(forfeit, player=name)
        if forfeit.player == label
        else replace(forfeit, opponent=name)
        for forfeit in match.forfeits
    )
    return replace(match, players=(name, other), forfeits=forfeits)


def _forfeits(matches: Iterable[MatchResult]) -> tuple[Forfeit, ...]:
    return tuple(forfeit for match in matches for forfeit in match.forfeits)


def _record(pairings: Iterable[Sequence[float]]) -> Record:
    signs = Counter((net > 0) - (net < 0) for nets in pairings for net in nets)
    return Record(signs[1], signs[0], signs[-1])


def _notes(nets: Mapping[tuple[str, str], Sequence[float]]) -> tuple[str, ...]:
    """What the intervals cannot show."""
    repeats = len(next(iter(nets.values())))
    if repeats == 1:
        return ("One match shows nothing of the spread: raise --repeat to narrow the intervals.",)
    level = [pair for pair in nets if len(set(nets[pair])) == 1]
    if not level:
        return ()
    pairs = [f"{one} against {other}" for one, other in level[:_MOST_PAIRS_NAMED]]
    if len(level) > len(pairs):
        pairs.append(f"{len(level) - len(pairs):,} more")
    return (
        f"The repeats show no spread for {listing(pairs, 'and')}, so the intervals allow for none "
        f"there. An outcome unseen in {repeats:,} matches could still come in up to "
        f"{unseen_share(repeats):.{0 if repeats < 100 else 2}%} of them.",
    )


class Estimate(NamedTuple):
    """A mean, and the ends of its 95% interval."""

    mean: float
    low: float
    high: float


def estimate(pairings: Sequence[Sequence[float]], limit: float) -> Estimate:
    """The mean of equally many results from each pairing, all within `limit` of zero."""
    mean = fmean(net for nets in pairings for net in nets)
    repeats = len(pairings[0])
    if repeats < 2:  # one match shows nothing of the spread
        return Estimate(mean, float(-limit), float(limit))
    variances = [variance(nets) for nets in pairings]
    if not any(variances):
        return Estimate(mean, mean, mean)
    from scipy.special import stdtrit

    total = math.fsum(variances)
    freedom = (repeats - 1) / math.fsum((v / total) ** 2 for v in variances)
    error = math.sqrt(total / repeats) / len(pairings)
    margin = float(stdtrit(int(freedom + 1e-9), (1 + _CONFIDENCE) / 2)) * error
    return Estimate(mean, max(mean - margin, float(-limit)), min(mean + margin, float(limit)))


def unseen_share(repeats: int) -> float:
    """How common an outcome can be, and still have a 5% chance of showing in no repeat."""
    return 1 - math.pow(1 - _CONFIDENCE, 1 / repeats)
