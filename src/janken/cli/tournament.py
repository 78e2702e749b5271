"""Play every pair of players, and show the standings and the cross-table."""

import argparse
import shutil
import sys
from functools import partial

from janken.arena import TournamentResult, tournament
from janken.arena.display import Grid
from janken.arena.results import closing_lines, cross_grid, standings_grid
from janken.cli import arena_common as common
from janken.cli.options import takes_file
from janken.cli.output import print_json, print_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    explanation = f"{common.PLAYER_HELP}; {common.SEVERAL_HELP}"
    takes_file(parser.add_argument("players", nargs="*", metavar="PLAYER", help=explanation))
    common.add_class(parser, "enter a class: each file, subfolder or archive here is one player")
    csv_help = "write the standings for a spreadsheet"
    takes_file(parser.add_argument("--csv", metavar="FILE", help=csv_help))
    common.add_series_arguments(parser)


def run(options: argparse.Namespace) -> None:
    if not options.players and options.hand_ins is None and options.log is None:
        options.parser.error("name the players, a class's folder with --class, or a --log to show")
    keywords = common.keywords(options, *common.SERIES_FLAGS, "hand_ins", "csv")
    with common.running("matches", partial(_show, options)) as callbacks:
        tournament(options.players, **keywords, **callbacks)


def _show(options: argparse.Namespace, result: TournamentResult) -> None:
    if options.json:
        print_json(result.to_dict())
        return
    print_table(*standings_grid(result))
    _print_in_parts(cross_grid(result))
    is_named = options.players or options.hand_ins  # a log alone does not say where its players are
    replay = partial(common.replay_command, options, result) if is_named else None
    common.print_lines(["", *closing_lines(result, replay)])


def _print_in_parts(grid: Grid) -> None:
    """On a terminal, as many columns stand side by side as fit."""
    fitting = len(grid.header) - 1
    if sys.stdout.isatty():
        room = shutil.get_terminal_size().columns - max(len(row[0]) for row in grid.rows)
        fitting = max(1, room // (2 + max(len(cell) for row in grid.rows for cell in row[1:])))
    for start in range(1, len(grid.header), fitting):
        header, *rows = (
            [row[0], *row[start : start + fitting]] for row in (grid.header, *grid.rows)
        )
        print()
        print_table(header, rows, grid.align[: len(header)])
