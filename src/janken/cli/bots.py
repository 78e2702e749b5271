"""List the built-in players. Any shape's name is a player too, who always throws that shape."""

import argparse

from janken.bots.builtin import BUILTINS
from janken.cli.options import add_json
from janken.cli.output import print_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json(parser)


def run(options: argparse.Namespace) -> None:
    summaries = {name: builtin.summary for name, builtin in BUILTINS.items()}
    if options.json:
        print_json({"bots": summaries})
        return
    summaries["SHAPE"] = "always throws that shape: rock, paper, scissors, or one of your rules"
    width = max(map(len, summaries))
    for name, summary in summaries.items():
        print(f"{name:{width}}  {summary}")
