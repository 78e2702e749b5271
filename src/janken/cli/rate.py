"""Measure how strong a player is against some opponents, and how exploitable."""

import argparse
from dataclasses import replace
from functools import partial

from janken.arena import Forfeit, Rating, rate, results
from janken.cli import arena_common as common
from janken.cli.options import takes_file
from janken.cli.output import notice, print_json, print_table
from janken.text import listing, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    takes_file(add("player", metavar="PLAYER", help=common.PLAYER_HELP))
    explanation = f"the same; {common.SEVERAL_HELP}"
    takes_file(add("opponents", nargs="+", metavar="OPPONENT", help=explanation))
    baseline_help = "play this one too, on the same seeds, and show the difference"
    takes_file(add("--baseline", metavar="OLD", help=baseline_help))
    common.add_series_arguments(parser)


def run(options: argparse.Namespace) -> None:
    keywords = common.keywords(options, *common.SERIES_FLAGS, "baseline")
    with common.running("matches", partial(_show, options)) as callbacks:
        rate(options.player, options.opponents, **keywords, **callbacks)


def _show(options: argparse.Namespace, result: Rating) -> None:
    if failed := results.forfeiting_opponents(result):
        names, fair = printable(listing(failed, "and")), results.without_forfeits(result)
        notice(f"warning: {names} forfeited, which inflates the rating; {fair}")
    replay = partial(common.replay_command, options, result)
    for line in _baselines_forfeits(result, replay):
        notice(line if line.startswith(" ") else f"warning: in the baseline's matches, {line}")
    if options.json:
        print_json(result.to_dict())
        return
    print_table(*results.opponents_grid(result))
    common.print_lines(["", *results.summary(result), "", *results.closing_lines(result, replay)])


def _baselines_forfeits(result: Rating, replay: results.Replay) -> list[str]:
    """A baseline plays on the rated player's seeds, which only its label in the log gives."""
    if not result.baseline:
        return []
    label = f"{result.player} replaced by {result.baseline.player}"
    opponents = {f: match.players[1] for match in result.baseline.matches for f in match.forfeits}

    def as_logged(forfeit: Forfeit) -> str:
        return printable(replay(replace(forfeit, player=label, opponent=opponents[forfeit])))

    return results.forfeit_lines(list(opponents), as_logged)
