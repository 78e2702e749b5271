"""What this machine offers."""

import os
import sys
from collections.abc import Callable

from janken.errors import JankenError

LONGEST_TIMEOUT = 86_400  # seconds, which every way of waiting for a process accepts


def usable_cores() -> int:
    """How many cores this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def require_extra(extra: str, module: str, purpose: str) -> None:
    """Say how to install an extra, if the module that it brings is missing."""
    from importlib.util import find_spec

    if find_spec(module) is None:
        raise JankenError(
            f"{purpose} needs the extra '{extra}': in janken's folder, run pip install '.[{extra}]'"
        )


def holds_libraries(
    folder: str | os.PathLike[str], exists: Callable[[str], bool] = os.path.exists
) -> bool:
    """Whether a folder is a virtual environment, or holds installed packages in another way."""
    is_named = os.path.basename(folder) in ("node_modules", "site-packages")
    marks = (f"{os.fspath(folder)}/{mark}" for mark in ("pyvenv.cfg", "conda-meta"))
    return is_named or any(map(exists, marks))


def split_command(line: str) -> list[str]:
    """The words of a command line. On Windows, backslashes and apostrophes are parts of a path.

    Raises `ValueError` for a quote that is not closed.
    """
    import shlex

    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape, words.quotes = "", '"'
    return list(words)


def join_command(words: list[str]) -> str:
    """A command line that this system's shell splits into these words."""
    import re
    import shlex

    if sys.platform != "win32":
        return shlex.join(words)
    escaped = (word.replace('"', '\\"') for word in words)
    return " ".join(w if re.fullmatch(r"[-\w.:/\\=]+", w) else f'"{w}"' for w in escaped)
