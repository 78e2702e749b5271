"""Leaves nothing of a check behind. As a script, it does so once janken has been killed.

Every process of a solution has the scratch folder in its environment, or works inside it.
"""

import os
import shutil
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress

MARK = "JANKEN_CHECK"


def end_processes(folder: str, suspects: Iterable[int] | None = None) -> None:
    """Kill those that belong to a scratch folder, with their children, in whatever session."""
    import psutil

    doomed = []
    for pid in psutil.pids() if suspects is None else suspects:
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            works_inside = (process.cwd() + os.sep).startswith(folder + os.sep)
            if works_inside or process.environ().get(MARK) == folder:
                doomed += [process, *process.children(recursive=True)]
    for process in doomed:
        with suppress(psutil.Error):
            process.kill()


def remove(path: str | os.PathLike[str]) -> None:
    """A file or a folder, even if the solution has made it read-only."""
    with suppress(OSError):
        if os.path.islink(path) or not os.path.isdir(path):
            return os.remove(path)
    for top, folders, files in os.walk(path):
        for inner in (os.path.join(top, name) for name in ("", *folders, *files)):
            with suppress(OSError):
                if not os.path.islink(inner):
                    os.chmod(inner, 0o700)
    shutil.rmtree(path, ignore_errors=True)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # which a service manager sends to all at once
    sys.stdin.read()
    end_processes(sys.argv[1])
    remove(sys.argv[1])
