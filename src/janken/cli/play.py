"""Play against a bot in the terminal, by letter, name or emoji. Type quit to end."""

import argparse
import io
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from janken.arena import api
from janken.arena.entrants import one_entrant
from janken.arena.failures import Failure
from janken.arena.game import opponent
from janken.arena.settings import Settings, seed_or_drawn
from janken.bots import Player
from janken.bots.habits import strongest_habit
from janken.cli import arena_common as common
from janken.cli.options import takes_file
from janken.cli.output import notice
from janken.errors import InputError
from janken.rules import Outcome, Rules
from janken.rules.spelling import fold
from janken.text import BOM, counted, decode, listing, printable, quote, wide_encoding

_QUIT = ("quit", "q", "exit")
_MOST_SHAPES_LISTED = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    explanation = f"{common.PLAYER_HELP} (default: champion)"
    takes_file(parser.add_argument("bot", nargs="?", default="champion", help=explanation))
    about = f"end after this many (default: never, but {api.THROWS} for other people's bots)"
    common.add_game_arguments(parser, None, about)


def run(options: argparse.Namespace) -> None:
    rules = Rules.load(options.rules)
    entrant = one_entrant(options.bot, rules)
    limit = options.throws or (sys.maxsize if entrant.make else api.THROWS)
    settings = Settings(rules, limit, seed_or_drawn(options.seed), options.timeout)
    name = printable(entrant.name)
    many = len(rules.shapes) > _MOST_SHAPES_LISTED
    choices = "a shape (`janken rules` lists them)" if many else listing(rules.shapes)
    print(f"You play {name}, seed {settings.seed}. Throw {choices}; quit ends the game.")

    throws: list[tuple[str, str]] = []
    with suppress(KeyboardInterrupt), opponent(entrant, settings) as bot:
        try:
            _play(bot, name, settings, throws)
        except Failure as failure:
            detail = f" ({failure.detail})" if failure.detail else ""
            print(f"{name} forfeited at throw {len(throws) + 1}: {failure.reason}{detail}")

    outcomes = Counter(rules.who_wins(*throw) for throw in throws)
    print(f"\nFinal score after {counted(len(throws), 'throw')}: {_score(outcomes, name)}.")
    if habit := strongest_habit(rules, throws):
        print(
            f"Your most exploitable habit: {habit.description} ({habit.times} times out of "
            f"{habit.chances}, where chance gives about {habit.expected:.0f})."
        )


def _play(bot: Player, name: str, settings: Settings, throws: list[tuple[str, str]]) -> None:
    rules = settings.rules
    outcomes: Counter[Outcome] = Counter()
    lines = _lines()
    while len(throws) < settings.throws:
        theirs = bot.throw()  # before your move is read
        yours = _ask(rules, lines)
        if yours is None:
            return
        throws.append((theirs, yours))
        outcome = rules.who_wins(theirs, yours)
        outcomes[outcome] += 1
        why = rules.why(theirs, yours)
        print(f"{name} throws {theirs}. You {outcome}: {why}. Score: {_score(outcomes, name)}.")
        bot.observe(yours, theirs)


def _score(outcomes: Counter[Outcome], name: str) -> str:
    return f"you {outcomes['win']}, {name} {outcomes['lose']}, {counted(outcomes['draw'], 'draw')}"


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
    start = stream.peek(4) if isinstance(stream, io.BufferedReader) else b""
    if encoding := wide_encoding(start):
        yield from stream.read().decode(encoding, "replace").splitlines()
    for line in stream:
        yield from decode(line).splitlines()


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
