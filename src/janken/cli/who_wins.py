"""Say whether you win, lose or draw, and why. With three or more moves, say who wins."""

import argparse

from janken.cli.options import add_json, add_rules, load_rules
from janken.cli.output import print_json
from janken.rules import Rules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("opponent", metavar="OPPONENT", help="the opponent's shape: name or emoji")
    parser.add_argument("you", metavar="YOU", help="your shape")
    parser.add_argument(
        "more",
        metavar="MORE",
        nargs="*",
        default=[],
        help="more players' shapes; the winners are then given by position, counting from 0",
    )
    add_rules(parser)
    add_json(parser)


def run(options: argparse.Namespace) -> None:
    rules = load_rules(options.rules)
    referee = _several if options.more else _two
    sentence, data = referee(rules, [options.opponent, options.you, *options.more])
    if options.json:
        print_json(data)
    else:
        print(sentence)


def _two(rules: Rules, moves: list[str]) -> tuple[str, dict[str, object]]:
    opponent, you = map(rules.parse, moves)
    outcome, why = rules.who_wins(opponent, you), rules.why(opponent, you)
    data = {"outcome": outcome, "opponent": opponent, "you": you, "why": why}
    return f"{outcome}: {why}", {**data, "stake": rules.stake(opponent, you)}


def _several(rules: Rules, moves: list[str]) -> tuple[str, dict[str, object]]:
    winners = rules.winners(moves)
    shapes = list(map(rules.parse, moves))
    shown = dict.fromkeys(shapes)
    if winners:
        verdict = f"winners (counting from 0): {', '.join(map(str, winners))}"
        why = "; ".join(
            rules.why(loser, winner)
            for winner in dict.fromkeys(shapes[position] for position in winners)
            for loser in shown
            if rules.who_wins(loser, winner) == "win"
        )
    else:
        verdict = "draw"
        why = f"all throw {shapes[0]}" if len(shown) == 1 else "no shape wins without losing too"
    return f"{verdict}: {why}", {"winners": winners, "shapes": shapes, "why": why}
