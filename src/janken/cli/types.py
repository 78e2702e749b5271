"""Write a referee that a type checker runs, for any rule set, to standard output."""

import argparse
import sys

from janken.cli.options import RULES_HELP, load_rules, takes_file
from janken.codegen import python_source, typescript_source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    takes_file(parser.add_argument("rules", metavar="R", help=RULES_HELP))
    parser.add_argument(
        "--lang", choices=["python", "typescript"], default="python", help="default: python"
    )


def run(options: argparse.Namespace) -> None:
    rules = load_rules(options.rules)
    write = python_source if options.lang == "python" else typescript_source
    source = write(rules, name=options.rules)
    sys.stdout.buffer.write(source.encode())  # source files are UTF-8, whatever the terminal is
