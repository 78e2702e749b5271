"""The seat of the caller's own class or function, which plays in this process."""

import os
import random
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from janken.arena.guest.adapters import legal_shape
from janken.arena.hosting.failures import Failure, failure_from, timed_out
from janken.arena.settings import Settings
from janken.bots.simple import Player

_Result = TypeVar("_Result")

_REMIND_EVERY = 0.1  # seconds, for a class that swallows the first interruption


class _Overdue(BaseException):
    """Not an `Exception`, so that a bot's own `except Exception` lets it through."""


class ClassSeat:
    """Use it while a `Loan` is lent. Failures are placed in the file at `path`."""

    def __init__(self, make: Callable[[], Player], path: str, settings: Settings) -> None:
        self._path, self._settings = path, settings
        self._failure: Failure | None = None
        try:
            self._player = self._guard(make, settings.loading_time)
        except Failure as failure:
            self._failure = failure

    def throw(self) -> str:
        if self._failure:
            raise self._failure
        player, rules, seconds = self._player, self._settings.rules, self._settings.timeout
        return self._guard(lambda: legal_shape(player.throw(), rules, player.throw), seconds)

    def observe(self, opponent: str, you: str) -> None:
        try:
            self._guard(lambda: self._player.observe(opponent, you), self._settings.timeout)
        except Failure as failure:  # as in a bot's own process, it costs the next throw
            self._failure = failure

    def _guard(self, call: Callable[[], _Result], seconds: float) -> _Result:
        timed = _can_use_alarms() and not self._settings.debug
        try:
            try:
                if timed:
                    _set_timer(seconds, _REMIND_EVERY)
                return call()
            finally:
                if timed:
                    _set_timer(0)
        except _Overdue as error:
            raise failure_from(error, self._path, timed_out(seconds)) from None
        except (Exception, SystemExit) as error:
            raise failure_from(error, self._path) from None


class Loan:
    """The global random generators and the alarm signal, which classes borrow while they play."""

    # All threads share the generators, and a Dask worker has several.
    _lock = threading.RLock()

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._states: tuple[Any, Any] | None = None

    @contextmanager
    def lent(self) -> Iterator[None]:
        """The generators go on from the seed. Afterwards the caller has its own back."""
        import numpy.random  # now, because a class that imported it later would find it unseeded

        with Loan._lock, ExitStack() as stack:
            stack.callback(random.setstate, random.getstate())
            stack.callback(numpy.random.set_state, numpy.random.get_state(legacy=False))
            if self._states:
                random.setstate(self._states[0])
                numpy.random.set_state(self._states[1])
            else:
                random.seed(f"global {self._seed}")
                numpy.random.seed(self._seed)
            if _can_use_alarms():
                stack.callback(_set_timer, *_set_timer(0))
                stack.callback(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, _ring))
            yield
            self._states = random.getstate(), numpy.random.get_state(legacy=False)


if hasattr(os, "register_at_fork"):  # a fork has one thread, so a lock that was held never opens
    os.register_at_fork(after_in_child=lambda: setattr(Loan, "_lock", threading.RLock()))


def _can_use_alarms() -> bool:
    return sys.platform != "win32" and threading.current_thread() is threading.main_thread()


def _set_timer(seconds: float, again_after: float = 0) -> tuple[float, float]:
    return signal.setitimer(signal.ITIMER_REAL, seconds, again_after)


def _ring(number: int, frame: object) -> None:
    raise _Overdue
