"""List the changes after which no shape gains against an even mix, or against your own target."""

import argparse

from janken import outputs
from janken.cli.options import RULES_HELP, add_json, add_reading, load_as_stated, takes_file
from janken.cli.output import notice, print_json, print_table
from janken.errors import InputError
from janken.rules import Rules
from janken.rules.schema import TooManyShapes
from janken.text import printable, quote

_OTHER_FORMATS = (".json", ".toml", ".xlsx", ".xlsm", ".xls", ".ods")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    takes_file(parser.add_argument("rules", metavar="R", help=RULES_HELP))
    explanation = (
        "change the cells least, in few pairs (the default), or tune each shape's strength"
    )
    parser.add_argument("--by", choices=["pair", "shape"], default="pair", help=explanation)
    explanation = "the values that cells may hold, as in 0.5,1,2, or any (default: the table's own)"
    parser.add_argument("--values", metavar="LIST", help=explanation)
    explanation = "a shape's share of the mix; repeatable, and the other shapes share the rest"
    parser.add_argument(
        "--target", action="append", default=[], metavar="SHAPE=SHARE", help=explanation
    )
    explanation = (
        "leave all pairs of a shape alone, if it breaks even against the target; repeatable"
    )
    parser.add_argument("--keep", action="append", default=[], metavar="SHAPE", help=explanation)
    explanation = "leave one matchup alone; repeatable"
    parser.add_argument(
        "--keep-pair", action="append", nargs=2, default=[], metavar=("A", "B"), help=explanation
    )
    takes_file(parser.add_argument("--out", metavar="FILE", help="write the balanced table as CSV"))
    add_json(parser)
    add_reading(parser)


def run(options: argparse.Namespace) -> None:
    from janken.balance import balance

    is_limited = options.keep or options.keep_pair or options.values not in (None, "any")
    if is_limited and options.by == "shape":
        options.parser.error("--keep, --keep-pair and --values do not go with --by shape")
    rules = _load(options)
    if options.out is not None:
        _check_out(options.out, rules)
    target = _target(rules, options.target)
    result = balance(rules, target, options.keep, options.by, options.values, options.keep_pair)
    if options.out is not None:
        # The mark at the start tells Excel that it is UTF-8.
        outputs.write(options.out, result.to_csv().encode("utf-8-sig"))
        notice(f"Wrote the balanced table to {printable(options.out)}.")
    if options.json:
        print_json(result.to_dict() | {"notices": rules.notices + result.notices})
        return
    report = result.report()
    if report.cautions:
        print(*report.cautions, "", sep="\n")
    print(report.heading)
    if report.adjustments:
        print_table(report.adjustments[0], report.adjustments[1:], "lr")
        print()
    print(*report.changes, "", sep="\n")
    headings, *rows = report.mixes
    print_table(headings, rows, "l".ljust(len(headings), "r"))
    if report.remarks:
        print("", *report.remarks, sep="\n")


def _load(options: argparse.Namespace) -> Rules:
    """A game that is too large is refused before it has all been read."""
    from janken.balance.api import MOST_BY_PAIR, TOO_MANY_BY_PAIR

    if options.by == "shape":
        return load_as_stated(options)
    try:
        return load_as_stated(options, MOST_BY_PAIR)
    except TooManyShapes as error:
        raise InputError(TOO_MANY_BY_PAIR, error.source) from None


def _check_out(name: str, rules: Rules) -> None:
    from janken.rules.formats.writing import is_table_of

    table = outputs.Output("balanced table", name, lambda file: is_table_of(rules.shapes, file))
    outputs.check([table], {rules.path: "the rule file"})
    if name.lower().endswith(_OTHER_FORMATS):
        raise InputError("--out writes CSV: end its name with .csv", printable(name))


def _target(rules: Rules, texts: list[str]) -> dict[str, str]:
    target = {}
    for text in texts:
        spelling, _, share = text.rpartition("=")
        if not spelling:
            example = quote(f"{rules.shapes[0]}=30%")
            raise InputError(
                f"--target takes a shape and a share, as in {example}, not {quote(text)}"
            )
        if (shape := rules.parse(spelling)) in target:
            raise InputError(f"{quote(shape)} has two targets")
        target[shape] = share
    return target
