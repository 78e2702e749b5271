"""The list of commands, and the parser. Only the command that is asked for gets imported."""

import argparse
import re
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from janken import __version__
from janken.guide import counting
from janken.text import listing, printable, quote, suggestion

COMMANDS = {
    "score": "score a strategy guide (Advent of Code 2022, day 2)",
    "check": "find the bug in a solution to that puzzle, by running it",
    "who-wins": "referee one throw",
    "rules": "show who beats whom and the unbeatable mix, or list the built-in rule sets",
    "balance": "list the changes that balance a game, in its table's own units",
    "types": "write a typed referee for a rule set, in Python or TypeScript",
    "bots": "list the built-in players, or try out your own",
    "match": "play one match between two players",
    "tournament": "play every pair of players, and rank them",
    "rate": "measure how strong and how exploitable a player is",
    "play": "play against a bot in the terminal",
    "serve": "open the game, the designer's table and the scorer on a page",
    "completion": "write the script that completes janken's commands in a shell",
}


# Asking the terminal for its width loads `shutil`, which only a page of help is worth.
_FIXED_WIDTH = partial(argparse.HelpFormatter, width=78)


def build(
    loaded: Collection[str] = COMMANDS, *, for_help: bool = True
) -> tuple[argparse.ArgumentParser, Mapping[str, argparse.ArgumentParser]]:
    """The parser, and one for each command in `loaded`. With none, it can only list them all."""
    style: dict[str, Any] = {
        "allow_abbrev": False,
        "formatter_class": argparse.HelpFormatter if for_help else _FIXED_WIDTH,
    }
    parser = argparse.ArgumentParser(
        prog="janken",
        description="Rock, paper, scissors: a guide scorer, a typed referee and an arena for bots.",
        epilog="For the options of a command: janken COMMAND --help",
        **style,
    )
    counter = "C extension" if counting.IN_C else "pure Python"
    parser.add_argument("--version", action="version", version=f"janken {__version__} ({counter})")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [name for name in COMMANDS if name in loaded] or COMMANDS:
        command = commands.add_parser(name, help=COMMANDS[name], **style)
        if name in loaded:
            module = import_module(f"janken.cli.{name.replace('-', '_')}")
            command.description = module.__doc__
            command.set_defaults(run=module.run, parser=command)
            module.add_arguments(command)
    return parser, commands.choices


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """The options of a command line. Bad usage exits with status 2."""
    for_help = not arguments or bool({"-h", "--help"} & {*arguments})
    parser, commands = build(arguments[:1], for_help=for_help)
    if not arguments:
        parser.exit(2, parser.format_help())
    name, *rest = arguments
    if name.startswith("-"):
        if name not in _flags(parser):
            _refuse(parser, name)
        parser.parse_args([name])  # prints the help or the version, and exits
    if name not in COMMANDS:
        hint = suggestion(name, COMMANDS) or f"; the commands are {listing(COMMANDS, 'and')}"
        parser.error(f"unknown command {quote(name)}{hint}")

    options, unknown = commands[name].parse_known_intermixed_args(_joined(rest))
    if unknown:
        _refuse(commands[name], unknown[0])
    return options


def _joined(arguments: list[str]) -> list[str]:
    """Each of a table's marks joined to its flag, or `--read -=0.5` would pass for two flags."""
    joined: list[str] = []
    for argument in arguments:
        if joined[-1:] in (["--read"], ["--blank"]):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _flags(parser: argparse.ArgumentParser) -> list[str]:
    return ["--help", *re.findall(r"(?<![\w-])--?\w[\w-]*", parser.format_usage())]


def _refuse(parser: argparse.ArgumentParser, argument: str) -> NoReturn:
    hint = suggestion(argument.partition("=")[0], _flags(parser)) if argument[:1] == "-" else ""
    parser.error(f"unrecognized argument: {printable(argument)}{hint}")
