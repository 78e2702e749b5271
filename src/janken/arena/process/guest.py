"""One match of one bot, in a process that the host has just forked."""

import atexit
import faulthandler
import gc
import io
import json
import os
import signal
import sys
from contextlib import suppress
from random import Random
from typing import NoReturn

from janken.arena.failures import Failure, failure_from, legal_shape
from janken.arena.formats.fcc import FreeCodeCampBot
from janken.arena.formats.files import import_file
from janken.arena.formats.kaggle import KaggleBot
from janken.arena.formats.rpscontest import RpsContestBot
from janken.arena.process.messages import Pipes, Start
from janken.arena.process.seeding import seed_everything
from janken.bots import Player
from janken.rules import Rules

_exit_at_once = os._exit


def run_program(start: Start, rules: Rules, rules_path: str, pipes: Pipes) -> NoReturn:
    """Become a `cmd:` program."""
    for standard, descriptor in enumerate((pipes.prompts, pipes.answers, pipes.prints)):
        os.dup2(descriptor, standard)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that is inherited
    environment = os.environ | {
        "JANKEN_SHAPES": json.dumps(rules.shapes),
        "JANKEN_RULES": rules_path,
        "JANKEN_THROWS": str(start.throws),
        "JANKEN_SEED": str(start.seed),
    }
    try:
        if os.path.isdir(start.entrant.folder):  # on a cluster it may not be
            os.chdir(start.entrant.folder)
        os.execvpe(start.entrant.command[0], start.entrant.command, environment)
    except OSError as error:
        _give_up(Failure("could not be started", error.strerror or ""), pipes)


def run_python(start: Start, rules: Rules, pipes: Pipes) -> NoReturn:
    """Play a match. The first answer is an empty line, which says that the bot has loaded."""
    os.dup2(pipes.prints, sys.stdout.fileno())
    os.dup2(pipes.prints, sys.stderr.fileno())
    _report_sudden_ends(pipes.report)
    seed_everything(start.seed)
    file = start.entrant.file
    try:
        player = _load(start, rules)
        os.write(pipes.answers, b"\n")
        with open(pipes.prompts, "rb", closefd=False) as prompts:
            for _ in range(start.throws):
                shape = legal_shape(player.throw(), rules, player.throw)
                os.write(pipes.answers, f"{shape}\n".encode())
                if not (line := prompts.readline()):
                    break
                player.observe(line[:-1].decode(), shape)
    except BaseException as error:
        _give_up(failure_from(error, file.path if file else ""), pipes)
    _exit_tidily()


def _load(start: Start, rules: Rules) -> Player:
    file = start.entrant.file
    if file is None:
        from janken.arena.formats.openspiel import OpenSpielBot

        return OpenSpielBot(start.entrant.name.removeprefix("openspiel:"), start.throws)
    sys.argv = [file.path]
    sys.path.insert(0, os.path.dirname(file.path))
    if file.format == "kaggle":
        return KaggleBot(file, start.throws)
    if file.format == "rpscontest":
        return RpsContestBot(file)
    if file.format == "fcc":
        return FreeCodeCampBot(file)
    player: Player = import_file(file)[file.member](rules, Random(start.seed))
    return player


def _report_sudden_ends(report: int) -> None:
    """Leave a traceback on a crash, on `os._exit`, and when the worker ends a hang with SIGTERM."""

    def exit_with_traceback(status: int) -> NoReturn:
        faulthandler.dump_traceback(report, all_threads=False)
        _exit_at_once(status)

    os.set_blocking(report, False)  # it is read only at the end, and a bot's children may fill it
    faulthandler.enable(report, all_threads=False)
    faulthandler.register(signal.SIGTERM, report, chain=True)
    vars(os)["_exit"] = exit_with_traceback


def _exit_tidily() -> NoReturn:
    """Run exit handlers and flush files. Python's own exit would take a third of a match longer."""
    try:
        atexit._run_exitfuncs()
        for thing in gc.get_objects():  # only the bot's, since the host froze its own
            if issubclass(type(thing), io.BufferedIOBase | io.TextIOBase):
                with suppress(OSError, ValueError):
                    thing.flush()
    finally:
        _exit_at_once(0)


def _give_up(failure: Failure, pipes: Pipes) -> NoReturn:
    try:
        os.write(pipes.report, f"\n{json.dumps([failure.reason, failure.detail])}\n".encode())
    finally:
        _exit_tidily()
