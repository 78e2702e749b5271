"""Arguments that several commands share."""

import argparse
from typing import Any

from janken.cli.output import notice
from janken.machine import LONGEST_TIMEOUT, join_command
from janken.rules import Rules
from janken.rules.schema import MOST_SHAPES
from janken.text import printable

RULES_HELP = (
    "a built-in rule set (`janken rules` lists them), or a file: a table, sentences, TOML or JSON"
)


def takes_file(action: argparse.Action) -> None:
    """Mark an argument so that shell completion offers files for it."""
    vars(action)["complete"] = {
        "bash": "_shtab_compgen_files",
        "zsh": "_files",
        "tcsh": "f",
        "fish": "(__fish_complete_path (commandline -ct))",
        "powershell": "_shtab_powershell_compgen_files",
    }


def seconds(text: str) -> float:
    if not 0 < float(text) <= LONGEST_TIMEOUT:
        raise argparse.ArgumentTypeError(f"needs seconds above 0, up to {LONGEST_TIMEOUT:,}")
    return float(text)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_rules(parser: argparse.ArgumentParser) -> None:
    explanation = f"{RULES_HELP} (default: classic)"
    takes_file(parser.add_argument("--rules", default="classic", metavar="R", help=explanation))


def add_reading(parser: argparse.ArgumentParser) -> None:
    """The flags that say how a table is read. Each is a keyword of `Rules.load`."""
    flag = parser.add_argument_group("how to read a table").add_argument
    flag("--table", metavar="NAME", help="the sheet or table, by its name or its number from 1")
    explanation = "whether a cell is its row's result (attack) or its column's (defend)"
    flag("--rows", choices=["attack", "defend"], help=explanation)
    explanation = "what the numbers are; counts are games won"
    flag("--cells", choices=["multipliers", "rates", "counts", "stakes"], help=explanation)
    explanation = (
        "a list's two shapes and its result, by heading or by number from 1; "
        "or A,B,WINS,LOSSES, or A,B,WINS,games=COLUMN"
    )
    flag("--columns", metavar="A,B,RESULT", help=explanation)
    flag("--blank", metavar="VALUE", help="what an empty cell or a missing pair holds")
    explanation = "what a mark, or a heading over lists of shapes, means: immune=0; repeatable"
    flag("--read", action="append", type=_mark, metavar="TEXT=VALUE", help=explanation)


def _mark(text: str) -> tuple[str, str]:
    mark, _, meaning = text.rpartition("=")
    if not (mark.strip() and meaning.strip()):
        raise argparse.ArgumentTypeError("needs a text and its value, as in immune=0")
    return mark, meaning


def _reading(options: argparse.Namespace) -> dict[str, Any]:
    keywords = ("table", "rows", "cells", "columns", "blank")
    stated = {key: vars(options)[key] for key in keywords} | {
        "read": dict(options.read or ()) or None
    }
    return {key: value for key, value in stated.items() if value is not None}


def stated_flags(options: argparse.Namespace) -> list[str]:
    """The user's own flags from `add_reading`, as words for a command that is suggested."""
    from janken.rules.questions import as_flags

    return list(as_flags(_reading(options)))


def load_as_stated(options: argparse.Namespace, most_shapes: int = MOST_SHAPES) -> Rules:
    """The rules as the flags of `add_reading` state them, after saying how they were read."""
    rules = Rules.load(options.rules, **_reading(options), most_shapes=most_shapes)
    for sentence in rules.notices:
        notice(sentence)
    return rules


def load_rules(source: str) -> Rules:
    """The rules for a command that has no such flags, and so takes a converted file."""
    from janken.rules.questions import Notice, Question

    convert = printable(join_command(["janken", "rules", source, "--as", "toml"]))
    try:
        rules = Rules.load(source)
    except Question as error:
        error.cause += f"\n  To convert the file, add those flags to: {convert}"
        raise
    for sentence in rules.notices:
        if isinstance(sentence, Notice) and sentence.choices:
            command = f"{convert} {sentence.choices[0].flags}"
            notice(f"{sentence.text} To read it another way, convert it: {command}")
        else:
            notice(sentence)
    return rules
