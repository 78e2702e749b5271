"""Check a rule set, and show who beats whom, the mix that cannot be beaten, and what is amiss."""

import argparse
import sys

from janken import outputs
from janken.cli.options import RULES_HELP, add_json, add_table, load_rules, takes_file
from janken.cli.output import notice, print_json, print_table
from janken.machine import join_command
from janken.rules import Rules, figures
from janken.rules.advice import amount, percent, span, varying
from janken.rules.schema import PLAIN_VERB
from janken.text import printable

_MOST_LOSERS_LISTED = 7
_LOSERS_AS_A_SAMPLE = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    explanation = f"{RULES_HELP}; leave it out to list the built-in sets"
    takes_file(parser.add_argument("rules", nargs="?", metavar="R", help=explanation))
    add_table(parser)
    parser.add_argument("--all", action="store_true", help="list every win, however many")
    explanation = "draw the game as a .png, .svg or .pdf"
    takes_file(parser.add_argument("--plot", metavar="FILE", help=explanation))
    explanation = "write the rules in this format, to standard output"
    parser.add_argument("--as", dest="format", choices=["toml", "json", "csv"], help=explanation)
    add_json(parser)


def run(options: argparse.Namespace) -> None:
    if options.format and options.json:
        options.parser.error("--as writes the rules and --json a report on them: choose one")
    if options.rules is None:
        if options.format or options.plot is not None or options.table:
            options.parser.error(
                "--as, --plot and --table need rules: name a built-in set or a file"
            )
        if options.json:
            print_json({"builtin": Rules.built_in()})
        else:
            print_table(["name", "rules"], Rules.built_in().items(), "ll")
        return
    rules = load_rules(options.rules, options.table)
    if options.plot is not None:
        outputs.check([figures.output(options.plot)], {rules.path: "the rule file"})
        if not figures.save(rules.plot(), options.plot):
            notice("The installed fonts lack some characters, which the picture shows as boxes.")
    if options.format:
        if options.format == "csv" and _has_words(rules):
            notice("A CSV holds the stakes alone: the verbs and aliases are left out.")
        sys.stdout.buffer.write(rules.to_text(options.format).encode())  # files are UTF-8
    elif options.json:
        print_json(
            {
                "shapes": rules.shapes,
                "beats": _losers(rules),
                "equilibrium": rules.equilibrium(),
                "balanced": rules.balanced,
                "never_worth_throwing": rules.never_worth_throwing(),
                "strength": rules.strength(),
                "against_mix": rules.against_mix(),
                "ranges": rules.ranges(),
                "notices": rules.notices,
            }
        )
    else:
        _print_rules(rules, options.all)
        if not rules.balanced:
            table = ["--table", options.table] if options.table else []
            command = join_command(["janken", "balance", options.rules, *table])
            print(f"For the changes that would balance it, run: {printable(command)}")


def _losers(rules: Rules) -> dict[str, tuple[str, ...]]:
    return {shape: rules.shapes_for(shape, "lose") for shape in rules.shapes}


def _has_words(rules: Rules) -> bool:
    return any(
        rules.aliases(shape) or any(rules.verb(shape, loser) != PLAIN_VERB for loser in losers)
        for shape, losers in _losers(rules).items()
    )


def _print_rules(rules: Rules, in_full: bool) -> None:
    beats, strength, against_mix = _losers(rules), rules.strength(), rules.against_mix()
    cut = not in_full and max(map(len, beats.values())) > _MOST_LOSERS_LISTED
    ranges = rules.ranges() if varying(rules.ranges()) else None
    table = []
    for shape, share in rules.equilibrium().items():
        losers = beats[shape][:_LOSERS_AS_A_SAMPLE] if cut else beats[shape]
        wins = [_win(rules, shape, loser) for loser in losers]
        if more := len(beats[shape]) - len(losers):
            wins.append(f"and {more} more")
        shares = [percent(share), *([span(*ranges[shape])] if ranges else [])]
        standing = [*shares, amount(strength[shape], "+"), amount(-against_mix[shape])]
        record = [len(beats[shape]), len(rules.shapes_for(shape, "win"))]
        table.append([shape, *standing, *map(str, record), ", ".join(wins)])
    figures = ["mix", *(["range"] if ranges else []), "strength", "shortfall", "wins", "losses"]
    print_table(["shape", *figures, "what it beats"], table, f"l{'r' * len(figures)}l")

    print(f"\n{len(rules.shapes)} shapes." + (" Add --all to list every win." if cut else ""))
    print("Throwing at random in the shares under 'mix' (the equilibrium) cannot be beaten.")
    print("Strength is the gain against a random opponent, and shortfall the loss against the mix.")
    print("", *rules.advice(), sep="\n")


def _win(rules: Rules, winner: str, loser: str) -> str:
    stake = rules.stake(loser, winner)
    return f"{rules.verb(winner, loser)} {loser}" + ("" if stake == 1 else f" by {amount(stake)}")
