"""Check a rule set, and show who beats whom and the mix that cannot be beaten."""

import argparse

from janken.cli.options import RULES_HELP, add_json, load_rules, takes_file
from janken.cli.output import print_json, print_table
from janken.rules import Rules
from janken.rules.builtin import SUMMARIES
from janken.text import listing

_MOST_LOSERS_LISTED = 7
_LOSERS_AS_A_SAMPLE = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    explanation = f"{RULES_HELP}; leave it out to list the built-in sets"
    takes_file(parser.add_argument("rules", nargs="?", metavar="R", help=explanation))
    parser.add_argument("--all", action="store_true", help="list every win, however many")
    add_json(parser)


def run(options: argparse.Namespace) -> None:
    if options.rules is None:
        if options.json:
            print_json({"builtin": SUMMARIES})
        else:
            print_table(["name", "rules"], SUMMARIES.items(), "ll")
        return
    rules = load_rules(options.rules)
    beats = {shape: rules.shapes_for(shape, "lose") for shape in rules.shapes}
    if options.json:
        print_json(
            {
                "shapes": rules.shapes,
                "beats": beats,
                "equilibrium": rules.equilibrium(),
                "balanced": rules.balanced,
                "never_worth_throwing": rules.never_worth_throwing(),
            }
        )
    else:
        _print_rules(rules, beats, options.all)


def _print_rules(rules: Rules, beats: dict[str, tuple[str, ...]], in_full: bool) -> None:
    cut = not in_full and max(map(len, beats.values())) > _MOST_LOSERS_LISTED
    table = []
    for shape, share in rules.equilibrium().items():
        losers = beats[shape][:_LOSERS_AS_A_SAMPLE] if cut else beats[shape]
        wins = [rules.why(loser, shape).removeprefix(f"{shape} ") for loser in losers]
        if more := len(beats[shape]) - len(losers):
            wins.append(f"and {more} more")
        record = [len(beats[shape]), len(rules.shapes_for(shape, "win"))]
        table.append([shape, f"{100 * share:.3g}%", *map(str, record), ", ".join(wins)])
    print_table(["shape", "mix", "wins", "losses", "what it beats"], table, "lrrrl")

    print(f"\n{len(rules.shapes)} shapes." + (" Add --all to list every win." if cut else ""))
    if rules.balanced:
        print("The game is balanced: each shape beats as many as it loses to.")
    else:
        print("The game is not balanced: some shapes beat more than they lose to.")
    print("Throwing at random in the shares under 'mix' (the equilibrium) cannot be beaten.")
    if useless := rules.never_worth_throwing():
        print(f"Never worth throwing: {listing(useless, 'and')}.")
