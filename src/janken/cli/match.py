"""Play one match between two players."""

import argparse
import sys

from janken.arena import MatchResult, match
from janken.cli import arena_common as common
from janken.cli.options import takes_file
from janken.cli.output import print_table
from janken.cli.progress import progress_bar
from janken.text import counted, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    takes_file(parser.add_argument("first", metavar="A", help=common.PLAYER_HELP))
    takes_file(parser.add_argument("second", metavar="B", help="its opponent"))
    common.add_match_arguments(parser)
    takes_file(parser.add_argument("--trace", metavar="FILE", help="write a CSV row per throw"))


def run(options: argparse.Namespace) -> None:
    with progress_bar("throws") as bar:
        result = match(
            options.first,
            options.second,
            trace=options.trace,
            progress=bar.update if sys.stderr.isatty() else None,  # it costs time on each throw
            **common.match_options(options),
        )
    if options.json:
        common.print_result_as_json(result)
    else:
        _print_match(result, options.throws)


def _print_match(result: MatchResult, throws: int) -> None:
    decided = sum(result.wins)
    rows = [
        [player, format_, str(wins), f"{wins / decided:.1%}" if decided else "-"]
        for player, format_, wins in zip(result.players, result.formats, result.wins, strict=True)
    ]
    print_table(["player", "format", "wins", "of those not drawn"], rows, "llrr")
    lead = result.wins[0] - result.wins[1]
    verdict = f"{printable(result.players[lead < 0])} wins by {abs(lead)}" if lead else "A tie"
    draws = counted(result.draws, "draw")
    print(f"\n{verdict}: {counted(throws, 'throw')}, {draws}; seed {result.seed}.")
    common.print_forfeits(result.forfeits)
