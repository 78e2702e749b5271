"""Say whether you win, lose or draw, and why."""

import argparse

from janken.cli.options import add_json, add_rules
from janken.cli.output import print_json
from janken.rules import Rules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("opponent", metavar="OPPONENT", help="the opponent's shape: name or emoji")
    parser.add_argument("you", metavar="YOU", help="your shape")
    add_rules(parser)
    add_json(parser)


def run(options: argparse.Namespace) -> None:
    rules = Rules.load(options.rules)
    opponent, you = rules.parse(options.opponent), rules.parse(options.you)
    outcome, why = rules.who_wins(opponent, you), rules.why(opponent, you)
    if options.json:
        print_json({"outcome": outcome, "opponent": opponent, "you": you, "why": why})
    else:
        print(f"{outcome}: {why}")
