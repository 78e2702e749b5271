"""A user's class, run in this process as a `Player` that raises `Failure` where the class fails."""

import random
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from janken.arena.failures import Failure, failure_from, legal_shape, timed_out
from janken.arena.settings import Settings
from janken.bots.player import Player, PlayerClass

_Result = TypeVar("_Result")

_REMIND_EVERY = 0.1  # seconds, for a class that swallows the first interruption

# The global generators are shared by all threads, of which a Dask worker has several.
_generators_lock = threading.RLock()


class _Overdue(BaseException):
    """Not an `Exception`, so that a bot's own `except Exception` lets it through."""


class ClassSeat:
    """Use it within `borrowed_process`."""

    def __init__(self, make: PlayerClass, settings: Settings, seed: int) -> None:
        self._settings = settings
        code = getattr(getattr(make, "throw", make), "__code__", None)
        self._path = code.co_filename if code else ""
        self._timed = _can_use_alarms()
        self._failure: Failure | None = None
        try:
            rng = random.Random(seed)
            self._player: Player = self._guard(
                lambda: make(settings.rules, rng), settings.loading_time
            )
        except Failure as failure:
            self._failure = failure

    def throw(self) -> str:
        if self._failure:
            raise self._failure
        player, rules = self._player, self._settings.rules
        return self._guard(
            lambda: legal_shape(player.throw(), rules, player.throw), self._settings.timeout
        )

    def observe(self, opponent: str, you: str) -> None:
        try:
            self._guard(lambda: self._player.observe(opponent, you), self._settings.timeout)
        except Failure as failure:  # as in a bot's own process, it costs the next throw
            self._failure = failure

    def _guard(self, call: Callable[[], _Result], seconds: float) -> _Result:
        try:
            try:
                if self._timed:
                    signal.setitimer(signal.ITIMER_REAL, seconds, _REMIND_EVERY)
                return call()
            finally:
                if self._timed:
                    signal.setitimer(signal.ITIMER_REAL, 0)
        except _Overdue as error:
            raise failure_from(error, self._path, timed_out(seconds)) from None
        except (Exception, SystemExit) as error:
            raise failure_from(error, self._path) from None


@contextmanager
def borrowed_process(seed: int) -> Iterator[None]:
    """Seed the global generators and take the alarm signal for a match, and then put both back."""
    import numpy.random  # now, because a class that imported it later would find it unseeded

    with _generators_lock, ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(numpy.random.set_state, numpy.random.get_state())
        random.seed(f"global {seed}")
        numpy.random.seed(seed)
        if _can_use_alarms():
            stack.callback(signal.setitimer, signal.ITIMER_REAL, *_stop_timer())
            stack.callback(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, _ring))
        yield


def _can_use_alarms() -> bool:
    return sys.platform != "win32" and threading.current_thread() is threading.main_thread()


def _stop_timer() -> tuple[float, float]:
    return signal.setitimer(signal.ITIMER_REAL, 0)


def _ring(number: int, frame: object) -> None:
    raise _Overdue
