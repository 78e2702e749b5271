"""List the built-in players, or try out your own bots: their formats, and whether they play.

Any shape's name is a player too, who always throws that shape.
"""

import argparse
from dataclasses import asdict

from janken.arena import check_bots
from janken.arena.api import TRIAL_THROWS
from janken.arena.display import Grid
from janken.bots import SUMMARIES
from janken.cli import arena_common as common
from janken.cli.options import add_json, takes_file
from janken.cli.output import print_json, print_table, progress_bar
from janken.hand_ins import left_out_lines
from janken.text import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    explanation = f"a bot to try for {TRIAL_THROWS} throws, or a folder of them"
    takes_file(parser.add_argument("paths", nargs="*", metavar="PATH", help=explanation))
    common.add_class(parser, "try a class: each file, subfolder or archive here is one bot")
    common.add_game_arguments(parser)
    add_json(parser)


def run(options: argparse.Namespace) -> None:
    if options.paths or options.hand_ins is not None:
        _try_out(options)
    elif options.json:
        print_json({"bots": dict(SUMMARIES)})
    else:
        any_shape = "always throws that shape: rock, paper, scissors, or one of your rules"
        width = max(map(len, SUMMARIES))
        for name, summary in (SUMMARIES | {"SHAPE": any_shape}).items():
            print(f"{name:{width}}  {summary}")


def _try_out(options: argparse.Namespace) -> None:
    keywords = common.keywords(options, "hand_ins")
    with progress_bar("bots") as bar:
        checkups = check_bots(options.paths, progress=bar.update, **keywords)
    if options.json:
        left_out = list(map(asdict, checkups.left_out))
        print_json({"checkups": list(map(asdict, checkups)), "left_out": left_out})
        return
    rows = [
        [one.player, one.format or "-", "yes" if one.survives else "no", one.problem]
        for one in checkups
    ]
    grid = Grid(["bot", "format", "survives", ""], rows, "llll")
    print_table(*grid.with_column(1, "file", [one.file for one in checkups]))
    survivors, bots = sum(one.survives for one in checkups), counted(len(checkups), "bot")
    throws = counted(min(TRIAL_THROWS, options.throws or TRIAL_THROWS), "throw")
    print(f"\n{survivors:,} of {bots} survived {throws}.")
    common.print_lines(left_out_lines(checkups.left_out))
