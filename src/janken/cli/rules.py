"""Check a rule set, and show who beats whom, the mix that cannot be beaten, and what is amiss."""

import argparse
import sys

from janken import outputs
from janken.cli.options import (
    RULES_HELP,
    add_json,
    add_reading,
    load_as_stated,
    stated_flags,
    takes_file,
)
from janken.cli.output import notice, print_json, print_table, progress_bar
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
    parser.add_argument("--all", action="store_true", help="list every win, however many")
    explanation = "draw the game as a .png, .svg or .pdf"
    takes_file(parser.add_argument("--plot", metavar="FILE", help=explanation))
    explanation = "write the rules in this format, to standard output"
    parser.add_argument("--as", dest="format", choices=["toml", "json", "csv"], help=explanation)
    add_json(parser)
    add_reading(parser)


def run(options: argparse.Namespace) -> None:
    if options.format and options.json:
        options.parser.error("--as writes the rules and --json a report on them: choose one")
    if options.rules is None:
        if options.format or options.plot is not None or stated_flags(options):
            options.parser.error("those flags need rules: name a built-in set or a file")
        if options.json:
            print_json({"builtin": Rules.built_in()})
        else:
            print_table(["name", "rules"], Rules.built_in().items(), "ll")
        return
    rules = load_as_stated(options)
    if options.plot is not None:
        outputs.check([figures.output(options.plot)], {rules.path: "the rule file"})
    if options.plot is not None or not options.format:
        with progress_bar("Sampling") as bar:
            rules.confidence(bar.update)  # the rules keep it, for all that follows
    if options.plot is not None and not figures.save(rules.plot(), options.plot):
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
                "confidence": rules.confidence(),
                "notices": rules.notices,
            }
        )
    else:
        _print_rules(rules, options.all)
        if not rules.balanced:
            command = join_command(["janken", "balance", options.rules, *stated_flags(options)])
            print(f"For the changes that would balance it, run: {printable(command)}")


def _losers(rules: Rules) -> dict[str, tuple[str, ...]]:
    return {shape: rules.shapes_for(shape, "lose") for shape in rules.shapes}


def _has_words(rules: Rules) -> bool:
    return any(
        rules.aliases(shape) or any(rules.verb(shape, loser) != PLAIN_VERB for loser in losers)
        for shape, losers in _losers(rules).items()
    )


def _print_rules(rules: Rules, in_full: bool) -> None:
    beats, figures = _losers(rules), _figures(rules)
    cut = not in_full and max(map(len, beats.values())) > _MOST_LOSERS_LISTED
    lists = []
    for shape, losers in beats.items():
        wins = [_win(rules, shape, s) for s in (losers[:_LOSERS_AS_A_SAMPLE] if cut else losers)]
        if more := len(losers) - len(wins):
            wins.append(f"and {more} more")
        lists.append(", ".join(wins))
    rows = zip(rules.shapes, *figures.values(), lists, strict=True)
    print_table(["shape", *figures, "what it beats"], rows, f"l{'r' * len(figures)}l")

    print(f"\n{len(rules.shapes)} shapes." + (" Add --all to list every win." if cut else ""))
    if rules.table.wins:
        print("The shares under 'mix' (the equilibrium) cannot be beaten if these rates are true.")
    else:
        print("Throwing at random in the shares under 'mix' (the equilibrium) cannot be beaten.")
    if rules.confidence():
        print("The interval is for the true share, and 'in mix' is the chance that it is above 0.")
    print("Strength is the gain against a random opponent, and shortfall the loss against the mix.")
    print("", *rules.advice(), sep="\n")


def _figures(rules: Rules) -> dict[str, list[str]]:
    """The columns of figures, by heading. Counts of games take the place of counts of pairs."""
    confidence, ranges = rules.confidence(), rules.ranges()
    columns = {"mix": list(map(percent, rules.equilibrium().values()))}
    if confidence:
        columns["90% interval"] = [span(each["low"], each["high"]) for each in confidence.values()]
        columns["in mix"] = [percent(each["in_mix"]) for each in confidence.values()]
        columns["games"] = [f"{each['games']:,}" for each in confidence.values()]
    elif ranges and varying(ranges):
        columns["range"] = [span(*ends) for ends in ranges.values()]
    columns["strength"] = [amount(gain, "+") for gain in rules.strength().values()]
    columns["shortfall"] = [amount(-gain) for gain in rules.against_mix().values()]
    if not confidence:
        columns["wins"] = [str(len(rules.shapes_for(shape, "lose"))) for shape in rules.shapes]
        columns["losses"] = [str(len(rules.shapes_for(shape, "win"))) for shape in rules.shapes]
    return columns


def _win(rules: Rules, winner: str, loser: str) -> str:
    stake = rules.stake(loser, winner)
    return f"{rules.verb(winner, loser)} {loser}" + ("" if stake == 1 else f" by {amount(stake)}")
