"""The arguments and the output that the arena's commands share."""

import argparse
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from janken.arena import Forfeit, Rating, TournamentResult
from janken.arena.settings import REPEAT, THROWS, TIMEOUT
from janken.cli.options import add_json, add_rules, load_rules, seconds, takes_file
from janken.cli.output import progress_bar
from janken.machine import join_command
from janken.text import printable

PLAYER_HELP = (
    "a built-in player (`janken bots`), a shape, a Python file, a notebook, an archive, "
    "'bot.py:Bot(order=3)', cmd:PROGRAM or openspiel:NAME"
)
SEVERAL_HELP = "a folder stands for all the bots in it, and openspiel for all its 43"

SERIES_FLAGS = ("repeat", "workers", "scheduler", "log", "redo", "plot")

_GAME_FLAGS = ("throws", "seed", "timeout", "python", "python2", "scratch")


def count(text: str, least: int = 1) -> int:
    if not text.strip().isdecimal() or int(text) < least:
        raise argparse.ArgumentTypeError(f"needs a whole number, at least {least}, not {text!r}")
    return int(text)


def add_game_arguments(
    parser: argparse.ArgumentParser, about: str = f"throws in a match (default: {THROWS})"
) -> None:
    add_rules(parser)
    add = parser.add_argument
    add("--throws", type=count, metavar="N", help=about)
    add("--seed", type=int, metavar="N", help="the same seed gives the same result")
    timeout_help = f"for one throw of a bot (default: {TIMEOUT:g})"
    add("--timeout", type=seconds, metavar="SECONDS", help=timeout_help)
    python_help = "run Kaggle and freeCodeCamp files under this interpreter"
    takes_file(add("--python", metavar="PATH", help=python_help))
    python2_help = "run rpscontest files under this Python 2.7, instead of translating them"
    takes_file(add("--python2", metavar="PATH", help=python2_help))
    scratch_help = "throw away what bots write (the default), or play in the real folder"
    add("--scratch", action=argparse.BooleanOptionalAction, help=scratch_help)


def add_match_arguments(parser: argparse.ArgumentParser, drawn: str = "the result") -> None:
    add_game_arguments(parser)
    add_json(parser)
    plot_help = f"draw {drawn} as a .png, .svg or .pdf"
    takes_file(parser.add_argument("--plot", metavar="FILE", help=plot_help))


def add_series_arguments(parser: argparse.ArgumentParser) -> None:
    add_match_arguments(parser)
    add = parser.add_argument
    repeat_help = f"matches for each pair (default: {REPEAT})"
    add("--repeat", type=count, default=REPEAT, metavar="N", help=repeat_help)
    add("--workers", type=count, metavar="N", help="local processes (default: all cores)")
    add("--scheduler", metavar="ADDRESS", help="play on the Dask cluster at this address")
    takes_file(add("--log", metavar="FILE", help="keep finished matches here, and resume from it"))
    redo_help = "with --log, play again the matches of each player that has changed"
    add("--redo", action="store_true", help=redo_help)


def add_class(parser: argparse.ArgumentParser, explanation: str) -> None:
    takes_file(parser.add_argument("--class", dest="hand_ins", metavar="FOLDER", help=explanation))


def keywords(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    """The flags of every game, and those named, as keyword arguments."""
    if "redo" in names and options.redo and options.log is None:
        options.parser.error("--redo goes with --log")
    given = {name: getattr(options, name) for name in (*_GAME_FLAGS, *names)}
    return given | {"rules": load_rules(options.rules)}


@contextmanager
def running(unit: str, show: Callable[[Any], None]) -> Iterator[dict[str, Any]]:
    """The callbacks for a run: a progress bar, and `show` before any plot is drawn."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # with one worker, this process is it
    closed_pipes: list[BrokenPipeError] = []

    def on_result(result: object) -> None:
        bar.close()
        try:
            show(result)
            print(end="", flush=True)
        except BrokenPipeError as error:  # the files are still wanted
            closed_pipes.append(error)

    with progress_bar(unit) as bar:
        yield {"progress": bar.update, "on_result": on_result}
    for error in closed_pipes:
        raise error


def replay_command(
    options: argparse.Namespace, result: TournamentResult | Rating, forfeit: Forfeit
) -> str:
    """The command that plays a forfeit's match again, with the players in the same seats."""
    played = result.settings  # which a log may have given
    assert played
    flags: dict[str, Any] = {
        "--class": getattr(options, "hand_ins", None),
        "--rules": options.rules if options.rules != "classic" else None,
        "--throws": played.throws if played.throws != THROWS else None,
        "--timeout": played.timeout if played.timeout != TIMEOUT else None,
        "--python": options.python,
        "--python2": options.python2,
        "--seed": played.seed,
        "--repetition": forfeit.repetition,
    }
    words = [] if played.scratch else ["--no-scratch"]
    for flag, value in flags.items():
        if value is not None:
            words += [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]
    players = sorted([forfeit.player, forfeit.opponent])
    if folder := flags["--class"]:
        players = [os.path.join(folder, p) if p.startswith("-") else p for p in players]
    return join_command(["janken", "match", *players, *words])


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line))
