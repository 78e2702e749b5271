"""The caller's own class or function: its seat in this process, and the state that it keeps."""

import gc
import os
import random
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dis import get_instructions
from functools import partial
from random import Random
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, TypeVar
from zlib import crc32

from janken.arena.guest.adapters import legal_shape
from janken.arena.guest.watching import is_installed
from janken.arena.hosting.failures import Failure, failure_from, timed_out
from janken.arena.settings import Settings
from janken.bots.simple import Player

_Result = TypeVar("_Result")

_REMIND_EVERY = 0.1  # seconds, for a class that swallows the first interruption

_VALUES = (type(None), int, float, str, bytes)
_HOLDERS = (list, tuple, set, deque, partial, MethodType, CellType, staticmethod, classmethod)
_FAMILIAR = sys.stdlib_module_names | {"janken"}
_NUMPYS_GENERATORS = ("Generator", "RandomState")
_MOST_OBJECTS = 100_000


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


def state_of(player: object) -> list[str]:
    """The values that it can reach, as text that differs if any of them does."""
    return [
        hex(thing) if isinstance(thing, int) else repr(thing) if isinstance(thing, _VALUES) else ""
        for thing in _within_reach(player)
    ]


def beyond_the_seed(player: object, *, sets_count: bool) -> str:
    """What it has from this process, and so repeats here but in no other. It may be nothing."""
    for thing in _within_reach(player):
        is_generator = isinstance(thing, Random) or type(thing).__name__ in _NUMPYS_GENERATORS
        if is_generator and thing is not vars(random)["_inst"]:
            return "a random generator of its own"
        if sets_count and (isinstance(thing, set | frozenset) or _makes_a_set(thing)):
            return "the order of a set"
    return ""


def _within_reach(player: object) -> Iterator[object]:
    """All that it can reach through the author's own code. Libraries' values are left out."""
    seen, waiting = {}, deque([player])
    for _ in range(_MOST_OBJECTS):
        if not waiting:
            return
        yield (thing := waiting.popleft())
        if not isinstance(thing, _VALUES) and id(thing) not in seen:
            seen[id(thing)] = thing
            waiting += (parts := _parts(thing))
            yield len(parts)


def _makes_a_set(thing: object) -> bool:
    if not (isinstance(thing, FunctionType) and _is_own(thing)):
        return False
    steps = (step for code in _with_inner(thing.__code__) for step in get_instructions(code))
    return any(s.opname == "BUILD_SET" or s.argval in ("set", "frozenset", "hash") for s in steps)


def _parts(thing: Any) -> list[object]:
    if isinstance(thing, dict):
        return [*thing, *thing.values()]
    if isinstance(thing, _HOLDERS):
        return gc.get_referents(thing)
    if isinstance(thing, Random):
        return [thing.getstate()] if type(thing) is Random else []
    with suppress(TypeError, ValueError):  # an array
        return [crc32(memoryview(thing).tobytes())]
    if not _is_own(thing):
        return []
    parts = [value for name, value in getattr(thing, "__dict__", {}).items() if name[:2] != "__"]
    if isinstance(thing, FunctionType):
        names = (name for code in _with_inner(thing.__code__) for name in code.co_names)
        named = map(thing.__globals__.get, names)
        return [*parts, *named, thing.__defaults__, thing.__kwdefaults__, thing.__closure__]
    if isinstance(thing, type):
        methods = [value for value in vars(thing).values() if isinstance(value, FunctionType)]
        return [*parts, *methods, *thing.__bases__]
    return [*parts, type(thing)]


def _with_inner(code: CodeType) -> list[CodeType]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [code, *(deeper for one in inner for deeper in _with_inner(one))]


def _is_own(thing: object) -> bool:
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", None)
    if not isinstance(name, str) or name.partition(".")[0] in _FAMILIAR:
        return False
    return not is_installed(getattr(sys.modules.get(name), "__file__", None) or "")
