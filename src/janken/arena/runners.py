"""Where the matches of a series are played: in this process, or in a pool of processes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, Protocol

from janken.arena.entrants import Class, Entrant
from janken.arena.hosting.processes import answer_from, forking_beside_threads
from janken.arena.hosting.seat import Seats
from janken.arena.lasting import state_of
from janken.arena.matches import Played, play
from janken.arena.settings import Settings
from janken.errors import InputError, JankenError
from janken.text import printable

_LARGEST_BATCH = 10

_FEWEST_BATCHES_PER_WORKER = 16
_TIME_TO_STOP = 5
_STATE_LASTS = (
    "it keeps state from one match to the next, on a class, in a global or in a default argument, "
    "which this system cannot undo; keep it on self, or name the bot's file instead"
)


class Pairing(NamedTuple):
    """One match of a run: two labels, and which of their matches it is, from 0."""

    first: str
    second: str
    repetition: int


@dataclass(frozen=True)
class Work:
    """All that is needed to play any pairing of a run."""

    entrants: dict[str, Entrant]
    settings: Settings

    def prepare(self) -> None:
        """Before forking: a fork would wait for ever on an import that another thread had begun."""
        for entrant in self.entrants.values():
            entrant.prepare(self.settings.rules)


Finished = Generator[tuple[Pairing, Played]]


class Runner(Protocol):
    """A place to play matches."""

    def play(self, work: Work, pairings: Iterator[Pairing], count: int) -> Finished:
        """Each of the `count` matches as it ends, in any order. Closing this stops the rest."""
        ...


def batches(pairings: Iterator[Pairing], count: int, fewest: int) -> Iterator[list[Pairing]]:
    """Large enough to be worth sending, and small enough to keep all workers busy to the end."""
    size = max(1, min(_LARGEST_BATCH, count // fewest))
    while batch := list(islice(pairings, size)):
        yield batch


class Here:
    """Plays matches one after another in this process, as the other runners' workers do.

    A class could carry state into its next match, so it plays each in a fork of this process.
    """

    def play(self, work: Work, pairings: Iterator[Pairing], count: int = 0) -> Finished:
        classes = {label: one for label, one in work.entrants.items() if isinstance(one, Class)}
        at_first = {} if _can_fork() else {k: state_of(one.make) for k, one in classes.items()}
        if classes:
            work.prepare()
        with Seats(work.settings, work.settings.hosting) as seats:
            for pairing in pairings:
                players = work.entrants[pairing.first], work.entrants[pairing.second]
                match = partial(play, players, pairing.repetition, work.settings, seats)
                has_a_class = not classes.keys().isdisjoint(pairing[:2])
                played = seats.in_a_fork(match) if has_a_class and _can_fork() else match()
                for label in at_first.keys() & pairing[:2]:
                    if state_of(classes[label].make) != at_first[label]:
                        raise InputError(_STATE_LASTS, printable(label))
                yield pairing, played


def _can_fork() -> bool:
    """A fork starts at once and can run a class defined anywhere, but only Linux makes it safe."""
    return sys.platform == "linux"


class Pool:
    """Plays batches of matches on this machine's cores.

    The standard library's pools can neither stop a worker in mid-match nor notice that the parent
    was killed, and either would leave bots running.
    """

    def __init__(self, workers: int) -> None:
        self._workers = workers

    def play(self, work: Work, pairings: Iterator[Pairing], count: int) -> Finished:
        if count == 1:
            yield from Here().play(work, pairings)
            return
        context: Any = multiprocessing.get_context("fork" if _can_fork() else "spawn")
        work.prepare()
        waiting = batches(pairings, count, self._workers * _FEWEST_BATCHES_PER_WORKER)
        processes = []
        owed: dict[Connection, int] = {}
        try:
            for _ in range(min(self._workers, count)):
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(theirs, work))
                with forking_beside_threads():
                    process.start()
                processes.append(process)
                theirs.close()
                owed[ours] = 0
            while _hand_out(waiting, owed):
                ready = wait(owed)
                for channel in owed:
                    if channel in ready:
                        owed[channel] -= 1
                        yield answer_from(channel)
        finally:
            for process in processes:
                process.terminate()
            for process in processes:
                process.join(_TIME_TO_STOP)
                process.kill()
                process.join()
            for channel in owed:
                channel.close()


def _hand_out(waiting: Iterator[list[Pairing]], owed: dict[Connection, int]) -> bool:
    """Give each idle worker a batch. False once no match is owed."""
    for channel in owed:
        if not owed[channel] and (batch := next(waiting, None)):
            owed[channel] = len(batch)
            with suppress(OSError):  # its end of file will say that it died
                channel.send(batch)
    return any(owed.values())


def _serve(channel: Connection, work: Work) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    _keep_to_one_thread()
    finished = Here().play(work, chain.from_iterable(iter(channel.recv, None)))
    with suppress(KeyboardInterrupt, EOFError, BrokenPipeError), closing(finished):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            for answer in finished:
                channel.send(answer)
        except (JankenError, OSError) as error:
            channel.send(error)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _keep_to_one_thread() -> None:
    """The workers use all cores already, and NumPy's own threads would only fight them."""
    os.environ.update({f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")})
    if "numpy" in sys.modules:  # too late for the variables
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
