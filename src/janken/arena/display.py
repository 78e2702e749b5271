"""Results as tables and sentences, for the command line and for notebooks alike."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from janken.arena.stakes import has_stakes, largest_stake
from janken.rules import Rules
from janken.text import counted, printable

if TYPE_CHECKING:
    from janken.arena.results import (
        Difference,
        Forfeit,
        MatchResult,
        Rating,
        Record,
        TournamentResult,
    )

_MOST_FORFEITS_SHOWN = 20
_MOST_IN_A_NOTEBOOK = 60  # rows or columns


class Grid(NamedTuple):
    """`align` has "l" or "r" for each column."""

    header: list[str]
    rows: list[list[str]]
    align: str


class _Numbers:
    """Shows a mean to a tenth, or to a tenth of the largest stake where that is small."""

    def __init__(self, rules: Rules) -> None:
        self._digits = 1 + max(0, -math.floor(math.log10(largest_stake(rules))))

    def __call__(self, number: float, sign: str = "") -> str:
        return f"{number:{sign}z.{self._digits}f}"

    def between(self, low: float, high: float) -> str:
        return f"{self(low)} to {self(high)}"


def unit(rules: Rules) -> str:
    return "net stakes" if has_stakes(rules) else "net wins"


def sides(result: "MatchResult") -> Grid:
    decided = sum(result.wins)
    rows = [
        [player, format_, str(wins), f"{wins / decided:.1%}" if decided else "-"]
        for player, format_, wins in zip(result.players, result.formats, result.wins, strict=True)
    ]
    return Grid(["player", "format", "wins", "of those not drawn"], rows, "llrr")


def verdict(result: "MatchResult") -> str:
    lead = f"{abs(result.net)}{' in stakes' if has_stakes(result.rules) else ''}"
    winner = f"{result.players[result.net < 0]} wins by {lead}" if result.net else "A tie"
    throws = counted(sum(result.wins) + result.draws, "throw")
    return f"{winner}: {throws}, {counted(result.draws, 'draw')}; seed {result.seed}."


def standings(result: "TournamentResult") -> Grid:
    shown = _Numbers(result.rules)
    rows = [
        [
            *(str(place), row.player, shown(row.mean), shown.between(row.low, row.high)),
            str(row.forfeits),
            f"cannot be told apart from place {place + 1}" if row.tied_with_next else "",
        ]
        for place, row in enumerate(result.standings, start=1)
    ]
    return Grid(["place", "player", "mean", "95% interval", "forfeits", ""], rows, "rlrrrl")


def cross_table(result: "TournamentResult") -> Grid:
    """Its columns are numbered by place."""
    shown, players = _Numbers(result.rules), [standing.player for standing in result.standings]
    rows = [
        [f"{place} {one}", *(shown(result.table[one][b]) if one != b else "-" for b in players)]
        for place, one in enumerate(players, start=1)
    ]
    places = map(str, range(1, len(players) + 1))
    return Grid(["against", *places], rows, "l" + "r" * len(players))


def opponents(result: "Rating") -> Grid:
    shown = _Numbers(result.rules)
    names = sorted(result.opponents, key=lambda name: -result.opponents[name])
    rows = [[n, shown(result.opponents[n]), shown.between(*result.intervals[n])] for n in names]
    header = ["opponent", "mean", "95% interval"]
    if result.baseline is None:
        return Grid(header, rows, "lrr")
    for name, row in zip(names, rows, strict=True):
        change = result.baseline.opponents[name]
        row += [shown(change.difference, "+"), shown.between(change.low, change.high)]
        row.append(_direction(change))
    return Grid([*header, "difference", "95% interval", ""], rows, "lrrrrl")


def summary(result: "Rating") -> list[str]:
    shown = _Numbers(result.rules)
    lines = [
        f"return: {shown(result.return_)} (95% interval {shown.between(result.low, result.high)})",
        *([without_forfeits(result)] if forfeiting_opponents(result) else []),
        f"exploitability: {shown(result.exploitability)}",
        f"aggregate: {shown(result.aggregate)}",
        f"matches: {_record(result.record)}",
    ]
    if change := result.baseline:
        bounds = f"paired 95% interval {shown.between(change.low, change.high)}"
        direction = _direction(change)
        judged = f"{direction}, by more than noise" if direction else "no more than noise"
        amount = shown(change.difference, "+")
        lines.append(f"difference from {change.player}: {amount} ({bounds}): {judged}")
    return lines


def forfeiting_opponents(result: "Rating") -> list[str]:
    return sorted({forfeit.player for forfeit in result.forfeits} - {result.player})


def without_forfeits(result: "Rating") -> str:
    if result.return_without_forfeits is None:
        return "no opponent is left without a forfeit"
    fair = _Numbers(result.rules)(result.return_without_forfeits)
    return f"return without the opponents that forfeited: {fair}"


def method(result: "TournamentResult | Rating") -> str:
    mean = f"A mean is {unit(result.rules)} per match."
    if not result.matches:
        return mean
    first = result.matches[0]
    repeat = sum(match.players == first.players for match in result.matches)
    matches = counted(repeat, "match", "matches")
    throws = counted(sum(first.wins) + first.draws, "throw")
    return f"{mean} {matches} of {throws} for each pair; seed {result.seed}."


def forfeit_lines(forfeits: Sequence["Forfeit"]) -> list[str]:
    """A line for each player and reason, with the first match in which it happened."""
    kinds = Counter((forfeit.player, forfeit.reason) for forfeit in forfeits)
    first = {(forfeit.player, forfeit.reason): forfeit for forfeit in reversed(forfeits)}
    lines = []
    for kind, times in list(kinds.items())[:_MOST_FORFEITS_SHOWN]:
        often = f" {times:,} matches, the first" if times > 1 else ""
        lines.append(forfeit_line(first[kind], f"{often} against {first[kind].opponent}"))
    if len(kinds) > _MOST_FORFEITS_SHOWN:
        lines.append(
            f"There are {len(kinds) - _MOST_FORFEITS_SHOWN:,} more kinds; --json lists all."
        )
    return lines


def forfeit_line(forfeit: "Forfeit", where: str = "") -> str:
    return printable(f"{forfeit.player} forfeited{where} at throw {forfeit.throw}: {why(forfeit)}")


def why(forfeit: "Forfeit") -> str:
    return f"{forfeit.reason} ({forfeit.detail})" if forfeit.detail else forfeit.reason


def html(grids: Iterable[Grid], lines: Iterable[str], forfeits: Sequence["Forfeit"]) -> str:
    parts = []
    for header, rows, align in grids:
        shown = [_html_row("td", row, align) for row in rows[:_MOST_IN_A_NOTEBOOK]]
        head = _html_row("th", header, align)
        parts.append(f"<table><thead>{head}</thead><tbody>{''.join(shown)}</tbody></table>")
        if len(rows) > len(shown):
            parts.append(f"<p>The first {len(shown)} of {len(rows):,} are shown.</p>")
    parts += [f"<p>{escape(printable(line))}</p>" for line in (*lines, *forfeit_lines(forfeits))]
    return "\n".join(parts)


def _html_row(tag: str, cells: list[str], align: str) -> str:
    styles = {"l": "text-align: left", "r": "text-align: right"}
    shown = zip(cells[: _MOST_IN_A_NOTEBOOK + 1], align, strict=False)
    inner = (f'<{tag} style="{styles[side]}">{escape(printable(c))}</{tag}>' for c, side in shown)
    return f"<tr>{''.join(inner)}</tr>"


def _direction(change: "Difference") -> str:
    if not change.more_than_noise:
        return ""
    return "better" if change.difference > 0 else "worse"


def _record(record: "Record") -> str:
    return f"{record.won:,} won, {record.drawn:,} drawn, {record.lost:,} lost"
