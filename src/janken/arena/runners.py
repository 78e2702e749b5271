"""Where the matches of a series are played: in this process, or in a pool of processes."""

import gc
import multiprocessing
import os
import signal
import sys
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any, NamedTuple

from janken.arena.classes import state_of
from janken.arena.entrants import Class, Entrant
from janken.arena.hosting.processes import ONE_THREAD, started
from janken.arena.hosting.seat import Seats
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

    def play(self, pairing: Pairing, seats: Seats) -> Played:
        players = self.entrants[pairing.first], self.entrants[pairing.second]
        return play(players, pairing.repetition, seats)


Finished = Generator[tuple[Pairing, Played]]
# Plays matches somewhere, and gives each as it ends, in any order. Closing that stops the rest.
Runner = Callable[[Work, list[Pairing]], Finished]


def batches(pairings: list[Pairing], fewest: int) -> Iterator[list[Pairing]]:
    """Large enough to be worth sending, and small enough to keep all workers busy to the end."""
    size = max(1, min(_LARGEST_BATCH, len(pairings) // fewest))
    return (pairings[start : start + size] for start in range(0, len(pairings), size))


def play_here(work: Work, pairings: Iterable[Pairing]) -> Finished:
    """Plays matches one after another in this process, as the other runners' workers do.

    A class could carry state into its next match, so it plays each in a fork of this process.
    """
    classes = {label: one for label, one in work.entrants.items() if isinstance(one, Class)}
    at_first = {} if _can_fork() else {k: state_of(one.make) for k, one in classes.items()}
    if classes:
        work.prepare()
    with closing(Seats(work.settings)) as seats:
        for pairing in pairings:
            if _can_fork() and classes.keys() & pairing[:2]:
                played = _play_in_a_fork(work, pairing, seats)
            else:
                played = work.play(pairing, seats)
            for label in at_first.keys() & pairing[:2]:
                if state_of(classes[label].make) != at_first[label]:
                    raise InputError(_STATE_LASTS, printable(label))
            yield pairing, played


def _play_in_a_fork(work: Work, pairing: Pairing, seats: Seats) -> Any:
    """All that the match changes is forgotten, but for what its seats have learned."""
    (ours, theirs), scratch = Pipe(), seats.scratch
    _flush()
    with _forking_beside_threads():
        pid = os.fork()
    if not pid:
        try:
            ours.close()
            gc.freeze()  # or the collector would copy all that is inherited
            _end_after(lambda: theirs.poll(None))
            answer = work.play(pairing, seats), scratch, seats.servers.running
            _flush()
            theirs.send(answer)
        except (JankenError, OSError, KeyboardInterrupt) as error:
            theirs.send(error)
        finally:
            os._exit(0)
    theirs.close()
    try:
        with ours:
            played, seats.scratch, running = _answer_from(ours)
    finally:
        with suppress(ProcessLookupError, ChildProcessError):  # an app may reap its children
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
    for libraries in running:
        seats.servers.server_with(libraries)
    return played


def _can_fork() -> bool:
    """A fork starts at once and can run a class defined anywhere, but only Linux makes it safe."""
    return sys.platform == "linux"


def play_in_a_pool(workers: int, work: Work, pairings: list[Pairing]) -> Finished:
    """Plays batches of matches on this machine's cores.

    The standard library's pools can neither stop a worker in mid-match nor notice that the parent
    was killed, and either would leave bots running.
    """
    if workers == 1 or len(pairings) == 1:
        yield from play_here(work, pairings)
        return
    context: Any = multiprocessing.get_context("fork" if _can_fork() else "spawn")
    work.prepare()
    waiting = batches(pairings, workers * _FEWEST_BATCHES_PER_WORKER)
    processes = []
    owed: dict[Connection, int] = {}
    try:
        for _ in range(min(workers, len(pairings))):
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs, work))
            with _forking_beside_threads():
                process.start()
            processes.append(process)
            theirs.close()
            owed[ours] = 0
        while _hand_out(waiting, owed):
            ready = wait(owed)
            for channel in owed:
                if channel in ready:
                    owed[channel] -= 1
                    yield _answer_from(channel)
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
    if parent := multiprocessing.parent_process():
        _end_after(parent.join)
    _keep_to_one_thread()
    finished = play_here(work, chain.from_iterable(iter(channel.recv, None)))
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
    os.environ.update(ONE_THREAD)
    if "numpy" in sys.modules:  # too late for the variables
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)


def _end_after(wait_for_the_parent: Callable[[], object]) -> None:
    def end() -> None:
        wait_for_the_parent()
        os._exit(1)

    started(end)


def _answer_from(worker: Connection) -> Any:
    """What it sends. If that is an error, it is raised."""
    try:
        answer = worker.recv()
    except (EOFError, OSError):
        cause = "a worker process died; if a player's class crashes Python, run it from a file"
        raise JankenError(cause) from None
    if isinstance(answer, BaseException):
        raise answer
    return answer


@contextmanager
def _forking_beside_threads() -> Iterator[None]:
    """Python warns of that, and every notebook has threads.

    Its other ways to start would run the caller's script again, and could not reach a notebook's
    classes. So the fork stays, and a worker needs no lock that another thread may have held.
    """
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "This process .* is multi-threaded", DeprecationWarning)
        yield


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):
            stream.flush()
