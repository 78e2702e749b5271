"""Turns a series of matches into standings or a rating: means, with 95% intervals.

The opponents are fixed, so only the spread between repeats of the same pairing is noise. The
interval is Student's, with Welch and Satterthwaite's degrees of freedom over the pairings.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from statistics import fmean, variance
from typing import Any, NamedTuple

from janken.arena import results
from janken.arena.entrants import Entrant
from janken.arena.results import MatchResult, Rating, Record, Standing, TournamentResult
from janken.arena.series import Series
from janken.arena.stakes import exact, largest_stake, plain
from janken.text import some

_MOST_PAIRS_NAMED = 3
_CONFIDENCE = 0.95


class Estimate(NamedTuple):
    """A mean, and the ends of its 95% interval."""

    mean: float
    low: float
    high: float


def standings(series: Series) -> TournamentResult:
    nets, limit = _nets(series), _largest_net(series)
    each = {one: estimate(list(nets[one].values()), limit) for one in nets}
    order = sorted(nets, key=lambda player: (-each[player].mean, player))
    common = _common(series, {(a, b): nets[a][b] for a, b in combinations(sorted(nets), 2)})
    times, rows = Counter(forfeit.player for forfeit in common["forfeits"]), []
    for one, below in zip(order, [*order[1:], None], strict=True):
        is_tied = below is not None and each[one].low <= each[below].high
        rows.append(Standing(one, *each[one], times[one], is_tied, _record(nets[one].values())))
    table = {a: {b: fmean(nets[a][b]) for b in order if b != a} for a in order}
    return TournamentResult(tuple(rows), table, **common)


def rating(series: Series, player: str, opponents: dict[str, str], old: Entrant | None) -> Rating:
    """`opponents` maps each name to show to its label in the series. `old` is the baseline."""
    by_label, limit = _nets(series), _largest_net(series)
    nets = {name: by_label[player][label] for name, label in opponents.items()}
    overall, each = _estimates(nets, limit)
    exploitability = max(0.0, *(-result.mean for result in each.values()))
    own = series._replace(matches=_seen_by(series, player, player))
    common = _common(own, {(player, name): nets[name] for name in nets})
    forfeited = {forfeit.player for forfeit in common["forfeits"]}
    fair = [net for name in nets if opponents[name] not in forfeited for net in nets[name]]
    baseline = None
    if old:  # which played each repetition on the same seeds, so the luck that they share cancels
        both = {n: zip(nets[n], by_label[old.label][opponents[n]], strict=True) for n in nets}
        gains = {n: [plain(exact(now) - exact(then)) for now, then in both[n]] for n in nets}
        gain, by_name = _estimates(gains, 2 * limit)
        changes = {name: results.Difference(*by_name[name]) for name in by_name}
        baseline = results.Baseline(*gain, old.name, changes, _seen_by(series, old.label, old.name))
    return Rating(
        player,
        *overall,
        exploitability=exploitability,
        aggregate=overall.mean - exploitability,
        opponents={name: result.mean for name, result in each.items()},
        intervals={name: (result.low, result.high) for name, result in each.items()},
        return_without_forfeits=fmean(fair) if fair else None,
        record=_record(nets.values()),
        baseline=baseline,
        **common,
    )


def _estimates(nets: dict[str, list[float]], limit: float) -> tuple[Estimate, dict[str, Estimate]]:
    """Over all the opponents, and against each."""
    each = {name: estimate([nets[name]], limit) for name in nets}
    return estimate([nets[name] for name in sorted(nets)], limit), each


def _common(series: Series, nets: Mapping[tuple[str, str], Sequence[float]]) -> dict[str, Any]:
    """The fields that standings and ratings share."""
    forfeits = tuple(forfeit for match in series.matches for forfeit in match.forfeits)
    terms = {"settings": series.settings, "seed": series.settings.seed}
    return terms | {"matches": series.matches, "forfeits": forfeits, "notes": _notes(nets)}


def _largest_net(series: Series) -> float:
    return plain(series.settings.throws * exact(largest_stake(series.settings.rules)))


def _nets(series: Series) -> dict[str, dict[str, list[float]]]:
    """By player and opponent: the player's net in each of their matches."""
    nets: defaultdict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for match in series.matches:
        nets[match.players[0]][match.players[1]].append(match.net)
        nets[match.players[1]][match.players[0]].append(-match.net)
    return nets


def _seen_by(series: Series, label: str, name: str) -> tuple[MatchResult, ...]:
    """One player's matches, with that player first and under this name."""
    seen = []
    for match in (one for one in series.matches if label in one.players):
        if match.players[0] != label:
            by_side = "players", "wins", "forfeits", "formats"
            match = replace(match, **{s: getattr(match, s)[::-1] for s in by_side}, net=-match.net)
        forfeits = tuple(
            replace(one, player=name) if one.player == label else replace(one, opponent=name)
            for one in match.forfeits
        )
        seen.append(replace(match, players=(name, match.players[1]), forfeits=forfeits))
    return tuple(seen)


def _record(pairings: Iterable[Sequence[float]]) -> Record:
    signs = Counter((net > 0) - (net < 0) for nets in pairings for net in nets)
    return Record(signs[1], signs[0], signs[-1])


def _notes(nets: Mapping[tuple[str, str], Sequence[float]]) -> tuple[str, ...]:
    """What the intervals cannot show."""
    repeats = len(next(iter(nets.values())))
    if repeats == 1:
        return ("One match shows nothing of the spread: raise --repeat to narrow the intervals.",)
    if not (level := [" against ".join(pair) for pair in nets if len(set(nets[pair])) == 1]):
        return ()
    return (
        f"The repeats show no spread for {some(level, _MOST_PAIRS_NAMED)}, so the intervals allow "
        f"for none there. An outcome unseen in {repeats:,} matches could still come in up to "
        f"{unseen_share(repeats):.{0 if repeats < 100 else 2}%} of them.",
    )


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
