"""Play one match between two players."""

import argparse
import sys
from functools import partial

from janken.arena import MatchResult, match
from janken.arena.results import forfeit_lines, sides_grid, verdict
from janken.bots.habits import PREDICTED, Habit
from janken.cli import arena_common as common
from janken.cli.options import takes_file
from janken.cli.output import print_json, print_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    takes_file(add("first", metavar="A", help=common.PLAYER_HELP))
    takes_file(add("second", metavar="B", help="its opponent"))
    common.add_match_arguments(parser, "the lead over time")
    common.add_class(parser, "let A and B name hand-ins in this class's folder")
    repetition_help = "with a run's --seed, play the pair's match of this number, counted from 0"
    from_0 = partial(common.count, least=0)
    add("--repetition", type=from_0, default=0, metavar="N", help=repetition_help)
    takes_file(add("--trace", metavar="FILE", help="write a CSV row per throw"))
    add("--explain", action="store_true", help="name each side's most exploitable habit")
    debug_help = "give the bots the terminal and no timeout, so that breakpoint() works"
    add("--debug", action="store_true", help=debug_help)


def run(options: argparse.Namespace) -> None:
    keywords = common.keywords(options, "hand_ins", "repetition", "trace", "plot", "debug")
    with common.running("throws", partial(_show, options)) as callbacks:
        if options.debug or not sys.stderr.isatty():
            del callbacks["progress"]
        match(options.first, options.second, **keywords, **callbacks)


def _show(options: argparse.Namespace, result: MatchResult) -> None:
    habits = dict(zip(result.players, result.habits(), strict=True)) if options.explain else {}
    if options.json:
        explained = {player: habit and habit._asdict() for player, habit in habits.items()}
        print_json(result.to_dict() | ({"habits": explained} if habits else {}))
        return
    print_table(*sides_grid(result))
    common.print_lines(["", verdict(result)])
    common.print_lines(_habit_line(player, habit) for player, habit in habits.items())
    for forfeit in result.forfeits:
        common.print_lines([*forfeit.traceback.splitlines(), *forfeit_lines([forfeit])])


def _habit_line(player: str, habit: Habit | None) -> str:
    if habit is None:
        return f"{player} showed no habit beyond chance."
    if habit.description.endswith(PREDICTED):
        losses = f"it lost {habit.times} throws of {habit.chances}"
        chance = f"where chance gives about {habit.expected:.0f}"
        return f"{player} was {PREDICTED} ({losses}, {chance})."
    return f"The most exploitable habit of {player}: {habit}."
