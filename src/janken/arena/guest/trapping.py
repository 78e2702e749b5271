"""Has Linux hold up each call that would write to a path, so that programs can be watched too.

This is a seccomp filter with a listener, as in the manual page seccomp_unotify(2). It needs no
privilege, and it leaves reading as fast as it was.
"""

import errno
import os
import struct
from collections.abc import Iterator
from ctypes import CDLL, c_int, c_void_p, create_string_buffer
from typing import Any

from .watching import CHANGES, MAKES, REPLACES, WRITING, may_write, stop

# With their kinds: "d" is the descriptor of the folder that a path starts from, and "f" is flags.
_CALLS = {"open": "cf", "openat": "dcf", "creat": "c", "truncate": "c", "utimensat": "dc"}
_CALLS |= {"chmod": "c", "fchmodat": "dc", "link": "cm", "linkat": "dcdm", "mknodat": "dm"}
_CALLS |= {"mkdir": "m", "mkdirat": "dm", "symlink": "-m", "symlinkat": "-dm", "rmdir": "r"}
_CALLS |= {"unlink": "r", "unlinkat": "dr", "rename": "rr", "renameat": "drdr", "renameat2": "drdr"}
_NEWER_CALLS = (b"io_uring_setup", b"openat2")  # told that they are missing, a program does without
_LONGEST_PATH = 4096

# From seccomp.h.
_ALLOW, _NOTIFY, _FAIL, _CONTINUE = 0x7FFF0000, 0x7FC00000, 0x00050000, 1
_ON_ANOTHER_PROCESSOR, _KEEP_SPECULATING, _MASKED_EQUAL, _LEVEL_NEEDED = 2, 7, 7, 6
_NOTIFICATION, _RESPONSE, _TEST = map(struct.Struct, ("QIIiiQ6Q", "QqiI", "IIQQ"))


class Trap:
    """The filter. Raises `OSError` if this system cannot have one."""

    def __init__(self) -> None:
        library = self._library = CDLL("libseccomp.so.2")
        if not hasattr(library, "seccomp_notify_fd") or library.seccomp_api_get() < _LEVEL_NEEDED:
            raise OSError
        library.seccomp_init.restype = c_void_p
        self._filter = c_void_p(library.seccomp_init(_ALLOW))
        library.seccomp_attr_set(self._filter, _ON_ANOTHER_PROCESSOR, _NOTIFY)
        library.seccomp_attr_set(self._filter, _KEEP_SPECULATING, 1)
        number_of, add = library.seccomp_syscall_resolve_name, library.seccomp_rule_add_array
        self._calls = {number_of(name.encode()): kind for name, kind in _CALLS.items()}
        flags = [1 << bit for bit in range(WRITING.bit_length()) if WRITING >> bit & 1]
        for number, kind in self._calls.items():
            if "f" not in kind:
                add(self._filter, _NOTIFY, number, 0, None)
            for flag in flags if "f" in kind else ():
                test = _TEST.pack(kind.index("f"), _MASKED_EQUAL, flag, flag)
                add(self._filter, _NOTIFY, number, 1, test)
        for name in _NEWER_CALLS:
            add(self._filter, _FAIL | errno.ENOSYS, number_of(name), 0, None)

    def set(self) -> int:
        """Trap this process and all that it starts. Returns the descriptor to listen on."""
        if self._library.seccomp_load(self._filter):  # a container may forbid it, or have its own
            raise OSError
        return int(self._library.seccomp_notify_fd(self._filter))

    def answer(self, listener: int, guard: dict[str, Any]) -> bool:
        """Let one waiting call go on, unless it is a write for which the bot must be ended."""
        notification = create_string_buffer(_NOTIFICATION.size)
        if self._library.seccomp_notify_receive(listener, notification):  # it has just ended
            return True
        key, pid, _, number, processor, _, *arguments = _NOTIFICATION.unpack(notification)
        try:
            if processor != self._library.seccomp_arch_native():  # as for a program of 32 bits
                raise PermissionError
            if not all(
                may_write(*one, guard) for one in _paths(pid, self._calls[number], arguments)
            ):
                return False
            response = _RESPONSE.pack(key, 0, 0, _CONTINUE)
        except PermissionError:  # what it means cannot be read from here
            stop(b"", guard)
            return False
        except OSError as error:
            response = _RESPONSE.pack(key, 0, -(error.errno or errno.EIO), 0)
        self._library.seccomp_notify_respond(listener, create_string_buffer(response))
        return True


def _paths(pid: int, kind: str, arguments: list[int]) -> Iterator[tuple[str, str]]:
    """The full paths in another process's call, each with what is done to it."""
    start = "cwd"
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        for letter, value in zip(kind, arguments, strict=False):
            if letter == "d":
                start = f"fd/{c_int(value).value}" if c_int(value).value >= 0 else "cwd"
            elif letter in (CHANGES, REPLACES, MAKES):  # a null path stands for the descriptor
                text = os.pread(memory.fileno(), _LONGEST_PATH, value) if value else b""
                name = os.fsdecode(text.partition(b"\0")[0])
                yield os.path.join("/", os.readlink(f"/proc/{pid}/{start}"), name), letter
