"""The state that a class or a function keeps outside its instances, where it can be seen."""

import gc
import random
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dis import get_instructions
from functools import partial
from random import Random
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any
from zlib import crc32

from janken.arena.guest.watching import is_installed

_VALUES = (type(None), int, float, str, bytes)
_HOLDERS = (list, tuple, set, deque, partial, MethodType, CellType, staticmethod, classmethod)
_FAMILIAR = sys.stdlib_module_names | {"janken"}
_NUMPYS_GENERATORS = ("Generator", "RandomState")
_MOST_OBJECTS = 100_000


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
