"""Keeps a worker and its quick guests on one core, where the system allows it.

Left alone, Linux spreads them over idle cores, and each throw then waits for those to wake up. On
a virtual machine that takes several times as long as a quick bot's throw.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

_CORE_FIELD = 36  # of /proc/PID/stat, counted from after the program's name


@contextmanager
def sharing_a_core(guest: int) -> Iterator[None]:
    """Move the guest to this thread's core, and keep both there."""
    with ExitStack() as stack:
        if sys.platform == "linux":
            with suppress(OSError), open("/proc/thread-self/stat", "rb") as stat:
                core = {int(stat.read().rpartition(b")")[2].split()[_CORE_FIELD])}
                allowed = os.sched_getaffinity(0)
                if allowed != core:  # or the opponent's seat has done this, and will undo it
                    os.sched_setaffinity(0, core)
                    stack.callback(os.sched_setaffinity, 0, allowed)
                os.sched_setaffinity(guest, core)
        yield
