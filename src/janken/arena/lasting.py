"""The state that a class or a function keeps outside its instances, where it can be seen."""

import gc
import sys
from collections import deque
from contextlib import suppress
from functools import partial
from random import Random
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any
from zlib import crc32

from janken.arena.guest.watching import is_installed

_VALUES = (type(None), int, float, str, bytes)
_HOLDERS = (list, tuple, set, deque, partial, MethodType, CellType, staticmethod, classmethod)
_FAMILIAR = sys.stdlib_module_names | {"janken"}
_MOST_OBJECTS = 100_000


def state_of(player: object) -> list[str]:
    """The values that it can reach through the author's own code. Libraries' are left out."""
    state: list[str] = []
    seen, waiting = {}, deque([player])
    while waiting and len(state) < _MOST_OBJECTS:
        thing = waiting.popleft()
        if isinstance(thing, _VALUES):
            state.append(hex(thing) if isinstance(thing, int) else repr(thing))
        elif id(thing) not in seen:
            seen[id(thing)] = thing
            waiting += (parts := _parts(thing))
            state.append(f"{len(parts)} parts")
    return state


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
        named = [thing.__globals__.get(name) for name in _names(thing.__code__)]
        return [*parts, *named, thing.__defaults__, thing.__kwdefaults__, thing.__closure__]
    if isinstance(thing, type):
        methods = [value for value in vars(thing).values() if isinstance(value, FunctionType)]
        return [*parts, *methods, *thing.__bases__]
    return [*parts, type(thing)]


def _names(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for one in inner for name in _names(one))]


def _is_own(thing: object) -> bool:
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", None)
    if not isinstance(name, str) or name.partition(".")[0] in _FAMILIAR:
        return False
    return not is_installed(getattr(sys.modules.get(name), "__file__", None) or "")
