"""Turns a series of matches into standings or a rating."""

from collections import Counter
from statistics import fmean

from janken.arena.results import Rating, Standing, TournamentResult
from janken.arena.series import Series
from janken.arena.stats import estimate


def standings(series: Series, players: list[str]) -> TournamentResult:
    estimates = {
        player: estimate(
            [series.nets[player, other] for other in sorted(players) if other != player],
            series.settings.throws,
        )
        for player in players
    }
    order = sorted(players, key=lambda player: (-estimates[player].mean, player))
    forfeits = Counter(forfeit.player for forfeit in series.forfeits)
    rows = []
    for player, below in zip(order, [*order[1:], None], strict=True):
        tied = below is not None and estimates[player].low <= estimates[below].high
        rows.append(Standing(player, *estimates[player], forfeits[player], tied))
    table = {a: {b: fmean(series.nets[a, b]) for b in order if b != a} for a in order}
    return TournamentResult(series.settings.seed, tuple(rows), table, series.forfeits)


def rating(series: Series, player: str, opponents: dict[str, str]) -> Rating:
    """`opponents` maps each name to show to its label in the series."""
    nets = {name: series.nets[player, label] for name, label in opponents.items()}
    each = {name: estimate([nets[name]], series.settings.throws) for name in nets}
    overall = estimate([nets[name] for name in sorted(nets)], series.settings.throws)
    exploitability = max(0.0, *(-result.mean for result in each.values()))
    forfeited = {forfeit.player for forfeit in series.forfeits}
    fair = [net for name in nets if opponents[name] not in forfeited for net in nets[name]]
    return Rating(
        player,
        series.settings.seed,
        *overall,
        exploitability=exploitability,
        aggregate=overall.mean - exploitability,
        forfeits=series.forfeits,
        opponents={name: result.mean for name, result in each.items()},
        intervals={name: (result.low, result.high) for name, result in each.items()},
        return_without_forfeits=fmean(fair) if fair else None,
    )
