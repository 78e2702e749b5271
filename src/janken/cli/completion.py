"""Write a completion script for a shell. For bash: eval "$(janken completion bash)"."""

import argparse

import shtab

from janken.cli.parser import build


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS, help="the shell to write it for")


def run(options: argparse.Namespace) -> None:
    print(shtab.complete(build()[0], shell=options.shell))
