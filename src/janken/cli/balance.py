"""List the changes after which no shape gains against an even mix, or against your own target."""

import argparse
from fractions import Fraction
from math import comb
from typing import TYPE_CHECKING

from janken import outputs
from janken.cli.options import RULES_HELP, add_json, add_table, load_rules, takes_file
from janken.cli.output import notice, print_json, print_table
from janken.errors import InputError
from janken.rules import Rules
from janken.rules.advice import other_mixes, percent, span, varying
from janken.rules.schema import TooManyShapes
from janken.rules.units import Units
from janken.text import counted, printable, quote

if TYPE_CHECKING:
    from janken.balance import Balancing, Change

_OTHER_FORMATS = (".json", ".toml", ".xlsx", ".xlsm", ".xls", ".ods")
_ADJUSTMENTS = {
    "multipliers": ("factor", ".4f", "Multiply the damage that each shape deals by its factor."),
    "win rates": (
        "shift",
        "+z.3f",
        "Add each shape's shift to its log-odds, and take its opponent's away.",
    ),
    "stakes": (
        "amount",
        "+z.4g",
        "Add each shape's amount to its stakes, and take its opponent's away.",
    ),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    takes_file(parser.add_argument("rules", metavar="R", help=RULES_HELP))
    add_table(parser)
    explanation = (
        "change the stakes least, in few pairs (the default), or tune each shape's strength"
    )
    parser.add_argument("--by", choices=["pair", "shape"], default="pair", help=explanation)
    explanation = "a shape's share of the mix; repeatable, and the other shapes share the rest"
    parser.add_argument(
        "--target", action="append", default=[], metavar="SHAPE=SHARE", help=explanation
    )
    explanation = (
        "leave all pairs of a shape alone, if it breaks even against the target; repeatable"
    )
    parser.add_argument("--keep", action="append", default=[], metavar="SHAPE", help=explanation)
    takes_file(parser.add_argument("--out", metavar="FILE", help="write the balanced table as CSV"))
    add_json(parser)


def run(options: argparse.Namespace) -> None:
    from janken.balance import balance
    from janken.balance.cells import own_units

    if options.keep and options.by == "shape":
        options.parser.error("--keep does not go with --by shape, which changes every pair")
    rules = _load(options)
    if options.out is not None:
        _check_out(options.out, rules)
    result = balance(rules, _target(rules, options.target), options.keep, options.by)
    if options.out is not None:
        # The mark at the start tells Excel that it is UTF-8.
        outputs.write(options.out, result.to_csv().encode("utf-8-sig"))
        notice(f"Wrote the balanced table to {printable(options.out)}.")
    if options.json:
        print_json(result.to_dict() | {"notices": rules.notices + result.notices})
        return
    if not result.changes:
        mix = "the target" if options.target else "an even mix"
        print(f"The game is balanced already, and needs no change: no shape gains against {mix}.")
    elif options.by == "pair":
        _print_changes(result, own_units(rules))
    else:
        _print_adjustments(result, own_units(rules))
    _print_mixes(rules, result)


def _load(options: argparse.Namespace) -> Rules:
    """A game that is too large is refused before it has all been read."""
    from janken.balance.api import MOST_BY_PAIR, TOO_MANY_BY_PAIR

    if options.by == "shape":
        return load_rules(options.rules, options.table)
    try:
        return load_rules(options.rules, options.table, MOST_BY_PAIR)
    except TooManyShapes as error:
        raise InputError(TOO_MANY_BY_PAIR, error.source) from None


def _check_out(name: str, rules: Rules) -> None:
    from janken.rules.formats.writing import is_table_of

    table = outputs.Output("balanced table", name, lambda file: is_table_of(rules.shapes, file))
    outputs.check([table], {rules.path: "the rule file"})
    if name.lower().endswith(_OTHER_FORMATS):
        raise InputError("--out writes CSV: end its name with .csv", printable(name))


def _target(rules: Rules, texts: list[str]) -> dict[str, float]:
    target = {}
    for text in texts:
        spelling, _, written = text.rpartition("=")
        number = written.strip().removesuffix("%")
        try:
            share = float(Fraction(number) if "/" in number else float(number))
        except (ValueError, ArithmeticError):
            share = -1
        share /= 100 if "%" in written else 1
        if not spelling or not 0 <= share <= 1:
            example = quote(f"{spelling or rules.shapes[0]}=30%")
            wanted = f"a shape and a share from 0% to 100%, as in {example}"
            raise InputError(f"--target takes {wanted}, not {quote(text)}")
        if (shape := rules.parse(spelling)) in target:
            raise InputError(f"{quote(shape)} has two targets")
        target[shape] = share
    return target


def _print_changes(result: "Balancing", units: Units) -> None:
    pairs: dict[frozenset[str], list[Change]] = {}
    for change in result.changes:
        pairs.setdefault(frozenset((change.row, change.column)), []).append(change)
    of_all = comb(len(result.target), 2)
    print(f"Change these {units.kind}, in {len(pairs):,} of {counted(of_all, 'pair')}:")
    for changes in pairs.values():
        for change in changes:
            print(_in_words(change, units))


def _in_words(change: "Change", units: Units) -> str:
    figures = _old_and_new(change, units.in_percent)
    if units.is_turned:
        place = f"(row {change.row}, column {change.column})"
        return f"{change.column} against {change.row}: {figures} {place}"
    return f"{change.row} against {change.column}: {figures}"


def _old_and_new(change: "Change", in_percent: bool) -> str:
    """Four digits, or as many more as show the difference."""
    scale, sign = (100, "%") if in_percent else (1, "")
    for digits in range(4, 16):
        old, new = (float(f"{scale * cell:.{digits}g}") for cell in (change.old, change.new))
        if abs(new - old - scale * (change.new - change.old)) <= abs(new - old) / 100:
            break
    return f"{scale * change.old:.12g}{sign} -> {new:.15g}{sign}"


def _print_adjustments(result: "Balancing", units: Units) -> None:
    heading, form, instruction = _ADJUSTMENTS[units.kind]
    print(instruction)
    rows = ([shape, format(number, form)] for shape, number in result.adjustments.items())
    print_table(["shape", heading], rows, "lr")
    example = next((c for c in result.changes if c.row != c.column), result.changes[0])
    print(f"\n--out and --json give all {len(result.changes):,} new cells, such as this one.")
    print(_in_words(example, units))


def _print_mixes(rules: Rules, result: "Balancing") -> None:
    sides = {"": (result.target, result.ranges)}
    if result.changes:
        sides = {" before": (rules.equilibrium(), rules.ranges()), " after": sides[""]}
    columns, sentences = {}, list(result.notices)
    for when, (mix, ranges) in sides.items():
        columns[f"mix{when}"] = [percent(share) for share in mix.values()]
        if ranges and varying(ranges):
            columns[f"range{when}"] = [span(*ends) for ends in ranges.values()]
        sentences += other_mixes(mix, ranges, f"The mix{when}")
    print()
    rows = zip(rules.shapes, *columns.values(), strict=True)
    print_table(["shape", *columns], rows, "l" + "r" * len(columns))
    if sentences:
        print("", *sentences, sep="\n")
