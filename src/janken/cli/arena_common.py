"""The arguments and the output that `match`, `tournament` and `rate` share."""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from janken.arena import Forfeit, MatchResult, Rating, TournamentResult, api
from janken.arena.settings import LONGEST_TIMEOUT
from janken.cli.options import add_json, add_rules, takes_file
from janken.cli.output import print_json
from janken.text import counted, printable

PLAYER_HELP = (
    "a built-in player (`janken bots`), a shape, a Python file, cmd:PROGRAM or openspiel:NAME"
)
_MOST_FORFEITS_SHOWN = 20


def count(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"needs a whole number, at least 1, not {text!r}")
    return int(text)


def seconds(text: str) -> float:
    if not 0 < float(text) <= LONGEST_TIMEOUT:
        raise argparse.ArgumentTypeError(f"needs seconds above 0, up to {LONGEST_TIMEOUT:,}")
    return float(text)


def add_game_arguments(parser: argparse.ArgumentParser, throws: int | None, about: str) -> None:
    add_rules(parser)
    parser.add_argument("--throws", type=count, default=throws, metavar="N", help=about)
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same result")
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=api.TIMEOUT,
        metavar="SECONDS",
        help=f"for one throw of a bot (default: {api.TIMEOUT:g})",
    )


def add_match_arguments(parser: argparse.ArgumentParser) -> None:
    add_game_arguments(parser, api.THROWS, f"throws in a match (default: {api.THROWS})")
    add_json(parser)


def add_series_arguments(parser: argparse.ArgumentParser) -> None:
    add_match_arguments(parser)
    add = parser.add_argument
    repeat_help = f"matches for each pair (default: {api.REPEAT})"
    add("--repeat", type=count, default=api.REPEAT, metavar="N", help=repeat_help)
    add("--workers", type=count, metavar="N", help="local processes (default: all cores)")
    add("--scheduler", metavar="ADDRESS", help="play on the Dask cluster at this address")
    takes_file(add("--log", metavar="FILE", help="keep finished matches here, and resume from it"))
    takes_file(add("--plot", metavar="FILE", help="draw the result as a .png, .svg or .pdf"))


def match_options(options: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("rules", "throws", "seed", "timeout")}


def series_options(options: argparse.Namespace) -> dict[str, Any]:
    names = ("repeat", "workers", "scheduler", "log", "plot")
    return match_options(options) | {name: getattr(options, name) for name in names}


def print_result_as_json(result: MatchResult | TournamentResult | Rating) -> None:
    print_json({key.removesuffix("_"): value for key, value in asdict(result).items()})


def print_forfeits(forfeits: Sequence[Forfeit]) -> None:
    """A line for each player and reason, with the first match in which it happened."""
    kinds = Counter((forfeit.player, forfeit.reason) for forfeit in forfeits)
    first = {(forfeit.player, forfeit.reason): forfeit for forfeit in reversed(forfeits)}
    for kind, times in list(kinds.items())[:_MOST_FORFEITS_SHOWN]:
        forfeit = first[kind]
        often = f" {times:,} matches, the first" if times > 1 else ""
        detail = f" ({forfeit.detail})" if forfeit.detail else ""
        where = f"against {forfeit.opponent} at throw {forfeit.throw}"
        print(printable(f"{forfeit.player} forfeited{often} {where}: {forfeit.reason}{detail}"))
    if len(kinds) > _MOST_FORFEITS_SHOWN:
        print(f"There are {len(kinds) - _MOST_FORFEITS_SHOWN:,} more kinds; --json lists all.")


def print_method(options: argparse.Namespace, seed: int) -> None:
    matches = counted(options.repeat, "match", "matches")
    throws = counted(options.throws, "throw")
    print(f"A mean is net wins per match. {matches} of {throws} for each pair; seed {seed}.")
    if options.repeat == 1:
        print("One match shows nothing of the spread: raise --repeat to narrow the intervals.")


def interval(low: float, high: float) -> str:
    return f"{low:z.1f} to {high:z.1f}"
