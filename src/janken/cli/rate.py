"""Measure how strong a player is against some opponents, and how exploitable."""

import argparse

from janken.arena import Rating, rate
from janken.cli import arena_common as common
from janken.cli.options import takes_file
from janken.cli.output import notice, print_table
from janken.cli.progress import progress_bar
from janken.text import listing, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    takes_file(parser.add_argument("player", metavar="PLAYER", help=common.PLAYER_HELP))
    explanation = "the same; openspiel alone stands for all its 43 bots"
    takes_file(parser.add_argument("opponents", nargs="+", metavar="OPPONENT", help=explanation))
    common.add_series_arguments(parser)


def run(options: argparse.Namespace) -> None:
    with progress_bar("matches") as bar:
        settings = common.series_options(options)
        result = rate(options.player, options.opponents, progress=bar.update, **settings)
    if failed := sorted({forfeit.player for forfeit in result.forfeits} - {result.player}):
        names = printable(listing(failed, "and"))
        notice(f"warning: {names} forfeited, which inflates the rating; {_without(result)}")
    if options.json:
        common.print_result_as_json(result)
        return
    rows = [
        [name, f"{mean:z.1f}", common.interval(*result.intervals[name])]
        for name, mean in sorted(result.opponents.items(), key=lambda item: -item[1])
    ]
    print_table(["opponent", "mean", "95% interval"], rows, "lrr")
    bounds = common.interval(result.low, result.high)
    print(f"\nreturn: {result.return_:z.1f} (95% interval {bounds})")
    if failed:
        print(_without(result))
    print(f"exploitability: {result.exploitability:.1f}\naggregate: {result.aggregate:z.1f}\n")
    common.print_method(options, result.seed)
    common.print_forfeits(result.forfeits)


def _without(result: Rating) -> str:
    if result.return_without_forfeits is None:
        return "no opponent is left without a forfeit"
    return f"return without the opponents that forfeited: {result.return_without_forfeits:z.1f}"
