"""Play every pair of players, and show the standings and the cross-table."""

import argparse
import shutil
import sys

from janken.arena import TournamentResult, tournament
from janken.cli import arena_common as common
from janken.cli.options import takes_file
from janken.cli.output import print_table
from janken.cli.progress import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    explanation = f"{common.PLAYER_HELP}; openspiel alone stands for all its 43 bots"
    takes_file(parser.add_argument("players", nargs="+", metavar="PLAYER", help=explanation))
    common.add_series_arguments(parser)


def run(options: argparse.Namespace) -> None:
    with progress_bar("matches") as bar:
        result = tournament(options.players, progress=bar.update, **common.series_options(options))
    if options.json:
        common.print_result_as_json(result)
        return
    _print_standings(result)
    _print_cross_table(result)
    print()
    common.print_method(options, result.seed)
    common.print_forfeits(result.forfeits)


def _print_standings(result: TournamentResult) -> None:
    rows = [
        [
            *(str(place), row.player, f"{row.mean:z.1f}", common.interval(row.low, row.high)),
            str(row.forfeits),
            f"cannot be told apart from place {place + 1}" if row.tied_with_next else "",
        ]
        for place, row in enumerate(result.standings, start=1)
    ]
    print_table(["place", "player", "mean", "95% interval", "forfeits", ""], rows, "rlrrrl")


def _print_cross_table(result: TournamentResult) -> None:
    """Columns are numbered by place. On a terminal, as many stand side by side as fit."""
    players = [standing.player for standing in result.standings]
    names = [f"{place} {player}" for place, player in enumerate(players, start=1)]
    cells = [[f"{result.table[a][b]:z.1f}" if a != b else "-" for b in players] for a in players]
    fitting = len(players)
    if sys.stdout.isatty():
        room = shutil.get_terminal_size().columns - max(map(len, names))
        fitting = max(1, room // (2 + max(len(cell) for row in cells for cell in row)))
    for start in range(0, len(players), fitting):
        places = [str(place + 1) for place in range(len(players))][start : start + fitting]
        rows = ([n, *row[start : start + fitting]] for n, row in zip(names, cells, strict=True))
        print()
        print_table(["against", *places], rows, "l" + "r" * len(places))
