"""Has Linux hold up each call that would write to a path, until a `Guard` has seen it.

This is a seccomp filter with a listener, as in the manual page seccomp_unotify(2). It needs no
privilege, it hears programs and compiled code too, and it leaves reading as fast as it was.
"""

import ctypes
import errno
import fcntl
import os
import re
import struct
import sys
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from .guard import CHANGES, MAKES, REPLACES, WRITING, Guard


class _Call(NamedTuple):
    """A system call that writes. Its `paths` and `flags` are positions among its arguments."""

    numbers: tuple[int, int | None]  # on each of the processors
    does: int
    paths: tuple[int, ...]
    at: bool = False  # each path follows the descriptor of the folder that it starts from
    flags: int | None = None  # it writes only where these say so


_CALLS = {
    "open": _Call((2, None), CHANGES, (0,), flags=1),
    "openat": _Call((257, 56), CHANGES, (1,), at=True, flags=2),
    "creat": _Call((85, None), CHANGES, (0,)),
    "truncate": _Call((76, 45), CHANGES, (0,)),
    "chmod": _Call((90, None), CHANGES, (0,)),
    "fchmodat": _Call((268, 53), CHANGES, (1,), at=True),
    "utimensat": _Call((280, 88), CHANGES, (1,), at=True),
    "link": _Call((86, None), CHANGES, (0, 1)),
    "linkat": _Call((265, 37), CHANGES, (1, 3), at=True),
    "unlink": _Call((87, None), REPLACES, (0,)),
    "unlinkat": _Call((263, 35), REPLACES, (1,), at=True),
    "rmdir": _Call((84, None), REPLACES, (0,)),
    "rename": _Call((82, None), REPLACES, (0, 1)),
    "renameat": _Call((264, 38), REPLACES, (1, 3), at=True),
    "renameat2": _Call((316, 276), REPLACES, (1, 3), at=True),
    "mkdir": _Call((83, None), MAKES, (0,)),
    "mkdirat": _Call((258, 34), MAKES, (1,), at=True),
    "mknodat": _Call((259, 33), MAKES, (1,), at=True),
    "symlink": _Call((88, None), MAKES, (1,)),
    "symlinkat": _Call((266, 36), MAKES, (2,), at=True),
}
# io_uring_setup, openat2 and fchmodat2. Told that those are missing, a program uses the others.
_NEWER_CALLS = (425, 437, 452)
# A processor's place in `numbers`, the kernel's name for it, and the number of the call seccomp.
_PROCESSORS = {"x86_64": (0, 0xC000003E, 317), "aarch64": (1, 0xC00000B7, 277)}
_OLDEST_LINUX = [5, 5]

# From linux/filter.h, linux/seccomp.h and linux/prctl.h.
_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_ALLOW, _NOTIFY, _FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000
_NO_NEW_PRIVS, _SET_MODE_FILTER, _SPEC_ALLOW, _NEW_LISTENER = 38, 1, 4, 8
_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1
_NOTIFICATION, _RESPONSE = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")
_LONGEST_PATH = 4096


class Trap:
    """The filter for this machine. Raises `OSError` if there is none."""

    def __init__(self) -> None:
        system = os.uname()
        version = [*map(int, re.findall(r"\d+", system.release)[:2])]
        is_known = sys.platform == "linux" and system.machine in _PROCESSORS and sys.maxsize > 2**32
        if not (is_known and version >= _OLDEST_LINUX and os.path.exists("/proc/self/mem")):
            raise OSError
        place, processor, self._seccomp = _PROCESSORS[system.machine]
        self._calls = {n: call for call in _CALLS.values() if (n := call.numbers[place])}
        steps = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, processor), (_RETURN, 0, 0, _NOTIFY)]
        steps.append((_LOAD, 0, 0, 0))
        for number, call in self._calls.items():
            then = [(_RETURN, 0, 0, _NOTIFY)]
            if call.flags:
                test = [(_LOAD, 0, 0, 16 + 8 * call.flags), (_IF_ANY_BIT, 0, 1, WRITING)]
                then = [*test, *then, (_RETURN, 0, 0, _ALLOW)]
            steps += [(_IF_EQUAL, 0, len(then), number), *then]
        for number in _NEWER_CALLS:
            steps += [(_IF_EQUAL, 0, 1, number), (_RETURN, 0, 0, _FAIL | errno.ENOSYS)]
        steps.append((_RETURN, 0, 0, _ALLOW))
        self._code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *s) for s in steps))
        self._program = struct.pack("HP", len(steps), ctypes.addressof(self._code))
        self._processor, self._libc = processor, ctypes.CDLL(None)

    def set(self) -> int:
        """Trap this process and all that it starts. Returns the descriptor to listen on."""
        self._libc.prctl(_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))
        flags = _SPEC_ALLOW | _NEW_LISTENER
        listener: int = self._libc.syscall(self._seccomp, _SET_MODE_FILTER, flags, self._program)
        if listener < 0:  # a container forbids it, or has a listener of its own
            raise OSError
        return listener

    def answer(self, listener: int, guard: Guard) -> bool:
        """Let one waiting call go on. If the guard forbids it, it waits until the bot is ended."""
        notification = bytearray(_NOTIFICATION.size)
        with suppress(FileNotFoundError, ProcessLookupError):  # its process has just ended
            fcntl.ioctl(listener, _RECEIVE, notification)
            key, pid, _, number, processor, _, *arguments = _NOTIFICATION.unpack(notification)
            try:
                if processor != self._processor:  # a program of 32 bits has other numbers
                    raise PermissionError
                call = self._calls[number]
                paths = [_path(pid, arguments, place, call.at) for place in call.paths]
                if not all(guard.allows(path, call.does) for path in paths):
                    return False
                response = _RESPONSE.pack(key, 0, 0, _CONTINUE)
            except PermissionError:  # its memory is closed to this process
                guard.stop(None)
                return False
            except OSError as error:
                response = _RESPONSE.pack(key, 0, -(error.errno or errno.EIO), 0)
            fcntl.ioctl(listener, _SEND, response)
        return True


trap = cache(Trap)


def _path(pid: int, arguments: list[int], place: int, at: bool) -> str:
    """The absolute path in another process's call. A null one stands for the descriptor."""
    name = b""
    if arguments[place]:
        with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
            name = os.pread(memory.fileno(), _LONGEST_PATH, arguments[place]).partition(b"\0")[0]
    descriptor = ctypes.c_int(arguments[place - 1]).value if at else -1
    start = f"/proc/{pid}/cwd" if descriptor < 0 else f"/proc/{pid}/fd/{descriptor}"
    return os.path.join("/", os.readlink(start), os.fsdecode(name))
