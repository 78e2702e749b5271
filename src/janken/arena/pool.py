"""Plays batches of matches on this machine's cores.

The standard library's pools can neither stop a worker in mid-match nor notice that the parent was
killed, and either would leave bots running.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from janken.arena.engine import Pairing, Played, play
from janken.arena.entrants import Entrant
from janken.arena.process.hosts import Hosts
from janken.arena.settings import Settings
from janken.errors import JankenError

_TIME_TO_STOP = 5


def play_here(
    pairings: Sequence[Pairing], entrants: dict[str, Entrant], settings: Settings
) -> Generator[Played]:
    with Hosts(settings) as hosts:
        for pairing in pairings:
            yield play(pairing, entrants, settings, hosts)


def play_in_pool(
    batches: list[list[Pairing]], entrants: dict[str, Entrant], settings: Settings, workers: int
) -> Generator[Played]:
    """Each match as it ends."""
    # A fork starts at once and can run a class defined anywhere, but only Linux makes it safe.
    if sys.platform == "linux":
        context = multiprocessing.get_context("fork")
    else:
        context = multiprocessing.get_context("spawn")
    waiting = batches[::-1]
    processes = []
    owed: dict[Connection, int] = {}
    try:
        for _ in range(min(workers, len(batches))):
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=(theirs, entrants, settings))
            process.start()
            processes.append(process)
            theirs.close()
            owed[ours] = 0
        while waiting or any(owed.values()):
            for channel in owed:
                if waiting and not owed[channel]:
                    owed[channel] = len(waiting[-1])
                    channel.send(waiting.pop())
            ready = wait(owed)
            for channel in owed:
                if channel in ready:
                    owed[channel] -= 1
                    yield _receive(channel)
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.join(_TIME_TO_STOP)
            process.kill()
            process.join()
        for channel in owed:
            channel.close()


def _receive(channel: Connection) -> Played:
    try:
        answer: Played | Exception = channel.recv()
    except (EOFError, OSError):
        raise JankenError(
            "a worker process died; if a player's class crashes Python, run it from a file"
        ) from None
    if isinstance(answer, Exception):
        raise answer
    return answer


def _work(channel: Connection, entrants: dict[str, Entrant], settings: Settings) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    with suppress(KeyboardInterrupt, EOFError, BrokenPipeError), Hosts(settings) as hosts:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            while True:
                for pairing in channel.recv():
                    channel.send(play(pairing, entrants, settings, hosts))
        except (JankenError, OSError) as error:
            channel.send(error)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
