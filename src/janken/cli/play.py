"""Play against a bot in the terminal, by letter, name or emoji. Type quit to end."""

import argparse
import io
import sys
from collections.abc import Iterator
from contextlib import suppress

from janken.arena import Game
from janken.arena.results import forfeit_line
from janken.arena.settings import THROWS
from janken.arena.stakes import has_stakes
from janken.cli import arena_common as common
from janken.cli.options import takes_file
from janken.cli.output import notice
from janken.errors import InputError
from janken.rules import Rules
from janken.rules.spelling import fold
from janken.text import BOM, counted, decode_file, listing, printable, quote, stream_encoding

_QUIT = ("quit", "q", "exit")
_MOST_SHAPES_LISTED = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    explanation = f"{common.PLAYER_HELP} (default: champion)"
    takes_file(parser.add_argument("bot", nargs="?", default="champion", help=explanation))
    about = f"end after this many (default: never, but {THROWS} for other people's bots)"
    common.add_game_arguments(parser, about)
    first_to_help = "end when one side has won this many throws"
    parser.add_argument("--first-to", type=common.count, metavar="N", help=first_to_help)


def run(options: argparse.Namespace) -> None:
    keywords = common.keywords(options)
    with Game(options.bot, first_to=options.first_to, **keywords) as game:
        name, shapes = printable(game.bot), game.rules.shapes
        many = len(shapes) > _MOST_SHAPES_LISTED
        choices = "a shape (`janken rules` lists them)" if many else listing(shapes)
        file = f" ({printable(game.file)})" if game.file else ""
        print(f"You play {name}{file}, seed {game.seed}. Throw {choices}; quit ends the game.")
        with suppress(KeyboardInterrupt):
            _play(game, name)
        if game.forfeit:
            print(forfeit_line(game.forfeit))

    print()
    if options.first_to in (game.outcomes["win"], game.outcomes["lose"]):
        winner = "You are" if game.winner == "you" else f"{name} is"
        print(f"{winner} first to {options.first_to}.")
    score = _score(game, name, has_stakes(game.rules))
    print(f"Final score after {counted(len(game.throws), 'throw')}: {score}.")
    if habit := game.habit():
        print(f"Your most exploitable habit: {habit}.")


def _play(game: Game, name: str) -> None:
    lines, with_stakes = _lines(), has_stakes(game.rules)
    while not game.over and (yours := _ask(game.rules, lines)):
        theirs, _, outcome, stake = game.play(yours)
        amount = f" {abs(stake)}" if stake and with_stakes else ""
        why, score = game.rules.why(theirs, yours), _score(game, name, with_stakes)
        print(f"{name} throws {theirs}. You {outcome}{amount}: {why}. Score: {score}.")


def _score(game: Game, name: str, with_stakes: bool) -> str:
    outcomes = game.outcomes
    score = f"you {outcomes['win']}, {name} {outcomes['lose']}, {counted(outcomes['draw'], 'draw')}"
    return f"{score}; your net stakes {game.net:+}" if with_stakes else score


def _lines() -> Iterator[str]:
    """What is typed, or piped from a file in any of the usual encodings."""
    if sys.stdin is None:
        return
    stream = sys.stdin.buffer
    while sys.stdin.isatty():
        # Not input(), which misses a Ctrl-C that comes between its prompt and its read.
        print("Your throw: ", end="", flush=True)
        if not (line := stream.readline()):
            return
        yield line.decode(sys.stdin.encoding, "replace")
    encoding = stream_encoding(stream.peek(4) if isinstance(stream, io.BufferedReader) else b"")
    if encoding != "utf-8":
        yield from stream.read().decode(encoding, "replace").splitlines()
    for line in stream:
        yield from decode_file(line).text.splitlines()


def _ask(rules: Rules, lines: Iterator[str]) -> str | None:
    """The person's next shape, or None if they stop."""
    sys.stdout.flush()  # a program at the other end of a pipe waits for the last result
    for line in lines:
        text = line.lstrip(BOM).strip()
        if not text:
            continue
        try:
            return rules.parse(text)
        except InputError as error:
            fitting = [shape for shape in rules.shapes if fold(shape).startswith(fold(text))]
            is_letter = len(fold(text)) == 1 and text.isalpha()
            if is_letter and len(fitting) == 1:
                return fitting[0]
            if fold(text) in _QUIT and not (is_letter and fitting):
                return None
            unclear = is_letter and fitting
            notice(f"{quote(text)} could be {listing(fitting)}" if unclear else str(error))
    return None
